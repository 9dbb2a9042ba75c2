"""The row of tools above the canvas."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolButton, QWidget

from svmstudio.ui.explore.tools import TOOLS, Bench, Tool
from svmstudio.ui.widgets import ThemedAction, row, tip, tool_button

_ROOM_FOR_LABELS = 660  # pixels


class ToolBar(QWidget):
    chosen = Signal(str)  # how to use the tool

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.buttons: dict[str, QToolButton] = {}
        self.group = QActionGroup(self)
        for tool in TOOLS:
            action = ThemedAction(self, tool.label, tool.glyph, f"{tool.help} ({tool.key})")
            action.setCheckable(True)
            action.setShortcut(tool.key)
            action.triggered.connect(lambda _=False, tool=tool: self._use(tool))
            self.group.addAction(action)
            self.buttons[tool.label] = tool_button(action, with_text=True)
        self.radius = QSlider(Qt.Orientation.Horizontal)
        self.radius.setRange(6, 60)
        self.radius.setMaximumWidth(80)
        self.radius.setAccessibleName("Brush size")
        self.radius.setToolTip(tip("Brush size"))
        self.radius.setValue(round(bench.radius))
        self.radius.valueChanged.connect(self._resize_brush)
        self._layout = row(*self.buttons.values(), self.radius, None, spacing=2)
        self._layout.insertSpacing(len(TOOLS), 6)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.group.actions()[0].trigger()

    def add(self, action: QAction) -> None:
        self.buttons[action.objectName()] = button = tool_button(action)
        self._layout.addWidget(button)

    def _use(self, tool: Tool) -> None:
        self._bench.tool = tool
        self.radius.setVisible(tool.has_radius)
        self.chosen.emit(tool.help)

    def _resize_brush(self, radius: int) -> None:
        self._bench.radius = radius
        self._use(self._bench.tool)

    def resizeEvent(self, event: QResizeEvent) -> None:
        style = Qt.ToolButtonStyle
        roomy = self.width() >= _ROOM_FOR_LABELS
        for tool in TOOLS:
            self.buttons[tool.label].setToolButtonStyle(
                style.ToolButtonTextBesideIcon if roomy else style.ToolButtonIconOnly
            )
