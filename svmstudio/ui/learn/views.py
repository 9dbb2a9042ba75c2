"""What stands beside a lesson's canvas: graphs, a calculation, a gallery, or a 3D view."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from svmstudio.engine.overlays import Role
from svmstudio.project.lessons.exhibit import Exhibit, Gallery, Graph, Working
from svmstudio.project.relief import Relief
from svmstudio.ui.charts import figure_for, show_chart
from svmstudio.ui.explore.layers import Layers
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.markers import Key
from svmstudio.ui.plot import Chart
from svmstudio.ui.space import SpaceView
from svmstudio.ui.theme import class_colour, colours, font, pen, theme
from svmstudio.ui.widgets import Figure, column, scrolling

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_COLUMNS = 4


def _show_graph(figure: Figure, graph: Graph) -> None:
    chart, key = figure.view, dict[str, str]()
    chart.clear()

    def placed(values: Any, axis: int) -> Any:
        return np.log10(values) if graph.logs[axis] else values

    xs, ys = ([placed(each[1 + axis], axis) for each in graph.series] for axis in (0, 1))
    reach = np.concatenate(xs), np.array(graph.span or np.concatenate(ys), float)
    if graph.at is not None:
        ends = np.array([-1.0, 2.0]) * np.ptp(reach[1]) + reach[1].min()
        chart.line([placed(graph.at, 0)] * 2, ends, colours().muted, 1, dashed=True)
    for each, x, y in zip(graph.series, xs, ys, strict=True):
        own = each.colour
        colour = class_colour(own) if isinstance(own, int) else getattr(colours(), own)
        key |= {each.name: colour} if each.name else {}
        if each.line:
            chart.line(x, y, colour)
        if each.dots:
            chart.dots(x, y, colour, round(6 * theme().zoom), 0.9)
    for axis, (side, title) in enumerate((("bottom", graph.across), ("left", graph.up))):
        whole = range(int(np.ceil(reach[axis].min())), int(reach[axis].max()) + 1)
        whole = whole[:: 1 + len(whole) // (13, 6)[axis]]
        ticks = None
        if graph.logs[axis]:
            ticks = [
                [
                    (k, f"{10.0**k:g}" if abs(k) < 4 else f"10{str(k).translate(_RAISED)}")
                    for k in whole
                ]
            ]
        elif graph.whole and not axis:
            ticks = [[(k, str(k)) for k in whole]]
        chart.axis(side).setTicks(ticks)
        chart.set_title(side, title)
    chart.frame(*reach)
    chart.setAccessibleName(graph.title)
    figure.describe(graph.title, "", key)


def _written(working: Working) -> str:
    text = ""
    for heading, lines in working.parts:
        cells = (
            "".join(
                f"<td align={'right' if heading else 'left'}>{cell}&nbsp;&nbsp;</td>"
                for cell in line
            )
            for line in lines
        )
        text += f"<p style='color:{colours().muted}; margin:12px 0 2px'>{heading}</p>" * bool(
            heading
        )
        text += (
            f"<table style='margin:2px 0 2px "
            f"10px'>{''.join(f'<tr>{line}</tr>' for line in cells)}</table>"
        )
    return text


class GalleryView(QWidget):
    picked = Signal(str, str)  # a setting, and its value

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.gallery = Gallery("", {})
        self.key: Key = []
        self._bench = bench
        plain = Bench(bench.editor, hidden=frozenset(Role) - {Role.BOUNDARY})
        self._layers = Layers(plain)
        self._layers.compact = True
        self.setAccessibleName("Kernel gallery")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def cells(self) -> dict[str, QRectF]:
        rows = max(1, -(-len(self.gallery.tiles) // _COLUMNS))
        width, height = self.width() / _COLUMNS, self.height() / rows
        return {
            key: QRectF(k % _COLUMNS * width + 2, k // _COLUMNS * height, width - 5, height - 5)
            for k, key in enumerate(self.gallery.tiles)
        }

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for key, cell in self.cells().items():
            if cell.contains(event.position()):
                self.picked.emit(self.gallery.setting, key)

    def paintEvent(self, event: QPaintEvent) -> None:
        document = self._bench.editor.document
        chosen = document.model.resolved(document.data.context).get(self.gallery.setting)
        with QPainter(self) as painter:
            for key, cell in self.cells().items():
                title, scene = self.gallery.tiles[key]
                painter.setFont(font(12 if theme().zoom > 1 else 11, bold=key == chosen))
                painter.setPen(QColor(colours().accent if key == chosen else colours().ink))
                painter.drawText(
                    cell, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter, title
                )
                frame, window = cell.adjusted(0, 17, 0, 0), scene.picture.window
                across, up = (
                    frame.width() / (window.right - window.left),
                    frame.height() / (window.top - window.bottom),
                )
                view = QTransform(
                    across,
                    0,
                    0,
                    -up,
                    frame.left() - across * window.left,
                    frame.top() + up * window.top,
                )
                painter.save()
                painter.setClipRect(frame)
                self._layers.scene_shown = scene
                self._layers.draw(painter, view, frame)
                painter.restore()
                painter.setPen(pen(colours().accent, 2) if key == chosen else pen(colours().line))
                painter.drawRect(frame)


class Showcase(QWidget):
    """Views are kept for as long as the exhibits are of the same kinds."""

    picked = Signal(str, str)

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.widgets: list[Any] = []
        self._bench, self._kinds, self._layout = bench, list[type](), column(spacing=8)
        self._shown: object = None
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_exhibit(self, exhibit: Exhibit) -> None:
        if self._shown == (shown := (exhibit, colours(), theme().zoom)):
            self.update()
            return
        self._shown = shown
        if (kinds := [type(view) for view in exhibit.views]) != self._kinds:
            while item := self._layout.takeAt(0):
                if old := item.widget():
                    old.hide()
                    old.deleteLater()
            self._kinds, self.widgets = kinds, [self._add(view) for view in exhibit.views]
        for widget, view in zip(self.widgets, exhibit.views, strict=True):
            if isinstance(view, Graph):
                _show_graph(widget, view)
            elif isinstance(view, Working):
                widget.setText(_written(view))
            elif isinstance(view, Relief):
                widget.key = list(self._bench.data.classes.items())
                widget.show_relief(view)
            elif isinstance(view, Gallery):
                widget.gallery = view
                widget.update()
            elif exhibit.scene:
                show_chart(widget, view, exhibit.scene.analysis.input_name, alone=False)

    def _add(self, view: Any) -> QWidget:
        widget: QWidget
        if isinstance(view, Working):
            widget = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
            widget.setObjectName("working")
            widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._layout.addWidget(scrolling(column(widget, None)))
            return widget
        if isinstance(view, Gallery):
            widget = GalleryView(self._bench)
            widget.picked.connect(self.picked)
        elif isinstance(view, Graph):
            widget = Figure(Chart(view.across, view.up))
        else:
            widget = SpaceView() if isinstance(view, Relief) else figure_for(view)
        self._layout.addWidget(widget, 1)
        return widget
