"""Frequency re-ranking: rank on many resamples, count how often each feature is among the best,
and keep the shortest list that scores as well as any."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.batch import Spread, Work, in_turn
from svmstudio.engine.evaluation.grid import usual_axes
from svmstudio.engine.evaluation.tuning import Method, search
from svmstudio.engine.model import task_for
from svmstudio.engine.parameters import SettingError, Trait, Values
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.selection.elimination import descend
from svmstudio.engine.selection.filters import tests_of
from svmstudio.engine.selection.ground import Ground, schedule
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.selection.sampling import Sampler, coordinates
from svmstudio.engine.steps import Progress, Stage, Steps, as_part

_TIE = 1e-12
LEADERS = 256
_PIECES, _LARGEST_PIECE = 20, 25


@dataclass(frozen=True, eq=False)
class Curve:
    """The score on the pairs against the number of features. Every row helped to choose the
    features, so it is optimistic."""

    sizes: Ints  # falling
    scores: Floats  # (pairs, sizes)
    test_ratio: float

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.scores.mean(axis=0))

    @cached_property
    def errors(self) -> Floats:
        """Standard errors that allow for the overlap of the pairs."""
        count = len(self.scores)
        return np.asarray(
            self.scores.std(axis=0, ddof=int(count > 1)) * (1 / count + self.test_ratio) ** 0.5
        )

    @property
    def size(self) -> int:
        """The smallest within one standard error of the best."""
        best = _shortest(self.means, 0.0)
        return int(self.sizes[_shortest(self.means, self.errors[best])])


def _shortest(scores: Floats, allowance: float) -> int:
    return int((scores >= scores.max() - allowance - _TIE * abs(scores.max())).nonzero()[0][-1])


@dataclass(frozen=True, eq=False)
class Selection:
    """Its arrays are by feature: those that are in use, in the table's order."""

    columns: Ints
    settings: Values  # that cross-validation chose
    leaders: Ints  # (pairs finished so far, places): the start of each one's ranking
    counts: Ints  # of the best subsets that a feature was in
    ranks: Floats  # summed, from 1
    curve: Curve
    final: bool = False  # the curve is that of the frequency ranking, over all the pairs
    rival: tuple[Ints, Curve] | None = None  # the filter's order, and its curve

    @property
    def pairs(self) -> int:
        return len(self.leaders)

    @cached_property
    def order(self) -> Ints:
        return np.lexsort((self.ranks, -self.counts))

    @property
    def ranked(self) -> Ints:
        """The table's columns, the best first."""
        return self.columns[self.order]

    def chosen(self) -> Ints:
        return self.ranked[: self.curve.size]

    def stability(self, size: int) -> float:
        """Nogueira's index of the pairs' own first `size` features: 1 if all the pairs agree, and
        0 if they do so only by chance."""
        size, features = min(size, self.leaders.shape[1]), len(self.columns)
        if self.pairs < 2 or size == features:
            return np.nan
        shares = np.bincount(self.leaders[:, :size].ravel(), minlength=features) / self.pairs
        spread = (shares * (1 - shares)).mean() * self.pairs / (self.pairs - 1)
        return float(1 - spread / (size / features * (1 - size / features)))


def lay_ground(samples: Samples, recipe: Recipe) -> tuple[Preparation, Ground]:
    if recipe.goal == Goal.CLASSIFY and len(samples.classes) < 2:
        raise SettingError("Feature selection needs two classes, or a number to predict.")
    preparation, task = task_for(samples, recipe.ranker.with_values(**recipe.preparation))
    inputs = Samples(
        task.samples.x, samples.y, samples.ids, None, Trait.NONE, samples.target, samples.groups
    )
    return preparation, Ground(
        inputs, preparation.sources, recipe.ranker.with_values(scaling="none")
    )


def sampler_for(ground: Ground, recipe: Recipe) -> Sampler:
    points = coordinates(ground.samples.x) if recipe.values["sampling"] == "kd" else None
    return Sampler.of(ground.samples, points, recipe.values["share"])


def select(
    samples: Samples, recipe: Recipe, spread: Spread = in_turn, rival: bool = False
) -> Steps[Selection]:
    ground, settings, count = lay_ground(samples, recipe)[1], dict[str, float](), recipe.resamples
    if recipe.searched:
        method = Method(refine=False, axes=usual_axes(ground.samples, ground.spec, recipe.searched))
        found = yield from as_part(
            search(ground.samples, ground.spec, method, recipe.seed, spread), 0, count
        )
        settings = found.best[0] if found.best else {}
    ground = replace(ground, spec=ground.spec.with_values(**settings))
    sampler, step = sampler_for(ground, recipe), int(np.clip(count // _PIECES, 1, _LARGEST_PIECE))
    batches = [range(first, min(first + step, count)) for first in range(0, count, step)]
    training, test = sampler.draw(recipe.seed, 0)
    sizes, zeros = recipe.sizes(ground.size), np.zeros(ground.size, np.intp)
    curve = Curve(sizes, np.empty((0, len(sizes))), len(test) / len(training))
    leaders, share = np.empty((0, min(LEADERS, ground.size)), np.intp), 0.4 if rival else 0.6
    result = Selection(ground.columns, settings, leaders, zeros, np.zeros(ground.size), curve)
    for part in _in_order(
        spread, [partial(rank, ground, sampler, recipe, some) for some in batches]
    ):
        if part is not None:
            curve = replace(curve, scores=np.vstack([curve.scores, part[2]]))
            leaders, counts, ranks = (
                np.vstack([leaders, part[3]]),
                result.counts + part[0],
                result.ranks + part[1],
            )
            result = Selection(ground.columns, settings, leaders, counts, ranks, curve)
        yield Progress(share * result.pairs / count, (lambda: result) if result.pairs else None)  # noqa: B023
    orders = [result.order, *[tests_of(ground.samples, ground.starts).order] * rival]
    scores = list[Floats]()
    for part in _in_order(
        spread, [partial(rescore, ground, sampler, recipe.seed, some, orders) for some in batches]
    ):
        scores += [part] * (part is not None)
        yield Progress(share + (1 - share) * len(scores) / len(batches), lambda: result)
    curves = [
        Curve(schedule(ground.size), own, curve.test_ratio)
        for own in np.concatenate(scores, axis=1)
    ]
    return replace(
        result, curve=curves[0], final=True, rival=(orders[1], curves[1]) if rival else None
    )


def _in_order(spread: Spread, pieces: Sequence[Work]) -> Iterator[Any]:
    """So that whatever has finished is the same as a shorter run."""
    early, following = {}, 0
    for event in spread(pieces):
        if event is not None:
            early[event[0]] = event[1]
        while following in early:
            yield early.pop(following)
            following += 1
        yield None


def rank(
    ground: Ground, sampler: Sampler, recipe: Recipe, numbers: range
) -> Stage[tuple[Ints, Floats, Floats, Ints]]:
    """Over these pairs: how often each feature was in the best subset, its summed rank, the
    scores at each size, and the start of each ranking."""
    counts, ranks, scores = np.zeros(ground.size, np.intp), np.zeros(ground.size), []
    leaders = []
    sizes, seed, filtering = (
        recipe.sizes(ground.size),
        recipe.seed,
        recipe.values["method"] == "filter",
    )
    for number in numbers:
        split = sampler.draw(seed, number)
        order = tests_of(ground.samples.take(split[0]), ground.starts).order if filtering else None
        descent = yield from descend(ground, split, sizes, order)
        scores.append(descent.scores(ground.targets(split[1])))
        counts[descent.order[: sizes[_shortest(scores[-1], 0.0)]]] += 1
        ranks[descent.order] += np.arange(1, ground.size + 1)
        leaders.append(descent.order[:LEADERS])
    return counts, ranks, np.array(scores), np.array(leaders)


def rescore(
    ground: Ground, sampler: Sampler, seed: int, numbers: range, orders: list[Ints]
) -> Stage[Floats]:
    """(orders, pairs, sizes)."""
    sizes = schedule(ground.size)
    scores = np.empty((len(orders), len(numbers), len(sizes)))
    for at, number in enumerate(numbers):
        split = sampler.draw(seed, number)
        for own, order in zip(scores, orders, strict=True):
            own[at] = (yield from descend(ground, split, sizes, order)).scores(
                ground.samples.take(split[1])
            )
    return scores
