"""Figures of merit. Those of a confusion matrix work on a stack of them: folds, or resamples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints, Mask
from svmstudio.engine.evaluation.roc import Roc
from svmstudio.engine.evaluation.scores import Confusion
from svmstudio.engine.parameters import Option
from svmstudio.engine.rules import Rule, Votes
from svmstudio.engine.samples import Goal, Samples

Counts = NDArray[Any]  # (…, true, predicted), perhaps with a last column for "none of these"

AIMS = {
    Goal.CLASSIFY: (
        Option("balanced", "Balanced accuracy", "Every class counts the same, however small."),
        Option("accuracy", "Accuracy", "Every row counts the same."),
        Option("auc", "AUC", "How well the scores rank the rows, wherever the boundary lies."),
    ),
    Goal.REGRESS: (
        Option("rmse", "RMSE", "The root of the mean squared error."),
        Option("mae", "MAE", "The mean absolute error, which minds outliers less."),
    ),
}


def usual_aim(goal: Goal) -> str:
    return str(AIMS[goal][0].key)


def ratio(part: Any, whole: Any) -> Floats:
    """NaN where there is no whole."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def known_mean(values: Floats, axis: int = -1) -> Floats:
    return ratio(np.nansum(values, axis), (~np.isnan(values)).sum(axis))


@dataclass(frozen=True)
class Tally:
    """For each class, taken as the positive one against the rest: (…, classes)."""

    hits: Counts
    true: Counts
    called: Counts
    total: Counts

    @classmethod
    def of(cls, counts: Counts) -> "Tally":
        counts, k = counts.astype(float), counts.shape[-2]
        true = counts.sum(axis=-1)
        hits, called = counts.diagonal(0, -2, -1), counts.sum(axis=-2)[..., :k]
        return cls(hits, true, called, true.sum(axis=-1, keepdims=True))

    def matthews(self) -> Floats:
        n = self.total[..., 0]
        agreement = self.hits.sum(-1) * n - (self.true * self.called).sum(-1)
        rejected = n - self.called.sum(-1)
        spreads = (n**2 - (self.true**2).sum(-1)) * (n**2 - (self.called**2).sum(-1) - rejected**2)
        return np.nan_to_num(ratio(agreement, np.sqrt(np.maximum(spreads, 0))))


# The part and the whole of each measure that is a share of some rows.
SHARES: dict[str, Callable[[Tally], tuple[Counts, Counts]]] = {
    "sensitivity": lambda t: (t.hits, t.true),
    "specificity": lambda t: (t.total - t.true - t.called + t.hits, t.total - t.true),
    "precision": lambda t: (t.hits, t.called),
    "f1": lambda t: (2 * t.hits, t.true + t.called),
}


def class_average(each: Floats) -> Floats:
    """Of (folds, classes). A class that a fold lacks counts there with its mean over the others,
    or a small class would hardly count at all."""
    return known_mean(
        np.where(np.isnan(each), known_mean(each, 0), each) if each.ndim > 1 else each
    )


def from_counts(key: str, counts: Counts, positive: int | None = None) -> Floats:
    """`positive` is a position among the classes. Without one, it is the mean over them."""
    tally = Tally.of(counts)
    if key == "accuracy":
        return ratio(tally.hits.sum(-1), tally.total[..., 0])
    if key == "mcc":
        return tally.matthews()
    if key == "balanced":
        key, positive = "sensitivity", None
    each = ratio(*SHARES[key](tally))
    if key == "precision":  # a class that is there and is never called has none
        each = np.where(np.isnan(each) & (tally.true > 0), 0.0, each)
    return class_average(each) if positive is None else each[..., positive]


def class_scores(rule: Rule, values: Floats) -> Floats:
    """(classes, rows): how far each class is ahead in its closest contest, with any shift."""
    if isinstance(rule, Votes):
        return np.array([rule.lead(rule.duels(values), k) for k in rule.classes])
    scores = rule.class_scores(values)
    ranked = np.sort(scores, axis=0)
    return np.asarray(scores - np.where(scores == ranked[-1], ranked[-2], ranked[-1]))


def roc_of(scores: Floats, positive: Mask) -> Roc:
    order = scores.argsort(kind="stable")
    return Roc.of(scores[order], positive[order])


def auc(scores: Floats, classes: Ints, y: Ints, positive: int | None = None) -> float:
    """Of one class against the rest, or the mean over the classes."""
    areas = [
        roc_of(scores[at], y == k).area if 0 < np.count_nonzero(y == k) < len(y) else np.nan
        for at, k in enumerate(classes)
        if positive in (None, at)
    ]
    return float(known_mean(np.array(areas)))


def goodness(aim: str, rule: Rule, values: Floats, rows: Samples) -> float:
    """Higher is better, so errors are negative. Where AUC is undefined, all settings tie."""
    if rows.target is not None:
        errors = np.abs(values[0] - rows.target)
        return -float(errors.mean() if aim == "mae" else np.sqrt(errors @ errors / len(errors)))
    if aim == "auc":
        return float(np.nan_to_num(auc(class_scores(rule, values), rule.classes, rows.y), nan=0.5))
    confusion = Confusion.of(rule.classes, rows.y, rule.decide(values)[0])
    return confusion.accuracy if aim == "accuracy" else confusion.balanced_accuracy
