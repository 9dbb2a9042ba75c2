"""Seeded folds."""

import numpy as np

from svmstudio.engine.arrays import Ints
from svmstudio.engine.parameters import SettingError

FOLDS = 5
_MOST_BALANCED_GROUPS = 2000  # balancing more is slow, and chance does it as well

Split = tuple[Ints, Ints]  # training rows and test rows


def stratified_folds(
    y: Ints, seed: int = 0, groups: Ints | None = None, folds: int = FOLDS
) -> list[Split]:
    """Every training part has every class. So a class's only row, or group, is never tested."""
    fold = _by_row(y, seed, folds) if groups is None else _by_group(y, groups, seed, folds)
    return [
        ((fold != k).nonzero()[0], (fold == k).nonzero()[0]) for k in np.unique(fold[fold >= 0])
    ]


def _by_row(y: Ints, seed: int, folds: int) -> Ints:
    from sklearn.model_selection import StratifiedKFold  # takes a second to import

    sizes = np.bincount(y)
    if (sizes > 1).sum() < min(2, len(sizes.nonzero()[0])):
        raise SettingError("Cross-validation needs more points in the smallest class.")
    count = min(folds, int(sizes.max()))
    fold, large = np.full(len(y), -1), (sizes[y] >= count).nonzero()[0]
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    for number, (_, test) in enumerate(splitter.split(large, y[large])):
        fold[large[test]] = number
    # Classes with fewer rows than folds are dealt out in turn, so they cost the others no folds.
    small = ((sizes[y] > 1) & (sizes[y] < count)).nonzero()[0]
    fold[small[y[small].argsort(kind="stable")]] = np.arange(len(small)) % count
    return fold


def _by_group(y: Ints, groups: Ints, seed: int, folds: int) -> Ints:
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

    fold, sizes, distinct = np.full(len(y), -1), np.bincount(y), len(np.unique(groups))
    if (count := min(folds, distinct)) > 1:
        balanced = distinct <= _MOST_BALANCED_GROUPS and sizes.max() >= count
        splitter = (StratifiedGroupKFold if balanced else GroupKFold)(
            count, shuffle=True, random_state=seed
        )
        strata = np.where(sizes[y] >= count, y, sizes.argmax())
        for number, (_, test) in enumerate(splitter.split(y, strata, groups)):
            fold[test] = number
    for k in sizes.nonzero()[0]:
        if np.ptp(fold[y == k]) == 0:
            fold[groups == groups[y == k][0]] = -1
    if len(np.unique(y[fold >= 0])) < min(2, int(np.count_nonzero(sizes))):
        raise SettingError("Cross-validation keeps each group whole, and needs more groups.")
    return fold
