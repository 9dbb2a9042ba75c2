"""The canvas's legend. Clicking an entry hides or shows what it stands for."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from svmstudio.engine.overlays import Role
from svmstudio.project.scene import Scene
from svmstudio.ui.markers import swatch
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import tip

_LINE = 21  # pixels
_HELP = {
    Role.BOUNDARY: "Where the prediction changes.",
    Role.CURVE: "What the model predicts.",
    Role.ORIGINAL: "The boundary before the bias was shifted. The arrow shows the shift.",
    Role.CONTROL: "The boundary of the plain SVM, without the A matrix.",
    Role.MARGIN: "Where the score is ±1.",
    Role.TUBE: "Points inside it cost nothing, and do not shape the curve.",
    Role.PLANE: "The surface fitted to each class, in that class's colour.",
    Role.LIMIT: "Points outside every class's limit are “none of these”.",
    Role.FREE: "A support vector whose multiplier is below its cap. It lies exactly on the margin.",
    Role.BOUNDED: "A support vector whose multiplier has reached its cap. It violates the margin.",
    Role.INSIDE: "Classified correctly, but inside the margin.",
    Role.WRONG: "On the wrong side of the boundary.",
    Role.OUTLIER: "Outside the enclosed region.",
    Role.CLASH: "One of the points that make a hard margin impossible.",
    Role.OWN: "The line that you drag, with the empty band around it.",
    Role.WORKING: "The multipliers that quadprog was free to change in this round.",
    Role.TEST: "Never fitted, only scored.",
}


class Legend(QWidget):
    toggled = Signal(Role, bool)

    def __init__(self) -> None:
        super().__init__()
        self.entries = {role: QToolButton(self) for role in Role if role in _HELP}
        self._present: set[Role] = set()
        for role, entry in self.entries.items():
            entry.setObjectName("legend")
            entry.setText(role.value)
            entry.setToolTip(tip(f"{_HELP[role]} Click to hide or show."))
            entry.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            entry.setCheckable(True)
            entry.setChecked(True)
            entry.toggled.connect(lambda shown, role=role: self.toggled.emit(role, shown))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        for role, entry in self.entries.items():
            entry.setIcon(swatch(role))

    def show_scenes(self, scenes: Iterable[Scene]) -> None:
        present = {role for scene in scenes for role in scene.roles}
        if present != self._present:
            self._present = present
            self.place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place()

    def place(self) -> None:
        """Centred, on as many lines as it takes."""
        lines: list[list[QToolButton]] = [[]]
        height = round(_LINE * theme().zoom)
        for role, entry in self.entries.items():
            entry.setVisible(role in self._present)
            if role in self._present:
                entry.resize(entry.sizeHint().width(), height)
                if lines[-1] and sum(e.width() for e in (*lines[-1], entry)) > self.width():
                    lines.append([])
                lines[-1].append(entry)
        for number, line in enumerate(lines):
            x = (self.width() - sum(entry.width() for entry in line)) // 2
            for entry in line:
                entry.move(x, number * height)
                x += entry.width()
        self.setFixedHeight(height * len(lines))
