"""A run of feature selection on a data set: the list, and how well such lists predict."""

from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Floats, Ints, dense
from svmstudio.engine.batch import Spread
from svmstudio.engine.capacity import require_room
from svmstudio.engine.evaluation.folds import FOLDS, stratified_folds
from svmstudio.engine.evaluation.protocols import Splits
from svmstudio.engine.evaluation.record import Record
from svmstudio.engine.evaluation.trial import guess
from svmstudio.engine.model import fit_model
from svmstudio.engine.native import CORES
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.samples import Samples
from svmstudio.engine.selection.filters import Tests, moments, tests_of
from svmstudio.engine.selection.ground import Ground
from svmstudio.engine.selection.outer import Fold, outer_fold
from svmstudio.engine.selection.procedure import Selection, lay_ground, rank, sampler_for, select
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.selection.sampling import Sampler, coordinates
from svmstudio.engine.selection.step import SelectionStep, remember
from svmstudio.engine.steps import Progress, Stage, Steps, as_part, relay
from svmstudio.engine.surfaces import Planes

NEAR = 0.9  # the correlation of a near-copy
_MOST_COMPARED, _MOST_ROWS = 100, 2000  # chosen features, and rows
_PILOT_SECONDS = 0.4


class Copy(NamedTuple):
    feature: int
    of: int
    correlation: float


@dataclass(frozen=True, eq=False)
class Shortlist:
    data: Dataset
    recipe: Recipe
    ground: Ground
    tests: Tests
    plane: tuple[Floats, Sampler]  # the rows in two dimensions, and a kd-tree there
    selection: Selection | None = None
    weights: Floats | None = None  # in a linear SVM of all the features
    splits: Splits | None = None
    folds: tuple[Fold, ...] = ()
    problem: str = ""  # why there is no outer cross-validation
    pruned: bool = False  # columns had been excluded after an earlier run

    @property
    def validated(self) -> bool:
        return self.splits is not None and len(self.folds) == len(self.splits.parts)

    @property
    def samples(self) -> Samples:
        return self.ground.samples

    def name(self, feature: int) -> str:
        return self.data.features[int(self.ground.columns[feature])]

    def annotation(self, feature: int) -> str:
        column = self.ground.columns[feature]
        return " · ".join(filter(None, (texts[column] for texts in self.data.annotations.values())))

    def records(self, cut: int | None) -> list[Record]:
        """Of all features, the list, the filter's list, and guessing."""
        assert self.splits is not None
        each = [
            [fold.trial(self.ground.size) for fold in self.folds],
            [fold.trial(cut or fold.size) for fold in self.folds],
            [fold.trial(fold.rival_size, rival=True) for fold in self.folds],
            [guess(self.samples, split) for split in self.splits.parts[: len(self.folds)]],
        ]
        return [Record(self.samples, self.splits, dict(enumerate(trials))) for trials in each]

    def values_of(self, features: Ints, rows: Ints) -> Floats:
        """Standardised. A category is seen by its most telling input."""
        values = dense(self.samples.x[:, self.tests.inputs[features]][rows])
        mean, squares = moments(values)
        return np.asarray(
            (values - mean) / np.sqrt(np.where(squares > 0, squares, np.inf) / len(rows))
        )

    def near_copies(self, chosen: Ints) -> list[Copy]:
        """Features that were not chosen, each with the chosen one that it follows most closely."""
        rows = np.arange(0, len(self.samples.y), 1 + len(self.samples.y) // _MOST_ROWS)
        x, leading = self.samples.x[rows], chosen[:_MOST_COMPARED]
        squares = moments(x)[1]
        r = (
            self.values_of(leading, rows).T
            @ x
            / np.sqrt(np.where(squares > 0, squares, np.inf) * len(rows))
        )[:, self.tests.inputs]
        r[:, chosen] = 0
        closest = np.abs(r).argmax(axis=0)
        own = r[closest, np.arange(r.shape[1])]
        found = [j for j in np.lexsort((-np.abs(own), closest)).tolist() if abs(own[j]) >= NEAR]
        return [Copy(j, int(leading[closest[j]]), float(own[j])) for j in found]

    def remember(self) -> None:
        """For one from a file: a model with this step then need not select again."""
        if self.selection and self.selection.final:
            samples = self.data.training_samples(self.recipe.goal)
            remember(samples, self.recipe, self.selection.ranked, self.selection.curve.size)
            for fold, (rows, _) in zip(
                self.folds, self.splits.parts if self.splits else (), strict=False
            ):
                remember(samples.take(rows), self.recipe, fold.ranked, fold.size)

    def step(self, cut: int | None, by_eye: bool) -> SelectionStep:
        """If the run was cut short, it is the selection with as many resamples as finished."""
        assert self.selection is not None
        recipe = self.recipe
        if self.selection.pairs < recipe.resamples:
            recipe = replace(
                recipe,
                chosen={
                    **recipe.chosen,
                    "preset": "own",
                    "resamples": max(2, self.selection.pairs),
                },
            )
        return SelectionStep(recipe, cut, by_eye)


def shortlist(
    data: Dataset, recipe: Recipe, spread: Spread, pruned: bool = False
) -> Steps[Shortlist]:
    samples = data.training_samples(recipe.goal)
    require_room(samples, recipe.ranker.resolved(samples.context), CORES)
    ground = lay_ground(samples, recipe)[1]
    points = np.pad(coordinates(ground.samples.x, 2), ((0, 0), (0, int(len(ground.sources) < 2))))
    plane = points, Sampler.of(ground.samples, points, recipe.values["share"])
    result = Shortlist(
        data, recipe, ground, tests_of(ground.samples, ground.starts), plane, pruned=pruned
    )
    parts = 1 + FOLDS * 0.85

    def first(progress: Progress[Selection]) -> Progress[Shortlist]:
        shown = progress.converted(lambda selection: replace(result, selection=selection))
        return replace(shown, fraction=progress.fraction / parts)

    selection = yield from relay(select(samples, recipe, spread, rival=True), first)
    remember(samples, recipe, selection.ranked, selection.curve.size)
    result = replace(result, selection=selection)

    def later(done: float, share: float, progress: Progress[object]) -> Progress[Shortlist]:
        return Progress(
            (1 + (parts - 1) * (done + share * progress.fraction)) / parts, lambda: result
        )

    result = replace(
        result, weights=(yield from relay(_weights(result, selection), partial(later, 0, 0)))
    )
    try:
        splits = stratified_folds(samples.y, recipe.seed, samples.groups)
        small = min(len(test) for _, test in splits) < max(3, len(samples.classes))
        result = replace(result, splits=Splits(splits, np.zeros(len(splits), np.intp), small))
        for done, split in enumerate(splits):
            steps = outer_fold(samples, split, recipe, spread)
            fold = yield from relay(steps, partial(later, done / len(splits), 1 / len(splits)))
            result = replace(result, folds=(*result.folds, fold))
    except SettingError as error:
        return replace(result, problem=str(error))
    return result


def _weights(found: Shortlist, selection: Selection) -> Stage[Floats | None]:
    spec = found.ground.spec.with_values(**selection.settings)
    if spec.chosen.get("kernel", "linear") != "linear":
        return None
    fit = (yield from as_part(fit_model(found.samples, spec), 0, 1)).fit
    assert isinstance(fit.surfaces, Planes)
    owners = np.repeat(np.arange(found.ground.size), np.diff(found.ground.starts))
    return fit.weights[np.lexsort((-np.abs(fit.weights), owners))[found.ground.starts[:-1]]]


def _pilot(samples: Samples, recipe: Recipe) -> Stage[float]:
    """Seconds for one pair, from a trial of it. The first try also loads code."""
    ground = lay_ground(samples, recipe)[1]
    if "C" in recipe.searched:
        ground = replace(ground, spec=ground.spec.with_values(C=1.0))
    sampler, seconds = sampler_for(ground, recipe), np.inf
    for number in range(3):
        began, done = perf_counter(), 1.0
        for progress in rank(ground, sampler, recipe, range(number, number + 1)):
            yield Progress()
            if perf_counter() - began > _PILOT_SECONDS and progress.fraction:
                done = progress.fraction**0.5  # the first steps have the most features
                break
        seconds = min(seconds, (perf_counter() - began) / done)
    return seconds


def time_needed(data: Dataset, recipe: Recipe, spread: Spread) -> Steps[float]:
    """Roughly, in seconds."""
    seconds = 0.0
    for event in spread([partial(_pilot, data.training_samples(recipe.goal), recipe)]):
        seconds = event[1] if event else seconds
        yield Progress()
    passes = 1.2 if recipe.values.get("schedule") == "single" else 2.4
    return 1 + seconds * (passes * recipe.resamples + 20) * (1 + FOLDS * 0.85) / CORES
