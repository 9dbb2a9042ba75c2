"""Views of the charts that a fitted model offers. They know no variant."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.engine.overlays import Bars, Chart, HeatMap, Histogram
from svmstudio.ui.markers import Key
from svmstudio.ui.plot import Plot
from svmstudio.ui.theme import class_colour, colours, font, pen, tint
from svmstudio.ui.widgets import Figure, shortened, tip

_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_BINS = 50


class HistogramView(Plot):
    def __init__(self) -> None:
        super().__init__("Histogram")
        self._bars = pg.PlotCurveItem([0, 1], [0], stepMode="center", fillLevel=0)
        self._limits = pg.PlotCurveItem(connect="pairs")
        self.addItem(self._bars)
        self.addItem(self._limits)
        self.axis("left").setWidth(46)
        self.set_title("left", "Points")
        self.restyle()

    def show_chart(self, chart: Histogram, name: Callable[[int], str]) -> None:
        low, high = min(chart.values.min(), *chart.limits), max(chart.values.max(), *chart.limits)
        room = 0.03 * (high - low) + 1e-6 * max(abs(low), 1e-6)
        counts, edges = np.histogram(chart.values, _BINS, (low - room, high + room))
        top = 1.08 * counts.max()
        self.axis("left").setTicks([[(n, f"{n:,}") for n in {0, counts.max() // 2, counts.max()}]])
        self._bars.setData(edges, counts, pen=None, brush=tint(class_colour(0), 0.55))
        xs, ys = np.repeat(chart.limits, 2), np.tile([0, top], len(chart.limits))
        self._limits.setData(xs, ys, pen=pen(colours().ink, 1, (4, 3)), connect="pairs")
        self.box.setRange(xRange=(edges[0], edges[-1]), yRange=(0, top), padding=0)
        self.set_title("bottom", chart.axis)


class BarsView(Plot):
    def __init__(self) -> None:
        super().__init__("Weights")
        self.bars = pg.BarGraphItem(x=[0], height=[0], width=1)
        self._zero = pg.InfiniteLine(0, angle=0)
        self.addItem(self._zero)
        self.addItem(self.bars)
        self.axis("left").setWidth(54)
        self.set_title("left", "Weight")
        self._names: list[str] = []
        self.axis("bottom").setStyle(hideOverlappingLabels=False)
        self.box.sigResized.connect(self._label)
        self.restyle()

    def show_chart(self, chart: Bars, name: Callable[[int], str]) -> None:
        heights, count = np.array(list(chart.series.values())), len(chart.features)
        width = 0.6 / len(heights)
        places = np.arange(count) + width * (np.arange(len(heights))[:, None] + 0.5) - 0.3
        brushes = [tint(colour, 1) for colour in _series_colours(chart) for _ in range(count)]
        self.bars.setOpts(
            x=places.ravel(),
            height=heights.ravel(),
            width=0.92 * width,
            brushes=brushes,
            pen=pg.mkPen(None),
        )
        self._zero.setPen(pen(colours().edge))
        self._names = [name(j) for j in chart.features]
        self._label()
        low, high = min(heights.min(), 0), max(heights.max(), 0)
        pad = 0.1 * (high - low) or 1
        self.box.setRange(xRange=(-0.5, count - 0.5), yRange=(low - pad, high + pad), padding=0)

    def _label(self) -> None:
        """Long names take turns on two lines, which gives each twice the room."""
        room = int(self.width() / max(len(self._names), 1) / 6)
        lines = 1 + any(len(name) > room for name in self._names)
        ticks = [
            (i, "\n" * (i % lines) + shortened(name, max(4, lines * room - 1)))
            for i, name in enumerate(self._names)
        ]
        self.axis("bottom").setHeight(8 + 12 * lines)
        self.axis("bottom").setTicks([ticks])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = round(self.box.mapSceneToView(event.position()).x())
        self.viewport().setToolTip(tip(self._names[at]) if 0 <= at < len(self._names) else "")


def _series_colours(chart: Bars) -> list[str]:
    return [colours().faint] * (len(chart.series) - 1) + [colours().accent]


class HeatMapView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart: HeatMap | None = None
        self._names: list[str] = []
        self.key: Key = []
        self.setAccessibleName("Heat map")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_chart(self, chart: HeatMap, name: Callable[[int], str]) -> None:
        self.chart, self._names = chart, [name(j) for j in chart.features]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart is None:
            return
        matrix, c = self.chart.matrix, colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(int(np.clip((self.height() - 16) / len(matrix) - 1, 6, 12))))
            metrics = painter.fontMetrics()
            left = min(max(map(metrics.horizontalAdvance, self._names)) + 10, self.width() // 3)
            width, height = (self.width() - left) / len(matrix), (self.height() - 16) / len(matrix)
            for (i, j), value in np.ndenumerate(matrix):
                cell = QRectF(left + j * width, i * height, width - 1.5, height - 1.5)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(
                    tint(c.accent, 0.1 + 0.55 * value / matrix.max()) if value else tint(c.field, 1)
                )
                painter.drawRoundedRect(cell, 3, 3)
                if width > 40:
                    painter.setPen(tint(c.ink if value else c.faint, 1))
                    painter.drawText(cell, _CENTRE, f"{value:.3g}")
            painter.setPen(tint(c.muted, 1))
            for i, name in enumerate(self._names):
                for box in (
                    QRectF(0, i * height, left - 4, height),
                    QRectF(left + i * width, self.height() - 16, width, 16),
                ):
                    painter.drawText(
                        box,
                        _CENTRE,
                        metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(box.width())),
                    )


_VIEWS = {Histogram: HistogramView, Bars: BarsView, HeatMap: HeatMapView}


def figure_for(chart: Chart) -> Figure:
    return Figure(_VIEWS[type(chart)]())


def show_chart(figure: Figure, chart: Chart, name: Callable[[int], str], alone: bool) -> None:
    """A chart that is alone has its title above it already, and room for its explanation."""
    figure.view.show_chart(chart, name)
    key = {}
    if isinstance(chart, Bars) and len(chart.series) > 1:
        key = dict(zip(chart.series, _series_colours(chart), strict=True))
    figure.describe(chart.help if alone else chart.title, chart.help, key)
