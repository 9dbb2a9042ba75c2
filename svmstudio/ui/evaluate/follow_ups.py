"""Views whose figures take further runs, which are made on request."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from svmstudio.engine.evaluation.measures import known_mean
from svmstudio.project.findings import (
    difference_sentence,
    flags,
    guess_name,
    permutation_sentence,
    phrase,
)
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.evaluate.views import Focus, View
from svmstudio.ui.findings_table import model_colour
from svmstudio.ui.plot import Chart
from svmstudio.ui.theme import colours, tint
from svmstudio.ui.widgets import Figure, button, column, label, row

_SHUFFLES = 99, 199, 999


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


class Learning(View):
    wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart = Chart("Training rows", "Score")
        self.start = button("Work out the learning curves", "", self.wanted.emit, "")
        hint = label(
            "Would more rows help? This fits every model again on less and less data.", "muted"
        )
        self._figure, self._stack, empty = Figure(self.chart), QStackedLayout(self), QWidget()
        empty.setLayout(column(None, row(None, hint, None), row(None, self.start, None), None))
        self._stack.addWidget(empty)
        self._stack.addWidget(self._figure)

    def show_focus(self, focus: Focus) -> None:
        curves = focus.run.curves.get(focus.index)
        self._stack.setCurrentIndex(curves is not None and not np.isnan(curves.scores).all())
        if curves is None or not self._stack.currentIndex():
            return
        means = known_mean(curves.scores, 2)
        self.chart.clear()
        for model, own in enumerate(means):
            known, picked = ~np.isnan(own[:, 1]), model == focus.model
            self.chart.line(
                curves.sizes[known], own[known, 1], model_colour(model), 2.6 if picked else 1.3
            )
            self.chart.dots(curves.sizes[known], own[known, 1], model_colour(model), 7, 1)
            if picked:
                self.chart.line(
                    curves.sizes[known], own[known, 0], model_colour(model), dashed=True
                )
        self.chart.frame(curves.sizes, means)
        self.chart.key = focus.key
        self.chart.set_title("left", _capital(phrase(focus.run.study.aim)))
        self._figure.describe(
            "On the test parts."
            + f" The dashed line is {focus.name} on its training parts." * (not focus.guessing),
            "A curve that is still improving at its right end would gain from more rows.",
        )


class Significance(View):
    wanted = Signal(int)  # shuffles

    def __init__(self) -> None:
        super().__init__()
        self._focus: Focus | None = None
        self._names: list[str] = []
        self.other, self.shuffles = ComboBox("The other model"), ComboBox("Shuffles")
        self.shuffles.addItems([f"{count} shuffles" for count in _SHUFFLES])
        self.shuffles.setFixedWidth(120)
        self.other.activated.connect(self._compare)
        self.start = button(
            "Run the test", "Repeats the whole procedure on shuffled targets.", self._start, ""
        )
        self.difference, self.chance = label(wrap=True), label(wrap=True)
        self.chart = Chart("Score", "Shuffles")
        many = "Among many comparisons, about one in twenty looks real by luck."
        against = row(label("The selected model against", "muted"))
        against.addWidget(self.other, 1)
        left = column(
            label("IS THE DIFFERENCE REAL?", "heading"),
            against,
            self.difference,
            label(many, "small", wrap=True),
            None,
            spacing=8,
        )
        self.controls = QWidget()
        self.controls.setLayout(row(self.shuffles, self.start))
        top = row(label("IS IT BETTER THAN CHANCE?", "heading"), None, self.controls)
        right = column(top, self.chance, spacing=8)
        right.addWidget(self.chart, 1)
        right.addStretch(0)
        layout = row(spacing=28)
        layout.setContentsMargins(6, 4, 0, 0)
        layout.addLayout(left, 1)
        layout.addLayout(right, 1)
        self.setLayout(layout)
        for each in (self.difference, self.chance):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def _start(self) -> None:
        self.wanted.emit(_SHUFFLES[self.shuffles.currentIndex()])

    def _compare(self) -> None:
        if focus := self._focus:
            self.difference.setText(
                difference_sentence(focus.run, focus.part, focus.model, self.other.currentIndex())
            )

    def show_focus(self, focus: Focus) -> None:
        self._focus = focus
        names = [
            *(entrant.name for entrant in focus.part.entrants),
            guess_name(focus.run.study.goal),
        ]
        if names != self._names:
            self._names = names
            self.other.clear()
            self.other.addItems(names)
        if self.other.currentIndex() == focus.model:
            self.other.setCurrentIndex((focus.model + 1) % len(names))
        self._compare()
        found = focus.run.permutations.get((focus.index, focus.model))
        self.start.setEnabled(not focus.guessing)
        self.chart.setVisible(found is not None and len(found.chance) > 0)
        if found is None:
            self.chance.setText(
                f"The label permutation test shows what {focus.name} scores when there is "
                f"nothing to learn."
            )
            return
        optimistic = any(
            word == "optimistic" for word, _ in flags(focus.run, focus.part, focus.model)
        )
        self.chance.setText(permutation_sentence(focus.name, found, optimistic))
        if len(found.chance):
            counts, edges = np.histogram(found.chance, 15)
            self.chart.clear()
            self.chart.addItem(
                pg.PlotCurveItem(
                    edges,
                    counts,
                    stepMode="center",
                    fillLevel=0,
                    pen=None,
                    brush=tint(colours().faint, 0.7),
                )
            )
            self.chart.line([found.observed] * 2, [0, counts.max()], focus.colour, 2.6)
            self.chart.frame([*edges, found.observed], [0, counts.max()])
            self.chart.set_title(
                "bottom", f"{_capital(phrase(found.key))}; the line is with the true targets"
            )
