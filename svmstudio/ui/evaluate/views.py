"""The plots of a run. Each view is given the same Focus, and shows what it can of it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmstudio.engine.arrays import Floats
from svmstudio.engine.evaluation.measures import roc_of
from svmstudio.engine.evaluation.record import Record, wilson
from svmstudio.engine.evaluation.reliability import Reliability
from svmstudio.engine.evaluation.scores import Confusion
from svmstudio.engine.rules import NONE
from svmstudio.project.findings import guess_name
from svmstudio.project.study import Part, Run
from svmstudio.ui.confusion import ConfusionView
from svmstudio.ui.findings_table import model_colour
from svmstudio.ui.markers import Key
from svmstudio.ui.plot import Chart
from svmstudio.ui.theme import colours
from svmstudio.ui.widgets import Figure, label, row, shortened

_MOST_POINTS, _MOST_DOTS, _BINS = 600, 3000, 8


@dataclass(frozen=True)
class Focus:
    run: Run
    index: int  # of the data set
    model: int  # the row that is picked
    positive: int | None  # a position among the classes

    @property
    def part(self) -> Part:
        return self.run.parts[self.index]

    @property
    def record(self) -> Record:
        return self.part.records[self.model]

    @property
    def guessing(self) -> bool:
        return self.model == len(self.part.entrants)

    @property
    def name(self) -> str:
        name = (
            guess_name(self.run.study.goal)
            if self.guessing
            else self.part.entrants[self.model].name
        )
        return shortened(name, 50)

    @property
    def key(self) -> Key:
        return [(model_colour(at), entrant.name) for at, entrant in enumerate(self.part.entrants)]

    @property
    def colour(self) -> str:
        return colours().muted if self.guessing else model_colour(self.model)


class View(QWidget):
    def show_focus(self, focus: Focus) -> None:
        raise NotImplementedError


def _thinned(x: Floats, y: Floats, most: int = _MOST_POINTS) -> tuple[Floats, Floats]:
    kept = np.linspace(0, len(x) - 1, min(len(x), most)).astype(int)
    return x[kept], y[kept]


class Curves(View):
    def __init__(self) -> None:
        super().__init__()
        self.roc, self.recall = (
            Chart("1 − specificity", "Sensitivity"),
            Chart("Recall (sensitivity)", "Precision"),
        )
        self._figures = Figure(self.roc), Figure(self.recall)
        self.setLayout(row(*self._figures, spacing=16))

    def show_focus(self, focus: Focus) -> None:
        part = focus.part
        at = len(part.classes) - 1 if focus.positive is None else focus.positive
        k, name = list(part.classes.items())[at]
        for chart in (self.roc, self.recall):
            chart.clear()
            chart.frame([0, 1], [0, 1])
            chart.key = focus.key
        self.roc.line([0, 1], [0, 1], colours().edge, 1, dashed=True)
        share = float(np.mean(part.samples.y[part.records[-1].once.rows] == k))
        self.recall.line([0, 1], [share, share], colours().edge, 1, dashed=True)
        for model in sorted(range(len(part.entrants)), key=lambda each: each == focus.model):
            if not (record := part.records[model]).trials:
                continue
            positive = part.samples.y[record.once.rows] == k
            if 0 < positive.sum() < len(positive):
                roc, width = (
                    roc_of(record.once.scores[at], positive),
                    2.6 if model == focus.model else 1.3,
                )
                self.roc.line(*_thinned(roc.false_alarms, roc.hits), model_colour(model), width)
                self.recall.line(
                    *_thinned(*roc.precision_recall(float(positive.mean()))),
                    model_colour(model),
                    width,
                )
        other = ". Choose the class above." * (focus.positive is None)
        for figure, title in zip(self._figures, ("ROC", "Precision and recall"), strict=True):
            figure.describe(
                f"{title}, for {shortened(name, 30)} against the rest{other}",
                "Each row is scored by a model that had not seen it. The dashed line is guessing.",
            )


class Matrix(View):
    chosen = Signal(object)  # rows of the data set

    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.hint = ConfusionView(), label(style="muted", wrap=True)
        self._figure = Figure(self.matrix)
        self._focus: Focus | None = None
        self._layout = layout = row(spacing=24)
        layout.addWidget(self._figure, 3)
        layout.addWidget(self.hint, 2)
        self.setLayout(layout)
        self.matrix.clicked.connect(self._choose)

    def show_focus(self, focus: Focus) -> None:
        self._focus, once, samples = focus, focus.record.once, focus.part.samples
        confusion = Confusion.of(samples.classes, samples.y[once.rows], once.predicted)
        self._layout.setStretch(0, 3 if len(samples.classes) < 8 else 12)
        self.matrix.show_confusion(confusion, focus.part.classes)
        self._figure.describe(f"{focus.name}, on rows that it had not seen", "")
        self.hint.setText(
            "Click a cell to select its rows, on the canvas and in Data. Rest on it for "
            "its classes and count."
        )

    def _choose(self, true: int, predicted: int) -> None:
        assert self._focus is not None
        once, samples = self._focus.record.once, self._focus.part.samples
        classes = np.append(samples.classes, NONE)
        rows = once.rows[
            (samples.y[once.rows] == classes[true]) & (once.predicted == classes[predicted])
        ]
        self.chosen.emit(np.sort(rows))


class Reliabilities(View):
    def __init__(self) -> None:
        super().__init__()
        self.chart, self.text = (
            Chart("Distance from the boundary, as a score", "Chance of being right"),
            label(style="muted", wrap=True),
        )
        self._figure = Figure(self.chart)
        layout = row(spacing=24)
        layout.addWidget(self._figure, 3)
        layout.addWidget(self.text, 2)
        self.setLayout(layout)

    def show_focus(self, focus: Focus) -> None:
        once, samples = focus.record.once, focus.part.samples
        right, distances = once.predicted == samples.y[once.rows], once.confidence
        curve = Reliability.learn(distances, right, len(samples.classes))
        self.chart.clear()
        for rows in np.array_split(distances.argsort(), min(_BINS, 1 + len(right) // 10)):
            middle = float(np.median(distances[rows]))
            self.chart.line([middle] * 2, wilson(right[rows].sum(), len(rows)), colours().faint, 1)
            self.chart.dots([middle], [right[rows].mean()], colours().muted, 7, 1)
        self.chart.line(curve.distances, curve.chances, focus.colour, 2.4)
        self.chart.frame([0, np.quantile(distances, 0.99)], [0.8 / len(samples.classes) - 0.1, 1])
        self._figure.describe(f"Reliability (R-value) of {focus.name}", "")
        sure = float(np.mean(curve.at(distances) >= 0.9))
        self.text.setText(
            "The line is the chance that a prediction is right, given how far it is from the "
            "boundary. The dots are the shares that were right, with 95% intervals.\n\n"
            f"{sure:.0%} of the predictions have a reliability of 90% or more."
        )


class Residuals(View):
    def __init__(self) -> None:
        super().__init__()
        self.fit, self.errors = (
            Chart("Observed", "Predicted"),
            Chart("Predicted", "Observed − predicted"),
        )
        self._figures = Figure(self.fit), Figure(self.errors)
        self.setLayout(row(*self._figures, spacing=16))

    def show_focus(self, focus: Focus) -> None:
        once = focus.record.once
        predicted, errors = _thinned(once.predicted, focus.record.errors(once), most=_MOST_DOTS)
        observed = predicted + errors
        ends = [min(observed.min(), predicted.min()), max(observed.max(), predicted.max())]
        for chart, x, y, guide in (
            (self.fit, observed, predicted, ends),
            (self.errors, predicted, errors, [0, 0]),
        ):
            chart.clear()
            chart.line(ends, guide, colours().faint, 1, dashed=True)
            chart.dots(x, y, focus.colour)
        self.fit.frame(ends, ends)
        self.errors.frame(predicted, [-np.abs(errors).max(), np.abs(errors).max()])
        self._figures[0].describe(
            f"{focus.name}, on rows that it had not seen",
            "Perfect predictions would lie on the line.",
        )
        self._figures[1].describe(
            "Residuals", "A curve or a funnel here is something that the model has missed."
        )
