"""K as an operator: a block of it, a product with it, its diagonal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints, Matrix, Reals, dense, is_dense, row_squares
from svmstudio.engine.kernels import Kernel, Linear
from svmstudio.engine.kernels.gaussian import Gaussian
from svmstudio.engine.linalg import built
from svmstudio.engine.solver.lines import Lines, padded
from svmstudio.engine.steps import Stage, in_steps

N = TypeVar("N", bound=np.generic)

_STORED_ROWS = 5000  # a matrix this size takes 200 MB
_MADE_DENSE = 2e7  # cells of a sparse table that is quicker dense
_NARROW = 24  # features up to which a Gaussian's lines are best made one at a time
_CACHED = 400_000  # bytes of rows that stay in the processor's cache meanwhile


def _some(array: NDArray[N], rows: Ints | None) -> NDArray[N]:
    return array if rows is None else array[rows]


class Gram(ABC):
    diagonal: Floats
    definite: bool  # False where K may have negative eigenvalues

    @property
    @abstractmethod
    def cost(self) -> float:
        """Multiply-adds that one more column adds to a product."""

    @abstractmethod
    def block(self, rows: Ints, columns: Ints) -> Floats: ...

    @abstractmethod
    def product(self, columns: Ints, weights: Floats, rows: Ints | None) -> Floats:
        """K[rows, columns] @ weights, for all rows if they are None."""

    @abstractmethod
    def take(self, rows: Ints) -> "Gram":
        """The operator for these variables alone. Rows may repeat."""

    def apart(self, rows: Ints) -> "Gram":
        """`take`, for a problem of its own."""
        return self.take(rows)

    @property
    def single(self) -> "tuple[Gram, float] | None":
        """A quicker stand-in in single precision, and about how much a value of it errs."""
        return None

    def suits_one_set(self, free: int) -> bool:
        """Whether SMO is better off with all variables at once than with working sets."""
        return len(self.diagonal) <= min(_STORED_ROWS, 4 * free)

    def lines(self, rows: Ints) -> Stage[Lines]:
        yield from ()
        return Lines.picked(self.block(rows, rows), np.arange(len(rows)))


class _Rows:
    """What the parts of a kernel's matrix share."""

    def __init__(self, kernel: Kernel, x: Matrix) -> None:
        self.kernel, self.x = kernel, x
        self.is_bell = isinstance(kernel, Gaussian) and is_dense(x)
        self.cost: float = kernel.cost(_width(x)) * x.dtype.itemsize / 8

    @cached_property
    def single(self) -> "tuple[_Rows, float] | None":
        """Its error grows with the rows' distance from their centre, in widths of the kernel."""
        if not (isinstance(self.kernel, Gaussian) and self.is_bell):
            return None
        x = self.x - self.x.mean(axis=0)
        x *= self.kernel.gamma**0.5
        error = 2.0**-24 * (2 + (x.shape[1] / 64) ** 0.5 + row_squares(x).max() ** 0.5 / 4)
        return (_Rows(Gaussian(1.0), x.astype(np.float32)), error) if error < 1e-5 else None


@dataclass(frozen=True)
class KernelGram(Gram):
    """K = k(x[rows], x[rows]), computed on demand."""

    shared: _Rows
    rows: Ints
    diagonal: Floats
    # By the size of a value: the last block made for SMO, and each row's place in it or −1.
    last: dict[int, tuple[Reals, Ints]] = field(default_factory=dict)

    @classmethod
    def of(cls, kernel: Kernel, x: Matrix) -> "KernelGram":
        return cls(_Rows(kernel, x), np.arange(x.shape[0]), kernel.diagonal(x))

    @property
    def cost(self) -> float:
        return len(self.rows) * self.shared.cost

    @property
    def definite(self) -> bool:  # type: ignore[override]
        return self.shared.kernel.definite

    @property
    def single(self) -> tuple[Gram, float] | None:
        found = self.shared.single
        return found and (KernelGram(found[0], self.rows, self.diagonal, self.last), found[1])

    def block(self, rows: Ints, columns: Ints) -> Floats:
        x = self.shared.x
        return self.shared.kernel.block(x, self.rows[rows], x, self.rows[columns])

    def product(self, columns: Ints, weights: Floats, rows: Ints | None) -> Floats:
        x = self.shared.x
        return self.shared.kernel.product(x, _some(self.rows, rows), x, self.rows[columns], weights)

    def take(self, rows: Ints) -> "KernelGram":
        return KernelGram(self.shared, self.rows[rows], self.diagonal[rows], self.last)

    def apart(self, rows: Ints) -> "KernelGram":
        return KernelGram(self.shared, self.rows[rows], self.diagonal[rows])

    def _is_narrow(self, count: int) -> bool:
        x = self.shared.x
        return self.shared.is_bell and x.shape[1] <= _NARROW and count * x[0].nbytes <= _CACHED

    def suits_one_set(self, free: int) -> bool:
        n, most = len(self.rows), _STORED_ROWS * (8 / self.shared.x.dtype.itemsize) ** 0.5
        return n <= min(most, 4 * free) or (n <= _STORED_ROWS and self._is_narrow(n))

    def lines(self, rows: Ints) -> Stage[Lines]:
        kernel, x, rows = self.shared.kernel, self.shared.x, self.rows[rows]
        if self._is_narrow(len(rows)) and isinstance(kernel, Gaussian):
            return Lines.of_bell(x, rows, kernel.gain)
        if (last := self.last.get(x.dtype.itemsize)) and last[1][rows].min() >= 0:
            return Lines.picked(last[0], last[1][rows])
        self.last.clear()
        columns = np.resize(rows, padded(len(rows), x.dtype))
        matrix, places = np.empty((len(rows), len(columns)), x.dtype), np.full(x.shape[0], -1)

        def fill(part: slice) -> None:
            kernel.fill(x, rows[part], x, columns, matrix[part])

        yield from in_steps(fill, len(rows), len(columns) * self.shared.cost, 20 * len(columns))
        places[rows] = np.arange(len(rows))
        self.last[x.dtype.itemsize] = matrix, places
        return Lines.made(matrix)


@dataclass(frozen=True)
class FactorGram(Gram):
    """K = ZZᵀ."""

    z: Matrix
    diagonal: Floats
    definite = True

    @classmethod
    def of(cls, z: Matrix) -> "FactorGram":
        return cls(z, row_squares(z))

    @property
    def cost(self) -> float:
        return float(self.z.shape[1] if is_dense(self.z) else 1)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return dense(self.z[rows] @ self.z[columns].T)

    def product(self, columns: Ints, weights: Floats, rows: Ints | None) -> Floats:
        return _some(self.z @ (weights @ self.z[columns]), rows)

    def take(self, rows: Ints) -> "FactorGram":
        return FactorGram(self.z[rows], self.diagonal[rows])


@dataclass(frozen=True)
class MatrixGram(Gram):
    """K = matrix[rows][:, rows], stored."""

    matrix: Floats
    rows: Ints
    definite: bool = True

    @cached_property
    def diagonal(self) -> Floats:  # type: ignore[override]
        return np.diagonal(self.matrix)[self.rows]

    @property
    def cost(self) -> float:
        return 20.0 * len(self.matrix)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.matrix.take(self.rows[rows], axis=0).take(self.rows[columns], axis=1)

    def product(self, columns: Ints, weights: Floats, rows: Ints | None) -> Floats:
        return (weights @ self.matrix[self.rows[columns]])[_some(self.rows, rows)]

    def take(self, rows: Ints) -> "MatrixGram":
        return MatrixGram(self.matrix, self.rows[rows], self.definite)

    def suits_one_set(self, free: int) -> bool:
        return len(self.rows) <= _STORED_ROWS

    def lines(self, rows: Ints) -> Stage[Lines]:
        yield from ()
        return Lines.picked(self.matrix, self.rows[rows])


def gram_of(kernel: Kernel, x: Matrix) -> Stage[Gram]:
    """The cheapest form of k(x, x) to solve with. It is stored only for few and costly rows."""
    n, d = x.shape
    linear = isinstance(kernel, Linear)
    if not (linear or is_dense(x)) and d <= _width(x) and n * d <= _MADE_DENSE:
        x = dense(x)
    if n > _STORED_ROWS or (d <= min(n, max(n / 4, 64), 400) if linear else kernel.cost(d) <= 272):
        return FactorGram.of(x) if linear else KernelGram.of(kernel, x)
    rows = np.arange(n)
    return MatrixGram((yield from stored_block(kernel, x, rows, rows)), rows, kernel.definite)


def stored_block(kernel: Kernel, x: Matrix, rows: Ints, columns: Ints) -> Stage[Floats]:
    """`kernel.block`, with pauses."""
    cost = len(columns) * kernel.cost(_width(x))
    return built(
        (len(rows), len(columns)), lambda part: kernel.block(x, rows[part], x, columns), cost
    )


def _width(x: Matrix) -> float:
    """The number of dense features that would cost as much."""
    return float(x.shape[1] if is_dense(x) else 200 + 20 * x.nnz / x.shape[0])
