"""A pyqtgraph plot in the app's own style."""

import html

import pyqtgraph as pg
from PySide6.QtWidgets import QFrame

from svmstudio.ui.theme import colours, font, pen, theme


class Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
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
        self._titles = {"bottom": "", "left": ""}
        for side in self._titles:
            axis = self.axis(side)
            axis.setStyle(tickFont=font(10), tickLength=3, maxTickLevel=0, tickTextOffset=3)
            axis.enableAutoSIPrefix(False)
            axis.label.setFont(font(11))
        self.axis("bottom").setHeight(31)
        theme().changed.connect(self.restyle)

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
            self.axis(side).setPen(pen(colours().edge))
            self.axis(side).setTextPen(pen(colours().muted))
            self._show_title(side)
