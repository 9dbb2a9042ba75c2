"""Lays out the Data workspace, and keeps it in step with the document while it is on show."""

from typing import Any

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from svmstudio.data.source import Source
from svmstudio.data.words import counted
from svmstudio.engine.parameters import Parameter, applicable
from svmstudio.engine.preparation import PREPARATION
from svmstudio.ui.column_list import ColumnList
from svmstudio.ui.data.balance import Balance
from svmstudio.ui.data.column_summary import ColumnSummary
from svmstudio.ui.data.sheet import DataSheet
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.files import Files
from svmstudio.ui.form import Form
from svmstudio.ui.grid import Cell
from svmstudio.ui.saving import Saver
from svmstudio.ui.testing_form import TestingForm
from svmstudio.ui.theme import font
from svmstudio.ui.widgets import (
    Card,
    ElidedLabel,
    Notice,
    button,
    column,
    label,
    row,
    three_columns,
    tip,
)

_EMPTY = "Open a table, drop one on the window, paste one from a spreadsheet, or draw in Explore."


class DataWorkspace(QWidget):
    def __init__(self, bench: Bench, files: Files, saver: Saver) -> None:
        super().__init__()
        self._bench, self._editor = bench, bench.editor
        self._column, self._seen = 0, bench.editor.document
        self.sheet, self.columns, self.summary = DataSheet(bench), ColumnList(), ColumnSummary()
        self.balance, self.testing = Balance(), TestingForm(bench.editor)
        self.preparation, self.notice = Form(bench.editor, self._prepare), Notice()
        self.title, self.size_, self.credit = (
            ElidedLabel(),
            label(style="muted", wrap=True),
            label(style="small", wrap=True),
        )
        self.count, self.only = ElidedLabel(style="muted"), QCheckBox("Only these")
        self.only.setToolTip(tip("List only the selected rows."))
        self.buttons = {
            "open": button("Open…", "Open a table.", files.choose_and_open),
            "settings": button(
                "Import settings…", "See and change how the file was read.", files.reopen
            ),
            "exclude rows": button(
                "Exclude",
                "The selected rows stay here, but take no part.",
                lambda: self._exclude_rows(True),
            ),
            "include rows": button(
                "Include", "Use the selected rows again.", lambda: self._exclude_rows(False)
            ),
            "exclude columns": button(
                "Exclude",
                "No model may use the selected features.",
                lambda: self._exclude_columns(True),
            ),
            "include columns": button(
                "Include", "Use the selected features again.", lambda: self._exclude_columns(False)
            ),
            "csv": button(
                "Export CSV…", "The rows and columns in use.", lambda: saver.export_as("csv")
            ),
            "libsvm": button(
                "Export LIBSVM…",
                "The same as numbers only, and not scaled.",
                lambda: saver.export_as("libsvm"),
            ),
        }
        self._lay_out()
        self._editor.listeners.append(self._edited)
        self.testing.wants_file.connect(files.choose_test_file)
        self.sheet.refused.connect(lambda text: self.tell(text, serious=True))
        self.sheet.selected.connect(self._show_selection)
        self.sheet.looked_at.connect(self.columns.select)
        self.columns.picked.connect(self._picked)
        self.only.clicked.connect(self._filter)
        self.notice.dismissed.connect(lambda: self.tell(""))

    def _lay_out(self) -> None:
        b = self.buttons
        table, columns, middle = Card("Table"), Card("Columns"), Card()
        self._rows, preparation = Card("Classes"), Card("Preparation")
        self.title.setFont(font(14, bold=True))
        table.hold(self.title, self.size_, self.credit, row(b["open"], b["settings"]))
        columns.hold(self.columns, row(b["exclude columns"], b["include columns"]))
        tools = (
            self.count,
            self.only,
            b["exclude rows"],
            b["include rows"],
            None,
            b["csv"],
            b["libsvm"],
        )
        middle.hold(row(*tools), self.notice, self.sheet)
        self._rows.hold(self.balance, self.testing)
        hint = "Part of the model, and learned from its training rows alone."
        preparation.hold(self.preparation, label(hint, "small", wrap=True))
        left = column(table, spacing=8)
        left.addWidget(columns, 1)
        three_columns(
            self, left, middle, column(self.summary, self._rows, preparation, None, spacing=8)
        )

    def tell(self, text: str, serious: bool = False) -> None:
        empty = not text and not len(self._bench.data)
        self.notice.say(_EMPTY if empty else text, serious, dismissable=not empty)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.sheet.forget_selection()

    def _edited(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        document, before = self._editor.document, self._seen
        data, source, self._seen = document.data, document.source, document
        if document is not before:
            self.tell("")
        self.sheet.refresh()
        columns, ignored = self.sheet.columns, set(data.ignored.tolist())
        if document.origin is not before.origin or self._column >= len(columns) or not self._column:
            self._column = columns.lead

        def describe(index: int) -> Cell:
            if index - columns.lead in ignored:
                return Cell("Excluded", ink="faint")
            return Cell(columns.kind(index), ink="accent" if index == columns.target else "muted")

        self.columns.show_columns(columns.names, describe, list(data.annotations.values()))
        self.title.setText(document.title)
        sizes = [counted(len(data.training_rows), "training row"), counted(data.width, "feature")]
        sizes += [counted(len(data.test_rows), "test row")] * bool(len(data.test_rows))
        sizes += [f"{counted(len(data.excluded_rows), 'row')} excluded"] * bool(
            len(data.excluded_rows)
        )
        self.size_.setText(", ".join(sizes))
        self.credit.setText(source.credit if isinstance(source, Source) else "")
        self.credit.setVisible(bool(self.credit.text()))
        self.buttons["settings"].setEnabled(isinstance(source, Source))
        for name in ("csv", "libsvm"):
            self.buttons[name].setEnabled(len(data) > 0)
        self.balance.show_data(data)
        self.balance.setVisible(len(data.classes) > 1)
        self._rows.heading.setText("CLASS BALANCE" if len(data.classes) > 1 else "ROWS")
        self.testing.refresh()
        self.preparation.show_values(
            list(applicable(PREPARATION, document.model.chosen, data.context))
        )
        self._show_selection()
        self._picked(scroll=False)

    def _show_selection(self) -> None:
        data, rows = self._bench.data, self._bench.selected
        out = int(np.isin(rows, data.excluded_rows).sum())
        self.count.setText(
            f"{counted(len(rows), 'row')} selected" if len(rows) else "No rows selected"
        )
        self.buttons["exclude rows"].setEnabled(out < len(rows))
        self.buttons["include rows"].setEnabled(out > 0)
        self.only.setChecked(self.sheet.filtered)
        self.only.setEnabled(self.sheet.filtered or len(rows) > 0)

    def _filter(self, only: bool) -> None:
        self.sheet.show_only_selected(only)
        self._show_selection()

    def _features(self) -> Any:
        features = self.columns.selected - self.sheet.columns.lead
        return features[features >= 0]

    def _picked(self, scroll: bool = True) -> None:
        if len(chosen := self.columns.selected) == 1:
            self._column = int(chosen[0])
            if scroll:
                self.sheet.scrollTo(
                    self.sheet.model().index(max(self.sheet.rowAt(0), 0), self._column)
                )
        self.summary.show_column(self.sheet.columns, self._column)
        out = np.isin(self._features(), self._bench.data.ignored)
        self.buttons["exclude columns"].setEnabled(not out.all())
        self.buttons["include columns"].setEnabled(bool(out.any()))

    def _exclude_rows(self, exclude: bool) -> None:
        data = self._bench.data.excluding_rows(self._bench.selected, exclude)
        self._bench.edit("Exclude rows" if exclude else "Include rows", data)

    def _exclude_columns(self, exclude: bool) -> None:
        data = self._bench.data.excluding_columns(self._features(), exclude)
        self._bench.edit("Exclude columns" if exclude else "Include columns", data)

    def _prepare(self, parameter: Parameter, value: Any) -> None:
        changed = self._editor.document.with_settings(**{parameter.name: value})
        self._editor.apply(f"Change {parameter.label}", changed)
