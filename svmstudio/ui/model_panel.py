"""The model panel: the same wherever a model is chosen."""

from typing import Any

from svmstudio.engine.model import MODEL, Model
from svmstudio.engine.parameters import Parameter, applicable
from svmstudio.project.editor import Editor
from svmstudio.ui.form import Form
from svmstudio.ui.widgets import Card, icon_button


class ModelPanel(Card):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Model")
        self._editor = editor
        self.form = Form(editor, self._edit)
        self.reset = icon_button(
            self, "Restore this model's defaults", "arrow-counter-clockwise", self._reset
        )
        self.header.addWidget(self.reset)
        self.body.addWidget(self.form)

    def refresh(self, fitted: Model | None) -> None:
        document = self._editor.document
        values = list(applicable([MODEL], document.model.chosen, document.data.plane))
        self.form.show_values(values, lambda name: fitted.automatic(name) if fitted else None)

    def _edit(self, parameter: Parameter, value: Any) -> None:
        changed = self._editor.document.with_settings(**{parameter.name: value})
        self._editor.apply(f"Change {parameter.label}", changed)

    def _reset(self) -> None:
        self._editor.apply("Restore defaults", self._editor.document.with_default_settings())
