"""How many training rows each class has."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmstudio.data.dataset import Dataset
from svmstudio.ui.markers import swatch
from svmstudio.ui.theme import class_colour, colours, font, tint
from svmstudio.ui.widgets import LEFT, RIGHT

_LINE = 21  # pixels


class Balance(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[int, str, int]] = []
        self.setAccessibleName("Class balance")

    def show_data(self, data: Dataset) -> None:
        self.lines = [(k, data.classes[k], n) for k, n in data.training_counts.items()]
        self.setAccessibleDescription(", ".join(f"{name}: {n}" for _, name, n in self.lines))
        self.setFixedHeight(_LINE * len(self.lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        sizes = [n for *_, n in self.lines]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12))
            for place, (k, name, n) in enumerate(self.lines):
                line = QRectF(0, place * _LINE, self.width(), _LINE - 2)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tint(class_colour(k), 0.2))
                painter.drawRoundedRect(
                    line.adjusted(0, 0, (n / max(*sizes, 1) - 1) * line.width(), 0), 4, 4
                )
                swatch(k).paint(painter, 3, int(line.top()) + 2, 16, 16)
                painter.setPen(tint(colours().ink, 1))
                text = painter.fontMetrics().elidedText(
                    name, Qt.TextElideMode.ElideMiddle, self.width() - 125
                )
                painter.drawText(line.adjusted(22, 0, -5, 0), int(LEFT), text)
                painter.drawText(
                    line.adjusted(22, 0, -5, 0), int(RIGHT), f"{n:,} · {n / max(sum(sizes), 1):.0%}"
                )
