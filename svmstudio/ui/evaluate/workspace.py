"""Lays out the Evaluate workspace: comparing models, and tuning one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QStackedLayout, QWidget

from svmstudio.data.dataset import Dataset
from svmstudio.data.words import counted
from svmstudio.engine.arrays import Ints
from svmstudio.engine.parameters import Values
from svmstudio.engine.samples import Goal
from svmstudio.jobs import pool
from svmstudio.jobs.lane import Post
from svmstudio.project.experiments import EXPERIMENTS
from svmstudio.project.study import Run, Study
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.evaluate.results import Results
from svmstudio.ui.evaluate.runs import Runs
from svmstudio.ui.evaluate.setup import Setup
from svmstudio.ui.evaluate.tune_page import TunePage
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.files import Files
from svmstudio.ui.theme import theme
from svmstudio.ui.tuner import Tuner
from svmstudio.ui.widgets import Card, Notice, Tabs, button, column, label, row, scrolling, tip

_EMPTY = (
    "Tick the models to compare, and press Run.\n\nThey all get the same folds. Whatever "
    "is learned "
    "or tuned is learned or tuned inside each fold, so the scores are those of rows never seen."
)


class Evaluate(QWidget):
    def __init__(self, bench: Bench, tuner: Tuner, files: Files, post: Post) -> None:
        super().__init__()
        self._bench, self._editor, self._message = bench, bench.editor, ("", False)
        self.runs, self.setup, self.results = Runs(post), Setup(bench.editor), Results()
        self.tune, self.notice, self.history = (
            TunePage(bench.editor, tuner),
            Notice(),
            ComboBox("History of runs"),
        )
        self.run = button("Run", "", self._run, "primary")
        self.rerun = button(
            "Rerun", "The same data, settings and seed give the same numbers.", self._rerun
        )
        self.experiments = button(
            "Experiments", "Ready-made tests of published claims.", lambda: None
        )
        self.experiments.setMenu(menu := QMenu(self))
        menu.setToolTipsVisible(True)
        for experiment in EXPERIMENTS:
            action = menu.addAction(experiment.study.title, partial(self.start, experiment.study))
            action.setToolTip(tip(experiment.help))
        self._lay_out()
        self._editor.listeners.append(self._edited)
        self.setup.changed.connect(self._show_buttons)
        self.setup.wants_file.connect(lambda: files.choose_others(self.setup.add_table))
        self.runs.changed.connect(self._show_run)
        self.runs.task.changed.connect(self._show_buttons)
        self.runs.said.connect(self.tell)
        self.history.activated.connect(self._show_run)
        self.notice.dismissed.connect(lambda: self.tell(""))
        self.tabs.changed.connect(lambda: self.tell(""))
        self.results.rows_chosen.connect(self._select)
        self.results.learning.wanted.connect(self._learn)
        self.results.significance.wanted.connect(self._permute)
        theme().changed.connect(self._show_run)

    def _lay_out(self) -> None:
        compare, empty, hint = QWidget(), Card(), label(_EMPTY, "muted", wrap=True)
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        empty.hold(hint)
        self._stack = QStackedLayout()
        self._stack.addWidget(empty)
        self._stack.addWidget(self.results)
        left = scrolling(column(self.setup))
        left.setFixedWidth(290)
        layout = row(column(left, self.run, spacing=8), spacing=8)
        layout.addLayout(self._stack, 1)
        compare.setLayout(layout)
        self.tabs = Tabs({"Compare": compare, "Tune": self.tune}, style="section")
        self.history.setFixedWidth(340)
        self.history.setObjectName("compact")
        for widget in (self.history, self.rerun, self.experiments):
            self.tabs.bar.addWidget(widget)
        self.tabs.body.insertWidget(1, self.notice)
        page = column(self.tabs)
        page.setContentsMargins(4, 4, 8, 2)
        self.setLayout(page)

    def view_state(self) -> Values:
        return {"run": self.history.currentIndex(), **self.setup.view_state()}

    def restore(self, runs: Sequence[Run], state: Values) -> None:
        self.runs.history = list(runs)
        self.history.clear()
        self.history.addItems([f"Run {at}: {run.study.name}" for at, run in enumerate(runs, 1)])
        self.history.setCurrentIndex(min(state.get("run", len(runs)), len(runs) - 1))
        self.results.forget()
        self._stack.setCurrentIndex(0)
        self.setup.restore(state)
        self._show_run()

    def tell(self, text: str, serious: bool = False) -> None:
        self._message = text, serious
        self._show_buttons()

    def showEvent(self, event: QShowEvent) -> None:
        pool.start()
        self._edited()
        self._show_run()

    def _edited(self) -> None:
        self._message = "", False
        if self.isVisible():
            self.setup.refresh()

    def _run(self) -> None:
        if self.runs.task.busy:
            self.runs.task.cancel()
        elif study := self.setup.study():
            self.start(study)

    def _rerun(self) -> None:
        self.start(self.runs.history[self.history.currentIndex()].study)

    def start(self, study: Study) -> None:
        self.tabs.buttons["Compare"].click()
        self.history.addItem(f"Run {len(self.runs.history) + 1}: {study.name}")
        self.history.setCurrentIndex(len(self.runs.history))
        self.runs.start(study)

    def _learn(self) -> None:
        if focus := self.results.focus:
            self.runs.learn(self.history.currentIndex(), focus.index)

    def _permute(self, count: int) -> None:
        if focus := self.results.focus:
            self.runs.permute(self.history.currentIndex(), focus.index, focus.model, count)

    def _select(self, data: Dataset, rows: Ints) -> None:
        if self._own(data):
            self._bench.selection = data.ids[rows]
            said = (
                f"{counted(len(self._bench.selected), 'row')} selected. See them in Explore "
                f"or Data."
            )
        else:
            said = "These rows are not in the table that is open."
        self.results.matrix.hint.setText(said)

    def _own(self, data: Dataset) -> bool:
        run = self.runs.history[self.history.currentIndex()]
        return any(
            s.origin is self._editor.document.origin and p.data is data
            for s, p in zip(run.study.subjects, run.parts, strict=False)
        )

    def _show_run(self) -> None:
        if self.isVisible() and self.runs.history:
            self._stack.setCurrentIndex(1)
            self.results.show_run(number := self.history.currentIndex(), self.runs.history[number])
        self._show_buttons()

    def _show_buttons(self) -> None:
        busy, comparing = self.runs.task.busy, self.tabs.page is not self.tune
        self.run.setText("Cancel" if busy else "Run")
        self.run.setEnabled(
            busy
            or (self._editor.document.model.goal != Goal.ENCLOSE and self.setup.study() is not None)
        )
        for widget in (self.history, self.rerun):
            widget.setVisible(comparing and bool(self.runs.history))
        for starter in (
            self.rerun,
            self.experiments,
            self.results.learning.start,
            self.results.significance.controls,
        ):
            starter.setEnabled(not busy)
        run = self.results.run
        parts = zip(run.study.subjects, run.parts, strict=False) if run and comparing else ()
        stale = any(subject.own and part.data is not self._bench.data for subject, part in parts)
        old = "These results are for the data as they were then. Press Run for the present ones."
        text, serious = self._message
        self.notice.say(text or old * stale, serious, dismissable=bool(text))
