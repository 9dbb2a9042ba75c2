"""One model on one split: tuned and fitted on the training part, then shown the test part."""

from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.evaluation.folds import Split
from svmstudio.engine.evaluation.grid import Axis, tunable
from svmstudio.engine.evaluation.measures import class_scores, goodness, usual_aim
from svmstudio.engine.evaluation.tuning import Method, search
from svmstudio.engine.model import Model, fit_model
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.solver import Outcome
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Stage, as_part


@dataclass(frozen=True)
class Entrant:
    name: str
    spec: ModelSpec
    tune: bool = False

    @property
    def tuned(self) -> bool:
        """Settings that were tuned on these rows are always tuned again inside the fold."""
        return self.tune or bool(self.spec.tuned)


@dataclass(frozen=True, eq=False)
class Trial:
    rows: Ints  # the test rows
    predicted: NDArray[Any]
    scores: Floats  # (classes, rows)
    confidence: Floats
    support: float = np.nan
    seconds: float = np.nan  # with any tuning
    converged: bool = True
    chosen: Values = field(default_factory=dict)


def learn(
    training: Samples, entrant: Entrant, method: Method, seed: int
) -> Stage[tuple[Model, Values]]:
    """The model, and the settings that were tuned for it. It is given no other rows."""
    spec, chosen = entrant.spec.untuned(), dict[str, float]()
    offered = tunable(spec, training.context) if entrant.tuned else []
    named = [p for p in offered if p.name in entrant.spec.tuned] or offered[:2]
    for first in range(0, len(named), 2):  # a grid has two axes at most
        axes = method.axes or tuple(Axis(p, ()) for p in named[first : first + 2])
        steps = search(training, spec.with_values(**chosen), replace(method, axes=axes), seed)
        try:
            chosen |= ((yield from as_part(steps, 0, 1)).best or ({},))[0]
        except SettingError as error:
            raise SettingError(f"It could not be tuned inside a fold. {error}") from error
    return (yield from as_part(fit_model(training, spec.with_values(**chosen)), 0, 1)), chosen


def trial(
    samples: Samples, split: Split, entrant: Entrant, method: Method, seed: int
) -> Stage[Trial | str]:
    """Or why the model cannot be fitted."""
    began = perf_counter()
    try:
        model, chosen = yield from learn(samples.take(split[0]), entrant, method, seed)
    except SettingError as error:
        return str(error)
    seconds, fit = perf_counter() - began, model.fit
    values = yield from model.values_at(samples.x[split[1]])
    scores, confidence = np.empty((0, len(split[1]))), values[0]
    if model.goal == Goal.CLASSIFY:
        own, confidence = class_scores(model.rule, values), model.rule.decide(values)[1]
        scores = np.full((len(samples.classes), len(split[1])), own.min())
        scores[samples.classes.searchsorted(model.rule.classes)] = own
    support = len(fit.support) if fit.duals else np.nan
    converged = not fit.status or fit.status.outcome != Outcome.NOT_CONVERGED
    return Trial(
        split[1], model.predict(values), scores, confidence, support, seconds, converged, chosen
    )


def guess(samples: Samples, split: Split) -> Trial:
    """Always the commonest class of the training part, or its mean."""
    training, test = split
    answer = (
        np.bincount(samples.y[training]).argmax()
        if samples.target is None
        else samples.target[training].mean()
    )
    scores = np.zeros((len(samples.classes), len(test)))
    return Trial(test, np.full(len(test), answer), scores, scores[0])


def both_scores(
    samples: Samples, split: Split, entrant: Entrant, method: Method, seed: int
) -> Stage[tuple[float, float]]:
    """On the training part and on the test part. NaN if it cannot be fitted."""
    parts = samples.take(split[0]), samples.take(split[1])
    try:
        model, _ = yield from learn(parts[0], entrant, method, seed)
    except SettingError:
        return np.nan, np.nan
    aim, scores = method.aim or usual_aim(model.goal), []
    for part in parts:
        known = part.take(np.isin(part.y, parts[0].classes).nonzero()[0])
        scores.append(abs(goodness(aim, model.rule, (yield from model.values_at(known.x)), known)))
    return scores[0], scores[1]
