"""k(u, v) = Πⱼ B(γ (uⱼ − vⱼ)) / B(0), where B is the centred B-spline of degree 2p + 1."""

from dataclasses import dataclass
from math import comb
from typing import Any, NamedTuple, Self

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.base import GAMMA, gamma_for
from svmstudio.engine.kernels.elementary import power
from svmstudio.engine.kernels.formula import SeparableKernel
from svmstudio.engine.parameters import Number, Values


class Bump(NamedTuple):
    gamma: float
    order: int
    weights: tuple[float, ...]  # always four, of the truncated powers

    def start(self) -> float:
        return 1.0

    def fold(self, total: Any, u: Any, v: Any) -> Any:
        value, inside = 0.0, self.order + 1.0 - self.gamma * abs(u - v)
        for weight in self.weights:
            value = value + weight * power((inside + abs(inside)) / 2, (2 * self.order + 1) & 7)
            inside = inside - 1.0
        return total * value

    def finish(self, total: Any) -> Any:
        return total


@dataclass(frozen=True)
class BSpline(SeparableKernel):
    key = "bspline"
    label = "B-spline"
    help = "A bell that is exactly zero beyond a certain distance along any feature."
    parameters = (
        Number(
            name="order",
            label="Order",
            help="The spline's degree is 2 × order + 1. A higher order is smoother and wider.",
            default=1,
            low=0,
            high=3,
            least=0,
            most=3,
            whole=True,
        ),
        GAMMA,
    )

    gamma: float
    order: int

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        order = int(values["order"])
        # A triangle falls with |t| and the others with t², so it must widen faster with features.
        times = 1.0 if order else 0.5 / x.shape[1]
        return cls(gamma_for(values, x, power=0.5, times=times), order)

    @property
    def formula(self) -> Bump:
        p = self.order
        weights = [(-1) ** k * comb(2 * p + 2, k) * (k <= p) for k in range(4)]
        peak = sum(weight * (p + 1 - k) ** (2 * p + 1) for k, weight in enumerate(weights))
        return Bump(self.gamma, p, tuple(weight / peak for weight in weights))

    def cost(self, features: float) -> float:
        return 35 * features
