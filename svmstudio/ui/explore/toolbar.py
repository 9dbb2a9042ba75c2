"""The row of tools above the canvas."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolButton, QWidget

from svmstudio.ui.explore.tools import TOOLS, Bench, Tool
from svmstudio.ui.widgets import ThemedAction, row, tip, tool_button

_ROOM_FOR_LABELS = 625  # pixels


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
        self.setObjectName("tools")
        self.radius = QSlider(Qt.Orientation.Horizontal)
        self.radius.setRange(6, 60)
        self.radius.setMaximumWidth(80)
        self.radius.setAccessibleName("Brush size")
        self.radius.setToolTip(tip("Brush size"))
        self.radius.setValue(round(bench.radius))
        self.radius.valueChanged.connect(self._resize_brush)
        self._layout = row(*self.buttons.values(), self.radius, None, spacing=0)
        self._layout.insertSpacing(len(TOOLS), 6)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._drawable: bool | None = None
        self.refresh()

    def refresh(self) -> None:
        """Points can be drawn and dragged. The rows of a table can be selected."""
        if self._drawable != self._bench.data.drawable:
            self._drawable = self._bench.data.drawable
            for tool, action in zip(TOOLS, self.group.actions(), strict=True):
                action.setVisible(tool.drawable in (None, self._drawable))
                self.buttons[tool.label].setVisible(action.isVisible())
            first = next(action for action in self.group.actions() if action.isVisible())
            first.setChecked(True)
            self._use(TOOLS[self.group.actions().index(first)])

    def add_caption(self, caption: QWidget) -> None:
        self._layout.insertWidget(len(TOOLS) + 1, caption)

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
