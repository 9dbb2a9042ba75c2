"""The cross-validation around a whole selection, which alone gives honest scores."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.engine.arrays import Ints
from svmstudio.engine.batch import Spread
from svmstudio.engine.evaluation.folds import Split
from svmstudio.engine.evaluation.measures import class_scores
from svmstudio.engine.evaluation.trial import Trial
from svmstudio.engine.samples import Samples
from svmstudio.engine.selection.elimination import Descent, descend
from svmstudio.engine.selection.procedure import lay_ground, select
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.selection.step import remember
from svmstudio.engine.steps import Stage, as_part


@dataclass(frozen=True, eq=False)
class Fold:
    """Models fitted to one fold's training part, at every size, and shown its test part."""

    rows: Ints
    sizes: Ints
    own: Descent
    size: int
    rival: Descent
    rival_size: int
    ranked: Ints  # the table's columns, in its own order

    def trial(self, size: int, rival: bool = False) -> Trial:
        """At the largest size that is at most this."""
        descent = self.rival if rival else self.own
        values = descent.values[:, int((self.sizes <= size).argmax())]
        if not len(descent.rule.classes):
            return Trial(self.rows, values[0], values[:0], values[0])
        predicted, confidence = descent.rule.decide(values)
        return Trial(self.rows, predicted, class_scores(descent.rule, values), confidence)


def outer_fold(samples: Samples, split: Split, recipe: Recipe, spread: Spread) -> Stage[Fold]:
    training = samples.take(split[0])
    selection = yield from as_part(select(training, recipe, spread, rival=True), 0, 1)
    assert selection.rival is not None
    remember(training, recipe, selection.ranked, selection.curve.size)
    preparation, ground = lay_ground(training, recipe)
    every = replace(
        ground.samples,
        x=preparation.apply(samples.x),
        y=samples.y,
        ids=samples.ids,
        target=samples.target,
        groups=None,
    )
    ground, sizes = (
        replace(ground, samples=every, spec=ground.spec.with_values(**selection.settings)),
        selection.curve.sizes,
    )
    own = yield from as_part(descend(ground, split, sizes, selection.order), 0, 10**6)
    rival = yield from as_part(descend(ground, split, sizes, selection.rival[0]), 0, 10**6)
    return Fold(
        np.asarray(split[1]),
        sizes,
        own,
        selection.curve.size,
        rival,
        selection.rival[1].size,
        selection.ranked,
    )
