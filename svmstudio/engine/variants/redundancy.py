"""How alike features are, and how well each tells the classes apart."""

from collections.abc import Callable

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.steps import Stage, in_steps

_HELD = 1 << 20  # pairs at once


def unit_columns(x: Floats) -> Floats:
    """Centred and of length 1, so that their products are correlations. Constant ones are zero."""
    centred = x - x.mean(axis=0)
    return np.asarray(
        centred / np.where(np.ptp(x, axis=0) > 0, np.linalg.norm(centred, axis=0), np.inf)
    )


def _sums(likeness: Callable[[slice], Floats], d: int, size: int, cost: float) -> Stage[Floats]:
    """Each feature's summed likeness to the others, without ever holding a d × d matrix."""
    sums, step = np.empty(d), max(1, _HELD // (d * size))

    def fill(part: slice) -> None:
        for start in range(part.start, part.stop, step):
            some = slice(start, min(start + step, part.stop))
            block = likeness(some)
            sums[some] = block.sum(axis=1) - block.diagonal(start)

    yield from in_steps(fill, d, d * size * cost)
    return sums


def correlation_sums(x: Floats) -> Stage[Floats]:
    """Σ over k ≠ j of |r_jk|."""
    z = unit_columns(x)
    return _sums(lambda some: np.abs(z[:, some].T @ z), x.shape[1], 1, len(x) + 20)


def information_sums(x: Floats) -> Stage[Floats]:
    """The same with I(j; k) / √(H_j H_k), over about ∛n bins of equal count."""
    n, d = x.shape
    bins = int(np.clip(round(n ** (1 / 3)), 2, 10))
    edges = np.quantile(x, np.arange(1, bins) / bins, axis=0)
    # Counting ties both ways keeps a value that fills several bins apart from its neighbours.
    codes = ((x > edges[:, None]).sum(axis=0) + (x >= edges[:, None]).sum(axis=0) + 1) // 2
    members = (codes[:, None, :] == np.arange(bins)[:, None]).astype(np.float32)  # (n, bins, d)
    share = np.arange(n + 1) / n
    terms = -share * np.log(np.maximum(share, 1e-300))
    entropy = terms[members.sum(axis=0).astype(np.intp)].sum(axis=0)
    scale = np.where(entropy > 1e-12, entropy, np.inf) ** -0.5

    def likeness(some: slice) -> Floats:
        counts = members[:, :, some].reshape(n, -1).T @ members.reshape(n, -1)
        joint = terms[counts.astype(np.intp)].reshape(bins, -1, bins, d).sum(axis=(0, 2))
        return np.asarray((entropy[some, None] + entropy - joint) * scale[some, None] * scale)

    return _sums(likeness, d, bins * bins, n + 60)


def t_statistics(x: Floats, y: Ints) -> Floats:
    """|t| with a pooled variance; for more than two classes, the root of ANOVA's F."""
    groups = [x[y == k] for k in np.unique(y)]
    between = sum(len(g) * (g.mean(axis=0) - x.mean(axis=0)) ** 2 for g in groups) / (
        len(groups) - 1
    )
    within = sum(len(g) * g.var(axis=0) for g in groups) / max(len(y) - len(groups), 1)
    return np.asarray(
        np.sqrt(between / (within + 1e-6 * between + 1e-300)) * (np.ptp(x, axis=0) > 0)
    )
