"""A model fitted to the document's data, with all that the views show about it."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.bias import DESCENT, Tradeoff, descent, starting_bias
from svmstudio.engine.evaluation.confusion import Confusion
from svmstudio.engine.model import (
    MODEL,
    Model,
    ModelSpec,
    differs_only_in_bias,
    fit_model,
    with_bias,
)
from svmstudio.engine.overlays import Fact, Role
from svmstudio.engine.parameters import resolve
from svmstudio.engine.rules import Dial
from svmstudio.engine.steps import Progress, Steps, relay
from svmstudio.engine.variants.base import figure


@dataclass(frozen=True, eq=False)
class Training:
    """How the model does on the rows that it was fitted on."""

    values: Floats
    predicted: Ints
    confusion: Confusion
    marks: dict[Role, Ints]


@dataclass(frozen=True, eq=False)
class Analysis:
    data: Dataset
    spec: ModelSpec
    model: Model
    seconds: float
    held: bool  # scaling and automatic γ were kept from before a gesture
    training: Training | None = None  # None for a fit that has not finished

    def facts(self) -> list[Fact]:
        model, names = self.model, self.data.classes
        facts = list(model.fit.facts(names, model.scaling))
        if len(model.rule.dials) == 1:
            facts += [
                Fact("Bias shift", figure(shift), "Added to the score after fitting.")
                for shift in model.rule.shifts.values()
            ]
        if self.training is not None:
            support = len(model.fit.rows_where(lambda dual: dual.alpha > 0))
            free = len(self.training.marks.get(Role.FREE, ()))
            text = f"{support:,} ({free:,} free)"
            explanation = "The points with a multiplier above zero. Free ones lie on the margin."
            facts.append(Fact("Support vectors", text, explanation))
        return facts

    def row_facts(self, row: int) -> list[Fact]:
        if self.training is None:
            return []
        names = self.data.classes
        predicted = Fact("Predicted", names[int(self.training.predicted[row])])
        return [predicted, *self.model.fit.row_facts(row, self.training.values[:, row], names)]

    def descent_path(self, dial: Dial) -> list[float]:
        """The shifts that OVP's stepwise descent visits on this dial, from the fitted bias."""
        if self.training is None:
            return []
        fit = self.model.fit
        tradeoff = Tradeoff.of(fit.rule, dial, self.training.values, self.data.y)
        bias = starting_bias(fit.rule, dial, fit.surfaces.b)
        return descent(tradeoff, 0.0, bias, resolve(DESCENT, self.spec.chosen))


def analyse(data: Dataset, spec: ModelSpec, hold: bool, last: Analysis | None) -> Steps[Analysis]:
    """Fit, starting from the last analysis. A change of bias alone needs no new fit."""
    began, samples = perf_counter(), data.samples
    settings = resolve([MODEL], spec.chosen, data.plane)
    if (
        last
        and last.training
        and _same_fit(last, data, hold)
        and differs_only_in_bias(last.model, settings)
    ):
        model = yield from with_bias(last.model, samples, settings)
        seconds, hold, values = last.seconds, last.held, last.training.values
    else:

        def report(progress: Progress[Model]) -> Progress[Analysis]:
            look = progress.preview
            return Progress(
                progress.fraction,
                look and (lambda: Analysis(data, spec, look(), perf_counter() - began, hold)),
            )

        # Ids mean nothing across data sets, and a start from unrelated rows is slower than none.
        previous = last.model if last and _related(last.data, data) else None
        model = yield from relay(fit_model(samples, spec, previous, hold), report)
        seconds = perf_counter() - began
        values = yield from model.training_values(samples)
    predicted = model.rule.decide(values)[0]
    marks = model.fit.marks()
    marks[Role.WRONG] = (predicted != data.y).nonzero()[0]
    if Role.INSIDE in marks:
        marks[Role.INSIDE] = marks[Role.INSIDE][(predicted == data.y)[marks[Role.INSIDE]]]
    training = Training(values, predicted, Confusion.of(samples.classes, data.y, predicted), marks)
    return Analysis(data, spec, model, seconds, hold, training)


def _same_fit(last: Analysis, data: Dataset, hold: bool) -> bool:
    return last.data.x is data.x and last.data.y is data.y and (hold or not last.held)


def _related(old: Dataset, new: Dataset) -> bool:
    """Whether any of a sample of the old rows is still where it was."""
    rows = new.rows_of(old.ids[:: 1 + len(old) // 64])
    return bool(np.any(new.x[rows] == old.x[old.rows_of(new.ids[rows])]))
