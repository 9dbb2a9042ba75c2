"""A confusion matrix that stays legible from two classes to dozens."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from svmstudio.engine.evaluation.scores import Confusion
from svmstudio.ui.markers import Key, Symbol, stamp
from svmstudio.ui.theme import colours, font, tint
from svmstudio.ui.widgets import RIGHT, tip

_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_TITLE, _HEADER = 15, 16  # pixels


class ConfusionView(QWidget):
    clicked = Signal(int, int)  # the positions of the true and the predicted class

    def __init__(self) -> None:
        super().__init__()
        self.confusion: Confusion | None = None
        self._names: Mapping[int, str] = {}
        self.key: Key = []
        self.setAccessibleName("Confusion matrix")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_confusion(self, confusion: Confusion, names: Mapping[int, str]) -> None:
        self.confusion, self._names = confusion, names
        self.key = [(int(k), names[k]) for k in confusion.classes]
        self.update()

    def cell(self, true: int, predicted: int) -> QRectF:
        assert self.confusion is not None
        rows, columns = self.confusion.counts.shape
        left, top = _TITLE + _HEADER + self._room_for_names, _TITLE + _HEADER
        width, height = (self.width() - left) / columns, (self.height() - top) / rows
        return QRectF(left + predicted * width, top + true * height, width, height)

    @property
    def _room_for_names(self) -> int:
        return 90 if self.width() > 400 and self.height() > 9 * len(self._names) else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.confusion is None:
            return
        counts, c, edge = self.confusion.counts, colours(), _TITLE + _HEADER
        n, shares = len(counts), counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        size, room = self.cell(0, 0).size(), self._room_for_names
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pixels = min(
                14, int(0.6 * size.height()), int(1.4 * size.width() / len(str(counts.max())))
            )
            painter.setFont(font(max(pixels, 1)))
            gap = min(1.5, size.height() / 12)
            for (true, predicted), count in np.ndenumerate(counts):
                cell = self.cell(true, predicted).adjusted(gap, gap, -gap, -gap)
                strength = 0.12 + 0.3 * shares[true, predicted] ** 0.7 * (2.5 if pixels < 8 else 1)
                hue = c.good if true == predicted else c.bad
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tint(hue, strength) if count else tint(c.field, 1))
                painter.drawRoundedRect(cell, 3 * gap, 3 * gap)
                if pixels >= 8:
                    painter.setPen(tint(c.ink if count else c.faint, 1))
                    painter.drawText(cell, _CENTRE, str(count))
            radius = round(4 * min(4.5, size.height() / 2.6, size.width() / 2.6)) / 4
            for index, k in enumerate(self.confusion.classes):
                middle, line = self.cell(index, index).center(), _TITLE + _HEADER / 2
                stamp(
                    painter,
                    Symbol(int(k), radius),
                    np.array([[middle.x(), line], [line + room, middle.y()]]),
                )
                if room:
                    painter.setFont(font(int(min(11, size.height()))))
                    painter.setPen(tint(c.ink, 1))
                    name = painter.fontMetrics().elidedText(
                        self._names[k], Qt.TextElideMode.ElideMiddle, room - 4
                    )
                    painter.drawText(QRectF(_TITLE, middle.y() - 8, room - 2, 16), int(RIGHT), name)
            painter.setFont(font(11))
            painter.setPen(tint(c.muted, 1))
            if counts.shape[1] > n:
                last = self.cell(0, n)
                painter.drawText(
                    QRectF(last.left(), _TITLE, last.width(), _HEADER),
                    _CENTRE,
                    "none" if last.width() > 28 else "–",
                )
            painter.drawText(
                QRectF(edge + room, 0, self.width() - edge - room, _TITLE), _CENTRE, "Predicted"
            )
            painter.rotate(-90)
            painter.drawText(
                QRectF(-self.height(), 0, self.height() - edge, _TITLE), _CENTRE, "True"
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for true, predicted in np.ndindex(self.confusion.counts.shape) if self.confusion else ():
            if self.cell(true, predicted).contains(event.position()):
                self.clicked.emit(true, predicted)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or self.confusion is None:
            return super().event(event)
        counts = self.confusion.counts
        names = [*(self._names[k] for k in self.confusion.classes), "none of these"]
        for (true, predicted), count in np.ndenumerate(counts):
            if self.cell(true, predicted).contains(event.pos()):
                text = f"{count:,} of {counts[true].sum():,} points of class {names[true]}"
                QToolTip.showText(
                    event.globalPos(), tip(f"{text}: predicted as {names[predicted]}."), self
                )
        return True
