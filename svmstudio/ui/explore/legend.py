"""The canvas's legend. Clicking an entry hides or shows what it stands for."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from svmstudio.engine.overlays import Role
from svmstudio.project.live import Scene
from svmstudio.ui.markers import swatch
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import row, tip

_HELP = {
    Role.BOUNDARY: "Where the predicted class changes.",
    Role.ORIGINAL: "The boundary before the bias was shifted. The arrow shows the shift.",
    Role.MARGIN: "Where the score is ±1. Only points on or inside it shape the boundary.",
    Role.PLANE: "The surface fitted to each class, in that class's colour.",
    Role.FREE: "A support vector whose multiplier is below C. It lies exactly on the margin.",
    Role.BOUNDED: "A support vector whose multiplier has reached C. It violates the margin.",
    Role.INSIDE: "Classified correctly, but inside the margin.",
    Role.WRONG: "On the wrong side of the boundary.",
    Role.CLASH: "One of the points that make a hard margin impossible.",
}


class Legend(QWidget):
    toggled = Signal(Role, bool)

    def __init__(self) -> None:
        super().__init__()
        self.entries = {role: QToolButton() for role in Role}
        for role, entry in self.entries.items():
            entry.setObjectName("legend")
            entry.setText(role.value)
            entry.setToolTip(tip(f"{_HELP[role]} Click to hide or show."))
            entry.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            entry.setCheckable(True)
            entry.setChecked(True)
            entry.toggled.connect(lambda shown, role=role: self.toggled.emit(role, shown))
        self.setLayout(row(None, *self.entries.values(), None, spacing=2))
        self.setFixedHeight(22)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        theme().changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        for role, entry in self.entries.items():
            entry.setIcon(swatch(role, 0 if role in (Role.PLANE, Role.MARGIN) else None))

    def show_scene(self, scene: Scene | None) -> None:
        present: set[Role] = set()
        if scene is not None:
            present = {curve.role for curve in scene.picture.curves}
            marks = scene.analysis.training.marks if scene.analysis.training else {}
            present |= {role for role, rows in marks.items() if len(rows) or role != Role.CLASH}
        for role, entry in self.entries.items():
            entry.setVisible(role in present)
