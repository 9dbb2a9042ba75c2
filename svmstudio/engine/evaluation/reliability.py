"""The R-value: the chance that a prediction is right, given its distance from the boundary."""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Reliability:
    distances: Floats  # rising
    chances: Floats

    @classmethod
    def learn(cls, distances: Floats, right: Mask, classes: int) -> "Reliability":
        """From out-of-fold predictions. It is never below a guess, so it cannot contradict the
        label, and never 1, since no number of rows could show that."""
        from sklearn.isotonic import IsotonicRegression

        least = 1 / classes
        curve = IsotonicRegression(y_min=least, y_max=1).fit(distances, right)
        xs, ys = curve.X_thresholds_, curve.y_thresholds_
        sure = np.count_nonzero(distances >= xs[ys.argmax()])
        most = max((sure + 1) / (sure + 2), ys[ys < 1].max(initial=least))
        return cls(xs, np.minimum(ys, most))

    def at(self, distances: Floats) -> Floats:
        return np.interp(distances, self.distances, self.chances)
