"""Shows how a table is being read, and reads it again whenever a guess is changed."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QProgressBar, QWidget

from svmstudio.data.dataset import Dataset
from svmstudio.data.importing import Choices, Reading, read
from svmstudio.data.roles import NO_TARGET
from svmstudio.data.source import Source
from svmstudio.data.table import Role
from svmstudio.data.words import counted, listed
from svmstudio.jobs.lane import Report, State
from svmstudio.project.problems import explain
from svmstudio.ui.column_list import ColumnList
from svmstudio.ui.grid import Cell, Content, Grid
from svmstudio.ui.importing.options import Options
from svmstudio.ui.importing.preview import column_order, preview, role_cell
from svmstudio.ui.task import Task
from svmstudio.ui.widgets import Card, ElidedLabel, Notice, button, column, row, scrolling

_ROLES = {
    Role.NUMBER: "A feature that is measured or counted.",
    Role.CATEGORY: "A feature whose values are kinds, even if they are written as numbers.",
    Role.IDENTIFIER: "A name for the row. It is shown, and never learned from.",
    Role.GROUP: "Rows that share it, such as one patient's, are trained on or tested together.",
    Role.IGNORED: "Left out altogether.",
}
_MOST_NOTES = 5


def describe(data: Dataset) -> str:
    size = f"{counted(len(data), 'row')}, {counted(len(data.features), 'feature')}"
    if data.response is not None or not data.target:
        return f"{size}. The target is “{data.target}”, a number." if data.target else f"{size}."
    counts = listed(f"{data.classes[k]} {n:,}" for k, n in data.counts.items())
    return f"{size}. The target is “{data.target}”: {counts}."


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, task: Task, source: Source, choices: Choices) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {source.name}")
        self.reading: Reading | None = None
        self._task, self._source, self._choices = task, source, choices
        self._order: list[int] = []
        self._warnings: list[str] = []
        self.options, self.columns, self.grid = (
            Options(source, choices),
            ColumnList(),
            Grid("Preview"),
        )
        self.doubts, self.notes, self.summary = Notice(), Notice(), ElidedLabel()
        self.roles = {
            role: button(role.value, text, partial(self._assign, role))
            for role, text in _ROLES.items()
        }
        self.make_target = button("Target", "What the model should predict.", self._retarget)
        self.open_button, self.cancel = (
            button("Open", "", self.accept, "primary"),
            button("Cancel", "", self.reject, ""),
        )
        self.open_button.setDefault(True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self._lay_out()
        self.options.changed.connect(self._read)
        self.columns.picked.connect(self._picked)
        self.grid.horizontalHeader().sectionClicked.connect(self.columns.select)
        task.changed.connect(self._progress)
        self.resize(min(1180, parent.width() - 40), min(640, parent.height() - 30))
        self.open_button.setFocus()

    def _lay_out(self) -> None:
        middle, side, buttons = Card("Preview"), Card("Columns"), QGridLayout()
        middle.body.addWidget(self.grid, 1)
        middle.body.addWidget(self.doubts)
        middle.body.addWidget(self.notes)
        buttons.setSpacing(4)
        for index, each in enumerate([*self.roles.values(), self.make_target]):
            buttons.addWidget(each, *divmod(index, 3))
        self._selection = ElidedLabel(style="small")
        side.body.addWidget(self.columns, 1)
        side.body.addWidget(self._selection)
        side.body.addLayout(buttons)
        side.setFixedWidth(256)
        left = scrolling(column(self.options))
        left.setFixedWidth(276)
        footer = row(self._bar, self.summary, None, self.cancel, self.open_button, spacing=8)
        layout = column(row(left, middle, side, spacing=8), footer, spacing=10)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)

    def warn(self, text: str) -> None:
        self._warnings = [text]

    def show_reading(self, reading: Reading | None, problem: str = "") -> None:
        before, self.reading = self.reading, reading
        self.options.show_reading(reading)
        self.grid.show_content(preview(reading) if reading else Content())
        self._order = order = column_order(reading) if reading else []
        if reading is None:
            self.columns.show_columns((), lambda _: Cell(""))
        else:
            titles = [reading.table.titles[c] for c in order]
            self.columns.show_columns(titles, lambda place: role_cell(reading, order[place]))
        if reading and not (before and before.table is reading.table):
            self.grid.fit_columns(least=80)
            self._show_first_stray(reading)
        notes, problem = reading.notes if reading else [], reading.problem if reading else problem
        doubts = [problem] if problem else [note.text for note in notes if note.doubt]
        self.doubts.say("\n".join(self._warnings + doubts[:_MOST_NOTES]), serious=True)
        self.notes.say("\n".join([note.text for note in notes if not note.doubt][:_MOST_NOTES]))
        self.summary.setText(describe(reading.result.data) if reading and reading.result else "")
        self._picked()
        self._progress()

    def _show_first_stray(self, reading: Reading) -> None:
        if reading.result and len((strays := reading.result.strays)[0]):
            at = self.grid.model().index(int(strays[0][0]), self._order.index(strays[1][0]))
            self.grid.scrollTo(at, Grid.ScrollHint.PositionAtCenter)

    def _read(self, choices: Choices) -> None:
        self._choices, source, last = choices, self._source, self.reading
        self.options.show_choices(choices)
        self._task.start(
            f"Reading {source.name}", lambda _: read(source, choices, last), self._arrived
        )

    def _arrived(self, report: Report[Reading]) -> None:
        if report.state == State.DONE:
            self.show_reading(report.result)
        elif report.error is not None:
            self.show_reading(None, explain(report.error))

    def _progress(self) -> None:
        reading = self.reading
        self._bar.setVisible(self._task.busy and self._task.fraction > 0)
        self._bar.setValue(round(100 * self._task.fraction))
        ready = reading is not None and reading.result is not None
        self.open_button.setEnabled(ready and not self._task.busy)

    def _selected(self) -> list[int]:
        return [self._order[place] for place in self.columns.selected]

    def _picked(self) -> None:
        places = self.columns.selected
        for each in self.roles.values():
            each.setEnabled(len(places) > 0)
        self.make_target.setEnabled(len(places) == 1)
        self._selection.setText(
            f"Make {counted(len(places), 'column')}:"
            if len(places)
            else "Select columns to change their role."
        )
        if len(places) == 1:
            self.grid.scrollTo(self.grid.model().index(max(self.grid.rowAt(0), 0), int(places[0])))

    def _assign(self, role: Role) -> None:
        assert self.reading is not None
        chosen, target = self._selected(), self.reading.plan.target
        if chosen == [target] and role not in (Role.NUMBER, Role.CATEGORY):
            target = NO_TARGET
        elif len(chosen) > 1:  # selecting all must not lose the target
            chosen = [c for c in chosen if c != target]
        roles = {**self._choices.roles, **dict.fromkeys(chosen, role)}
        self._read(replace(self._choices, roles=roles, target=target))

    def _retarget(self) -> None:
        self.options.choose_target(self._selected()[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a box confirms that box, and does not open the table."""
        entering = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        box = self.focusWidget()
        if not (entering and box and (isinstance(box, QLineEdit) or box.findChild(QLineEdit))):
            super().keyPressEvent(event)
