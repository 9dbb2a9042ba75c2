"""The confusion matrix and the rates that follow from it."""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Confusion:
    classes: Ints
    counts: Ints  # [true, predicted]

    @classmethod
    def of(cls, classes: Ints, true: Ints, predicted: Ints) -> "Confusion":
        # Counted here because it runs on every frame, and before scikit-learn is imported.
        k = len(classes)
        cells = classes.searchsorted(true) * k + classes.searchsorted(predicted)
        return cls(classes, np.bincount(cells, minlength=k * k).reshape(k, k))

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def per_class(self) -> Floats:
        """The share of each class that is right; NaN for a class with no rows."""
        sizes = self.counts.sum(axis=1)
        return np.asarray(self.counts.diagonal() / np.where(sizes > 0, sizes, np.nan))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.nanmean(self.per_class))
