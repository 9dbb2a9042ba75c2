"""One canvas for each model, all showing the same part of the plane."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from svmstudio.engine.overlays import Window
from svmstudio.engine.samples import Goal
from svmstudio.project.comparison import Comparison
from svmstudio.project.live import LiveModel
from svmstudio.ui.explore.canvas import Canvas
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.markers import Key
from svmstudio.ui.theme import colours
from svmstudio.ui.widgets import ElidedLabel, column, icon_button, label, row, tip


class _Title(QFrame):
    clicked = Signal()
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("title")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tip("Click to make this the model that the panels show and change."))
        self.name, self.score = ElidedLabel(style="caption"), label(style="small")
        self.close_button = icon_button(self, "Remove this model", "x", self.closed.emit)
        layout = row(self.name, None, self.score, self.close_button, spacing=4)
        layout.setContentsMargins(8, 0, 0, 0)
        self.setLayout(layout)

    def set_active(self, active: bool) -> None:
        if self.property("active") != active:
            self.setProperty("active", active)
            self.style().polish(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class Pane(QWidget):
    def __init__(self, bench: Bench, live: LiveModel) -> None:
        super().__init__()
        self.title, self.canvas = _Title(), Canvas(bench, live)
        self.setLayout(column(self.title, self.canvas, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


class Panes(QWidget):
    went_stale = Signal()
    dismissed = Signal()

    def __init__(self, bench: Bench, models: Comparison) -> None:
        super().__init__()
        self._bench, self._models = bench, models
        self.panes: list[Pane] = []
        self._count = 0
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)
        self.setAccessibleName("All models, side by side")
        self.arrange()

    @property
    def canvases(self) -> list[Canvas]:
        return [pane.canvas for pane in self.panes[: self._count]]

    @property
    def active(self) -> Canvas:
        return self.panes[self._bench.editor.document.active].canvas

    @property
    def key(self) -> Key | None:
        """With several models it is a plot itself."""
        entries = {name: sample for canvas in self.canvases for sample, name in canvas.key}
        return [(sample, name) for name, sample in entries.items()] if self._count > 1 else None

    @contextmanager
    def for_export(self) -> Iterator[None]:
        titles = [pane.title for pane in self.panes[: self._count]]
        extras = [*(t.close_button for t in titles), *(c.notice for c in self.canvases)]
        with ExitStack() as stack:
            for extra in filter(QWidget.isVisible, extras):
                extra.hide()
                stack.callback(extra.show)
            for title, canvas in zip(titles, self.canvases, strict=True):
                title.setStyleSheet(f"background: {colours().card}; color: {colours().ink}")
                stack.callback(title.setStyleSheet, "")
                stack.enter_context(canvas.for_export())
                canvas.set_compact(True)
            yield

    def arrange(self) -> None:
        count = len(self._bench.editor.document.models)
        if count == self._count:
            return
        while len(self.panes) < count:
            self._add(len(self.panes))
        self._count = count
        for index, pane in enumerate(self.panes):
            pane.setVisible(index < count)
            pane.title.setVisible(count > 1)
            pane.canvas.stand_in = None
            pane.canvas.setAccessibleName("Canvas")
            pane.canvas.set_compact(count > 1)
            pane.canvas.show_scene()
        self._share_view(self.panes[0].canvas.framing if self._bench.data.drawable else None)
        self.show_tool()

    def _add(self, index: int) -> None:
        pane, editor = Pane(self._bench, self._models.slots[index]), self._bench.editor
        self.panes.append(pane)
        self._grid.addWidget(pane, *divmod(index, 2))
        pane.canvas.reframed.connect(lambda window: self._share_view(window, pane.canvas))
        pane.canvas.touched.connect(self.repaint_all)
        pane.canvas.went_stale.connect(self.went_stale)
        pane.canvas.notice.dismissed.connect(self.dismissed)
        pane.title.clicked.connect(lambda: self.activate(index))
        pane.title.closed.connect(
            lambda: editor.apply("Remove model", editor.document.unpinned(index))
        )

    def activate(self, index: int) -> None:
        editor = self._bench.editor
        editor.amend(replace(editor.document, active=index % len(editor.document.models)))

    def _share_view(self, window: Window | None, sender: Canvas | None = None) -> None:
        """Views of a table have axes of their own, so only showing everything is shared."""
        alone = sender and window and not self._bench.data.drawable
        for canvas in [sender] if sender and alone else self.canvases:
            canvas.frame(window)

    def repaint_all(self) -> None:
        for canvas in self.canvases:
            canvas.layers.update()

    def show_tool(self) -> None:
        for canvas in self.canvases:
            canvas.show_cursor()

    def refresh_titles(self) -> None:
        document = self._bench.editor.document
        if self._count == 1:
            return
        for index, (pane, spec) in enumerate(zip(self.panes, document.models, strict=False)):
            live = pane.canvas.live
            results = live.analysis.results if live.analysis and live.current else None
            score = ""
            if results and results.test:
                score = f"{'optimistic' if spec.saw_tests else 'test'} {results.test.headline}"
            elif results and live.score:
                kind = "optimistic" if live.score.optimistic else "cross-val."
                score = f"{kind} {live.score.score.headline}"
            pane.title.name.setText(name := spec.summary(document.data.context))
            pane.canvas.setAccessibleName(f"Canvas {index + 1}: {name}")
            unit = f"{results.training.measure}: " if results and spec.goal != Goal.CLASSIFY else ""
            pane.title.score.setText(score and unit + score)
            pane.title.set_active(index == document.active)
