"""Stratified cross-validation, with everything that is learned learned inside the fold."""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Ints
from svmstudio.engine.evaluation.confusion import Confusion
from svmstudio.engine.model import ModelSpec, fit_model
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.samples import Samples
from svmstudio.engine.solver import Outcome
from svmstudio.engine.steps import Steps, as_part

FOLDS = 5


@dataclass(frozen=True, eq=False)
class CrossValidation:
    confusion: Confusion
    folds: int
    optimistic: bool  # a setting was chosen by looking at these same rows
    converged: bool


def stratified_folds(y: Ints, seed: int = 0) -> list[Ints]:
    """The test rows of each fold. A class's only row is never tested, as nothing could learn it."""
    from sklearn.model_selection import StratifiedKFold  # takes a second to import

    sizes = np.bincount(y)
    if np.count_nonzero(sizes > 1) < 2:
        raise SettingError("Cross-validation needs two classes with at least two points each.")
    rows = (sizes[y] > 1).nonzero()[0]
    splitter = StratifiedKFold(min(FOLDS, sizes[sizes > 1].min()), shuffle=True, random_state=seed)
    return [rows[test] for _, test in splitter.split(rows, y[rows])]


def cross_validate(samples: Samples, spec: ModelSpec, seed: int = 0) -> Steps[CrossValidation]:
    folds = stratified_folds(samples.y, seed)
    predicted, converged = np.empty_like(samples.y), True
    for done, test in enumerate(folds):
        train = np.setdiff1d(np.arange(len(predicted)), test)
        steps = fit_model(samples.take(train), spec)
        model = yield from as_part(steps, done, len(folds))
        converged &= model.fit.status.outcome != Outcome.NOT_CONVERGED
        predicted[test] = model.rule.decide((yield from model.values_at(samples.x[test])))[0]
    tested = np.concatenate(folds)
    confusion = Confusion.of(samples.classes, samples.y[tested], predicted[tested])
    by_hand = model.values["bias"] == "manual" and bool(model.rule.shifts)
    return CrossValidation(confusion, len(folds), by_hand, converged)
