"""The model panel: the same wherever a model is chosen."""

from typing import Any

from PySide6.QtWidgets import QPushButton

from svmstudio.engine.model import Model
from svmstudio.engine.parameters import Parameter, applicable
from svmstudio.engine.spec import MODEL
from svmstudio.project.document import MOST_MODELS
from svmstudio.project.editor import Editor
from svmstudio.ui.form import Form
from svmstudio.ui.manual import explained
from svmstudio.ui.theme import icon, theme
from svmstudio.ui.tuner import Tuner
from svmstudio.ui.widgets import Card, button, icon_button, tip


class ModelPanel(Card):
    def __init__(self, editor: Editor, tuner: Tuner | None = None) -> None:
        super().__init__("Model")
        self._editor, self._tuner = editor, tuner
        explained(self, "models.md")
        self.form = Form(editor, self._edit)
        self.pin = QPushButton("Pin")
        self.pin.setObjectName("compact")
        self.pin.setToolTip(
            tip(f"Keep this model in view, and compare a copy beside it. Up to {MOST_MODELS}.")
        )
        self.pin.clicked.connect(lambda: editor.apply("Pin model", editor.document.pinned()))
        self.reset = icon_button(
            self, "Restore this model's defaults", "arrow-counter-clockwise", self._reset
        )
        self.tune = button(
            "Auto-tune", "Search for the best settings by cross-validation.", self._tune
        )
        self.header.addWidget(self.tune)
        self.header.addWidget(self.pin)
        if tuner is None:
            self.tune.hide()
        else:
            tuner.changed.connect(self._show_tuner)
        self.header.addWidget(self.reset)
        self.body.addWidget(self.form)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _tune(self) -> None:
        if self._tuner and self._tuner.task.busy:
            self._tuner.task.cancel()
        elif self._tuner:
            self._tuner.start()

    def _show_tuner(self) -> None:
        if tuner := self._tuner:
            self.tune.setText("Cancel" if tuner.task.busy else "Auto-tune")
            self.tune.setEnabled(tuner.task.busy or tuner.possible)

    def _restyle(self) -> None:
        self.pin.setIcon(icon("push-pin"))

    def refresh(self, fitted: Model | None) -> None:
        document = self._editor.document
        count, context = len(document.models), document.data.context
        self.heading.setText(f"MODEL {document.active + 1}/{count}" if count > 1 else "MODEL")
        self._show_tuner()
        self.pin.setEnabled(count < MOST_MODELS)
        values = list(applicable([MODEL], document.model.chosen, context))
        self.form.show_values(values, lambda name: fitted.automatic(name) if fitted else None)

    def _edit(self, parameter: Parameter, value: Any) -> None:
        changed = self._editor.document.with_settings(**{parameter.name: value})
        self._editor.apply(f"Change {parameter.label}", changed)

    def _reset(self) -> None:
        document = self._editor.document
        self._editor.apply("Restore defaults", document.with_model(document.model.with_defaults()))
