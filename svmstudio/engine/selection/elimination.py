"""Recursive feature elimination: fit, drop the features that matter least, and repeat."""

from typing import NamedTuple

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, is_dense, no_rows
from svmstudio.engine.evaluation.folds import Split
from svmstudio.engine.evaluation.measures import from_counts
from svmstudio.engine.kernels import fit_kernel
from svmstudio.engine.rules import Rule
from svmstudio.engine.samples import Samples
from svmstudio.engine.selection import stored
from svmstudio.engine.selection.filters import moments
from svmstudio.engine.selection.ground import Ground
from svmstudio.engine.selection.refitting import Refitting
from svmstudio.engine.steps import Progress, Stage
from svmstudio.engine.variants.task import Task


class Descent(NamedTuple):
    order: Ints  # the features, the last to go first
    values: Floats  # (surfaces, sizes, test rows)
    rule: Rule

    def scores(self, test: Samples) -> Floats:
        """At each size: balanced accuracy, or minus the RMSE."""
        surfaces, sizes, rows = self.values.shape
        if test.target is not None:
            return np.asarray(-np.sqrt(np.square(self.values[0] - test.target).mean(axis=1)))
        classes, k = self.rule.classes, len(self.rule.classes)
        called = self.rule.decide(self.values.reshape(surfaces, -1))[0].reshape(sizes, rows)
        cells = (
            np.arange(sizes)[:, None] * k + classes.searchsorted(test.y)
        ) * k + classes.searchsorted(called)
        return from_counts(
            "balanced", np.bincount(cells.ravel(), minlength=sizes * k * k).reshape(sizes, k, k)
        )


def fitter_for(ground: Ground, split: Split) -> stored.Stored | Refitting:
    training = ground.targets(split[0])
    values = ground.spec.resolved(training.context)
    x = ground.samples.x[split[0]] if None in values.values() else ground.samples.x[:1]
    task = Task(training, ground.sources, values, fit_kernel(values, x))
    if is_dense(x) and stored.suits(task, ground.spec.variant, len(split[1])):
        return stored.Stored(ground, task, np.concatenate(split))
    return Refitting(ground, ground.samples.take(split[0]), ground.samples.x[split[1]])


def _least(values: Floats, count: int) -> Ints:
    """The positions of the smallest, in rising order."""
    some = np.argpartition(values, count - 1)[:count]
    return some[values[some].argsort()]


def descend(ground: Ground, split: Split, sizes: Ints, order: Ints | None = None) -> Stage[Descent]:
    """Fits at each of the falling sizes. With an order, the features leave by that instead."""
    fitter, found = fitter_for(ground, split), np.empty(ground.size, np.intp)
    active = np.arange(ground.size) if order is None else np.sort(order[: sizes[0]])
    dropped, values, constant = active[:0], [], None
    if order is None and ground.spec.chosen.get("kernel") != "linear":
        # βᵀKβ can rise without a real feature, which would then leave before a constant one.
        constant = ground.summed(moments(ground.samples.x[split[0]])[1], active) == 0
    for step, (size, following) in enumerate(
        zip(sizes.tolist(), [*sizes[1:].tolist(), 0], strict=True)
    ):
        values.append((yield from fitter.fit(active, dropped)))
        if order is not None:
            dropped, active = order[following:size], np.sort(order[:following])
        else:
            criterion = (yield from fitter.criterion()) if size > 1 else np.zeros(1)
            if constant is not None:
                criterion = np.where(constant[active], -np.inf, criterion)
            gone = (
                np.array([criterion.argmin()])
                if size - following == 1
                else _least(criterion, size - following)
            )
            found[following:size] = dropped = active[gone[::-1]]
            kept = np.ones(size, bool)
            kept[gone] = False
            active = active[kept]
        yield Progress(step / len(sizes))
    return Descent(found if order is None else order, np.stack(values, axis=1), fitter.rule)


def ranking(ground: Ground, sizes: Ints) -> Stage[Ints]:
    """The order from all rows, for features of one input each. Those left at the last size may
    come in any order."""
    split, active = (np.arange(len(ground.samples.y)), no_rows()), np.arange(ground.size)
    singly = ground.spec.chosen.get("kernel") == "linear" and (np.diff(sizes) == -1).all()
    if not (singly and isinstance(fitter := fitter_for(ground, split), stored.Stored)):
        return (yield from descend(ground, split, sizes)).order
    order = active.copy()
    while (size := len(active)) > sizes[-1]:
        yield from fitter.fit(active, no_rows())
        gone = fitter.next_to_go(min(size - sizes[-1], size // 2))
        order[size - len(gone) : size], active = active[gone[::-1]], np.delete(active, gone)
        yield Progress(1 - size / ground.size)
    order[: len(active)] = active
    return order
