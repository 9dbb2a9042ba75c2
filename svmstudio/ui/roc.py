"""A ROC curve with the point at which the model now stands."""

import numpy as np
import pyqtgraph as pg

from svmstudio.engine.evaluation.roc import Roc
from svmstudio.ui.plot import Dots, Plot
from svmstudio.ui.theme import colours, pen, tint

_MOST_POINTS = 300


class RocPlot(Plot):
    def __init__(self) -> None:
        super().__init__("ROC curve")
        self._chance = pg.PlotCurveItem([0, 1], [0, 1])
        self._curve = pg.PlotCurveItem(antialias=True)
        self.point = Dots(size=9)
        for item in (self._chance, self._curve, self.point):
            self.addItem(item)
        self.box.setRange(xRange=(-0.05, 1.05), yRange=(-0.03, 1.07), padding=0)
        for side, title in (("bottom", "1 − specificity"), ("left", "Sensitivity")):
            self.axis(side).setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
            self.set_title(side, title)
        self.axis("left").setWidth(36)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        c = colours()
        self._chance.setPen(pen(c.edge, 1, (3, 3)))
        self._curve.setPen(pen(c.ink))
        self.point.setPen(pen(c.card))
        self.point.setBrush(tint(c.accent, 1))

    def show_roc(self, roc: Roc, threshold: float) -> None:
        kept = np.linspace(0, len(roc.hits) - 1, min(len(roc.hits), _MOST_POINTS)).astype(int)
        self._curve.setData(roc.false_alarms[kept], roc.hits[kept])
        self.point.setData(*([rate] for rate in roc.at(threshold)))
