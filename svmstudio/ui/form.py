"""The controls for whichever parameters apply. It knows none of them by name."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.engine.parameters import Parameter
from svmstudio.project.editor import Editor
from svmstudio.ui.controls import Control, control_for, subjects
from svmstudio.ui.widgets import column


class Form(QWidget):
    def __init__(self, editor: Editor, edit: Callable[[Parameter, Any], None]) -> None:
        super().__init__()
        self._editor, self._edit = editor, edit
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._layout = column(spacing=5)
        self._built: dict[str, tuple[object, Control]] = {}
        self._order: list[Control] = []
        self.setLayout(column(self._layout, None, spacing=0))

    def control(self, name: str) -> Control | None:
        return self._built[name][1] if name in self._built else None

    def show_values(
        self,
        values: Sequence[tuple[Parameter, Any]],
        automatic: Callable[[str], float | None] = lambda _: None,
    ) -> None:
        """Controls that still apply are kept, and with them the focus and any drag."""
        data = self._editor.document.data
        old, self._built = self._built, {}
        for parameter, value in values:
            if len(data.classes) < parameter.min_classes or parameter.needs not in data.traits:
                continue
            identity = parameter, (names := subjects(parameter, data))
            if parameter.name in old and old[parameter.name][0] == identity:
                control: Control | None = old.pop(parameter.name)[1]
            else:
                control = self._build(parameter, names or {})
            if control is not None:
                self._built[parameter.name] = identity, control
                control.show_value(value, automatic(parameter.name) if value is None else None)
        for _, unused in old.values():
            unused.blockSignals(True)
            unused.hide()
            unused.deleteLater()
        if (order := [control for _, control in self._built.values()]) != self._order:
            self._order = order
            for index, control in enumerate(order):
                self._layout.removeWidget(control)
                self._layout.insertWidget(index, control)
            self._chain_focus()

    def _build(self, parameter: Parameter, names: Mapping[int, str]) -> Control | None:
        control = control_for(parameter, names)
        if control is not None:
            control.edited.connect(lambda value: self._edit(parameter, value))
            control.grabbed.connect(lambda: self._editor.begin_gesture())
            control.released.connect(lambda: self._editor.end_gesture())
        return control

    def _chain_focus(self) -> None:
        stops = [w for c in self._order for w in c.findChildren(QWidget) if w.parent() is c]
        for first, second in pairwise(w for w in stops if w.focusPolicy().value):
            QWidget.setTabOrder(first, second)
