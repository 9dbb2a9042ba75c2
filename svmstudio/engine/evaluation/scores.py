"""How well predictions match, for each goal.

These are counted here, and not by scikit-learn, because they run on every frame and before it has
been imported.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.rules import NONE
from svmstudio.engine.samples import Goal, Samples


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


@dataclass(frozen=True, eq=False)
class Confusion:
    measure: ClassVar[str] = "Accuracy"

    classes: Ints
    counts: Ints  # [true, predicted], with a last column for "none of these" if there are any

    @classmethod
    def of(cls, classes: Ints, true: Ints, predicted: Ints) -> "Confusion":
        k, rejected = len(classes), predicted == NONE
        width = k + bool(rejected.any())
        cells = classes.searchsorted(true) * width + np.where(
            rejected, k, classes.searchsorted(predicted)
        )
        return cls(classes, np.bincount(cells, minlength=k * width).reshape(k, width))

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

    @property
    def headline(self) -> str:
        return percent(self.accuracy)

    def details(self, names: Mapping[int, str]) -> dict[tuple[int | None, str], str]:
        """Further figures, each under the class that it is about and its name."""
        rates = zip(self.classes.tolist(), self.per_class, strict=True)
        rows: dict[tuple[int | None, str], str] = {(k, names[k]): percent(r) for k, r in rates}
        return rows | {(None, "Class average"): percent(self.balanced_accuracy)}


@dataclass(frozen=True, eq=False)
class Screening(Confusion):
    """The same counts, read for the class that must not be missed."""

    measure: ClassVar[str] = "Sensitivity"

    positive: int

    @property
    def headline(self) -> str:
        own = self.per_class[self.classes == self.positive]
        return percent(own[0] if len(own) else math.nan)

    def details(self, names: Mapping[int, str]) -> dict[tuple[int | None, str], str]:
        others = self.counts[self.classes != self.positive]
        alarms = others[:, (self.classes == self.positive).nonzero()[0]].sum()
        specificity = 1 - alarms / others.sum() if others.any() else math.nan
        return {
            (None, "Specificity"): percent(specificity),
            (None, "Accuracy"): percent(self.accuracy),
        }


@dataclass(frozen=True)
class Residuals:
    measure: ClassVar[str] = "R²"

    r2: float
    rmse: float
    mae: float

    @classmethod
    def of(cls, true: Floats, predicted: Floats) -> "Residuals":
        square, variance = float(np.mean((true - predicted) ** 2)), float(true.var())
        r2 = 1 - square / variance if variance > 0 else math.nan
        return cls(r2, math.sqrt(square), float(np.abs(true - predicted).mean()))

    @property
    def headline(self) -> str:
        text = f"{self.r2:.3f}" if self.r2 > -10 else "< -10"
        return "–" if math.isnan(self.r2) else text.replace("-", "−")

    def details(self, names: Mapping[int, str]) -> dict[tuple[int | None, str], str]:
        return {(None, "RMSE"): f"{self.rmse:.3g}", (None, "MAE"): f"{self.mae:.3g}"}


@dataclass(frozen=True)
class Coverage:
    measure: ClassVar[str] = "Share inside"

    inside: int
    outside: int

    @property
    def headline(self) -> str:
        return percent(self.inside / (self.inside + self.outside))

    def details(self, names: Mapping[int, str]) -> dict[tuple[int | None, str], str]:
        return {(None, "Inside"): f"{self.inside:,}", (None, "Outliers"): f"{self.outside:,}"}


Score = Confusion | Residuals | Coverage


def score(goal: Goal, classes: Ints, samples: Samples, predicted: NDArray[Any]) -> Score:
    """`classes` are those that the model knows."""
    if samples.target is not None:
        return Residuals.of(samples.target, predicted)
    if goal == Goal.ENCLOSE:
        outside = int(np.count_nonzero(predicted == NONE))
        return Coverage(len(predicted) - outside, outside)
    return Confusion.of(np.union1d(classes, samples.classes), samples.y, predicted)
