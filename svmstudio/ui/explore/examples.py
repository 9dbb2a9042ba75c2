"""The gallery of example generators, and the settings of the one in use."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton

from svmstudio.data.generators import GENERATORS, IMBALANCE, NOISE, SEED, SIZE, Generator
from svmstudio.engine.parameters import Parameter, applicable
from svmstudio.project.document import Example
from svmstudio.project.editor import Editor
from svmstudio.ui.form import Form
from svmstudio.ui.markers import Symbol, rendered, stamp
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import Card, tip

_THUMBNAIL = QSize(60, 34)
_COLUMNS = 3


class Examples(Card):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Examples")
        self._editor = editor
        self.buttons: dict[str, QToolButton] = {}
        grid = QGridLayout()
        grid.setSpacing(1)
        for index, (key, generator) in enumerate(GENERATORS.items()):
            self.buttons[key] = button = QToolButton()
            button.setCheckable(True)
            button.setIconSize(_THUMBNAIL)
            button.setObjectName("example")
            button.setText(generator.label)
            button.setToolTip(tip(generator.help))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _=False, key=key: self._pick(key))
            grid.addWidget(button, *divmod(index, _COLUMNS))
        self.form = Form(editor, self._edit)
        self.body.addLayout(grid)
        self.body.addWidget(self.form)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        for key, button in self.buttons.items():
            button.setIcon(_thumbnail(GENERATORS[key]))

    def refresh(self) -> None:
        source = self._editor.document.source
        example = source if isinstance(source, Example) else None
        for key, button in self.buttons.items():
            button.setChecked(example is not None and example.key == key)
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
