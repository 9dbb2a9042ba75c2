"""Learning curves: the score against the number of training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.batch import Spread
from svmstudio.engine.evaluation.folds import Split
from svmstudio.engine.evaluation.trial import Entrant, both_scores
from svmstudio.engine.evaluation.tuning import Method
from svmstudio.engine.samples import Samples
from svmstudio.engine.steps import Progress, Steps

_SHARES = 0.15, 0.3, 0.5, 0.75, 1.0


@dataclass(frozen=True, eq=False)
class LearningCurves:
    sizes: Floats
    scores: Floats  # (models, sizes, splits, training or test); NaN where there is none


def learning_curves(
    samples: Samples,
    splits: list[Split],
    entrants: Sequence[Entrant],
    method: Method,
    seed: int,
    spread: Spread,
) -> Steps[LearningCurves]:
    parts = [
        [(_some(samples.y, training, share, seed), test) for training, test in splits]
        for share in _SHARES
    ]
    sizes = np.array([np.mean([len(training) for training, _ in each]) for each in parts])
    scores = np.full((len(entrants), len(sizes), len(splits), 2), np.nan)
    places = sorted(np.ndindex(scores.shape[:3]), key=lambda place: place[1])
    pieces = [
        partial(both_scores, samples, parts[size][split], entrants[model], method, seed)
        for model, size, split in places
    ]
    done = 0
    for event in spread(pieces):
        if event is not None:
            scores[places[event[0]]], done = event[1], done + 1
        yield Progress(done / len(pieces), lambda: LearningCurves(sizes, scores.copy()))
    return LearningCurves(sizes, scores)


def _some(y: Ints, rows: Ints, share: float, seed: int) -> Ints:
    """That share of each class, and at least two rows of it."""
    rows = np.random.default_rng(seed).permutation(rows)
    members = (rows[y[rows] == k] for k in np.unique(y[rows]))
    return np.sort(np.concatenate([own[: max(2, round(share * len(own)))] for own in members]))
