"""One selection run: its honest scores, its list, and what to do with that."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from svmstudio.engine.selection.ground import schedule
from svmstudio.project.shortlist import Shortlist
from svmstudio.project.shortlist_tables import (
    comparison,
    headline,
    score_sentence,
    stability_sentence,
)
from svmstudio.ui.features.overview import Overview
from svmstudio.ui.features.pictures import ClassHeatMap, Sampling
from svmstudio.ui.features.ranking import NearCopies, Ranking
from svmstudio.ui.findings_table import ROW, FindingsTable
from svmstudio.ui.widgets import (
    Card,
    Tabs,
    button,
    column,
    copy_button,
    icon_button,
    label,
    row,
    tip,
)


class Results(QWidget):
    sent = Signal(bool)  # only the top two
    exported = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.found: Shortlist | None = None
        self.cut: int | None = None  # where the user has moved it
        self._history: list[tuple[str, Shortlist]] = []
        self._running = False
        self.table, self.runs = FindingsTable("Cross-validated scores"), FindingsTable("Runs")
        self.scores, self.stability = label(style="small", wrap=True), label(wrap=True)
        self.overview, self.ranking, self.heat_map = Overview(), Ranking(), ClassHeatMap()
        self.copies, self.sampling = NearCopies(), Sampling()
        self.tabs = Tabs(
            {
                "Overview": self.overview,
                "Ranking": self.ranking,
                "Heat map": self.heat_map,
                "Near-copies": self.copies,
                "Sampling": self.sampling,
                "Runs": self.runs,
            }
        )
        self.size_ = QSpinBox()
        self.size_.setKeyboardTracking(False)
        self.size_.setAccessibleName("Features in the list")
        self.size_.setToolTip(
            tip("Moves the cut. The list's scores are then marked as optimistic.")
        )
        self.size_.setFixedWidth(74)
        self.reset = icon_button(
            self,
            "Back to the size that was chosen",
            "arrow-counter-clockwise",
            lambda: self._move(None),
        )
        self.use = button(
            "Use these features",
            "The model in Explore and Predict then makes this selection itself, again in every "
            "fold. It keeps its own C and weights, so its scores can differ from these.",
            lambda: self.sent.emit(False),
        )
        self.top_two = button(
            "Plot the top two",
            "Train on the best two features, and see them on the canvas.",
            lambda: self.sent.emit(True),
        )
        self.export = button("Export…", "The whole ranking, as CSV.", self.exported.emit)
        top, bottom = Card(), Card()
        self.table.setFixedHeight(4 * ROW + 26)
        top.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        copy = copy_button("The table of scores.", self.table.copy)
        top.hold(
            row(
                label("List the top", "muted"),
                self.size_,
                self.reset,
                None,
                self.use,
                self.top_two,
                self.export,
                copy,
            ),
            self.table,
            self.scores,
            self.stability,
        )
        bottom.hold(self.tabs)
        layout = column(top, spacing=8)
        layout.addWidget(bottom, 1)
        self.setLayout(layout)
        self.tabs.changed.connect(self.refresh)
        self.size_.valueChanged.connect(self._typed)
        self.overview.chart.moved.connect(self._move)

    @property
    def listed(self) -> int:
        assert self.found is not None
        assert self.found.selection is not None
        return self.cut or self.found.selection.curve.size

    def show_run(
        self, found: Shortlist, history: list[tuple[str, Shortlist]], running: bool
    ) -> None:
        if self.found is None or found.ground is not self.found.ground:
            self.cut = None
        self.found, self._history, self._running = found, history, running
        self.refresh()

    def _typed(self, size: int) -> None:
        """A step of one goes to the next size that has a score."""
        assert self.found is not None
        sizes = schedule(self.found.ground.size)
        beyond = sizes[sizes >= size] if size > self.listed else sizes[sizes <= size]
        self._move(min(beyond, key=lambda each: abs(each - size)))

    def _move(self, size: float | None) -> None:
        if self.found is not None and self.found.selection is not None:
            sizes = schedule(self.found.ground.size)
            cut = None if size is None else int(sizes[np.abs(np.log(sizes / size)).argmin()])
            self.cut = None if cut == self.found.selection.curve.size else cut
            self.refresh()

    def refresh(self) -> None:
        if (found := self.found) is None or found.selection is None:
            return
        self.size_.blockSignals(True)
        self.size_.setRange(1, found.ground.size)
        if not (self._running and self.size_.hasFocus()):
            self.size_.setValue(self.listed)
        self.size_.blockSignals(False)
        self.reset.setVisible(self.cut is not None)
        for each in (self.use, self.top_two, self.export):
            each.setEnabled(not self._running)
        self.table.show_findings(headline(found, self.cut))
        self.scores.setText(score_sentence(found, self._running))
        self.table.caption = self.scores.text()
        self.stability.setText(stability_sentence(found, self.listed))
        if self.tabs.page is self.runs:
            self.runs.show_findings(comparison(self._history, found))
        else:
            self.tabs.page.show_list(found, self.listed)  # type: ignore[attr-defined]
