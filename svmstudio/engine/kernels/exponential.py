"""k(u, v) = exp(−γ ‖u − v‖)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.base import GAMMA, gamma_for
from svmstudio.engine.kernels.elementary import decay
from svmstudio.engine.kernels.formula import DistanceKernel
from svmstudio.engine.kernels.gaussian import Bell
from svmstudio.engine.parameters import Values


class Peak(Bell):
    def finish(self, total: Any) -> Any:
        return decay(-self.gamma * np.sqrt(total))


@dataclass(frozen=True)
class Exponential(DistanceKernel):
    key = "exponential"
    label = "Exponential RBF"
    help = "Like the Gaussian, but allows corners: k = exp(−γ ‖u − v‖)."
    parameters = (GAMMA,)

    gamma: float

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls(gamma_for(values, x, power=0.5))

    @property
    def formula(self) -> Peak:
        return Peak(self.gamma)

    def cost(self, features: float) -> float:
        return features + 26
