"""Rows with the same features. One in a training fold would give its twin in the test fold away."""

import numpy as np

from svmstudio.engine.arrays import Ints, Matrix, is_dense

_MOST_CELLS = 2e6
_LEAST_SHARE = 0.02


def copy_numbers(x: Matrix, ignored: Ints) -> Ints | None:
    """A number for each distinct row, if copies are many although the values are fine enough to
    tell all rows apart. In a table of a few coarse columns, new rows repeat old ones too."""
    if not is_dense(x) or x.size > _MOST_CELLS or len(x) < 20 or x.shape[1] < 3:
        return None
    x = np.nan_to_num(np.delete(x, ignored, axis=1))
    sums = (x * np.random.default_rng(0).random(x.shape[1])).sum(axis=1)
    distinct, numbers = np.unique(sums, return_inverse=True)
    if (share := 1 - len(distinct) / len(x)) < _LEAST_SHARE:
        return None
    shares = (np.unique(column, return_counts=True)[1] / len(x) for column in x.T)
    by_chance = len(x) * np.prod([each @ each for each in shares])
    return numbers if by_chance < share / 5 else None
