"""Dense linear algebra in pieces, so that even a large factorisation can be stopped."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack, solve_triangular

from svmstudio.engine.arrays import Floats
from svmstudio.engine.steps import WORK_PER_STEP, Progress, Stage, in_steps

# First touching fresh memory can cost as much as this many multiply-adds a value.
STORING = 400
_AT_ONCE = 1500  # the largest side that LAPACK gets in one call
_PANEL = 192


def built(
    shape: tuple[int, int], rows: Callable[[slice], Floats | float], cost: float = 0
) -> Stage[Floats]:
    """A matrix from its rows, each of which takes `cost` multiply-adds beyond being stored."""
    matrix = np.empty(shape)

    def fill(part: slice) -> None:
        matrix[part] = rows(part)

    yield from in_steps(fill, shape[0], cost, STORING * shape[1])
    return matrix


def cross_product(rows: Floats, weights: Floats | None = None) -> Stage[Floats]:
    """rowsᵀ diag(weights²) rows."""
    n, d = rows.shape
    if d > _AT_ONCE and weights is None:
        return (yield from built((d, d), lambda part: rows.T[part] @ rows, n * d))
    size, matrix = int(WORK_PER_STEP / (d * (d / 2 + STORING) + 1)) + 1, np.zeros((d, d))
    for start in range(0, n, size):
        part = rows[start : start + size]
        part = part if weights is None else part * weights[start : start + size, None]
        matrix += part.T @ part
        yield Progress()
    return matrix


def cholesky(matrix: Floats) -> Stage[Floats]:
    """L, where LLᵀ is the matrix."""
    m = len(matrix)
    if m <= _AT_ONCE:
        yield Progress()
        return np.asarray(np.linalg.cholesky(matrix.T))  # symmetric, and LAPACK wants columns
    lower = yield from built((m, m), lambda _: 0.0)
    for start in range(0, m, _PANEL):
        yield from _panel(matrix, lower, start, min(start + _PANEL, m))
    return lower


def _panel(matrix: Floats, lower: Floats, start: int, stop: int) -> Stage[None]:
    known = lower[start:stop, :start]
    lower[start:stop, start:stop] = np.linalg.cholesky(
        matrix[start:stop, start:stop] - known @ known.T
    )
    divide = _small_inverse(lower[start:stop, start:stop]).T
    source, target = matrix[stop:, start:stop], lower[stop:]

    def fill(part: slice) -> None:
        target[part, start:stop] = (source[part] - target[part, :start] @ known.T) @ divide

    return in_steps(fill, len(target), stop * _PANEL)


def inverse(lower: Floats) -> Stage[Floats]:
    """L⁻¹."""
    m = len(lower)
    if m <= _AT_ONCE:
        return _small_inverse(lower)
    result = yield from built((m, m), lambda _: 0.0)
    for start in range(0, m, _PANEL // 2):
        rows = slice(start, start + _PANEL // 2)
        result[rows, rows] = own = _small_inverse(lower[rows, rows])
        result[rows, :start] = -own @ (lower[rows, :start] @ result[:start, :start])
        yield Progress()
    return result


def _small_inverse(lower: Floats) -> Floats:
    return np.asarray(lapack.dtrtri(lower.T)[0].T if len(lower) else lower)


def solve_factored(lower: Floats, right: Floats) -> Floats:
    """(LLᵀ)⁻¹ right."""
    half = solve_triangular(lower, right, lower=True, check_finite=False)
    return solve_triangular(lower, half, lower=True, trans="T", check_finite=False)
