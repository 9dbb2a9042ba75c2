"""A model fitted to the document's data, with all that the views show about it."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.dataset import Dataset
from svmstudio.data.words import listed
from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.bias import DESCENT, Scored, Tradeoff, descent, needs_held_out, starting_bias
from svmstudio.engine.evaluation.scores import Score, score
from svmstudio.engine.model import Model, differs_only_in_bias, fit_model, with_bias
from svmstudio.engine.overlays import Fact, Role, figure
from svmstudio.engine.parameters import resolve
from svmstudio.engine.rules import NONE, Dial
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Stage, Steps, relay


@dataclass(frozen=True, eq=False)
class Results:
    """What a finished model makes of every row, test rows included."""

    values: Floats
    predicted: NDArray[Any]
    marks: dict[Role, Ints]
    training: Score
    test: Score | None


@dataclass(frozen=True, eq=False)
class Analysis:
    data: Dataset
    spec: ModelSpec
    model: Model
    seconds: float
    held: bool  # fitted in mid-gesture, so not quite the answer at rest
    results: Results | None = None  # None for a fit that has not finished

    def facts(self) -> list[Fact]:
        model = self.model
        facts = list(model.fit.facts(self.data.classes, model.preparation))
        if self.spec.selector:
            names = [self.data.features[j] for j in np.unique(model.preparation.sources)]
            facts.insert(0, Fact("Features selected", f"{len(names):,}", listed(names, 30)))
        if len(model.rule.dials) == 1:
            for shift in model.rule.shifts.values():
                facts.append(Fact("Bias shift", figure(shift), "Added to the score after fitting."))
        return facts

    def input_name(self, j: int) -> str:
        return self.model.preparation.name(j, self.data.features, self.data.levels)

    def row_facts(self, row: int) -> list[Fact]:
        if self.results is None:
            return []
        names, predicted = self.data.classes, self.results.predicted[row]
        if self.model.goal == Goal.REGRESS:
            text = figure(predicted, 0)
        elif self.model.goal == Goal.ENCLOSE:
            text = "outlier" if predicted == NONE else "inside"
        else:
            text = names.get(predicted, "none of these")
        if row in self.data.excluded_rows:
            return [Fact("Predicted", text), Fact("Excluded", "not fitted")]
        if row in self.data.test_rows:
            return [Fact("Predicted", text), Fact("Test point", "not fitted")]
        at = int(self.data.training_rows.searchsorted(row))
        return [
            Fact("Predicted", text),
            *self.model.fit.row_facts(at, self.results.values[:, row], names),
        ]

    def training_scores(self) -> Scored:
        assert self.results is not None
        rows = self.data.training_rows
        return Scored(self.results.values[:, rows], self.data.y[rows], np.ones(len(rows)))

    def descent_path(self, dial: Dial) -> list[float]:
        """The shifts that OVP's stepwise descent visits on this dial, from the fitted bias."""
        fit, values = (
            self.model.fit,
            resolve(DESCENT, self.spec.chosen, self.data.context),
        )
        scored = (needs_held_out(values) and self.model.held_out) or self.training_scores()
        tradeoff = Tradeoff.of(fit.rule, dial, scored, values)
        return descent(tradeoff, 0.0, starting_bias(fit.rule, dial, fit.surfaces.b), values)


def analyse(data: Dataset, spec: ModelSpec, hold: bool, last: Analysis | None) -> Steps[Analysis]:
    """Fit, starting from the last analysis. A change of bias alone needs no new fit."""
    began, samples = perf_counter(), data.training_samples(spec.goal)
    same_rows = last is not None and _same_rows(last.data, data) and (hold or not last.held)
    if last and last.results and same_rows and differs_only_in_bias(last.model, samples, spec):
        model = yield from with_bias(last.model, samples, spec)
        return Analysis(
            data, spec, model, last.seconds, last.held, _results(data, model, last.results.values)
        )

    def unfinished(model: Model) -> Analysis:
        return Analysis(data, spec, model, perf_counter() - began, hold)

    # Ids mean nothing across data sets, and a start from unrelated rows is slower than none.
    previous = last.model if last and _related(last.data, data) else None
    steps = fit_model(samples, spec, previous, hold, shown=True)
    model = yield from relay(steps, lambda progress: progress.converted(unfinished))
    seconds = perf_counter() - began
    values = yield from _values(data, samples, model)
    return Analysis(data, spec, model, seconds, hold, _results(data, model, values))


def _values(data: Dataset, training: Samples, model: Model) -> Stage[Floats]:
    values = np.empty((len(model.fit.surfaces.b), len(data)))
    values[:, data.training_rows] = yield from model.training_values(training)
    others = np.append(data.test_rows, data.excluded_rows)
    values[:, others] = yield from model.values_at(data.samples_for(model.goal).x[others])
    return values


def _results(data: Dataset, model: Model, values: Floats) -> Results:
    samples, predicted = data.samples_for(model.goal), model.predict(values)
    marks = {role: data.training_rows[rows] for role, rows in model.fit.marks().items()}
    if model.goal != Goal.REGRESS:
        right = predicted == samples.y
        right[data.excluded_rows] = True
        marks[Role.WRONG if model.goal == Goal.CLASSIFY else Role.OUTLIER] = (~right).nonzero()[0]
        if Role.INSIDE in marks:
            marks[Role.INSIDE] = marks[Role.INSIDE][right[marks[Role.INSIDE]]]

    def on(rows: Ints) -> Score:  # which has no need of a copy of x
        return score(
            model.goal,
            model.rule.classes,
            replace(samples, x=samples.y).take(rows),
            predicted[rows],
        )

    test = on(data.test_rows) if len(data.test_rows) else None
    return Results(values, predicted, marks, on(data.training_rows), test)


def _same_rows(old: Dataset, new: Dataset) -> bool:
    parts = "x", "y", "response", "labels", "held", "excluded", "ignored"
    return all(getattr(old, part) is getattr(new, part) for part in parts)


def _related(old: Dataset, new: Dataset) -> bool:
    """Whether any of a sample of the old rows is still where it was."""
    if not (old.drawable and new.drawable):
        return old.features is new.features and np.array_equal(old.ignored, new.ignored)
    rows = new.rows_of(old.ids[:: 1 + len(old) // 64])
    return bool(np.any(new.x[rows] == old.x[old.rows_of(new.ids[rows])]))
