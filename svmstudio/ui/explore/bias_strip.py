"""The bias strip: each class's scores, the error at every bias, and a line to drag."""

from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from svmstudio.engine.bias import Tradeoff
from svmstudio.engine.overlays import Role
from svmstudio.engine.rules import Dial
from svmstudio.ui.plot import Dots, Plot
from svmstudio.ui.theme import class_colour, colours, pen, tint
from svmstudio.ui.widgets import shortened

_BINS = 44
_MOST_STEPS = 400


class BiasStrip(Plot):
    """The line is the threshold on the unshifted score, which is minus the shift."""

    grabbed = Signal()
    shifted = Signal(float)
    released = Signal()

    def __init__(self) -> None:
        super().__init__("Bias strip")
        self._bars = [
            pg.PlotCurveItem([0, 1], [0], stepMode="center", fillLevel=0) for _ in range(2)
        ]
        self._errors = pg.PlotCurveItem(antialias=True)
        self._zero, self.line = pg.InfiniteLine(0), pg.InfiniteLine(0)
        self.line.addMarker("<|>", 0.9, 9)
        self._dot = Dots(size=8)
        for item in (*self._bars, self._zero, self._errors, self.line, self._dot):
            self.addItem(item)
        self.axis("left").setTicks([[(0, "0%"), (25, "25%"), (50, "50%")]])
        self.axis("left").setWidth(32)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        self._shown: tuple[Tradeoff, Dial, Mapping[int, str]] | None = None
        self._dragging = False
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        c = colours()
        self._errors.setPen(pen(c.ink))
        self._zero.setPen(pen(c.muted, 1, (2, 3)))
        self.line.setPen(pen(c.accent, 2))
        self._dot.setPen(pen(c.card))
        self._dot.setBrush(tint(c.accent, 1))
        if self._shown:
            self._plot(*self._shown)

    def show_tradeoff(
        self, tradeoff: Tradeoff, dial: Dial, shift: float, names: Mapping[int, str]
    ) -> None:
        if self._shown != (tradeoff, dial, names):
            self._shown = tradeoff, dial, names
            self._plot(tradeoff, dial, names)
        if not self._dragging:
            self._place(-shift)

    def _plot(self, tradeoff: Tradeoff, dial: Dial, names: Mapping[int, str]) -> None:
        scores, positive = tradeoff.scores, tradeoff.labels == dial.positive
        low, high = min(scores[0], 0.0), max(scores[-1], 0.0)
        # Rounded outwards, so that the axis stays still while a point is dragged.
        unit = 2.0 ** np.floor(np.log2(max(high - low, 1e-6) / 8))
        low, high = unit * (np.floor(low / unit - 0.3)), unit * (np.ceil(high / unit + 0.3))
        errors = 100 * tradeoff.errors
        top = 25 * max(1, np.ceil(errors.max() / 25 - 1e-9))
        self.axis("left").setTicks(
            [[(v, f"{v:.0f}%") for v in np.linspace(0, top, 3 if top % 50 == 0 else 2)]]
        )
        self.box.setRange(xRange=(low, high), yRange=(0, 1.12 * top), padding=0)
        edges = np.linspace(low, high, _BINS + 1)
        shares = [
            np.histogram(scores[side], edges)[0] / max(side.sum(), 1)
            for side in (~positive, positive)
        ]
        tallest = max(share.max() for share in shares)
        for bars, share, k in zip(self._bars, shares, (dial.negative, dial.positive), strict=True):
            colour = colours().faint if k is None else class_colour(k)
            bars.setData(edges, 0.92 * top * share / tallest, pen=None, brush=tint(colour, 0.5))
        every = 1 + len(scores) // _MOST_STEPS
        xs = np.concatenate([[low], scores[::every].repeat(2), [high]])
        self._errors.setData(xs, np.append(errors[:-1:every], errors[-1]).repeat(2))
        left = "the rest" if dial.negative is None else names[dial.negative]
        self.key = [
            (colours().faint if dial.negative is None else class_colour(dial.negative), left),
            (class_colour(dial.positive), names[dial.positive]),
            ((Role.BOUNDARY, None), "Error"),
        ]
        self.set_title(
            "bottom",
            f"← {shortened(left, 18)}  ·  score  ·  {shortened(names[dial.positive], 18)} →",
        )

    def _place(self, threshold: float) -> None:
        self.line.setPos(threshold)
        if self._shown:
            tradeoff = self._shown[0]
            self._dot.setData([threshold], [100 * tradeoff.error(-threshold)])

    def _shift_to(self, threshold: float) -> None:
        low, high = self.box.viewRange()[0]
        threshold = min(max(threshold, low), high)
        self._place(threshold)
        self.shifted.emit(-threshold)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            self.grabbed.emit()
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._shift_to(self.box.mapSceneToView(event.position()).x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = False
            self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if way is None:
            event.ignore()
        else:
            self._shift_to(self.line.value() + way * np.ptp(self.box.viewRange()[0]) / 100)
