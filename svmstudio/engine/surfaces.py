"""Fitted functions of the features, m at a time. Values come back as (m, points)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix, dense, row_squares
from svmstudio.engine.kernels import Kernel, Linear
from svmstudio.engine.kernels.base import grid_points
from svmstudio.engine.kernels.formula import DotProductKernel
from svmstudio.engine.kernels.gaussian import Gaussian


@dataclass(frozen=True, eq=False)
class Planes:
    """f(x) = w·x + b."""

    w: Floats  # (m, d)
    b: Floats

    @property
    def cost(self) -> float:
        """Multiply-adds a point."""
        return self.w.size

    grid_cost = cost

    def at(self, x: Matrix) -> Floats:
        return np.asarray(self.w @ x.T + self.b[:, None])

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        w, b = self.w[:, :, None, None], self.b[:, None, None]
        return np.asarray(w[:, 0] * xs + (w[:, 1] * ys[:, None] + b))


@dataclass(frozen=True, eq=False)
class Expansions:
    """f(x) = Σᵢ weightᵢ k(vectorᵢ, x) + b."""

    kernel: Kernel
    vectors: Matrix  # (s, d)
    weights: Floats  # (s, m)
    b: Floats

    @property
    def cost(self) -> float:
        return len(self.weights) * (self.kernel.cost(self.vectors.shape[1]) + len(self.b))

    @property
    def grid_cost(self) -> float:
        return len(self.weights) * self.kernel.grid_cost

    def at(self, x: Matrix) -> Floats:
        rows, columns = np.arange(x.shape[0]), np.arange(len(self.weights))
        values = self.kernel.product(x, rows, self.vectors, columns, self.weights)
        return np.add(values.T, self.b[:, None], order="C")

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        fields = self.kernel.on_grid(xs, ys, dense(self.vectors), self.weights)
        fields += self.b[:, None, None]
        return fields


class Pointwise:
    """Surfaces with no shortcut for a grid, such as a baseline's class scores."""

    b: Floats
    cost: float

    @property
    def grid_cost(self) -> float:
        return self.cost

    def at(self, x: Matrix) -> Floats:
        raise NotImplementedError

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.at(grid_points(xs, ys)).reshape(-1, len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class Functions(Pointwise):
    function: Callable[[Matrix], Floats]
    b: Floats
    cost: float

    def at(self, x: Matrix) -> Floats:
        return self.function(x)


Surfaces = Planes | Expansions | Pointwise


def sliced(surfaces: Surfaces, origin: Floats, axes: Floats) -> Surfaces:
    """The surfaces at origin + p @ axes, as functions of p. The axes (k, d) are orthonormal."""
    if isinstance(surfaces, Planes):
        return Planes(surfaces.w @ axes.T, surfaces.b + surfaces.w @ origin)
    if isinstance(surfaces, Expansions) and isinstance(surfaces.kernel, DotProductKernel):
        return _reduced(surfaces, origin, axes)

    def at(points: Floats) -> Floats:
        parts = np.array_split(points, 1 + len(points) * len(origin) // 2**22)
        return np.hstack([surfaces.at(origin + part @ axes) for part in parts])

    return Functions(at, surfaces.b, surfaces.cost + 4 * len(origin))


def _reduced(surfaces: Expansions, origin: Floats, axes: Floats) -> Surfaces:
    """Dot products and distances to points of the slice need only two more coordinates: one along
    the slice's offset from zero, and one for the length of all that is left."""
    kernel, vectors, weights, b = surfaces.kernel, surfaces.vectors, surfaces.weights, surfaces.b
    foot = axes @ origin
    offset = origin - foot @ axes
    height = float(np.linalg.norm(offset))
    within, along = vectors @ axes.T, vectors @ offset / (height or 1.0)
    rest = np.maximum(row_squares(vectors) - row_squares(within) - along**2, 0)
    if isinstance(kernel, Gaussian):  # it stays a Gaussian, whose grid is one matrix product
        fading = np.exp(-kernel.gamma * ((along - height) ** 2 + rest))
        return Expansions(kernel, within - foot, weights * fading[:, None], b)
    small = Expansions(kernel, np.column_stack([within, along, rest**0.5]), weights, b)
    return Functions(
        lambda p: small.at(np.hstack([p + foot, np.tile([height, 0], (len(p), 1))])), b, small.cost
    )


def expand(kernel: Kernel, x: Matrix, terms: list[tuple[Ints, Floats]], b: Floats) -> Surfaces:
    """One surface for each (rows of x, their weights), over the rows that any of them uses."""
    terms = [(rows[weights != 0], weights[weights != 0]) for rows, weights in terms]
    if isinstance(kernel, Linear):
        return Planes(np.array([weights @ x[rows] for rows, weights in terms]), b)
    used = np.bincount(np.concatenate([rows for rows, _ in terms])).nonzero()[0]
    matrix = np.zeros((len(used), len(terms)))
    for column, (rows, weights) in zip(matrix.T, terms, strict=True):
        np.add.at(column, used.searchsorted(rows), weights)
    return Expansions(kernel, x[used], matrix, b)
