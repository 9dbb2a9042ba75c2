"""Stratified cross-validation, with everything that is learned learned inside the fold."""

from dataclasses import dataclass

from svmstudio.engine.arrays import Floats, Mask
from svmstudio.engine.bias import Scored
from svmstudio.engine.evaluation.scores import Score, score
from svmstudio.engine.model import out_of_fold
from svmstudio.engine.samples import Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Steps


@dataclass(frozen=True, eq=False)
class CrossValidation:
    score: Score
    scored: Scored  # each row's surface values, from the fold that left it out
    folds: int
    optimistic: str  # what was chosen by looking at these same rows, if anything
    converged: bool
    confidence: Floats  # of each of those predictions
    right: Mask


def cross_validate(samples: Samples, spec: ModelSpec, seed: int = 0) -> Steps[CrossValidation]:
    held = yield from out_of_fold(samples, spec, seed)
    total = score(spec.goal, samples.classes, samples.take(held.rows), held.predicted)
    return CrossValidation(
        total,
        held.scored,
        held.folds,
        spec.hindsight,
        held.converged,
        held.confidence,
        held.predicted == held.scored.y,
    )
