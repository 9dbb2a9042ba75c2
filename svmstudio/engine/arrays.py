"""Array types shared by the engine."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Reals: TypeAlias = NDArray[Any]  # float32 or float64
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
# Samples, (n, d): a C-ordered float64 array or a SciPy CSR array.
Matrix: TypeAlias = Any


def no_rows() -> Ints:
    return np.empty(0, np.intp)


def is_dense(x: Matrix) -> bool:
    return isinstance(x, np.ndarray)


def dense(x: Matrix) -> Floats:
    array: Floats = x if is_dense(x) else x.toarray()
    return array


def row_squares(x: Matrix) -> Floats:
    """‖xᵢ‖² for each row."""
    return np.asarray(np.einsum("ij,ij->i", x, x) if is_dense(x) else x.multiply(x).sum(axis=1))
