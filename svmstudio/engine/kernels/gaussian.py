"""k(u, v) = exp(−γ ‖u − v‖²)."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from svmstudio.engine.arrays import Floats, Matrix, dense, is_dense, row_squares
from svmstudio.engine.kernels.base import GAMMA, Kernel, gamma_for
from svmstudio.engine.kernels.elementary import decay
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
class DistanceKernel(Kernel):
    """A function of ‖u − v‖² that is 1 at no distance."""

    gamma: float

    @classmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        return cls(gamma_for(values, x))

    def totals(self, a: Matrix, b: Matrix) -> Floats:
        if is_dense(a) and is_dense(b):
            if a.shape[1] <= 4:
                return super().totals(a, b)
            centre = b[:1]  # a distant origin would cancel digits below
            a, b = a - centre, b - centre
        squares = row_squares(a)[:, None] + row_squares(b) - 2 * dense(a @ b.T)
        return np.maximum(squares, 0.0, out=squares)

    def diagonal(self, x: Matrix) -> Floats:
        return np.ones(x.shape[0])


@dataclass(frozen=True)
class Gaussian(DistanceKernel):
    key = "rbf"
    label = "Gaussian RBF"
    help = "A boundary of any smooth shape: k = exp(−γ ‖u − v‖²)."
    parameters = (_Width(**vars(GAMMA)),)

    @property
    def formula(self) -> Bell:
        return Bell(self.gamma)

    def on_grid(self, xs: Floats, ys: Floats, vectors: Floats, weights: Floats) -> Floats:
        """The kernel is a product over the axes, so each field is one matrix product."""
        every = np.arange(len(vectors))
        across, up = (
            self.block(vectors[:, [k]], every, axis[:, None], np.arange(len(axis)))
            for k, axis in enumerate((xs, ys))
        )
        fields = np.empty((weights.shape[1], len(ys), len(xs)))
        for field, column in zip(fields, weights.T, strict=True):
            used = np.flatnonzero(column) if not column.all() else slice(None)
            np.matmul((up[used] * column[used, None]).T, across[used], out=field)
        return fields
