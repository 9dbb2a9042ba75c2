"""k(u, v) = tanh(γ u·v + c₀), which is not positive semi-definite."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.base import GAMMA, gamma_for
from svmstudio.engine.kernels.elementary import decay
from svmstudio.engine.kernels.formula import DotProductKernel
from svmstudio.engine.kernels.polynomial import COEF0
from svmstudio.engine.parameters import Values


class Tanh(NamedTuple):
    gamma: float
    coef0: float

    def start(self) -> float:
        return 0.0

    def fold(self, total: Any, u: Any, v: Any) -> Any:
        return total + u * v

    def finish(self, total: Any) -> Any:
        x = self.gamma * total + self.coef0
        small = decay(-2.0 * abs(x))
        return np.copysign((1.0 - small) / (1.0 + small), x)


@dataclass(frozen=True)
class Sigmoid(DotProductKernel):
    key = "sigmoid"
    label = "Sigmoid"
    help = "k = tanh(γ u·v + c₀). It is not a true kernel, so a fit is only a local optimum."
    parameters = (
        GAMMA,
        replace(COEF0, help="Shifts the tanh. Negative values behave best.", default=-1.0, low=-5),
    )

    gamma: float
    coef0: float

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls(gamma_for(values, x), float(values["coef0"]))

    @property
    def formula(self) -> Tanh:
        return Tanh(self.gamma, self.coef0)

    @property
    def definite(self) -> bool:
        return False

    def cost(self, features: float) -> float:
        return features + 26
