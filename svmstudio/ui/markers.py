"""How points and marks look, and how thousands of them are drawn quickly."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from svmstudio.engine.arrays import Floats
from svmstudio.engine.overlays import Role
from svmstudio.ui.theme import Colours, class_colour, colours, pen, theme, tint


def _star(points: int, outer: float, inner: float, turn: float) -> list[tuple[float, float]]:
    angles = (turn + math.pi * i / points for i in range(2 * points))
    radii = [outer, inner] * points
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


# Eight shapes and eleven colours, so 88 classes all differ.
_SHAPES = (
    _star(12, 1.0, 1.0, 0),  # circle
    _star(3, 1.4, 0.7, 0),  # triangle
    _star(4, 1.25, 0.884, math.pi / 4),  # square
    _star(4, 1.3, 0.919, 0),  # diamond
    _star(3, 1.4, 0.7, math.pi),
    _star(5, 1.45, 0.72, 0),
    _star(3, 1.4, 0.7, math.pi / 2),
    _star(4, 1.55, 0.62, math.pi / 4),
)


# The width and the dashes of each kind of curve.
_CURVES: dict[Role, tuple[float, tuple[float, ...]]] = {
    Role.BOUNDARY: (2.0, ()),
    Role.CURVE: (2.0, ()),
    Role.PLANE: (2.5, ()),
    Role.MARGIN: (1.0, (5, 3)),
    Role.TUBE: (1.0, (5, 3)),
    Role.LIMIT: (1.0, (5, 3)),
    Role.ORIGINAL: (1.0, (3, 2)),
    Role.CONTROL: (2.0, (4, 2)),
    Role.OWN: (2.0, ()),
    Role.GUIDE: (1.0, ()),
}


class Symbol(NamedTuple):
    """A class's marker, given its number, or the mark of a role. None marks selected points."""

    what: int | Role | None
    radius: float  # of a point, in pixels
    hollow: bool = False

    def paint(self, painter: QPainter) -> None:
        """Centred on the origin."""
        c, r, what = colours(), self.radius, self.what
        if isinstance(what, int):
            painter.setPen(QPen(tint(c.card, 0.9), r / 5))
            painter.setBrush(tint(class_colour(what), 1.0))
            if self.hollow:
                painter.setPen(QPen(tint(class_colour(what), 1.0), max(0.8, r / 3.2)))
                painter.setBrush(tint(c.card, 1.0))
                r *= 0.8
            shape = _SHAPES[what % len(_SHAPES)]
            painter.drawPolygon(QPolygonF([QPointF(r * x, r * y) for x, y in shape]))
            return
        line = max(0.7, r / 4)
        outline, width, fill, size = {
            Role.FREE: (tint(c.ink, 1.0), 1.6 * line, None, 1.9),
            Role.BOUNDED: (tint(c.ink, 0.42), 0.9 * line, None, 1.9),
            Role.INSIDE: (None, 0, tint(c.ink, 0.13), 1.9),
            Role.WRONG: (tint(c.bad, 1.0), 1.2 * line, tint(c.bad, 0.22), 1.9),
            Role.OUTLIER: (tint(c.bad, 1.0), 1.2 * line, tint(c.bad, 0.22), 1.9),
            Role.CLASH: (tint(c.accent, 1.0), 1.2 * line, None, 2.5),
            Role.WORKING: (None, 0, tint(c.accent, 0.3), 2.6),
            None: (tint(c.accent, 1.0), 1.5 * line, tint(c.accent, 0.2), 2.5),
        }[what]
        painter.setPen(QPen(outline, width) if outline else Qt.PenStyle.NoPen)
        painter.setBrush(fill or Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(), size * r, size * r)

    @property
    def reach(self) -> float:
        wide = self.what in (None, Role.CLASH, Role.WORKING)
        return self.radius * (1.6 if isinstance(self.what, int) else 2.75 if wide else 2.15) + 0.5


def point_radius(count: int) -> float:
    """Smaller as the canvas fills, in steps so that sprites are reused."""
    return round(4 * theme().zoom * min(4.25, max(1.25, 4.25 * (200 / max(count, 1)) ** 0.27))) / 4


def curve_pen(role: Role, owner: int | None) -> QPen:
    c = colours()
    plain = {
        Role.CONTROL: c.faint,
        Role.TUBE: c.accent,
        Role.OWN: c.accent,
        Role.GUIDE: c.edge,
    }.get(role, c.ink)
    return pen(plain if owner is None else class_colour(owner), *_CURVES[role])


def rendered(
    width: float, height: float, ratio: float, draw: Callable[[QPainter], object]
) -> QPixmap:
    pixmap = QPixmap(*(max(1, math.ceil(side * ratio)) for side in (width, height)))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter)
    return pixmap


@lru_cache(maxsize=512)
def _sprite(symbol: Symbol, ratio: float, _theme: Colours) -> QPixmap:
    side = 2 * math.ceil(symbol.reach * ratio) / ratio

    def draw(painter: QPainter) -> None:
        painter.translate(side / 2, side / 2)
        symbol.paint(painter)

    return rendered(side, side, ratio, draw)


def stamp(painter: QPainter, symbol: Symbol, centres: Floats) -> None:
    """Draw the symbol at each centre, (n, 2) in pixels, in one call."""
    if not len(centres):
        return
    if theme().print_ratio:  # as shapes, which stay sharp at any size
        for x, y in centres.tolist():
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(x, y)
            symbol.paint(painter)
            painter.restore()
        return
    ratio = painter.device().devicePixelRatioF()
    sprite = _sprite(symbol, ratio, colours())
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(centres))
    table = fragments.ndarray()
    table[:, :2] = np.rint(centres * ratio) / ratio  # whole pixels are copied, not resampled
    table[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]


# A class's number, a role with the class whose colour it takes, or a colour.
Sample = int | tuple[Role, int | None] | str
Key = list[tuple[Sample, str]]


def paint_sample(painter: QPainter, sample: Sample, at: QPointF) -> None:
    """What stands for it in a legend."""
    painter.save()
    painter.translate(at)
    if isinstance(sample, str):
        painter.fillRect(QRectF(-6, -4, 12, 8), QColor(sample))
    elif isinstance(sample, int):
        Symbol(sample, 5).paint(painter)
    elif sample[0] in _CURVES:
        line = curve_pen(*sample)
        line.setCosmetic(False)
        line.setWidthF(_CURVES[sample[0]][0])
        painter.setPen(line)
        painter.drawLine(QPointF(-8, 0), QPointF(8, 0))
    else:
        (Symbol(0, 5, hollow=True) if sample[0] == Role.TEST else Symbol(sample[0], 2.8)).paint(
            painter
        )
    painter.restore()


def sample_of(what: int | Role) -> Sample:
    coloured = what in (Role.PLANE, Role.MARGIN, Role.LIMIT)
    return (what, 0 if coloured else None) if isinstance(what, Role) else int(what)


def swatch(what: int | Role) -> QIcon:
    """A class or a role as a small icon, for lists and legends."""
    pixmap = rendered(
        16, 16, 3, lambda painter: paint_sample(painter, sample_of(what), QPointF(8, 8))
    )
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
