"""One column in figures, and its histogram by class."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyqtgraph as pg

from svmstudio.data.columns import Columns
from svmstudio.engine.arrays import Ints
from svmstudio.engine.overlays import figure
from svmstudio.ui.plot import Plot
from svmstudio.ui.theme import class_colour, font, theme, tint
from svmstudio.ui.widgets import Card, ElidedLabel, Sheet, label, row, shortened

_BINS, _MOST_LEVELS = 24, 12


class ClassHistogram(Plot):
    def __init__(self) -> None:
        super().__init__("Histogram by class")
        self.bars = pg.BarGraphItem(x=[0], height=[0], width=1)
        self.addItem(self.bars)
        self.axis("left").setWidth(38)
        self.axis("bottom").setHeight(18)
        self.setFixedHeight(112)
        self.column = ""
        self.restyle()

    @contextmanager
    def for_export(self) -> Iterator[None]:
        """The card has no room for titles, and needs none."""
        self._title(self.column, "Rows", 14)
        with super().for_export():
            yield
        self._title("", "", 0)

    def _title(self, across: str, up: str, room: int) -> None:
        self.axis("left").setWidth(38 + room)
        self.axis("bottom").setHeight(18 + room)
        self.set_title("bottom", across)
        self.set_title("left", up)

    def show_bins(self, bins: Ints, y: Ints, edges: Any, names: list[str] | None) -> None:
        """The classes are stacked."""
        classes, size = y.max(initial=0) + 1, len(edges) - 1
        counts = np.bincount(y * size + bins, minlength=classes * size).reshape(classes, size)
        k, at = counts.nonzero()
        gap = (0.12 if names else 0.04) * (edges[1] - edges[0])
        self.bars.setVisible(len(k) > 0)
        if len(k):
            self.bars.setOpts(
                x=(edges[at] + edges[at + 1]) / 2,
                width=edges[1] - edges[0] - 2 * gap,
                y0=(counts.cumsum(axis=0) - counts)[k, at],
                height=counts[k, at],
                brushes=[tint(class_colour(each), 0.9) for each in k.tolist()],
                pen=pg.mkPen(None),
            )
        top = int(counts.sum(axis=0).max())
        self.axis("left").setTicks(
            [[(n, f"{n}" if n < 1e4 else f"{n / 1e3:.0f}k") for n in {0, top}]]
        )
        ticks = [(i, shortened(name, max(3, 38 // size))) for i, name in enumerate(names or ())]
        self.axis("bottom").setTicks([ticks] if names else None)
        self.box.setRange(xRange=(edges[0], edges[-1]), yRange=(0, 1.08 * top or 1), padding=0.01)


class ColumnSummary(Card):
    def __init__(self) -> None:
        super().__init__("Column")
        self.name, self.about = ElidedLabel(), label(style="small", wrap=True)
        self.name.setFont(font(14, bold=True))
        self.histogram, self.sheets = ClassHistogram(), (Sheet(), Sheet())
        for widget in (self.name, self.about, self.histogram):
            self.body.addWidget(widget)
        self.body.addLayout(row(*self.sheets, spacing=14))
        self._shown: tuple[Columns, int] | None = None
        theme().changed.connect(self._restyle)

    def _restyle(self) -> None:
        if self._shown:
            self.show_column(*self._shown)

    def show_column(self, columns: Columns, column: int) -> None:
        self._shown, data = (columns, column), columns.data
        self.name.setText(columns.names[column])
        self.histogram.column = columns.names[column]
        self.histogram.key = [
            (class_colour(k), name) for k, name in data.classes.items() if len(data.classes) > 1
        ]
        self.heading.setText(f"COLUMN · {columns.kind(column).upper()}")
        notes = (texts[column - columns.lead] for texts in data.annotations.values())
        self.about.setText(
            shortened(" · ".join(filter(None, notes)), 200) if column >= columns.lead else ""
        )
        self.about.setVisible(bool(self.about.text()))
        self.histogram.setVisible(column >= len(columns.labels))
        if column < len(columns.labels):
            texts = data.labels[columns.labels[column]]
            facts = [
                ("Different", f"{len(set(texts) - {''}):,}"),
                ("Missing", f"{(texts == '').sum():,}"),
            ]
        else:
            facts = self._values(columns, column)
        half = (len(facts) + 1) // 2
        self.sheets[0].show_rows(facts[:half])
        self.sheets[1].show_rows(facts[half:])

    def _values(self, columns: Columns, column: int) -> list[tuple[str, str]]:
        """Of the training rows, so that no choice is made with the test rows in view."""
        rows = columns.data.training_rows
        values, y = columns.values(column)[rows], columns.data.y[rows]
        known = ~np.isnan(values)
        values, y, missing = values[known], y[known], ("Missing", f"{len(known) - known.sum():,}")
        if not len(values):
            self.histogram.hide()
            return [missing]
        if levels := columns.levels(column):
            codes = values.astype(np.intp)
            sizes = np.bincount(codes)
            shown = np.sort(
                np.argsort(-sizes, kind="stable")[: min(_MOST_LEVELS, np.count_nonzero(sizes))]
            )
            kept, edges = np.isin(codes, shown), np.arange(len(shown) + 1) - 0.5
            self.histogram.show_bins(
                shown.searchsorted(codes[kept]), y[kept], edges, [levels[k] for k in shown]
            )
            return [("Categories", f"{np.count_nonzero(sizes):,}"), missing]
        low, high = values.min(), values.max()
        counts = high - low < _BINS and not (values[:1000] % 1).any()
        if counts or high - low <= 1e-12 * abs(high):
            edges = low - 0.5 + np.arange(round(high - low) + 2)
        else:
            edges = np.linspace(low, high, _BINS + 1)
        bins = np.clip((values - edges[0]) / (edges[1] - edges[0] or 1), 0, len(edges) - 2)
        self.histogram.show_bins(bins.astype(np.intp), y, edges, None)
        spread = values.std(ddof=1) if len(values) > 1 else 0.0
        figures = {
            "Least": low,
            "Median": np.median(values),
            "Greatest": high,
            "Mean": values.mean(),
            "SD": spread,
        }
        return [*((name, figure(value, 0)) for name, value in figures.items()), missing]
