"""A 3D view that can be turned. It is painted back to front, so it needs no OpenGL driver."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.engine.arrays import Floats
from svmstudio.engine.overlays import Role
from svmstudio.engine.rules import NONE
from svmstudio.project.relief import EDGES, Relief
from svmstudio.ui.markers import Key, Symbol, curve_pen, point_radius, stamp
from svmstudio.ui.theme import class_colour, colours, font, pen, theme, tint
from svmstudio.ui.widgets import shortened, tip

_SLABS = 24  # of depth: within each, patches are painted before points
_HEIGHT = 0.8  # of the box, against its width
_START = -0.6, 0.42
_KEYS = {
    Qt.Key.Key_Left: (-8, 0),
    Qt.Key.Key_Right: (8, 0),
    Qt.Key.Key_Up: (0, -8),
    Qt.Key.Key_Down: (0, 8),
}


class SpaceView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.relief: Relief | None = None
        self.key: Key = []
        self.problem = ""
        self.turn, self.tilt = _START
        self._zoom, self._held = 1.0, QPointF()
        self.setAccessibleName("3D view")
        self.setToolTip(tip("Drag to turn it, or use the arrow keys. The wheel zooms."))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_relief(self, relief: Relief | None, problem: str = "") -> None:
        self.relief, self.problem = relief, problem
        self.update()

    def _rotate(self, across: float, down: float) -> None:
        self.turn += across / 120
        self.tilt = float(np.clip(self.tilt + down / 120, -np.pi / 2, np.pi / 2))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._held = event.position() - self._held, event.position()
        self._rotate(moved.x(), moved.y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        (self.turn, self.tilt), self._zoom, self._held = _START, 1.0, event.position()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom = float(np.clip(self._zoom * 1.0015 ** event.angleDelta().y(), 0.5, 5))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (way := _KEYS.get(Qt.Key(event.key()))) is None:
            event.ignore()
        else:
            self._rotate(*way)

    def seen(self, points: Floats) -> Floats:
        """Pixels across and down, and nearness to the eye."""
        assert self.relief is not None
        low, high = self.relief.box
        (c, s), (level, up) = ((np.cos(a), np.sin(a)) for a in (self.turn, self.tilt))
        rotation = np.array([[c, -s, 0], [-s * up, -c * up, -level], [-s * level, -c * level, up]])
        scale = self._zoom * min((self.width() - 30) / 1.42, (self.height() - 50) / 1.45)
        unit = ((points - low) / (high - low) - 0.5) * [1, 1, _HEIGHT]
        return np.asarray(scale * unit @ rotation.T + [self.width() / 2, self.height() / 2 - 8, 0])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(font(round(11 * theme().zoom)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if relief := self.relief:
                self._frame(painter, relief)
                self._curves(painter, relief, guides=True)
                self._solids(painter, relief)
                self._curves(painter, relief, guides=False)
            painter.setPen(QColor(colours().muted))
            place = Qt.AlignmentFlag.AlignBottom if relief else Qt.AlignmentFlag.AlignVCenter
            flags = (place | Qt.AlignmentFlag.AlignHCenter).value | Qt.TextFlag.TextWordWrap.value
            painter.drawText(self.rect(), flags, relief.caption if relief else self.problem)

    def _frame(self, painter: QPainter, relief: Relief) -> None:
        """The box without its nearest corner, and each axis's title beside an outer edge."""
        edges = self.seen(relief.box[0] + EDGES * (relief.box[1] - relief.box[0]))
        painter.setPen(pen(colours().line))
        for edge in edges[edges[:, :, 2].max(axis=1) < edges[:, :, 2].max()]:
            painter.drawPolyline(_polygon(edge))
        painter.setPen(QColor(colours().muted))
        middles, centre = edges.mean(axis=1)[:, :2], edges.mean(axis=(0, 1))[:2]
        for axis, title in enumerate(relief.titles):
            along = (EDGES[:, 0, axis] != EDGES[:, 1, axis]).nonzero()[0]
            edge = along[(-middles[along, 0] if axis == 2 else middles[along, 1]).argmax()]
            way = np.diff(edges[edge, :, :2], axis=0)[0]
            aside = np.array([-way[1], way[0]]) / (np.hypot(*way) or 1)
            aside *= 1 if aside @ (middles[edge] - centre) > 0 else -1
            painter.save()
            painter.translate(*(middles[edge] + 11 * theme().zoom * aside))
            painter.rotate((np.degrees(np.arctan2(way[1], way[0])) + 90) % 180 - 90)
            painter.drawText(
                QRectF(-150, -12, 300, 24),
                Qt.AlignmentFlag.AlignCenter,
                shortened(title.partition(" (")[0] if "%" in title else title, 26),
            )
            painter.restore()

    def _curves(self, painter: QPainter, relief: Relief, guides: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in relief.curves:
            if (curve.role in (Role.GUIDE, Role.ORIGINAL)) == guides:
                painter.setPen(curve_pen(curve.role, curve.owner))
                for line in curve.lines:
                    painter.drawPolyline(_polygon(self.seen(line)))

    def _solids(self, painter: QPainter, relief: Relief) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # or the seams would show
        patches, points = self.seen(relief.patches), self.seen(relief.points)
        normals = np.cross(patches[:, 2] - patches[:, 0], patches[:, 3] - patches[:, 1])
        lit = np.abs(normals @ [-0.35, -0.6, 0.72]) / (np.linalg.norm(normals, axis=1) + 1e-9)
        depths = patches[:, :, 2].mean(axis=1)
        order, radius = (
            depths.argsort(),
            point_radius(int(len(points) * (650 / max(self.width(), 1)) ** 2)),
        )
        # A point on a surface is brought forward, so that its own patch does not cover it.
        nearness = points[:, 2] + 8
        limits = np.append(np.linspace(nearness.min(), nearness.max(), _SLABS), np.inf)
        slabs, done = limits.searchsorted(nearness), 0
        for slab, end in enumerate(depths[order].searchsorted(limits)):
            painter.setPen(Qt.PenStyle.NoPen)
            for k in order[done:end]:
                plain = relief.owners[k] == NONE
                colour = tint(
                    colours().accent if plain else class_colour(relief.owners[k]),
                    0.26 if plain else 0.42,
                )
                painter.setBrush(colour.lighter(int(70 + 55 * lit[k])))
                painter.drawConvexPolygon([QPointF(x, y) for x, y, _ in patches[k].tolist()])
            here, done = slabs == slab, end
            for role, marked in relief.marks.items():
                stamp(painter, Symbol(role, radius), points[here & marked, :2])
            kinds = 2 * relief.classes + relief.hollow
            for kind in np.unique(kinds[here]).tolist():
                stamp(
                    painter,
                    Symbol(kind // 2, radius, kind % 2 == 1),
                    points[here & (kinds == kind), :2],
                )


def _polygon(line: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.arrayToQPolygonF(line[:, 0], line[:, 1])
    return polygon
