"""The ROC curve of scores that are already sorted, quick enough for every frame."""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Roc:
    thresholds: Floats  # rising; a row is called positive if it scores above one
    false_alarms: Floats
    hits: Floats

    @classmethod
    def of(cls, scores: Floats, positive: Mask) -> "Roc":
        ends = np.append(np.diff(scores) > 0, True)  # tied rows move together

        def above(side: Mask) -> Floats:
            return np.append(1.0, 1 - side.cumsum()[ends] / max(side.sum(), 1))

        return cls(np.append(-np.inf, scores[ends]), above(~positive), above(positive))

    @property
    def area(self) -> float:
        return float(-np.trapezoid(self.hits, self.false_alarms))

    def precision_recall(self, share: float) -> tuple[Floats, Floats]:
        """Recall, and precision where that share of the rows is positive."""
        found = share * self.hits[:-1]
        return self.hits[:-1], found / (found + (1 - share) * self.false_alarms[:-1])

    def at(self, threshold: float) -> tuple[float, float]:
        index = self.thresholds.searchsorted(threshold, side="right") - 1
        return float(self.false_alarms[index]), float(self.hits[index])
