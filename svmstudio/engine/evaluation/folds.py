"""Seeded folds."""

import numpy as np

from svmstudio.engine.arrays import Ints
from svmstudio.engine.parameters import SettingError

FOLDS = 5


def stratified_folds(y: Ints, seed: int = 0) -> list[tuple[Ints, Ints]]:
    """Training and test rows. A class's only row is never tested, as nothing could learn it."""
    from sklearn.model_selection import StratifiedKFold  # takes a second to import

    sizes = np.bincount(y)
    if (sizes > 1).sum() < min(2, len(sizes.nonzero()[0])):
        raise SettingError("Cross-validation needs more points in the smallest class.")
    count = min(FOLDS, sizes.max())
    fold, large = np.full(len(y), -1), (sizes[y] >= count).nonzero()[0]
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    for number, (_, test) in enumerate(splitter.split(large, y[large])):
        fold[large[test]] = number
    # Classes with fewer rows than folds are dealt out in turn, so they cost the others no folds.
    small = ((sizes[y] > 1) & (sizes[y] < count)).nonzero()[0]
    fold[small[y[small].argsort(kind="stable")]] = np.arange(len(small)) % count
    return [((fold != k).nonzero()[0], (fold == k).nonzero()[0]) for k in range(count)]
