"""The linear spline with infinitely many knots. For each feature, with m = min(u, v):

    s(u, v) = 1 + uv + uv·m − (u + v) m² / 2 + m³ / 3

The kernel is the product of s(u, v) / √(s(u, u) s(v, v)).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from svmstudio.engine.arrays import Matrix
from svmstudio.engine.kernels.formula import SeparableKernel
from svmstudio.engine.parameters import Values


class Knots(NamedTuple):
    origin: float
    scale: float

    def start(self) -> float:
        return 1.0

    def fold(self, total: Any, u: Any, v: Any) -> Any:
        u, v = self.scale * (u - self.origin), self.scale * (v - self.origin)
        # There are no knots below the origin, so only 1 + uv is left there, and it stays valid.
        a, b = (u + abs(u)) / 2, (v + abs(v)) / 2
        m = (a + b - abs(a - b)) / 2
        joint = 1.0 + u * v + m * (a * b - m * (a + b) / 2 + m * m * (1 / 3))
        own = (1.0 + u * u + a * a * a * (1 / 3)) * (1.0 + v * v + b * b * b * (1 / 3))
        return total * joint / np.sqrt(own)

    def finish(self, total: Any) -> Any:
        return total


@dataclass(frozen=True)
class Spline(SeparableKernel):
    key = "spline"
    label = "Spline"
    help = "Smooth piecewise cubics along each feature. It has nothing to tune."

    origin: float
    scale: float

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        """Training values go to [0, 4]. With more than two features the range is shorter, which
        keeps the product from vanishing."""
        low, high = float(x.min()), float(x.max())
        return cls(low, 4 * min(1.0, (2 / x.shape[1]) ** 0.5) / (high - low or 1.0))

    @property
    def formula(self) -> Knots:
        return Knots(self.origin, self.scale)

    def cost(self, features: float) -> float:
        return 35 * features
