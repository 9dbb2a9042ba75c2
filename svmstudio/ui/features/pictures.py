"""The chosen features by class, and how the kd-tree draws a sample."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.project.shortlist import Shortlist
from svmstudio.ui.controls import ComboBox
from svmstudio.ui.markers import Key
from svmstudio.ui.plot import Chart, Dots
from svmstudio.ui.theme import class_colour, colours, font, pen, tint
from svmstudio.ui.widgets import RIGHT, Figure, button, column, label, row

_MOST_FEATURES, _MOST_ROWS, _MOST_DOTS = 100, 800, 3000
_LOW, _HIGH, _BAND = "#2f6fc4", "#d6453d", 18


class _Cells(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.values, self.names = np.zeros((1, 1)), [""]
        self.bands: list[tuple[str, str, int]] = []  # name, colour and rows
        self.key: Key = []
        self.setAccessibleName("Heat map of the chosen features")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, (count, rows) = colours(), self.values.shape
        low, high, ground = (np.array(QColor(each).getRgb()[:3]) for each in (_LOW, _HIGH, c.field))  # type: ignore[index]
        share = np.clip(self.values / 2, -1, 1)[..., None]
        pixels = np.ascontiguousarray(
            ground + np.abs(share) * (np.where(share > 0, high, low) - ground), np.uint8
        )
        with QPainter(self) as painter:
            painter.setFont(font(11))
            metrics = painter.fontMetrics()
            left = min(max(map(metrics.horizontalAdvance, self.names)) + 12, self.width() // 4)
            area = QRectF(
                left, _BAND + 6, self.width() - left, min(self.height() - _BAND - 6, 44 * count)
            )
            painter.drawImage(
                area, QImage(pixels.data, rows, count, 3 * rows, QImage.Format.Format_RGB888)
            )
            painter.setPen(QColor(c.ink))
            height = area.height() / count
            for at in range(0, count, 1 + int(12 / height)):
                name = metrics.elidedText(self.names[at], Qt.TextElideMode.ElideRight, left - 8)
                painter.drawText(
                    QRectF(0, area.top() + (at + 0.5) * height - 8, left - 6, 16), int(RIGHT), name
                )
            x = area.left()
            for name, colour, size in self.bands:
                box = QRectF(x, 4, area.width() * size / rows, _BAND)
                painter.fillRect(box, tint(colour, 0.4))
                painter.drawText(
                    box,
                    int(Qt.AlignmentFlag.AlignCenter),
                    metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(box.width())),
                )
                painter.fillRect(QRectF(x - 1, 4, 2, area.bottom() - 4), QColor(c.card))
                x = box.right()


class ClassHeatMap(Figure):
    def __init__(self) -> None:
        super().__init__(_Cells())

    def show_list(self, found: Shortlist, size: int) -> None:
        assert found.selection is not None
        samples, features = found.samples, found.selection.order[: min(size, _MOST_FEATURES)]
        rows = (samples.y if samples.target is None else samples.target).argsort(kind="stable")
        rows = rows[:: 1 + len(rows) // _MOST_ROWS]
        features = features[np.argsort(found.tests.statistics[features] < 0, kind="stable")]
        self.view.values, self.view.names = (
            found.values_of(features, rows).T,
            [found.name(j) for j in features],
        )
        sizes = np.bincount(samples.y[rows])
        self.view.bands = (
            [
                (found.data.classes[k], class_colour(k), sizes[k])
                for k in sizes.nonzero()[0].tolist()
            ]
            if samples.target is None
            else [("From the lowest target to the highest →", colours().faint, len(rows))]
        )
        self.view.update()
        which = (
            f"The first {_MOST_FEATURES} features"
            if size > _MOST_FEATURES
            else "The chosen features"
        )
        self.describe(
            f"{which}, with a column for each row. They were chosen to differ, so this "
            f"proves nothing by itself.",
            "Standardised values, at full colour from two standard deviations.",
            {"Low": _LOW, "High": _HIGH},
        )


class Sampling(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart, self.which, self.text = (
            Chart("First component", "Second component"),
            ComboBox("Class shown"),
            label(style="muted", wrap=True),
        )
        self.again = button("Draw another", "", self._draw_again)
        self._found: Shortlist | None = None
        self._number = 0
        self.which.activated.connect(self._refresh)
        layout = row(spacing=20)
        layout.addWidget(self.chart, 2)
        layout.addLayout(column(self.which, self.text, row(self.again, None), None, spacing=10), 1)
        self.setLayout(layout)

    def _draw_again(self) -> None:
        self._number += 1
        self._refresh()

    def show_list(self, found: Shortlist, size: int) -> None:
        if self._found is None or found.plane is not self._found.plane:
            sampler = found.plane[1]
            self._classes = [
                int(sampler.y[sampler.units == leaves[0][0]][0]) for leaves in sampler.leaves
            ]
            self.which.clear()
            self.which.addItems([found.data.classes.get(k, "") for k in self._classes])
            self.which.setVisible(len(self._classes) > 1)
        self._found = found
        self._refresh()

    def _refresh(self) -> None:
        if (found := self._found) is None:
            return
        (points, sampler), at = found.plane, self.which.currentIndex()
        colour, rows = (
            class_colour(self._classes[at]),
            np.isin(sampler.units, np.concatenate(sampler.leaves[at])).nonzero()[0],
        )
        rows = rows[:: 1 + len(rows) // _MOST_DOTS]
        drawn = np.isin(rows, sampler.draw(found.recipe.seed, self._number)[0])
        outlines: Any = [
            [low, (low[0], high[1]), high, (high[0], low[1]), low, (np.nan, np.nan)]
            for low, high in sampler.boxes[at][:_MOST_DOTS]
        ]
        self.chart.clear()
        self.chart.addItem(
            pg.PlotCurveItem(
                *np.concatenate(outlines).T, connect="finite", pen=pen(colours().faint)
            )
        )
        self.chart.dots(
            points[rows[drawn], 0],
            points[rows[drawn], 1],
            colour,
            size := 8 if len(rows) < 150 else 5,
            1,
        )
        self.chart.addItem(
            Dots(*points[rows[~drawn]].T, size=size - 1, pen=pen(colour, 1.2), brush=None)
        )
        self.chart.frame(*points[rows].T)
        plain = len(found.ground.sources) == found.ground.size == 2
        for side, axis, word in (("bottom", 0, "First"), ("left", 1, "Second")):
            self.chart.set_title(
                side, f"{found.name(axis)}, standardised" if plain else f"{word} component"
            )
        used = (
            "" if found.recipe.values["sampling"] == "kd" else " This run drew at random instead."
        )
        self.text.setText(
            "Each class is cut at medians into cells of about eight rows. A resample trains on the "
            "same share of every cell (filled), and is tested on the rest (hollow).\n\n"
            f"This tree is in two dimensions, so that it can be seen. A run's has up to ten.{used}"
        )
