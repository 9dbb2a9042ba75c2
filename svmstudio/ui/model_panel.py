"""The model panel: the same wherever a model is chosen."""

from typing import Any

from PySide6.QtWidgets import QPushButton

from svmstudio.engine.model import Model
from svmstudio.engine.parameters import Parameter, applicable
from svmstudio.engine.spec import MODEL
from svmstudio.project.document import MOST_MODELS
from svmstudio.project.editor import Editor
from svmstudio.ui.form import Form
from svmstudio.ui.theme import icon, theme
from svmstudio.ui.widgets import Card, icon_button, tip


class ModelPanel(Card):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Model")
        self._editor = editor
        self.form = Form(editor, self._edit)
        self.pin = QPushButton("Pin and compare")
        self.pin.setObjectName("compact")
        self.pin.setToolTip(
            tip(f"Keep this model in view, and change a copy beside it. Up to {MOST_MODELS}.")
        )
        self.pin.clicked.connect(lambda: editor.apply("Pin model", editor.document.pinned()))
        self.reset = icon_button(
            self, "Restore this model's defaults", "arrow-counter-clockwise", self._reset
        )
        self.header.addWidget(self.pin)
        self.header.addWidget(self.reset)
        self.body.addWidget(self.form)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self.pin.setIcon(icon("push-pin"))

    def refresh(self, fitted: Model | None) -> None:
        document = self._editor.document
        count, context = len(document.models), document.data.context
        self.heading.setText(f"MODEL {document.active + 1} OF {count}" if count > 1 else "MODEL")
        self.pin.setEnabled(count < MOST_MODELS)
        values = list(applicable([MODEL], document.model.chosen, context))
        self.form.show_values(values, lambda name: fitted.automatic(name) if fitted else None)

    def _edit(self, parameter: Parameter, value: Any) -> None:
        changed = self._editor.document.with_settings(**{parameter.name: value})
        self._editor.apply(f"Change {parameter.label}", changed)

    def _reset(self) -> None:
        document = self._editor.document
        self._editor.apply("Restore defaults", document.with_model(document.model.with_defaults()))
