"""What one model did over a protocol's splits, and the figures that follow from it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.evaluation.measures import (
    SHARES,
    Counts,
    Tally,
    auc,
    class_average,
    from_counts,
    known_mean,
)
from svmstudio.engine.evaluation.protocols import Splits
from svmstudio.engine.evaluation.trial import Trial
from svmstudio.engine.rules import NONE
from svmstudio.engine.samples import Samples

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
_RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    spread: float = np.nan  # the standard deviation over the folds
    interval: tuple[float, float] | None = None  # 95%, where all test rows make one score


@dataclass(frozen=True, eq=False)
class Record:
    samples: Samples
    splits: Splits
    trials: dict[int, Trial] = field(default_factory=dict)  # those finished, by split
    problem: str = ""

    @property
    def complete(self) -> bool:
        return len(self.trials) == len(self.splits.parts)

    def _joined(self, numbers: list[int]) -> Trial:
        some = [self.trials[number] for number in numbers]
        names = "rows", "predicted", "scores", "confidence"
        parts: Any = (np.concatenate([getattr(t, name) for t in some], axis=-1) for name in names)
        return Trial(*parts)

    @cached_property
    def once(self) -> Trial:
        """The first repeat, in which no row is tested twice."""
        first = self.splits.repeat[min(self.trials)]
        return self._joined([n for n in sorted(self.trials) if self.splits.repeat[n] == first])

    @cached_property
    def units(self) -> list[Trial]:
        """What gets a score of its own: each fold, or else each repeat."""
        numbers, repeat = sorted(self.trials), self.splits.repeat
        if not self.splits.pooled:
            return [self.trials[number] for number in numbers]
        return [
            self._joined([n for n in numbers if repeat[n] == r]) for r in np.unique(repeat[numbers])
        ]

    def confusion(self, trial: Trial) -> Ints:
        """Always with a last column for "none of these"."""
        classes, size = self.samples.classes, len(self.samples.classes)
        called = np.where(trial.predicted == NONE, size, classes.searchsorted(trial.predicted))
        cells = classes.searchsorted(self.samples.y[trial.rows]) * (size + 1) + called
        return np.bincount(cells, minlength=size * (size + 1)).reshape(size, size + 1)

    @cached_property
    def _counts(self) -> Counts:
        return np.array([self.confusion(unit) for unit in self.units])

    @property
    def one_class_only(self) -> bool:
        """In at least half of the fits, or over all rows where those are too small to tell."""
        return self.samples.target is None and 2 * (
            (self._counts.sum(axis=1) > 0).sum(axis=1) == 1
        ).sum() >= len(self.units)

    def _error(self, key: str, errors: Floats) -> Any:
        """Along the last axis."""
        assert self.samples.target is not None
        if key == "mae":
            return np.abs(errors).mean(axis=-1)
        square = (errors**2).mean(axis=-1)
        tested = self.once.rows if self.splits.pooled else np.concatenate(self.splits.parts[0])
        return (
            square**0.5
            if key == "rmse"
            else 1 - square / (self.samples.target[tested].var() or np.nan)
        )

    def errors(self, trial: Trial) -> Floats:
        assert self.samples.target is not None
        return np.asarray(self.samples.target[trial.rows] - trial.predicted)

    def values(self, key: str, positive: int | None = None) -> Floats:
        """A measure for each unit. `positive` is a position among the classes."""
        if key in ("support", "seconds"):
            return np.array([getattr(trial, key) for trial in self.trials.values()])
        if self.samples.target is not None:
            return np.array([self._error(key, self.errors(unit)) for unit in self.units])
        if key == "auc":
            classes, y = self.samples.classes, self.samples.y
            wanted = range(len(classes)) if positive is None else [positive]
            areas = [[auc(u.scores, classes, y[u.rows], at) for at in wanted] for u in self.units]
            return class_average(np.array(areas)) if positive is None else np.ravel(areas)
        return from_counts(key, self._counts, positive)

    def estimate(self, key: str, positive: int | None = None) -> Estimate:
        if not self.trials or self.problem:  # the folds that fail are not a fair sample
            return Estimate(np.nan)
        values = self.values(key, positive)
        mean, known = float(known_mean(values)), values[~np.isnan(values)]
        if key == "seconds" and len(known):  # a worker's first fit also loads code
            return Estimate(float(np.median(known)))
        if len(known) > 1 or key == "support" or not len(known):
            return Estimate(mean, float(known.std(ddof=1)) if len(known) > 1 else np.nan)
        if len(self.units) > 1 or not self.splits.pooled:
            return Estimate(mean)
        return Estimate(mean, interval=self._interval(key, positive, mean))

    @cached_property
    def _design_effect(self) -> float:
        """How many rows it takes to be worth an independent one, where they come in groups."""
        once, groups = self.once, self.samples.groups
        if groups is None:
            return 1.0
        members = np.unique(groups[once.rows], return_inverse=True)[1]
        wrong = once.predicted != self.samples.y[once.rows]
        losses = wrong * 1.0 if self.samples.target is None else np.abs(self.errors(once))
        losses, count = losses - losses.mean(), members.max() + 1
        if not losses.any() or count < 2:
            return float(len(members) / count)
        between = np.square(np.bincount(members, losses)).sum() * count / (count - 1)
        return max(1.0, float(between / (losses @ losses)))

    def _interval(self, key: str, positive: int | None, value: float) -> tuple[float, float]:
        """Wilson's for a share of rows, Hanley and McNeil's for AUC, and otherwise by bootstrap."""
        random, effect = np.random.default_rng(0), self._design_effect
        size = len(self.once.rows) / effect
        if self.samples.target is not None:
            errors = self.errors(self.once)[:5000]
            drawn = self._error(key, random.choice(errors, (_RESAMPLES // 4, len(errors))))
            half = _Z * drawn.std() * (len(errors) / size) ** 0.5
            return max(value - half, -np.inf if key == "q2" else 0), min(
                value + half, 1 if key == "q2" else np.inf
            )
        counts = self._counts[0] / effect
        tally = Tally.of(counts)
        if key == "auc":
            own = tally.true[tally.true > 0].min() if positive is None else tally.true[positive]
            return _hanley(value, max(own, 1), max(size - own, 1))
        if key == "accuracy":
            return wilson(tally.hits.sum(), size)
        if key in SHARES and key != "f1" and positive is not None:
            return wilson(*(part[positive] for part in SHARES[key](tally)))
        # Half an imagined error and success a class keep a perfect score from looking certain.
        k = len(counts)
        softened = counts + np.where(np.eye(k, k + 1), 0.5, 0.5 / (k - 1) * (np.arange(k + 1) < k))
        shares = softened / softened.sum(axis=1, keepdims=True)
        resampled = random.multinomial(
            np.ceil(counts.sum(axis=1)).astype(int), shares, (max(200, _RESAMPLES // k), k)
        )
        low, high = np.nanquantile(from_counts(key, resampled, positive), [0.025, 0.975])
        return min(low, value), max(high, value)


def wilson(part: float, whole: float) -> tuple[float, float]:
    if not whole:
        return 0.0, 1.0
    middle = (part + _Z**2 / 2) / (whole + _Z**2)
    half = _Z * (part * (whole - part) / whole + _Z**2 / 4) ** 0.5 / (whole + _Z**2)
    return max(middle - half, 0.0), min(middle + half, 1.0)


def _hanley(area: float, positives: float, negatives: float) -> tuple[float, float]:
    a = min(max(area, 0.5 / min(positives, negatives) / 2), 1 - 0.25 / min(positives, negatives))
    shared = (positives - 1) * (a / (2 - a) - a * a) + (negatives - 1) * (
        2 * a * a / (1 + a) - a * a
    )
    half = _Z * ((a * (1 - a) + shared) / (positives * negatives)) ** 0.5
    return max(area - half, 0.0), min(area + half, 1.0)


def predictive_values(
    sensitivity: float, specificity: float, prevalence: float
) -> tuple[float, float]:
    """The chances that a positive call and a negative call are right, by Bayes' rule."""
    found, cleared = sensitivity * prevalence, specificity * (1 - prevalence)
    positive, negative = found + (1 - prevalence) - cleared, cleared + prevalence - found
    return (
        found / positive if positive > 1e-12 else np.nan,
        cleared / negative if negative > 1e-12 else np.nan,
    )
