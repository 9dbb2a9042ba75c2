"""Each feature by itself: Welch's t, ANOVA's F, or for regression the t of its correlation."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense
from svmstudio.engine.samples import Samples


class Tests(NamedTuple):
    name: str  # of the statistic
    statistics: Floats
    p: Floats
    inputs: Ints  # each feature's most telling input

    @property
    def order(self) -> Ints:
        return np.lexsort((-np.abs(self.statistics), self.p))

    @property
    def q(self) -> Floats:
        """Benjamini and Hochberg's."""
        order, q = self.p.argsort(), np.empty(len(self.p))
        scaled = self.p[order] * len(q) / np.arange(1, len(q) + 1)
        q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
        return q


def moments(x: Matrix) -> tuple[Floats, Floats]:
    """Each column's mean, and its sum of squares about that."""
    mean = np.asarray(x.mean(axis=0))
    if is_dense(x):
        return mean, np.where(np.ptp(x, axis=0) > 0, np.square(x - mean).sum(axis=0), 0.0)
    return mean, np.maximum(x.power(2).sum(axis=0) - x.shape[0] * mean**2, 0)


def tests_of(samples: Samples, starts: Ints) -> Tests:
    """A category has a test for each of its inputs, and takes the best with Bonferroni's factor."""
    constant, samples = moments(samples.x)[1] == 0, _independent(samples)
    with np.errstate(divide="ignore", invalid="ignore"):
        name, statistics, p = _of_inputs(samples)
    statistics, p = (
        np.where(constant | np.isnan(statistics), 0, statistics),
        np.where(constant | np.isnan(p), 1, p),
    )
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    best = np.lexsort((p, owners))[starts[:-1]]
    return Tests(name, statistics[best], np.minimum(p[best] * np.diff(starts), 1), best)


def _independent(samples: Samples) -> Samples:
    """A patient's visits are one observation, their mean, for each class that they are in."""
    if samples.groups is None:
        return samples
    cells = samples.groups * (samples.y.max() + 1) + samples.y
    _, first, cell, sizes = np.unique(
        cells, return_index=True, return_inverse=True, return_counts=True
    )
    averaging = sparse.csr_array((1 / sizes[cell], (cell, np.arange(len(cell)))))
    target = None if samples.target is None else np.bincount(cell, samples.target) / sizes
    return replace(samples.take(first), x=averaging @ samples.x, target=target)


def _of_inputs(samples: Samples) -> tuple[str, Floats, Floats]:
    x, n = samples.x, len(samples.y)
    if samples.target is not None:
        centred = samples.target - samples.target.mean()
        r = np.clip((centred @ x) / np.sqrt(moments(x)[1] * (centred @ centred)), -1, 1)
        t = r * np.sqrt((n - 2) / (1 - r * r))
        return "t", t, 2 * special.stdtr(n - 2, -np.abs(t))
    members = [(samples.y == k).nonzero()[0] for k in samples.classes]
    sizes, k = np.array([[len(rows)] for rows in members]), len(members)
    means, squares = map(np.array, zip(*(moments(x[rows]) for rows in members), strict=True))
    if k == 2 and sizes.min() > 1:
        errors = squares / (sizes - 1) / sizes
        t = (means[1] - means[0]) / np.sqrt(errors.sum(axis=0))
        freedom = errors.sum(axis=0) ** 2 / (errors**2 / (sizes - 1)).sum(axis=0)
        return "t", t, 2 * special.stdtr(np.nan_to_num(freedom, nan=n - 2), -np.abs(t))
    between = (sizes * (means - (sizes * means).sum(axis=0) / n) ** 2).sum(axis=0) / (k - 1)
    f = between / (squares.sum(axis=0) / (n - k))
    return "F", f, special.fdtrc(k - 1, n - k, f)
