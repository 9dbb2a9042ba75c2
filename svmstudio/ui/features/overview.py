"""The live pictures of a selection: how often each feature is picked, and the score by size."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.engine.samples import Goal
from svmstudio.engine.selection.procedure import Curve
from svmstudio.project.shortlist import Shortlist
from svmstudio.project.shortlist_tables import filter_name
from svmstudio.ui.markers import Key
from svmstudio.ui.plot import Chart
from svmstudio.ui.theme import class_colour, colours, font, tint
from svmstudio.ui.widgets import LEFT, Figure, row

_LINE = 17  # pixels


class FrequencyBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: list[tuple[str, float, bool]] = []  # name, frequency, and whether it is chosen
        self.key: Key = []
        self.setAccessibleName("Selection frequency")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, bars = colours(), self.bars[: max(1, (self.height() - 4) // _LINE)]
        height = min(30, (self.height() - 4) / max(len(bars), 1))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            metrics = painter.fontMetrics()
            left = min(
                max((metrics.horizontalAdvance(name) for name, *_ in bars), default=0) + 12,
                self.width() * 3 // 5,
            )
            for place, (name, share, chosen) in enumerate(bars):
                top, width = 4 + place * height, share * (self.width() - left - 38)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tint(c.accent if chosen else c.edge, 1))
                painter.drawRoundedRect(QRectF(left, top + 2, max(width, 1), height - 4), 2, 2)
                painter.setPen(tint(c.ink if chosen else c.muted, 1))
                text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, left - 8)
                painter.drawText(QRectF(6, top, left - 6, height), int(LEFT), text)
                painter.drawText(
                    QRectF(left + width + 4, top, 40, height), int(LEFT), f"{share:.0%}"
                )


class SizeChart(Chart):
    moved = Signal(float)  # to about this many features

    def __init__(self) -> None:
        super().__init__("Number of features", "Score")
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def show_curves(self, curve: Curve, rival: Curve | None, size: int, regression: bool) -> None:
        c, way = colours(), -1 if regression else 100
        x, means, errors = np.log10(curve.sizes), way * curve.means, abs(way) * curve.errors
        self.clear()
        edges = [
            np.clip(means + side * errors, 0, np.inf if regression else 100) for side in (-1, 1)
        ]
        band = [pg.PlotCurveItem(x, edge) for edge in edges]
        self.addItem(pg.FillBetweenItem(*band, brush=tint(c.accent, 0.16)))
        span = [*edges[0], *edges[1]]
        if rival is not None:
            self.line(np.log10(rival.sizes), way * rival.means, class_colour(1), 1.5)
            span += list(way * rival.means)
        self.line(x, means, c.accent, 2.2)
        self.line([np.log10(size)] * 2, [min(span), max(span)], c.ink, 1.5, dashed=True)
        self.frame([0, max(x[0], 0.3)], span)
        ticks = [
            m * 10**e
            for e in range(7)
            for m in ((1, 3) if x[0] > 3 else (1, 2, 5) if x[0] > 1 else range(1, 10))
        ]
        self.axis("bottom").setTicks([[(np.log10(tick), f"{tick:,}") for tick in ticks]])
        self.set_title("left", "RMSE" if regression else "Balanced accuracy, %")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.moved.emit(
                10 ** float(np.clip(self.box.mapSceneToView(event.position()).x(), 0, 7))
            )


class Overview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars, self.chart = FrequencyBars(), SizeChart()
        self._figures = Figure(self.bars), Figure(self.chart)
        layout = row(spacing=18)
        layout.addWidget(self._figures[0], 4)
        layout.addWidget(self._figures[1], 5)
        self.setLayout(layout)

    def show_list(self, found: Shortlist, size: int) -> None:
        selection = found.selection
        assert selection is not None
        self.bars.bars = [
            (
                f"{found.name(feature)}  {found.annotation(feature)[:80]}".strip(),
                selection.counts[feature] / selection.pairs,
                place < size,
            )
            for place, feature in enumerate(selection.order[:60].tolist())
        ]
        self.bars.key = [(colours().accent, "In the list"), (colours().edge, "Not in it")]
        self.bars.update()
        rival = selection.rival[1] if selection.rival else None
        self.chart.show_curves(selection.curve, rival, size, found.recipe.goal == Goal.REGRESS)
        self._figures[0].describe(
            f"How often each feature was picked, in {selection.pairs:,} resamples",
            "The share of resamples whose best subset had it. The blue ones are in the list.",
        )
        key = {"This list": colours().accent, filter_name(found): class_colour(1)} if rival else {}
        self._figures[1].describe(
            "Optimistic scores. Drag to move the cut.",
            "Every row helped to choose the features, so these scores are too good. The "
            "band is one "
            "standard error, and the list is the shortest that is within that of the best.",
            key,
        )
