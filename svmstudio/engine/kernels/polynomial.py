"""k(u, v) = (γ u·v + c₀)^p, and the linear kernel as its simplest case."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from svmstudio.engine.arrays import Floats, Matrix
from svmstudio.engine.kernels.base import GAMMA, gamma_for
from svmstudio.engine.kernels.elementary import power
from svmstudio.engine.kernels.formula import DotProductKernel
from svmstudio.engine.parameters import Number, Values

DEGREE = Number(
    name="degree",
    label="Degree",
    help="The highest power. Degree 2 gives ellipses and hyperbolas; more gives more bends.",
    default=3,
    low=1,
    high=10,
    least=1,
    most=30,
    whole=True,
    grid=(1, 2, 3, 4, 5),
    grid_rank=1,
)
COEF0 = Number(
    name="coef0",
    label="c₀",
    help="The constant inside the kernel. It sets the weight of the lower powers.",
    default=1.0,
    low=0,
    high=5,
)


class PowerOfDot(NamedTuple):
    gamma: float
    coef0: float
    degree: int

    def start(self) -> float:
        return 0.0

    def fold(self, total: Any, u: Any, v: Any) -> Any:
        return total + u * v

    def finish(self, total: Any) -> Any:
        return power(self.gamma * total + self.coef0, self.degree)


class _OfDegree(DotProductKernel):
    @property
    @abstractmethod
    def formula(self) -> PowerOfDot: ...

    @property
    def grid_cost(self) -> float:
        return 0.1

    def on_grid(self, xs: Floats, ys: Floats, vectors: Floats, weights: Floats) -> Floats:
        """Exact: along each axis the field is a polynomial, fixed by degree + 1 nodes."""
        (x_nodes, across), (y_nodes, up) = (
            _interpolation(v, self.formula.degree) for v in (xs, ys)
        )
        return np.asarray(up @ super().on_grid(x_nodes, y_nodes, vectors, weights) @ across.T)


@dataclass(frozen=True)
class Linear(_OfDegree):
    key = "linear"
    label = "Linear"
    help = "A straight boundary: k = u·v."

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls()

    @property
    def formula(self) -> PowerOfDot:
        return PowerOfDot(1.0, 0.0, 1)


@dataclass(frozen=True)
class Polynomial(_OfDegree):
    key = "poly"
    label = "Polynomial"
    help = "A smooth curve of fixed degree: k = (γ u·v + c₀)^degree."
    parameters = (DEGREE, GAMMA, COEF0)

    gamma: float
    coef0: float
    degree: int

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls(gamma_for(values, x), float(values["coef0"]), int(values["degree"]))

    @property
    def formula(self) -> PowerOfDot:
        return PowerOfDot(self.gamma, self.coef0, self.degree)

    @property
    def definite(self) -> bool:
        return self.coef0 >= 0


def _interpolation(axis: Floats, degree: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes over the axis, and the matrix that takes values there to the whole axis."""
    middle, half = (axis[-1] + axis[0]) / 2, (axis[-1] - axis[0]) / 2
    nodes = np.polynomial.chebyshev.chebpts1(degree + 1)
    basis = np.polynomial.chebyshev.chebvander
    spread = basis((axis - middle) / half, degree) @ np.linalg.inv(basis(nodes, degree))
    return middle + half * nodes, spread
