"""The column of buttons that switches between workspaces."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QToolButton, QWidget

from svmstudio.ui.widgets import ThemedAction, column, tool_button


class Rail(QWidget):
    chosen = Signal(int)

    def __init__(self, entries: Mapping[str, tuple[str, str]]) -> None:
        """Each name has an icon and a line of help."""
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self.group = QActionGroup(self)
        for index, (name, (glyph, help_)) in enumerate(entries.items()):
            action = self.group.addAction(ThemedAction(self, name, glyph, help_))
            action.setCheckable(True)
            action.setChecked(index == 0)
            action.setShortcut(f"Ctrl+{index + 1}")
            action.triggered.connect(lambda _=False, index=index: self.chosen.emit(index))
            self.buttons[name] = button = tool_button(action)
            button.setObjectName("rail")
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(QSize(22, 22))
            button.setFixedSize(54, 52)
        layout = column(*self.buttons.values(), None, spacing=4)
        layout.setContentsMargins(4, 4, 0, 0)
        self.setLayout(layout)
