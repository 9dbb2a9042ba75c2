"""Whether a difference between models, or a model's lead over chance, is more than luck."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.batch import Spread
from svmstudio.engine.evaluation.folds import Split
from svmstudio.engine.evaluation.protocols import splits_for
from svmstudio.engine.evaluation.record import Record
from svmstudio.engine.evaluation.trial import Entrant, Trial, trial
from svmstudio.engine.evaluation.tuning import Method
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.samples import Samples
from svmstudio.engine.steps import Progress, Stage, Steps

LOWER_IS_BETTER = "rmse", "mae"


class Difference(NamedTuple):
    size: float  # the first model's score minus the second's
    p: float
    test: str
    key: str  # the measure, which is not always the one asked for


def compare(first: Record, second: Record, key: str, positive: int | None) -> Difference | None:
    """None unless both have finished."""
    if not (first.complete and second.complete):
        return None
    splits, regression = first.splits, first.samples.target is not None
    if not splits.pooled:
        gaps = first.values(key, positive) - second.values(key, positive)
        gaps = gaps[~np.isnan(gaps)]
        p = _corrected(gaps, splits.test_ratio)
        return Difference(
            float(gaps.mean()) if len(gaps) else 0.0, p, "corrected resampled t-test", key
        )
    key = key if key in LOWER_IS_BETTER else "rmse" if regression else "accuracy"
    size = first.estimate(key).value - second.estimate(key).value
    gaps = _losses(first, key) - _losses(second, key)
    if (groups := first.samples.groups) is not None:  # a patient's rows are not independent
        members = np.unique(groups[first.once.rows], return_inverse=True)[1]
        gaps = np.bincount(members, gaps) / np.bincount(members)
    if len(splits.parts) > 1:
        return Difference(size, _corrected(gaps, 1 / len(gaps)), "corrected resampled t-test", key)
    if regression or groups is not None:
        return Difference(size, _corrected(gaps, 0.0), "paired t-test", key)
    wins, split = int((gaps < 0).sum()), int(np.count_nonzero(gaps))
    return Difference(
        size,
        min(1.0, 2 * float(special.bdtr(min(wins, split - wins), split, 0.5))),
        "McNemar's exact test",
        key,
    )


def _losses(record: Record, key: str) -> Floats:
    if record.samples.target is None:
        return np.asarray(record.once.predicted != record.samples.y[record.once.rows], float)
    return np.abs(record.errors(record.once)) ** (1 if key == "mae" else 2)


def _corrected(gaps: Floats, test_ratio: float) -> float:
    """Nadeau and Bengio's test, which allows for training parts that overlap."""
    if len(gaps) < 2 or not gaps.any():
        return 1.0
    error = (gaps.var(ddof=1) * (1 / len(gaps) + test_ratio)) ** 0.5
    if error <= 1e-12 * abs(
        gaps.mean()
    ):  # the same gap in every fold: all that is known is its sign
        return float(2.0 ** (1 - len(gaps)))
    return float(2 * special.stdtr(len(gaps) - 1, -abs(gaps.mean()) / error))


@dataclass(frozen=True, eq=False)
class Permutations:
    key: str
    observed: float
    chance: Floats  # the scores on shuffled targets

    @property
    def as_good(self) -> int:
        way = -1 if self.key in LOWER_IS_BETTER else 1
        return int((way * self.chance >= way * self.observed - 1e-12).sum())

    @property
    def p(self) -> float:
        return (1 + self.as_good) / (1 + len(self.chance))


def permutation_test(
    samples: Samples,
    given: Split,
    entrant: Entrant,
    protocol: Values,
    method: Method,
    key: str,
    seed: int,
    count: int,
    spread: Spread,
) -> Steps[Permutations]:
    """The whole procedure, tuning included, is run again on each shuffle."""
    values = {**protocol, "repeats": 1}
    pieces = [
        partial(_score, samples, given, entrant, values, method, key, seed, n)
        for n in range(count + 1)
    ]
    scores = np.full(count + 1, np.nan)

    def result() -> Permutations:
        return Permutations(key, scores[0], scores[1:][~np.isnan(scores[1:])])

    done = 0
    for event in spread(pieces):
        if event is not None:
            scores[event[0]], done = event[1], done + 1
        yield Progress(done / len(pieces), None if np.isnan(scores[0]) else result)
    if np.isnan(scores[0]):
        raise SettingError("This model could not be fitted.")
    return result()


def _score(
    samples: Samples,
    given: Split,
    entrant: Entrant,
    protocol: Values,
    method: Method,
    key: str,
    seed: int,
    number: int,
) -> Stage[float]:
    """Number 0 has the true targets."""
    if number:
        order, random = np.arange(len(samples.y)), np.random.default_rng([seed, number])
        for rows in given:
            order[rows] = rows[_shuffled(samples.take(rows), random)] if len(rows) else rows
        samples = replace(
            samples,
            y=samples.y[order],
            target=None if samples.target is None else samples.target[order],
        )
    try:
        record = Record(samples, splits_for(samples, protocol, seed, given))
    except SettingError:
        return np.nan
    for at, split in enumerate(record.splits.parts):
        if not isinstance(
            found := (yield from trial(samples, split, entrant, method, seed)), Trial
        ):
            return np.nan
        record.trials[at] = found
    return float(np.nanmean(record.values(key)))


def _shuffled(samples: Samples, random: np.random.Generator) -> Ints:
    """The row whose target each row gets. Groups swap their targets as blocks, so that rows
    stay as alike within groups as they were."""
    if samples.groups is None:
        return random.permutation(len(samples.y))
    target = samples.y if samples.target is None else samples.target
    _, first, members = np.unique(samples.groups, True, True)
    if (target == target[first][members]).all():
        return np.asarray(random.permutation(first)[members])
    order = np.empty(len(members), np.intp)
    blocks = random.permutation(len(first))[members]
    order[members.argsort(kind="stable")] = np.lexsort((random.random(len(members)), blocks))
    return order
