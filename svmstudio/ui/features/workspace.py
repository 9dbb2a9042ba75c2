"""Lays out the Features workspace, and runs its selections."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from svmstudio.data.dataset import DataError
from svmstudio.data.words import counted
from svmstudio.engine.parameters import Choice, Parameter, Values, applicable
from svmstudio.engine.projection import Kind, View
from svmstudio.engine.samples import Goal
from svmstudio.engine.selection.recipe import Recipe, parameters
from svmstudio.jobs import pool
from svmstudio.jobs.lane import Post, Report, State
from svmstudio.project.editor import Editor
from svmstudio.project.hindsight import marked
from svmstudio.project.live import advice
from svmstudio.project.problems import explain
from svmstudio.project.shortlist import Shortlist, shortlist, time_needed
from svmstudio.project.shortlist_tables import write_ranking
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.features.results import Results
from svmstudio.ui.form import Form
from svmstudio.ui.saving import ask_where
from svmstudio.ui.task import Task
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import Card, Notice, button, column, label, row, scrolling

_EMPTY = (
    "Which few features predict the target?\n\nPress Run for a short list, how stable it "
    "is, and an "
    "honest estimate of how well it predicts."
)
_POINTS = (
    "Feature selection is for tables. Open one, or try Leukaemia among the examples in Explore."
)


def _roughly(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds > 1.5 * size:
            return f"about {counted(round(seconds / size), unit)}"
    return "a few seconds" if seconds < 7 else f"about {5 * round(seconds / 5)} seconds"


class Features(QWidget):
    sent = Signal(str)  # to the canvas, with what to say there

    def __init__(self, editor: Editor, post: Post) -> None:
        super().__init__()
        self._editor, self._chosen, self._message = editor, dict[str, Any](), ("", False)
        self.runs: list[tuple[str, Shortlist]] = []
        self.task, self.pilot = Task("select", post), Task("pilot", post)
        self._piloted: object = None
        self._pause = QTimer(self, singleShot=True, interval=300)
        self.form, self.results, self.notice = Form(editor, self._edit), Results(), Notice()
        self.history, self.estimate = ComboBox("History of runs"), label(style="muted", wrap=True)
        self.hint = label(style="muted", wrap=True)
        self.run = button("Run", "", self._run, "primary")
        self._lay_out()
        editor.listeners.append(self._edited)
        editor.review = lambda old, new: marked(old, new, (run.data for _, run in self.runs))
        self._pause.timeout.connect(self._time)
        self.history.activated.connect(self.refresh)
        self.notice.dismissed.connect(lambda: self.tell(""))
        self.results.sent.connect(self.send)
        self.results.exported.connect(self._export)
        self.task.changed.connect(self.refresh)
        theme().changed.connect(self.refresh)

    def _lay_out(self) -> None:
        setup, self._past, empty = Card("Feature selection"), Card("Run on show"), Card()
        setup.hold(self.form)
        self._past.hold(self.history)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.estimate.setAlignment(Qt.AlignmentFlag.AlignCenter)
        empty.hold(self.hint)
        self._stack = QStackedLayout()
        self._stack.addWidget(empty)
        self._stack.addWidget(self.results)
        left, right = scrolling(column(setup, self._past, None, spacing=8)), column(self.notice)
        left.setFixedWidth(290)
        right.addLayout(self._stack, 1)
        layout = row(column(left, self.estimate, self.run, spacing=8), spacing=8)
        layout.addLayout(right, 1)
        layout.setContentsMargins(4, 4, 8, 2)
        self.setLayout(layout)

    @property
    def recipe(self) -> Recipe:
        document = self._editor.document
        goal = Goal.CLASSIFY if len(document.data.classes) > 1 else Goal.REGRESS
        goal = (
            document.model.goal
            if document.data.numeric_target is not None and document.model.goal == Goal.REGRESS
            else goal
        )
        method = parameters(goal)[0]
        assert isinstance(method, Choice)
        offered = self._chosen.get(method.name) in [option.key for option in method.options]
        chosen = {name: v for name, v in self._chosen.items() if offered or name != method.name}
        return Recipe(goal, chosen, document.model.preparation)

    @property
    def _obstacle(self) -> str:
        data = self._editor.document.data
        if data.drawable:
            return _POINTS
        enough, why = advice(data, self.recipe.goal)
        return why if not enough else "There is only one feature in use." * (data.width < 2)

    def view_state(self) -> Values:
        return {
            "settings": dict(self._chosen),
            "run": self.history.currentIndex(),
            "cut": self.results.cut,
        }

    def restore(self, runs: Sequence[tuple[str, Shortlist]], state: Values) -> None:
        self.runs, self._chosen = list(runs), dict(state.get("settings", {}))
        self.history.clear()
        self.history.addItems([title for title, _ in runs])
        self.history.setCurrentIndex(at := min(state.get("run", len(runs)), len(runs) - 1))
        self.results.found, self.results.cut = runs[at][1] if runs else None, state.get("cut")
        for _, found in runs:
            found.remember()

    def tell(self, text: str, serious: bool = False) -> None:
        self._message = text, serious
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        pool.start()
        self.refresh()

    def _edited(self) -> None:
        self.tell("")

    def _edit(self, parameter: Parameter, value: Any) -> None:
        self._chosen[parameter.name] = value
        self.refresh()

    def _time(self) -> None:
        def arrived(report: Report[float]) -> None:
            if report.state == State.DONE and report.result is not None:
                self.estimate.setText(f"This will take {_roughly(report.result)}.")
            elif report.error is not None:
                self.estimate.setText(explain(report.error))

        data, recipe = self._editor.document.data, self.recipe
        if not (self._obstacle or self.task.busy):
            self.pilot.start("", lambda _: time_needed(data, recipe, pool.spread), arrived)

    def _run(self) -> None:
        if self.task.busy:
            self.task.cancel()
            return
        document, recipe = self._editor.document, self.recipe
        title = (
            f"{len(self.runs) + 1}: {recipe.label}, {recipe.resamples:,} resamples, "
            f"{document.title}"
        )
        self._message, self._piloted = ("", False), None
        self.pilot.discard()
        job = partial(shortlist, document.data, recipe, pool.spread, document.model.pruned)
        self.task.start(
            "Selecting features", lambda _: job(), partial(self._arrived, len(self.runs), title)
        )

    def _arrived(self, number: int, title: str, report: Report[Shortlist]) -> None:
        if report.error is not None:
            self._message = explain(report.error), True
        if report.result is not None:
            self.runs[number:] = [(title, report.result)]
            if self.history.count() == number:
                self.history.addItem(title)
                self.history.setCurrentIndex(number)

    @property
    def unused(self) -> int:
        """The length of a finished list for the open table, if the model does not select."""
        document, found = self._editor.document, self.results.found
        if found is None or found.selection is None or self.task.busy or document.model.selector:
            return 0
        return self.results.listed * (found.data.features is document.data.features)

    def send(self, top_two: bool) -> None:
        found, document = self.results.found, self._editor.document
        assert found is not None
        assert found.selection is not None
        if found.data.features is not document.data.features:
            self.tell("This run was on another table than the one that is open.", serious=True)
            return
        cut = 2 if top_two else self.results.cut
        step = found.step(cut, by_eye=cut is not None and not top_two)
        model = document.model.aiming_at(found.recipe.goal).selecting(step)
        view = View(Kind.FEATURES if top_two else None)
        self._editor.apply("Use selected features", replace(document.with_model(model), view=view))
        self.sent.emit("The model now selects its own features, and does so again in every fold.")

    def _export(self) -> None:
        assert self.results.found is not None
        if path := ask_where(self, "Export the ranking", "features.csv", "CSV"):
            try:
                write_ranking(self.results.found, self.results.listed, path)
            except DataError as error:
                self.tell(f"{path.name} could not be saved. {error}", serious=True)
            else:
                self.tell(f"Saved {path.name}.")

    def refresh(self) -> None:
        if not self.isVisible():
            return
        data, recipe, busy, obstacle = (
            self._editor.document.data,
            self.recipe,
            self.task.busy,
            self._obstacle,
        )
        last = self.runs[-1][1].selection if self.runs and self.runs[-1][1].data is data else None
        found_by_search = last.settings if last else {}
        self.form.show_values(
            list(applicable(parameters(recipe.goal), recipe.chosen)), found_by_search.get
        )
        self.run.setText("Cancel" if busy else "Run")
        self.run.setEnabled(busy or not obstacle)
        self.estimate.setVisible(not (busy or obstacle))
        if not busy and self._piloted != (data, recipe):
            self._piloted = data, recipe
            self.pilot.discard()
            self.estimate.setText("Estimating the time…")
            self._pause.start()
        self.hint.setText("Choosing C by cross-validation…" if busy else obstacle or _EMPTY)
        self._past.setVisible(len(self.runs) > 1)
        self._stack.setCurrentIndex(bool(self.runs))
        old = ""
        if self.runs:
            found = self.runs[at := self.history.currentIndex()][1]
            self.results.show_run(found, self.runs, busy and at == len(self.runs) - 1)
            old = "These results are for the data as they were then." * (found.data is not data)
            if found.selection and not (found.selection.final or busy):
                old += " The run was cancelled, so the length of its list is only a first guess."
        self.notice.say(
            self._message[0] or old.strip(), self._message[1], dismissable=bool(self._message[0])
        )
