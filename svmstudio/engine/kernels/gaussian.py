"""k(u, v) = exp(−γ ‖u − v‖²)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.base import GAMMA, gamma_for
from svmstudio.engine.kernels.bell import bell_sweep
from svmstudio.engine.kernels.elementary import decay
from svmstudio.engine.kernels.formula import DistanceKernel, SeparableKernel
from svmstudio.engine.parameters import Number, Values


class _Width(Number):
    def aside(self, value: float) -> str:
        return f"σ = {(2 * value) ** -0.5:.3g}"


class Bell(NamedTuple):
    gamma: float

    def start(self) -> float:
        return 0.0

    def fold(self, total: Any, u: Any, v: Any) -> Any:
        return total + (u - v) * (u - v)

    def finish(self, total: Any) -> Any:
        return decay(-self.gamma * total)


@dataclass(frozen=True)
class Gaussian(DistanceKernel, SeparableKernel):
    key = "rbf"
    label = "Gaussian RBF"
    help = "A boundary of any smooth shape: k = exp(−γ ‖u − v‖²)."
    parameters = (_Width(**vars(GAMMA)),)

    gamma: float

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls(gamma_for(values, x))

    @property
    def formula(self) -> Bell:
        return Bell(self.gamma)

    @property
    def gain(self) -> float:
        return -self.gamma / math.log(2)

    @property
    def _loop(self) -> Callable[..., None]:
        return partial(bell_sweep, self.gain)


class _Squares(Bell):
    def finish(self, total: Any) -> Any:
        return total


@dataclass(frozen=True)
class Distances(DistanceKernel):
    """Not a kernel: ‖u − v‖² itself, for a search to share between its values of γ."""

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls()

    @property
    def formula(self) -> Bell:
        return _Squares(0.0)
