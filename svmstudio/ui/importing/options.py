"""The import dialog's guesses about the file and its target, each with a control to change it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton, QSpinBox, QWidget

from svmstudio.data.importing import Choices, Reading, with_shape
from svmstudio.data.roles import NO_TARGET
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Role
from svmstudio.data.words import MARKS
from svmstudio.ui.controls import ComboBox, SearchBox, captioned
from svmstudio.ui.widgets import Card, column, shortened

_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western (1252)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac_roman": "Mac Roman",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}
_DECIMALS = {".": "Point: 1.5", ",": "Comma: 1,5"}
_TURNED = {False: "Samples", True: "Features (genes)"}
_MARKS_HELP = (
    "What stands for a missing value, separated by commas. Numbers such as -999 are allowed. "
    "An empty cell is always missing."
)
_KINDS = {Role.CATEGORY: "Classes", Role.NUMBER: "A number"}


class _Pick(ComboBox):
    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._keys: list[Any] = []
        self.activated.connect(lambda index: self.picked.emit(self._keys[index]))

    def offer(self, options: Mapping[Any, str], chosen: Any) -> None:
        self._keys = list(options)
        self.clear()
        self.addItems(list(options.values()))
        self.setCurrentIndex(self._keys.index(chosen) if chosen in options else -1)


class Options(QWidget):
    changed = Signal(object)  # the new Choices

    def __init__(self, source: Source, choices: Choices) -> None:
        super().__init__()
        self._source, self._choices, self._target = source, choices, NO_TARGET
        self._lines: dict[QWidget, QWidget] = {}
        self.sheet, self.encoding = _Pick("Sheet"), _Pick("Encoding")
        self.separator, self.decimal = _Pick("Separator"), _Pick("Decimal mark")
        self.header, self.first = QSpinBox(), QSpinBox()
        self.header.setSpecialValueText("None")
        self.turned, self.marks, self.labels = _Pick("Rows are"), QLineEdit(), QPushButton()
        self.target, self.kind, self.positive = (
            SearchBox("Target"),
            _Pick("Predict"),
            _Pick("Positive class"),
        )
        file, target = Card("File"), Card("Target")
        for card, name, widget, help_ in (
            (file, "Sheet", self.sheet, "The sheet or matrix that holds the table."),
            (file, "Encoding", self.encoding, "Change it if accents or other letters look wrong."),
            (file, "Separator", self.separator, "What stands between the cells of a row."),
            (file, "Decimals", self.decimal, "The other mark is taken to group thousands."),
            (file, "Names on line", self.header, "The line that has the columns' names."),
            (file, "Data from line", self.first, "The first row of data."),
            (file, "Rows are", self.turned, "Expression tables usually have a gene in each row."),
            (file, "Missing marks", self.marks, _MARKS_HELP),
            (target, "Labels from", self.labels, "A CLS file, or a table with the samples' names."),
            (target, "Column", self.target, "What the model should predict."),
            (target, "Predict", self.kind, "Classes for classification, a number for regression."),
            (target, "Positive class", self.positive, "The class that sensitivity is about."),
        ):  # fmt: skip
            self._lines[widget] = captioned(name, help_, widget, width=96)
            card.body.addWidget(self._lines[widget])
        self.setLayout(column(target, file, None, spacing=8))
        self._connect()

    def _connect(self) -> None:
        def laid_out(name: str, **reset: None) -> Callable[[Any], None]:
            return lambda value: self._reshape(
                layout=replace(self._choices.layout, **{name: value}, **reset)
            )

        self.sheet.picked.connect(
            lambda name: self._reshape(layout=Layout(sheet=name), turned=None)
        )
        self.encoding.picked.connect(laid_out("encoding"))
        self.separator.picked.connect(laid_out("separator"))
        self.decimal.picked.connect(laid_out("decimal"))
        for box, name, least in ((self.header, "header", 0), (self.first, "first", 1)):
            box.setRange(least, 100_000)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(laid_out(name, **{"first": None} if name == "header" else {}))
        self.turned.picked.connect(lambda turned: self._reshape(turned=turned))
        self.marks.editingFinished.connect(self._mark)
        self.labels.setAutoDefault(False)
        self.labels.clicked.connect(self._choose_labels)
        self.target.activated.connect(lambda index: self.choose_target(index - 1))
        self.kind.picked.connect(
            lambda role: self._change(roles={**self._choices.roles, self._target: role})
        )
        self.positive.picked.connect(lambda name: self._change(positive=name))

    def _change(self, **changes: Any) -> None:
        self.changed.emit(replace(self._choices, **changes))

    def _reshape(self, **changes: Any) -> None:
        self.changed.emit(with_shape(self._choices, **changes))

    def choose_target(self, column: int) -> None:
        roles = {
            c: role for c, role in self._choices.roles.items() if c not in (column, self._target)
        }
        self._change(target=column, roles=roles, positive=None)

    def _mark(self) -> None:
        if self.marks.isModified():
            self.marks.setModified(False)
            self._change(marks=tuple(filter(None, map(str.strip, self.marks.text().split(",")))))

    def _choose_labels(self) -> None:
        name = ""
        if self._choices.labels is None:
            folder = self._source.path.parent if self._source.path else Path.home()
            name, _ = QFileDialog.getOpenFileName(self, "Open a file of labels", str(folder))
            if not name:
                return
        self._reshape(labels=Path(name) if name else None)

    def show_choices(self, choices: Choices) -> None:
        self._choices = choices

    def show_reading(self, reading: Reading | None) -> None:
        """None for text that could not be read as a table, where the layout may be the cause."""
        choices = self._choices
        layout = reading.raw.layout if reading else choices.layout
        sheets = reading.raw.sheets if reading else ()
        data = reading.result.data if reading and reading.result else None
        self._target = target = reading.plan.target if reading else NO_TARGET
        self.sheet.offer({name: name for name in sheets}, layout.sheet)
        self.encoding.offer(_ENCODINGS, layout.encoding)
        self.separator.offer(_SEPARATORS, layout.separator)
        self.decimal.offer(_DECIMALS, layout.decimal)
        for box, value in ((self.header, layout.header), (self.first, layout.first)):
            box.blockSignals(True)
            box.setValue(value or 0)
            box.blockSignals(False)
        self.turned.offer(_TURNED, bool(reading and reading.table.unit == "Sample"))
        self.marks.setText(", ".join(MARKS if choices.marks is None else choices.marks))
        self.marks.setCursorPosition(0)
        labels = (
            f"Remove {shortened(choices.labels.name, 14)}" if choices.labels else "A second file…"
        )
        self.labels.setText(labels.replace("&", "&&"))
        self.target.offer(
            ["None: find outliers", *(reading.table.titles if reading else ())], target + 1
        )
        self.kind.offer(_KINDS, reading.plan.roles[target] if reading else None)
        names = list(data.classes.values()) if data else []
        self.positive.offer({name: name for name in names}, names[-1] if names else None)
        shown = {
            self.sheet: len(sheets) > 1,
            self.kind: target != NO_TARGET,
            self.positive: len(names) == 2,
            **{
                widget: reading is None or getattr(layout, name) is not None
                for name in ("encoding", "separator", "decimal", "header", "first")
                for widget in [getattr(self, name)]
            },
        }
        for widget, visible in shown.items():
            self._lines[widget].setVisible(visible)
