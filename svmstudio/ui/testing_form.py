"""The choice of test rows."""

from typing import Any

from PySide6.QtCore import Signal

from svmstudio.engine.parameters import Parameter, applicable
from svmstudio.project.editor import Editor
from svmstudio.ui.form import Form


class TestingForm(Form):
    wants_file = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, self._change)

    def refresh(self) -> None:
        document = self._editor.document
        self.show_values(list(applicable([document.test_choice], document.testing)))

    def _change(self, parameter: Parameter, value: Any) -> None:
        if value == "file":
            self.refresh()  # until there is one
            self.wants_file.emit()
        else:
            changed = self._editor.document.with_testing(**{parameter.name: value})
            self._editor.apply("Change test rows", changed)
