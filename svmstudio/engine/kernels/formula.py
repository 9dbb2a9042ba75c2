"""Kernels that are given by a formula, and the families that share a shortcut."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np

from svmstudio.engine import native
from svmstudio.engine.arrays import Floats, Ints, Matrix, dense, is_dense, row_squares
from svmstudio.engine.kernels.base import Kernel
from svmstudio.engine.kernels.loops import Formula, sweep

_WIDE = 256  # features beyond which a matrix product beats the compiled loop
_NO_WEIGHTS = np.empty(0)


class FormulaKernel(Kernel):
    @property
    @abstractmethod
    def formula(self) -> Formula: ...

    def totals(self, a: Matrix, b: Matrix) -> Floats:
        """The formula folded over all features, (len(a), len(b)), without compiled code."""
        return self._folded(dense(a)[:, None, :], dense(b)[None, :, :])

    def _folded(self, a: Floats, b: Floats) -> Floats:
        formula = self.formula
        total = np.array(formula.start())
        for k in range(a.shape[-1]):
            total = formula.fold(total, a[..., k], b[..., k])
        return total

    def diagonal(self, x: Matrix) -> Floats:
        x = dense(x)
        return np.asarray(self.formula.finish(self._folded(x, x)))

    def block(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints) -> Floats:
        out = np.empty((len(rows), len(columns)))
        self.fill(a, rows, b, columns, out)
        return out

    def fill(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints, out: Floats) -> None:
        if self._suits_loop(a, b, out.size):
            self._sweep(b, columns, a, rows, _NO_WEIGHTS, out)
        else:
            left = a[rows]  # with the same on the right, BLAS computes only half
            right = left if a is b and np.array_equal(rows, columns) else b[columns]
            out[:] = self.formula.finish(self.totals(left, right))

    def product(self, a: Matrix, rows: Ints, b: Matrix, columns: Ints, weights: Floats) -> Floats:
        if not 0 < len(columns) == weights.size or not self._suits_loop(
            a, b, len(rows) * len(columns)
        ):
            return super().product(a, rows, b, columns, weights)
        out = np.empty((len(rows), *weights.shape[1:]))
        self._sweep(a, rows, b, columns, weights.flatten(), out.reshape(1, -1))
        return out

    def _suits_loop(self, a: Matrix, b: Matrix, size: int) -> bool:
        waiting = native.compiling.is_set() and size * a.shape[1] < 1e8
        return is_dense(a) and is_dense(b) and not waiting

    def _sweep(
        self, a: Floats, rows: Ints, b: Floats, columns: Ints, weights: Floats, out: Floats
    ) -> None:
        # Read-only throughout, so that one compiled version serves every caller.
        a, b = frozen(a), frozen(b)
        native.over_rows(
            lambda part: self._loop(a, rows[part], b, columns, weights, out, part.start),
            len(rows),
            len(rows) * len(columns) * self.cost(a.shape[1]),
        )

    @property
    def _loop(self) -> Callable[..., None]:
        return partial(sweep, self.formula)


def frozen(x: Floats) -> Floats:
    view = np.ascontiguousarray(x).view()
    view.flags.writeable = False
    return view


class DotProductKernel(FormulaKernel):
    """A function of u·v, which suits wide and sparse data."""

    def _suits_loop(self, a: Matrix, b: Matrix, size: int) -> bool:
        narrow = a.shape[1] <= _WIDE
        return a.dtype == np.float32 or (narrow and super()._suits_loop(a, b, size))

    def totals(self, a: Matrix, b: Matrix) -> Floats:
        return dense(a @ b.T)

    def diagonal(self, x: Matrix) -> Floats:
        return np.asarray(self.formula.finish(row_squares(x)))


class DistanceKernel(DotProductKernel):
    """A function of ‖u − v‖² that is 1 at no distance."""

    def totals(self, a: Matrix, b: Matrix) -> Floats:
        if is_dense(a) and is_dense(b):
            if a.shape[1] <= 4:
                return FormulaKernel.totals(self, a, b)
            moved = b - b[:1]  # a distant origin would cancel digits below
            a, b = moved if a is b else a - b[:1], moved
        lengths = row_squares(a)[:, None] + row_squares(b)
        squares = lengths - 2 * super().totals(a, b)
        return np.where(squares > 1e-14 * lengths, squares, 0.0)

    def diagonal(self, x: Matrix) -> Floats:
        return np.ones(x.shape[0])


class SeparableKernel(FormulaKernel):
    """A product of one factor for each feature, so a field in the plane is one matrix product."""

    @property
    def grid_cost(self) -> float:
        return 0.3  # one multiply-add, but within a single large matrix product

    def on_grid(self, xs: Floats, ys: Floats, vectors: Floats, weights: Floats) -> Floats:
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
