"""Paints the canvas: regions, guide curves, marks, points, and the boundary on top."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap, QPolygonF, QTransform

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.overlays import Curve, Picture, Regions, Role, Window
from svmstudio.project.scene import Scene
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.markers import Symbol, curve_pen, point_radius, rendered, stamp
from svmstudio.ui.theme import Colours, colours, font, pen, theme, tint

_MARKS = (Role.WORKING, Role.INSIDE, Role.BOUNDED, Role.FREE, Role.WRONG, Role.OUTLIER, Role.CLASH)
_NOTHING = Dataset()
_ON_TOP = (Role.BOUNDARY, Role.CURVE, Role.OWN)


class Layers(pg.GraphicsObject):  # type: ignore[misc]
    """One item that draws in pixels, so that a frame costs one paint call."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench = bench
        self.scene_shown: Scene | None = None
        self.stale = False
        self.compact = False
        self._still: tuple[object, Floats, Ints, QPixmap] | None = None
        self._frame = QRectF()
        self._scale, self._offset = np.ones(2), np.zeros(2)

    @property
    def points(self) -> Dataset:
        """Drawn points are shown as they are now, and a table's rows as they were fitted."""
        if self.bench.data.drawable:
            return self.bench.data
        return self.scene_shown.points or _NOTHING if self.scene_shown else _NOTHING

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: object) -> None:
        view = painter.transform()
        painter.setTransform(QTransform())
        self.draw(painter, view, view.mapRect(self.boundingRect()))

    def draw(self, painter: QPainter, view: QTransform, frame: QRectF) -> None:
        """`view` takes data to the painter's pixels, of which `frame` can be seen."""
        self._frame = frame
        self._scale, self._offset = (
            np.array([view.m11(), view.m22()]),
            np.array([view.dx(), view.dy()]),
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        data, scene = self.points, self.scene_shown
        radius = point_radius(len(data) * (4 if self.compact else 1))
        painter.setOpacity(0.45 if self.stale else 1.0)
        if scene is not None:
            if scene.picture.regions is not None:
                self._regions(painter, scene.picture.regions, scene.picture.window)
            for band in scene.picture.bands:
                if band.role not in self.bench.hidden:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(tint(colours().accent, 0.13))
                    painter.drawPolygon(self._polygon(band.lines[0]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for curve in scene.picture.curves:
                if curve.role not in self.bench.hidden and curve.role not in _ON_TOP:
                    self._curve(painter, curve, scene)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self._marks(painter, scene, data, radius)
        painter.setOpacity(1.0)
        self._points(painter, data, radius)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.bench.band is not None:
            painter.setPen(pen(colours().accent))
            painter.setBrush(tint(colours().accent, 0.08))
            painter.drawRect(
                QRectF(*(QPointF(*corner) for corner in self._pixels(self.bench.band)))
            )
        if scene is not None:
            painter.setOpacity(0.45 if self.stale else 1.0)
            for curve in scene.picture.curves:
                if curve.role not in self.bench.hidden and curve.role in _ON_TOP:
                    self._curve(painter, curve, scene)
            if Role.ORIGINAL not in self.bench.hidden:
                for arrow in scene.picture.arrows:
                    _arrow(painter, *self._pixels(arrow))
            self._annotate(painter, scene.picture, radius)

    def _annotate(self, painter: QPainter, picture: Picture, radius: float) -> None:
        for place in () if picture.handles is None else self._pixels(picture.handles):
            painter.setPen(pen(colours().accent, 2))
            painter.setBrush(QColor(colours().card))
            painter.drawEllipse(QPointF(*place), 1.7 * radius, 1.7 * radius)
        for place, text in picture.notes:
            painter.setPen(QColor(colours().ink))
            painter.setFont(font(round(3.5 * radius), bold=True))
            painter.drawText(QPointF(*(self._pixels(place) + np.array([2, -2]) * radius)), text)

    def _pixels(self, points: Floats) -> Floats:
        return points * self._scale + self._offset

    def _visible(self, points: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        pixels, frame = self._pixels(points), self._frame.adjusted(-12, -12, 12, 12)
        x, y = pixels.T
        inside = (x > frame.left()) & (x < frame.right()) & (y > frame.top()) & (y < frame.bottom())
        return pixels[inside], inside

    def _regions(self, painter: QPainter, regions: Regions, window: Window) -> None:
        shades = _shades(colours())
        # Hues repeat after the last; NONE, which is −1, stays −1 and so takes the final row.
        hues = np.append(np.arange(regions.labels.max() + 1) % (len(shades) // 256 - 1), -1) << 8
        pixels = shades.take((hues.take(regions.labels) + regions.strength)[::-1])
        rows, columns = pixels.shape
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32)
        corners = self._pixels(np.array([[window.left, window.top], [window.right, window.bottom]]))
        target = QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, image, QRectF(0.5, 0.5, columns - 1, rows - 1))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _marks(self, painter: QPainter, scene: Scene, data: Dataset, radius: float) -> None:
        fitted, results = scene.analysis.data, scene.analysis.results
        for role in _MARKS:
            if results is not None and role in results.marks and role not in self.bench.hidden:
                rows = results.marks[role]
                rows = rows if fitted.ids is data.ids else data.rows_of(fitted.ids[rows])
                if Role.TEST in self.bench.hidden:
                    rows = np.setdiff1d(rows, data.test_rows)
                stamp(painter, Symbol(role, radius), self._visible(data.x[rows])[0])

    def _points(self, painter: QPainter, data: Dataset, radius: float) -> None:
        """Points that are not selected cannot be moving, so they are drawn once and kept."""
        selected = data.rows_of(self.bench.selection)
        kinds = 3 * data.y  # plus 1 for hollow markers, and 2 for faint ones
        kinds[data.test_rows] += 1
        kinds[data.excluded_rows] += 2
        if theme().print_ratio:
            self._classes(painter, data.x, kinds, radius)
            return
        x, y = np.delete(data.x, selected, axis=0), np.delete(kinds, selected)
        ratio, corner = painter.device().devicePixelRatioF(), self._frame.bottomRight()
        look = (*self._scale, *self._offset, corner, radius, ratio, colours(), self.bench.hidden)
        kept = self._still
        if not (
            kept and kept[0] == look and np.array_equal(kept[1], x) and np.array_equal(kept[2], y)
        ):
            layer = rendered(
                corner.x(), corner.y(), ratio, lambda p: self._classes(p, x, y, radius)
            )
            self._still = kept = look, x, y, layer
        painter.drawPixmap(0, 0, kept[3])
        if len(selected):
            stamp(painter, Symbol(None, radius), self._visible(data.x[selected])[0])
            self._classes(painter, data.x[selected], kinds[selected], radius)

    def _classes(self, painter: QPainter, x: Floats, y: Ints, radius: float) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        pixels, inside = self._visible(x)
        sizes = np.bincount(y := y[inside])
        for k in np.argsort(-sizes, kind="stable"):  # rare classes on top
            if not (k % 3 == 1 and Role.TEST in self.bench.hidden):
                painter.setOpacity(0.2 if k % 3 == 2 else 1.0)
                stamp(painter, Symbol(int(k // 3), radius, k % 3 == 1), pixels[y == k])
        painter.setOpacity(1.0)

    def _curve(self, painter: QPainter, curve: Curve, scene: Scene) -> None:
        style = curve_pen(curve.role, curve.owner)
        if curve.role == Role.BOUNDARY and any(c.role == Role.PLANE for c in scene.picture.curves):
            style.setWidthF(0.6 * style.widthF())  # the planes are the subject there
        elif self.compact and style.isSolid():
            style.setWidthF(0.7 * style.widthF())
        painter.setPen(style)
        for line in curve.lines:
            painter.drawPolyline(self._polygon(line))

    def _polygon(self, line: Floats) -> QPolygonF:
        # After a deep zoom an old line can be far longer than the rasteriser can dash.
        polygon: QPolygonF = pg.functions.create_qpolygonf(len(line))
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = np.clip(self._pixels(line), -1e4, 1e4)
        return polygon


@lru_cache(maxsize=2)
def _shades(theme: Colours) -> NDArray[np.uint32]:
    """An opaque colour for each class and strength, flattened. The last 256 are for no class."""
    ground = np.array(QColor(theme.card).getRgb()[:3])  # type: ignore[index]
    hues = np.array([QColor(colour).getRgb()[:3] for colour in theme.classes])  # type: ignore[index]
    share = 0.05 + 0.26 * np.linspace(0, 1, 256)[:, None]
    rgb = np.rint(ground + share * (hues[:, None] - ground)).astype(np.uint32)
    rgb = np.concatenate([rgb, np.broadcast_to(ground.astype(np.uint32), (1, 256, 3))])
    return np.ravel(0xFF000000 | rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2])


def _arrow(painter: QPainter, tail: Floats, head: Floats) -> None:
    length = float(np.hypot(*(head - tail)))
    if not 2 < length < 1e4:
        return
    along = (head - tail) / length
    across = np.array([-along[1], along[0]])
    size = min(10.0, max(6.0, 0.6 * length))
    base = head - size * along
    painter.setPen(pen(colours().accent, 2.0))
    painter.drawLine(QLineF(*tail, *base))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours().accent))
    corners = (head, base + 0.55 * size * across, base - 0.55 * size * across)
    painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
