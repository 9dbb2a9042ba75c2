"""A search's scores: a map over two settings, or a curve over one. A click applies a setting."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from svmstudio.engine.evaluation.measures import known_mean
from svmstudio.engine.evaluation.significance import LOWER_IS_BETTER
from svmstudio.engine.evaluation.tuning import Search
from svmstudio.engine.parameters import Values
from svmstudio.project.findings import formatted
from svmstudio.ui.markers import Key
from svmstudio.ui.theme import colours, font, pen, tint
from svmstudio.ui.tuner import settings_text
from svmstudio.ui.widgets import RIGHT, tip

_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_LEFT, _BOTTOM = 66, 38  # pixels


def _short(value: float) -> str:
    return (
        f"{value:,.0f}"
        if 100 <= value < 1e5
        else f"{value:.2g}".replace("e-0", "e-").replace("e+0", "e")
    )


class SearchMap(QWidget):
    chosen = Signal(object)  # the settings

    def __init__(self, name: str) -> None:
        super().__init__()
        self.search: Search | None = None
        self._range, self._best, self._now = (0.0, 1.0), dict[str, float](), dict[str, float]()
        self.key: Key = []
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_search(self, search: Search | None, whole: Search | None, now: Values) -> None:
        """`whole` sets the colours and the best cell, so that both passes share them."""
        self.search, self._now = search, dict(now)
        if whole is not None:
            known = np.concatenate(
                [known_mean(each.scores, 0).ravel() for each in (whole, whole.fine) if each]
            )
            known = known[np.isfinite(known)]
            self._range = (known.min(), known.max()) if len(known) else (0.0, 1.0)
            self._best = whole.best[0] if whole.best else {}
        self.update()

    def cell(self, across: int, up: int) -> QRectF:
        assert self.search is not None
        _, columns, rows = self.search.scores.shape
        width, height = (self.width() - _LEFT) / columns, (self.height() - _BOTTOM) / rows
        return QRectF(_LEFT + across * width, (rows - 1 - up) * height, width, height)

    def _text(self, score: float, unit: bool = False) -> str:
        assert self.search is not None
        shown = -score if self.search.aim in LOWER_IS_BETTER else score
        return (
            ""
            if np.isnan(score)
            else "failed"
            if np.isinf(score)
            else formatted(self.search.aim, shown, unit)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if (search := self.search) is None:
            return
        c, (low, high), means = colours(), self._range, known_mean(search.scores, 0)
        shares = np.clip((means - low) / (high - low or 1), 0, 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(int(np.clip(self.cell(0, 0).width() / 3.2, 8, 12))))
            curve = []
            for cell, score in np.ndenumerate(means):
                box, ink = self.cell(*cell).adjusted(1, 1, -1, -1), QColor(c.ink)
                ground = tint(c.field, 1)
                if len(search.axes) == 1 and np.isfinite(score):
                    curve.append(
                        at := QPointF(
                            box.center().x(),
                            box.bottom() - 14 - float(shares[cell]) * (box.height() - 48),
                        )
                    )
                    label = QRectF(box.left(), at.y() - 26, box.width(), 20)
                elif np.isfinite(score):  # the differences that matter are near the top
                    ground = pg.colormap.get("viridis").map(shares[cell] ** 3, "qcolor")
                    ink = QColor("black" if shares[cell] ** 3 > 0.55 else "white")
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(ground)
                painter.drawRoundedRect(box, 3, 3)
                painter.setPen(ink)
                painter.drawText(
                    label if curve and np.isfinite(score) else box, _CENTRE, self._text(score)
                )
            painter.setPen(pen(c.accent, 2))
            painter.drawPolyline(QPolygonF(curve))
            painter.setBrush(QColor(c.accent))
            for point in curve:
                painter.drawEllipse(point, 3, 3)
            self._marks(painter, search)
            self._axes(painter, search)

    def _marks(self, painter: QPainter, search: Search) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for across, up in np.ndindex(search.scores.shape[1:]):
            own, box = search.settings((across, up)), self.cell(across, up)
            best, now = (
                all(np.isclose(other.get(name) or 0, v, atol=0) for name, v in own.items())
                for other in (self._best, self._now)
            )
            if now:
                painter.setPen(pen(colours().bad, 2.5))
                painter.drawRoundedRect(box.adjusted(1.5, 1.5, -1.5, -1.5), 3, 3)
            if best:
                painter.setPen(QColor("black" if len(search.axes) > 1 else colours().ink))
                painter.setFont(font(11))
                painter.drawText(QRectF(box.left() + 3, box.top() + 2, 14, 14), _CENTRE, "★")

    def _axes(self, painter: QPainter, search: Search) -> None:
        painter.setPen(QColor(colours().muted))
        painter.setFont(font(10))
        floor, every = self.height() - _BOTTOM, 1 + int(34 / self.cell(0, 0).width())
        for at, value in list(enumerate(search.axes[0].values))[::every]:
            painter.drawText(
                QRectF(self.cell(at, 0).center().x() - 30, floor + 2, 60, 14),
                _CENTRE,
                _short(value),
            )
        for at, value in enumerate(search.axes[1].values if len(search.axes) > 1 else ()):
            painter.drawText(
                QRectF(0, self.cell(0, at).center().y() - 7, _LEFT - 5, 14),
                int(RIGHT),
                _short(value),
            )
        painter.setFont(font(12))
        painter.drawText(
            QRectF(_LEFT, floor + 18, self.width() - _LEFT, 18),
            _CENTRE,
            search.axes[0].parameter.label,
        )
        title = search.axes[1].parameter.label if len(search.axes) > 1 else "Better →"
        box = QRectF(0, 0, 16, floor) if len(title) == 1 else QRectF(-floor, 0, floor, 16)
        painter.rotate(0 if len(title) == 1 else -90)
        painter.drawText(box, _CENTRE, title)

    def _at(self, position: QPointF) -> tuple[int, int] | None:
        cells = np.ndindex(self.search.scores.shape[1:]) if self.search else ()
        return next(((a, b) for a, b in cells if self.cell(a, b).contains(position)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.search and (cell := self._at(event.position())):
            self.chosen.emit(self.search.settings(cell))

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QHelpEvent)
            and self.search
            and (cell := self._at(QPointF(event.pos())))
        ):
            score = (
                self._text(known_mean(self.search.scores, 0)[cell], unit=True) or "still to come"
            )
            text = (
                f"{settings_text(self.search, self.search.settings(cell))}: {score}. Click to "
                f"use it."
            )
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().event(event)
