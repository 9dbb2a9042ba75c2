"""K as an operator: a block of it, a product with it, its diagonal."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints, Matrix, dense, is_dense, row_squares
from svmstudio.engine.kernels import Kernel, Linear
from svmstudio.engine.linalg import built
from svmstudio.engine.steps import Stage

N = TypeVar("N", bound=np.generic)

_STORED_ROWS = 5000  # a matrix this size takes 200 MB


def _some(array: NDArray[N], rows: Ints | None) -> NDArray[N]:
    return array if rows is None else array[rows]


class Gram(Protocol):
    @property
    def diagonal(self) -> Floats: ...

    @property
    def definite(self) -> bool:
        """False where K may have negative eigenvalues."""

    @property
    def cost(self) -> float:
        """Multiply-adds that one more column adds to a product."""

    def block(self, rows: Ints, columns: Ints) -> Floats: ...

    def product(self, columns: Ints, weights: Floats, rows: Ints | None) -> Floats:
        """K[rows, columns] @ weights, for all rows if they are None."""

    def take(self, rows: Ints) -> "Gram":
        """The operator for these variables alone. Rows may repeat."""


@dataclass(frozen=True)
class KernelGram:
    """K = k(x[rows], x[rows]), computed on demand."""

    kernel: Kernel
    x: Matrix
    rows: Ints
    diagonal: Floats

    @classmethod
    def of(cls, kernel: Kernel, x: Matrix) -> "KernelGram":
        return cls(kernel, x, np.arange(x.shape[0]), kernel.diagonal(x))

    @property
    def cost(self) -> float:
        return len(self.rows) * self.kernel.cost(_width(self.x))

    @property
    def definite(self) -> bool:
        return self.kernel.definite

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.kernel.block(self.x, self.rows[rows], self.x, self.rows[columns])

    def product(self, columns: Ints, weights: Floats, rows: Ints | None) -> Floats:
        return self.kernel.product(
            self.x, _some(self.rows, rows), self.x, self.rows[columns], weights
        )

    def take(self, rows: Ints) -> "KernelGram":
        return KernelGram(self.kernel, self.x, self.rows[rows], self.diagonal[rows])


@dataclass(frozen=True)
class FactorGram:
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
class MatrixGram:
    """K = matrix[rows][:, rows], stored."""

    matrix: Floats
    rows: Ints
    definite: bool = True

    @property
    def diagonal(self) -> Floats:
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


def gram_of(kernel: Kernel, x: Matrix) -> Stage[Gram]:
    """The cheapest form of k(x, x) to solve with. It is stored only for few and costly rows."""
    n, d = x.shape
    linear = isinstance(kernel, Linear)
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
