"""A pyqtgraph plot in the app's own style."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QFrame

from svmstudio.ui.markers import Key
from svmstudio.ui.theme import colours, font, pen, theme, tint


class Dots(pg.ScatterPlotItem):  # type: ignore[misc]
    """Circles, which on paper are shapes and not the screen's sprites."""

    def paint(self, painter: QPainter, *more: object) -> None:
        if not theme().print_ratio:
            super().paint(painter, *more)
            return
        view, radius = painter.transform(), self.opts["size"] / 2
        painter.setTransform(QTransform())
        painter.setPen(self.opts["pen"])
        painter.setBrush(self.opts["brush"])
        for x, y in zip(*self.getData(), strict=True):
            painter.drawEllipse(view.map(QPointF(x, y)), radius, radius)


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """Its room is given at the usual size of type, and grows in presentation mode."""

    room: float | None = None

    def setWidth(self, w: float | None = None) -> None:
        self.room = w
        super().setWidth(w and w * theme().zoom)

    def setHeight(self, h: float | None = None) -> None:
        self.room = h
        super().setHeight(h and h * theme().zoom)

    def restyle(self) -> None:
        self.setStyle(tickFont=font(round(10 * theme().zoom)))
        self.label.setFont(font(round(11 * theme().zoom)))
        (self.setWidth if self.orientation == "left" else self.setHeight)(self.room)
        self.setPen(pen(colours().edge))
        self.setTextPen(pen(colours().muted))


class Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False, axisItems={s: _Axis(s) for s in ("bottom", "left")})
        self.box: pg.ViewBox = self.plotItem.getViewBox()
        self.box.disableAutoRange()
        self.box.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 2, 4, 0)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAntialiasing(True)
        for widget in (self, self.viewport()):
            widget.setAcceptDrops(False)  # so that a dropped file reaches the window
        self.key: Key = []  # the legend of an exported figure
        self._titles = {"bottom": "", "left": ""}
        for side in self._titles:
            axis = self.axis(side)
            axis.setStyle(tickLength=3, maxTickLevel=0, tickTextOffset=3)
            axis.enableAutoSIPrefix(False)
        self.axis("bottom").setHeight(31)
        theme().changed.connect(self.restyle)

    @contextmanager
    def for_export(self) -> Iterator[None]:
        self.plotItem.layout.activate()
        yield

    def axis(self, side: str) -> pg.AxisItem:
        return self.plotItem.getAxis(side)

    def set_title(self, side: str, text: str) -> None:
        if text != self._titles[side]:
            self._titles[side] = text
            self._show_title(side)

    def _show_title(self, side: str) -> None:
        text = self._titles[side]
        text = text if len(text) <= 60 else text[:59] + "…"
        self.axis(side).setLabel(html.escape(text) or None, color=colours().muted)
        self.axis(side).resizeEvent()  # which is what centres the title

    def restyle(self) -> None:
        self.setBackground(colours().card)
        for side in self._titles:
            self.axis(side).restyle()
            self._show_title(side)


class Chart(Plot):
    def __init__(self, across: str, up: str) -> None:
        super().__init__(f"{up} against {across}")
        self.axis("left").setWidth(48)
        self.set_title("bottom", across)
        self.set_title("left", up)
        self.restyle()

    def line(self, x: Any, y: Any, colour: str, width: float = 1.5, dashed: bool = False) -> None:
        style = pen(colour, width, (4, 3) * dashed)
        self.addItem(
            pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=style, antialias=True)
        )

    def dots(self, x: Any, y: Any, colour: str, size: int = 6, opacity: float = 0.6) -> None:
        self.addItem(Dots(x, y, size=size, pen=None, brush=tint(colour, opacity)))

    def frame(self, x: Any, y: Any) -> None:
        """Around these values."""
        ranges = [(np.nanmin(v), np.nanmax(v)) for v in (x, y)]
        wide = [(a, b) if b > a else (a - 0.5, b + 0.5) for a, b in ranges]
        self.box.setRange(xRange=wide[0], yRange=wide[1], padding=0.04)
