"""A grid search by cross-validation, with a finer second pass around the best cell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmstudio.engine.arrays import Floats
from svmstudio.engine.batch import Spread, in_turn
from svmstudio.engine.capacity import require_room
from svmstudio.engine.evaluation.folds import FOLDS, Split, stratified_folds
from svmstudio.engine.evaluation.grid import Axis, usual_axes
from svmstudio.engine.evaluation.lines import FAILED, score_lines
from svmstudio.engine.evaluation.measures import usual_aim
from svmstudio.engine.model import selected
from svmstudio.engine.native import CORES
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.samples import Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Progress, Steps, relay

_LINES = 3  # in one piece of work, which is how often the picture fills in
_TIE = 1e-12


@dataclass(frozen=True)
class Method:
    aim: str | None = None  # the measure; by default the usual one for the goal
    refine: bool = True
    folds: int = FOLDS
    axes: tuple[Axis, ...] = ()  # by default the usual ones; one with no values gets its usual ones


@dataclass(frozen=True, eq=False)
class Search:
    axes: tuple[Axis, ...]  # one or two
    aim: str
    scores: Floats  # (folds, first axis, second axis); higher is better, and NaN is still to come
    fine: "Search | None" = None

    @property
    def means(self) -> Floats:
        return np.asarray(self.scores.mean(axis=0))

    def settings(self, cell: Sequence[int]) -> dict[str, float]:
        values = ((axis, axis.values[at]) for axis, at in zip(self.axes, cell, strict=False))
        return {axis.name: round(v) if axis.parameter.whole else v for axis, v in values}

    @property
    def best(self) -> tuple[dict[str, float], float] | None:
        """Of equal scores the first, which is the smoothest model. The fine pass must do better."""
        means = np.nan_to_num(self.means, nan=FAILED, neginf=FAILED)
        if means.max() == FAILED:
            return None
        cell = np.argwhere(means >= means.max() - _TIE * abs(means.max()))[0]
        own, finer = (self.settings(cell), float(means.max())), self.fine and self.fine.best
        return finer if finer and finer[1] > own[1] + _TIE * abs(own[1]) else own


def search(
    samples: Samples, spec: ModelSpec, method: Method, seed: int = 0, spread: Spread = in_turn
) -> Steps[Search]:
    require_room(samples, spec.resolved(samples.context), 1 if spread is in_turn else CORES)
    axes, aim = method.axes, method.aim or usual_aim(spec.goal)
    if not (axes and all(axis.values for axis in axes)):
        narrowed, plain = yield from selected(samples, spec)
        usual = usual_axes(narrowed, plain, [axis.name for axis in axes])
        axes = tuple(
            own if own.values else other for own, other in zip(axes or usual, usual, strict=True)
        )
    if not axes:
        raise SettingError("This model has nothing to tune.")
    splits = stratified_folds(samples.y, seed, samples.groups, method.folds)
    refine = method.refine and any(axis.continuous for axis in axes)
    share, scan = 0.75 if refine else 1.0, partial(_scan, samples, spec, splits, aim, spread)
    coarse = yield from relay(scan(axes), lambda p: replace(p, fraction=share * p.fraction))
    if (best := coarse.best) is None:
        raise SettingError("No setting on the grid could be fitted.")
    if not refine:
        return coarse

    def within(progress: Progress[Search]) -> Progress[Search]:
        shown = progress.converted(lambda fine: replace(coarse, fine=fine))
        return replace(shown, fraction=share + (1 - share) * progress.fraction)

    fine = yield from relay(scan([axis.around(best[0][axis.name]) for axis in axes]), within)
    return replace(coarse, fine=fine)


def _scan(
    samples: Samples,
    spec: ModelSpec,
    splits: list[Split],
    aim: str,
    spread: Spread,
    axes: Sequence[Axis],
) -> Steps[Search]:
    # Fits follow one another along C if it is there, since only that keeps the kernel matrix.
    turned = len(axes) > 1 and axes[1].name == "C"
    along, *others = axes[::-1] if turned else axes
    lines = [{axis.name: value} for axis in others for value in axis.values] or [{}]
    scores = np.full((len(splits), len(lines), len(along.values)), np.nan)
    size = len(lines) if spread is in_turn else _LINES
    # The last lines are the slowest, so they go first, and no core is left with one at the end.
    places = [
        (fold, slice(max(end - size, 0), end))
        for end in range(len(lines), 0, -size)
        for fold in range(len(splits))
    ]
    pieces = [
        partial(score_lines, samples, splits[fold], spec, along, lines[part], aim)
        for fold, part in places
    ]

    def result() -> Search:
        return Search(tuple(axes), aim, (scores if turned else scores.swapaxes(1, 2)).copy())

    done = 0
    for event in spread(pieces):
        if event is not None:
            scores[places[event[0]]], done = event[1], done + 1
        yield Progress(done / len(pieces), result)
    return result()
