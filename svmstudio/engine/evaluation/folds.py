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
        raise SettingError("Cross-validation needs at least two points in each class.")
    rows = (sizes[y] > 1).nonzero()[0]
    splitter = StratifiedKFold(min(FOLDS, sizes[sizes > 1].min()), shuffle=True, random_state=seed)
    tests = [rows[test] for _, test in splitter.split(rows, y[rows])]
    return [(np.delete(np.arange(len(y)), test), test) for test in tests]
