"""What every kernel can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from svmstudio.engine import native
from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense
from svmstudio.engine.parameters import Number, Parameter, Values, powers_of_four

_CHUNK = 1 << 17  # kernel values held at once

GAMMA = Number(
    name="gamma",
    label="γ",
    help="How local the kernel is. A larger γ bends the boundary around single points.",
    default=None,
    automatic="a value that suits the spread of the points",
    low=1e-3,
    high=1e3,
    log=True,
    grid=powers_of_four(-4, 3),
    grid_rank=1,
)


def gamma_for(values: Values, x: Matrix, power: float = 1.0, times: float = 1.0) -> float:
    """The chosen γ. Left automatic, it is (times / (features × variance)) ** power, which by
    default is scikit-learn's "scale"."""
    if values["gamma"] is not None:
        return float(values["gamma"])
    variance = x.var() if is_dense(x) else x.multiply(x).mean() - x.mean() ** 2
    return float((times / (x.shape[1] * variance)) ** power) if variance > 0 else 1.0


def grid_points(xs: Floats, ys: Floats) -> Floats:
    """(len(ys) · len(xs), 2), with x running fastest."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


@native.compiled
def _weighted(block: Floats, weights: Floats) -> Floats:
    """weightsᵀ @ block, passing over zeros."""
    out = np.zeros((weights.shape[1], block.shape[1]))
    for j, line in enumerate(block):
        for m, weight in enumerate(weights[j]):
            if weight != 0:
                for i in range(len(line)):
                    out[m, i] += weight * line[i]
    return out


@dataclass(frozen=True)
class Kernel(ABC):
    key: ClassVar[str]
    label: ClassVar[str]
    help: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]] = ()

    @classmethod
    @abstractmethod
    def fitted(cls, values: Values, x: Matrix) -> Self:
        """The kernel for these settings, with automatic ones learned from the training rows."""

    @abstractmethod
    def diagonal(self, x: Matrix) -> Floats: ...

    @abstractmethod
    def block(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints) -> Floats:
        """k(a[rows], b[columns]), (len(rows), len(columns))."""

    def fill(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints, out: Floats) -> None:
        """`block`, into an array that exists."""
        out[:] = self.block(a, rows, b, columns)

    @property
    def definite(self) -> bool:
        """Whether its matrices are always positive semi-definite."""
        return True

    def cost(self, features: float) -> float:
        """Roughly the multiply-adds in one value."""
        return features + 16

    @property
    def grid_cost(self) -> float:
        """The same for `on_grid`."""
        return self.cost(2)

    def setting(self, name: str) -> float | None:
        """The value in use for one of its parameters."""
        return getattr(self, name, None)

    def product(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints, weights: Floats) -> Floats:
        """k(a[rows], b[columns]) @ weights, where weights is (len(columns),) or (…, m)."""
        out = np.zeros((len(rows), *weights.shape[1:]))
        step = max(256, _CHUNK // max(len(columns), 1))
        # One against one among many classes, where a vector serves few of the surfaces.
        gappy = weights.size > 8 * np.count_nonzero(weights) and weights.size > 12 * len(weights)

        def fill(part: slice) -> None:
            some, target = rows[part], out[part]
            for i in range(0, len(some), step):
                block = self.block(b, columns, a, some[i : i + step])
                target[i : i + step] = _weighted(block, weights).T if gappy else block.T @ weights

        if len(columns):
            native.over_rows(fill, len(rows), len(rows) * len(columns) * self.cost(a.shape[1]))
        return out

    def on_grid(self, xs: Floats, ys: Floats, vectors: Floats, weights: Floats) -> Floats:
        """The expansions with weights (s, m) over a grid in the plane, (m, len(ys), len(xs))."""
        points = grid_points(xs, ys)
        rows, columns = np.arange(len(points)), np.arange(len(vectors))
        return self.product(points, rows, vectors, columns, weights).T.reshape(-1, len(ys), len(xs))
