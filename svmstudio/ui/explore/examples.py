"""The examples: shapes with their settings, and public tables."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QSizePolicy, QToolButton, QWidget

from svmstudio.data.bundled import BUNDLED
from svmstudio.data.generators import GENERATORS, IMBALANCE, NOISE, SEED, SIZE, Generator
from svmstudio.engine.parameters import Parameter, applicable
from svmstudio.project.document import Example
from svmstudio.project.editor import Editor
from svmstudio.ui.form import Form
from svmstudio.ui.markers import Symbol, rendered, stamp
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import Card, button, column, tip

_THUMBNAIL = QSize(60, 34)
_COLUMNS = 3


class Examples(Card):
    wants_table = Signal(object)  # one of the bundled ones
    wants_file = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__("Examples")
        self._editor = editor
        self.body.setContentsMargins(10, 9, 10, 10)
        self.buttons: dict[str, QToolButton] = {}
        grid = QGridLayout()
        grid.setSpacing(0)
        for index, (key, generator) in enumerate(GENERATORS.items()):
            self.buttons[key] = shape = QToolButton()
            shape.setCheckable(True)
            shape.setIconSize(_THUMBNAIL)
            shape.setObjectName("example")
            shape.setText(generator.label)
            shape.setToolTip(tip(generator.help))
            shape.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            shape.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            shape.clicked.connect(lambda _=False, key=key: self._pick(key))
            grid.addWidget(shape, *divmod(index, _COLUMNS))
        self.form = Form(editor, self._edit)
        self._drawable = True
        self.tabs, group = {"Shapes": QToolButton(), "Tables": QToolButton()}, QButtonGroup(self)
        for name, page in zip(self.tabs, (column(grid, self.form), self._tables()), strict=True):
            tab, widget = self.tabs[name], QWidget()
            widget.setLayout(page)
            widget.hide()
            tab.setObjectName("tab")
            tab.setText(name)
            tab.setCheckable(True)
            tab.toggled.connect(widget.setVisible)
            group.addButton(tab)
            self.header.addWidget(tab)
            self.body.addWidget(widget)
        self.tabs["Shapes"].setChecked(True)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _tables(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        self.tables = {}
        for index, table in enumerate(BUNDLED):
            opening = partial(self.wants_table.emit, table)
            self.tables[table.label] = each = button(table.label, table.about, opening, "table")
            each.setCheckable(True)
            grid.addWidget(each, *divmod(index, 2))
        help_ = "Or drop a file on the window, or paste from a spreadsheet."
        grid.addWidget(
            button("Open your own…", help_, self.wants_file.emit), grid.rowCount(), 0, 1, 2
        )
        return grid

    def _restyle(self) -> None:
        for key, shape in self.buttons.items():
            shape.setIcon(_thumbnail(GENERATORS[key]))

    def refresh(self) -> None:
        source = self._editor.document.source
        example = source if isinstance(source, Example) else None
        if self._drawable != self._editor.document.data.drawable:
            self._drawable = not self._drawable
            self.tabs["Shapes" if self._drawable else "Tables"].setChecked(True)
        for name, each in self.tables.items():
            each.setChecked(name == self._editor.document.title)
        for key, shape in self.buttons.items():
            shape.setChecked(example is not None and example.key == key)
        # The settings keep their place when they do not apply, so the gallery never moves.
        self.form.setEnabled(example is not None)
        parameters = (
            GENERATORS[example.key].parameters if example else (SIZE, NOISE, IMBALANCE, SEED)
        )
        self.form.show_values(list(applicable(parameters, example.values if example else {})))
        self.form.setMinimumHeight(max(self.form.minimumHeight(), self.form.sizeHint().height()))

    def _pick(self, key: str) -> None:
        source = self._editor.document.source
        values = dict(source.values) if isinstance(source, Example) else {}
        values.pop("imbalance", None)  # part of what each example is
        self._editor.apply("Load example", self._editor.document.with_example(key, **values))

    def _edit(self, parameter: Parameter, value: Any) -> None:
        document = self._editor.document
        if isinstance(source := document.source, Example):
            changed = document.with_example(source.key, **{**source.values, parameter.name: value})
            self._editor.apply(f"Change {parameter.label}", changed)


def _thumbnail(generator: Generator) -> QIcon:
    data, size = generator(size=150, noise=0.1), np.array(_THUMBNAIL.toTuple())
    low, high = data.x.min(axis=0), data.x.max(axis=0)
    pixels = (data.x - (low + high) / 2) * ((size - 4) / (high - low)).min() * [1, -1] + size / 2

    def draw(painter: QPainter) -> None:
        for k in data.classes:
            stamp(painter, Symbol(k, 1.35), pixels[data.y == k])

    return QIcon(rendered(size[0], size[1], 2, draw))
