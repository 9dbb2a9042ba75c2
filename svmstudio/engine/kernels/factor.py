"""A factor K ≈ ΦΦᵀ, which turns a kernel problem into a linear one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import lapack, solve_triangular

from svmstudio.engine.arrays import Floats, Ints, Matrix
from svmstudio.engine.kernels.base import Kernel
from svmstudio.engine.linalg import STORING, built
from svmstudio.engine.steps import Progress, Stage, in_steps

# A row is explained once its residual is this share of its own K_ii.
_EXACT, _ROUGH = 1e-10, 1e-5
_MOST_COLUMNS = 2500
_MOST_VALUES = 3e7
_CANDIDATES = 128


@dataclass(frozen=True, eq=False)
class Factor:
    features: Floats  # Φ, (n, rank)
    pivots: Ints
    expansion: Callable[[Floats], Floats]  # from w to the u for which Φ(x)·w = k(x, x[pivots])·u
    residual: float  # the share of K's trace left out, if the rank was capped


def factorise(
    kernel: Kernel, x: Matrix, rough: bool = False, limit: int = _MOST_COLUMNS
) -> Stage[Factor]:
    """Pivots come in batches, so that the work is matrix products.

    Each batch is spread over the rows in proportion to what is still unexplained, and LAPACK picks
    from it those that are not near-copies of each other.
    """
    n = x.shape[0]
    most = int(min(n, limit, max(_MOST_VALUES / n, 20)))
    diagonal = np.maximum(kernel.diagonal(x), 0.0)
    left, floor = (
        diagonal.copy(),
        np.maximum((_ROUGH if rough else _EXACT) * diagonal, 1e-14 * diagonal.max()),
    )
    columns = np.empty((most, n))  # Φᵀ; memory beyond the rank reached is never touched
    pivots = np.empty(0, np.intp)
    while len(pivots) < most and (left > floor).any():
        done = columns[: len(pivots)]
        left[left <= floor] = 0.0
        mass = left.cumsum()
        spread = mass.searchsorted((np.arange(_CANDIDATES) + 0.5) / _CANDIDATES * mass[-1])
        batch = np.union1d(spread, left.argmax())
        known = done[:, batch]
        block = kernel.block(x, batch, x, batch) - known.T @ known
        least = max(floor[batch].min(), 1e-3 * left.max())
        if block.diagonal().max() <= least:  # what seemed left there is rounding error
            left[batch] = 0.0
            continue
        lower, order, rank, _ = lapack.dpstrf(block, tol=least, lower=True)
        rank = min(rank, most - len(pivots))
        lower = np.tril(lower[:rank, :rank])
        taken = order[:rank] - 1
        inverse, _ = lapack.dtrtri(lower, lower=True)
        new = columns[len(pivots) : len(pivots) + rank]
        yield from _extend(kernel, x, batch[taken], inverse, done, new)
        new[:, batch[taken]] = lower.T
        left -= np.einsum("ij,ij->j", new, new)
        left[batch[taken]] = 0.0
        pivots = np.concatenate([pivots, batch[taken]])
    residual = left[left > floor].sum() / (diagonal.sum() or 1.0)
    features = yield from built((n, len(pivots)), lambda part: columns[: len(pivots), part].T)
    expansion = partial(
        solve_triangular, features[pivots], lower=True, trans="T", check_finite=False
    )
    return Factor(features, pivots, expansion, float(residual))


def _extend(
    kernel: Kernel, x: Matrix, pivots: Ints, inverse: Floats, done: Floats, new: Floats
) -> Stage[None]:
    """Fill `new` with the pivots' kernel rows, less what `done` explains, made orthonormal."""
    known, everything = done[:, pivots].T, np.arange(x.shape[0])

    def fill(part: slice) -> None:
        rest = kernel.block(x, pivots, x, everything[part]) - known @ done[:, part]
        new[:, part] = inverse @ rest

    return in_steps(
        fill,
        len(everything),
        len(new) * (len(done) + len(new) + kernel.cost(x.shape[1])),
        STORING * len(new),
    )


def positive_part(kernel: Kernel, x: Matrix, rough: bool = False) -> Stage[Factor]:
    """For an indefinite kernel: its positive eigenvalues within the span of some of its columns.

    That is exact for up to 400 rows, and beyond that wherever the kernel's rank is low.
    """
    n, everything = x.shape[0], np.arange(x.shape[0])
    count = min(n, 60 if rough else 400, max(50, int(4e6 / n)))
    spread = np.linspace(0, n - 1, count).round().astype(np.intp)
    basis = np.linalg.qr(kernel.block(x, everything, x, spread))[0]
    image = yield from built(
        (n, count),
        lambda part: kernel.product(x, everything[part], x, everything, basis),
        n * (count + kernel.cost(x.shape[1])),
    )
    values, vectors = np.linalg.eigh(basis.T @ image)
    yield Progress()
    kept = values > 1e-9 * np.abs(values).max()
    root = vectors[:, kept] / np.sqrt(values[kept])
    return Factor(image @ root, everything, lambda w: basis @ (root @ w), 0.0)
