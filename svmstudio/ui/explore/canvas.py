"""The canvas: turns the mouse into gestures, and shows the live scene."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent

from svmstudio.engine.arrays import Floats
from svmstudio.engine.overlays import Role, Window
from svmstudio.engine.picture import FINE
from svmstudio.engine.projection import View
from svmstudio.project.live import LiveModel
from svmstudio.project.scene import Scene, scene_of, window_around
from svmstudio.ui.explore.hover import HoverCard
from svmstudio.ui.explore.layers import Layers
from svmstudio.ui.explore.tools import Bench, Gesture, Pointer, erase_one
from svmstudio.ui.markers import rendered, sample_of
from svmstudio.ui.plot import Plot
from svmstudio.ui.theme import colours, pen, tint
from svmstudio.ui.widgets import Notice

_Button = Qt.MouseButton
_EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_FRAME_MS = 20
_STALE_MS = 250
_REPEAT_MS = 50


class Canvas(Plot):
    painted = Signal()
    went_stale = Signal()
    reframed = Signal(object)  # the Window that it should now show
    touched = Signal()  # the selection or the rubber band may have changed

    def __init__(self, bench: Bench, live: LiveModel) -> None:
        super().__init__("Canvas")
        self.bench, self.live = bench, live
        self.layers = Layers(bench)
        self.box.addItem(self.layers, ignoreBounds=True)
        self.box.setMouseEnabled(True, True)
        self.axis("left").setWidth(46)
        self.notice, self.hover = Notice(self), HoverCard(self)
        self._gesture: Gesture | None = None
        self._button = _Button.NoButton
        self._position = QPointF()
        # All of it stays in view when the size changes. None follows the rows of a table.
        self.framing: Window | None = Window(-1, 1, -1, 1)
        self._axes: object = None
        # What to show, given the live scene, where that is not the scene itself.
        self.stand_in: Callable[[Scene | None], Scene | None] | None = None
        self._compact = False
        # An edit waits a frame for its fit, so that point and boundary are painted together.
        self._frame = self._timer(_FRAME_MS, self.layers.update)
        self._ageing = self._timer(_STALE_MS, self._mark_stale)
        self._repeat = self._timer(_REPEAT_MS, self._move_gesture)
        self.box.sigResized.connect(self._resized)
        self.setMouseTracking(True)
        self.restyle()

    def _timer(self, milliseconds: int, slot: object) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(slot)
        return timer

    def set_compact(self, compact: bool) -> None:
        """Without axis titles, for when it shares the room with others."""
        self._compact = self.layers.compact = compact
        self._name_axes()

    def show_edit(self) -> None:
        self._name_axes()
        self.hover.hide()
        for timer in (self._frame, self._ageing):
            if not timer.isActive():
                timer.start()

    def _name_axes(self) -> None:
        """Side by side, only a table's axes need names: they differ from model to model."""
        points, drawable = self.layers.points, self.bench.data.drawable
        named = not self._compact if drawable else len(points) > 0
        self.axis("left").setWidth(46 if named or not self._compact else 30)
        self.axis("bottom").setHeight(31 if named or not self._compact else 18)
        for side, title in zip(("bottom", "left"), points.features, strict=True):
            self.set_title(side, title * named)

    @property
    def on_show(self) -> Scene | None:
        return self.stand_in(self.live.scene) if self.stand_in else self.live.scene

    def show_scene(self) -> None:
        self.layers.scene_shown = scene = self.on_show
        if scene and scene.projection and not self.bench.data.drawable:
            axes, self._axes = self._axes, (scene.projection.view, scene.analysis.spec.variant)
            if axes != self._axes:
                self.frame(None)
            self._resized()
        if not self.bench.data.drawable:
            self._name_axes()
        classes = self.bench.data.classes.items() if len(self.bench.data.classes) > 1 else ()
        roles = scene.roles - self.bench.hidden if scene else ()
        self.key = [*classes, *((sample_of(role), role.value) for role in Role if role in roles)]
        self.layers.stale &= not self.live.current
        self._frame.stop()
        self._ageing.start()
        self.layers.update()

    def show_still(self) -> None:
        """For a scene that nothing will update."""
        self.show_scene()
        self._ageing.stop()
        self._name_axes()
        self.frame(window_around(self.bench.data.x) if self.bench.data.drawable else None)

    @contextmanager
    def for_export(self) -> Iterator[None]:
        """With a sharp picture of just what this size shows."""
        shown, compact = self.layers.scene_shown, self._compact
        self.set_compact(False)
        with super().for_export():
            if shown is not None and shown is self.live.scene:
                across, up = self.box.viewRange()
                self.layers.scene_shown = scene_of(
                    shown.analysis, shown.asked or View(), Window(*across, *up), FINE, shown
                )
            yield
        self.layers.scene_shown = shown
        self.set_compact(compact)

    def _mark_stale(self) -> None:
        if self.layers.stale != (stale := not self.live.current):
            self.layers.stale = stale
            self.went_stale.emit()
            self.layers.update()

    def show_all(self) -> None:
        data = self.bench.data
        self.reframed.emit(window_around(data.x) if data.drawable else None)

    def frame(self, window: Window | None) -> None:
        self.framing = window
        self.box.setAspectLocked(self.bench.data.plane and self.bench.data.drawable)
        self._resized()

    def _move_view(self, low: Floats, high: Floats) -> None:
        self.reframed.emit(Window(low[0], high[0], low[1], high[1]))

    def zoom(self, factor: float, around: Floats | None = None) -> None:
        pixel = np.abs(self.box.viewPixelSize()) / factor
        extent = np.abs(self.box.viewRange()).max(axis=1)
        if (pixel > 1e-11 * extent).all() and pixel.min() > 1e-40 and pixel.max() < 1e32:
            corners = np.transpose(self.box.viewRange())
            fixed = corners.mean(axis=0) if around is None else around
            self._move_view(*(fixed + (corners - fixed) / factor))

    def _resized(self) -> None:
        scene = self.on_show
        if window := self.framing or (scene and scene.picture.window):
            self.box.setRange(xRange=window[:2], yRange=window[2:], padding=0)
        across, up = self.box.viewRange()
        self.live.look_at(self.framing and Window(*across, *up))

    def pointer(self, position: QPointF, extend: bool = False) -> Pointer:
        at = self.box.mapSceneToView(position)
        pixel = np.abs(self.box.viewPixelSize())
        return Pointer(np.array([at.x(), at.y()]), pixel, self.layers.points, extend)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.box.sceneBoundingRect().contains(event.position())
        if self._button != _Button.NoButton or not inside:
            return
        self._button, self._position = event.button(), event.position()
        self.hover.hide()
        start = {_Button.LeftButton: self.bench.tool.gesture, _Button.RightButton: erase_one}.get(
            self._button
        )
        if start is None:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            return
        if not self.bench.tool.selects:
            self.bench.deselect()
        self.bench.editor.begin_gesture()
        self._gesture = start(
            self.bench, self.pointer(self._position, bool(event.modifiers() & _EXTEND))
        )
        self._send(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._position = self._position, event.position()
        if self._gesture is not None:
            self._move_gesture()
        elif self._button != _Button.NoButton:
            shift = self.pointer(before).at - self.pointer(self._position).at
            self._move_view(*(np.transpose(self.box.viewRange()) + shift))
        else:
            self._show_hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            if self._gesture is not None:
                self._send(None)
            self._end_gesture()
            self.bench.editor.end_gesture()

    def cancel(self) -> None:
        """Take back the gesture under way, and drop the selection."""
        if self._gesture is not None:
            self._end_gesture()
            self.bench.editor.cancel_gesture()
        self.bench.deselect()
        self.touched.emit()

    def _move_gesture(self) -> None:
        self._send(self.pointer(self._position))

    def _send(self, pointer: Pointer | None) -> None:
        assert self._gesture is not None
        before = self.bench.data
        with suppress(StopIteration):
            self._gesture.send(pointer)
        if self.bench.tool.repeats and self._button == _Button.LeftButton:
            self._repeat.start()
        if self.bench.data is before:
            self.touched.emit()

    def _end_gesture(self) -> None:
        self._repeat.stop()
        self._gesture, self._button, self.bench.band = None, _Button.NoButton, None
        self.show_cursor()
        self.touched.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None:
            self.hover.hide()
            self.zoom(1.0015 ** event.angleDelta().y(), self.pointer(event.position()).at)

    def leaveEvent(self, event: QEvent) -> None:
        self.hover.hide()

    def _show_hover(self) -> None:
        inside = self.box.sceneBoundingRect().contains(self._position)
        near = self.pointer(self._position).nearest() if inside else None
        rows = self.bench.data.rows_of(self.layers.points.ids[[] if near is None else [near]])
        row = int(rows[0]) if len(rows) else None
        if self.bench.tool.grabs:
            self.show_cursor(on_point=row is not None)
        if row is None:
            self.hover.hide()
        else:
            scene = self.on_show
            analysis = scene.analysis if scene and self.live.current else None
            self.hover.describe(self.bench.data, row, analysis, self._position.toPoint())

    def show_cursor(self, on_point: bool = False) -> None:
        shape = Qt.CursorShape
        if self.bench.tool.has_radius:
            cursor = _ring_cursor(self.bench.radius, self.devicePixelRatioF())
        else:
            cursor = QCursor(
                shape.OpenHandCursor
                if on_point or not self.bench.tool.gesture
                else shape.CrossCursor
            )
        self.viewport().setCursor(cursor)

    def say(self, text: str, serious: bool, dismissable: bool) -> None:
        self.notice.say(text, serious, dismissable)
        self.notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not dismissable)
        self._place_notice()

    def _place_notice(self) -> None:
        frame = self.box.sceneBoundingRect().toRect()
        width = min(self.notice.natural_width(), frame.width() - 16)
        left = frame.center().x() - width // 2
        self.notice.setGeometry(left, frame.top() + 8, width, self.notice.heightForWidth(width))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "notice" in vars(self):  # pyqtgraph calls this while it is still being built
            self._place_notice()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()


def _ring_cursor(radius: float, ratio: float) -> QCursor:
    middle = QPointF(radius + 2, radius + 2)

    def draw(painter: QPainter) -> None:
        for line in (pen(tint(colours().card, 0.8), 3 * ratio), pen(colours().ink, ratio)):
            painter.setPen(line)
            painter.drawEllipse(middle, radius, radius)
            painter.drawEllipse(middle, 0.5, 0.5)

    return QCursor(rendered(2 * middle.x(), 2 * middle.y(), ratio, draw))
