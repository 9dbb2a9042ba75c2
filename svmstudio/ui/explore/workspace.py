"""Lays out the Explore workspace, and keeps its views in step with the document."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from svmstudio.engine.overlays import Role
from svmstudio.project.editor import Editor
from svmstudio.project.live import Change, LiveModel
from svmstudio.ui.explore.bias_panel import BiasPanel
from svmstudio.ui.explore.canvas import Canvas
from svmstudio.ui.explore.class_list import ClassList
from svmstudio.ui.explore.examples import Examples
from svmstudio.ui.explore.legend import Legend
from svmstudio.ui.explore.readout import Readout
from svmstudio.ui.explore.toolbar import ToolBar
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.model_panel import ModelPanel
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import Card, column, row, scrolling

_GAP = 8
_DETAILS_MS = 60  # the canvas follows every frame; the panels around it need not
_WELCOME = "Click to add a point, or drag one. The model follows as you go."


class Explore(QWidget):
    refreshed = Signal()

    def __init__(self, editor: Editor, live: LiveModel) -> None:
        super().__init__()
        self.setObjectName("workspace")
        self.editor, self.live, self.bench = editor, live, Bench(editor)
        self.canvas = Canvas(self.bench, live)
        self.toolbar, self.legend = ToolBar(self.canvas), Legend()
        self.classes, self.examples = ClassList(self.bench), Examples(editor)
        self.model, self.readout = ModelPanel(editor), Readout(live)
        self.bias = BiasPanel(editor, live)
        self._lay_out()
        self._seen = editor.document
        self._message = _WELCOME, False
        self._details = QTimer(self, singleShot=True, interval=_DETAILS_MS)
        self._details.timeout.connect(self._refresh)
        editor.listeners.append(self._edited)
        live.listeners.append(self._computed)
        theme().changed.connect(self._refresh)
        self.canvas.went_stale.connect(self._refresh_soon)
        self.canvas.notice.dismissed.connect(lambda: self.tell(""))
        self.classes.refused.connect(lambda text: self.tell(text, serious=True))
        self.legend.toggled.connect(self._toggle)
        self.canvas.show_all()
        self.canvas.show_edit()
        self._refresh()

    def _lay_out(self) -> None:
        stage = Card()
        stage.body.setContentsMargins(6, 6, 6, 4)
        stage.body.setSpacing(3)
        stage.body.addWidget(self.toolbar)
        stage.body.addWidget(self.canvas, 1)
        stage.body.addWidget(self.legend)
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=_GAP)
        self.splitter.addWidget(stage)
        self.splitter.addWidget(self.bias)
        self.splitter.setCollapsible(0, False)
        self.splitter.setStretchFactor(0, 3)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([490, 168])
        data, model = column(spacing=_GAP), column(self.model, spacing=_GAP)
        data.addWidget(self.classes, 1)
        data.addWidget(self.examples)
        model.addWidget(self.readout, 1)
        left, right = scrolling(data), scrolling(model)
        left.setFixedWidth(256)
        right.setFixedWidth(296)
        layout = row(left, self.splitter, right, spacing=_GAP)
        layout.setContentsMargins(_GAP, 4, _GAP, 2)
        self.setLayout(layout)

    @property
    def up_to_date(self) -> bool:
        return not self._details.isActive()

    def tell(self, text: str, serious: bool = False) -> None:
        """Show a message on the canvas until it is dismissed or the next edit."""
        self._message = text, serious
        self._refresh()

    def _toggle(self, role: Role, shown: bool) -> None:
        layers = self.canvas.layers
        layers.hidden = layers.hidden - {role} if shown else layers.hidden | {role}
        layers.update()

    def _edited(self) -> None:
        old, self._seen = self._seen, self.editor.document
        new = self._seen
        if new is not old:
            self._message = "", False
        if new.original is not old.original and new.data is not old.data:
            self.bench.deselect()
            self.canvas.show_all()
            if old.edited and self.editor.redo_label is None:
                self._message = "Your own points were replaced. Undo brings them back.", False
        self.canvas.show_edit()
        if self.editor.in_gesture:
            self._refresh_soon()
        else:
            self._refresh()

    def _computed(self, change: Change) -> None:
        if change == Change.SCENE:
            self.canvas.show_scene()
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        if not self._details.isActive():
            self._details.start()

    def _refresh(self) -> None:
        self._details.stop()
        live = self.live
        analysis = live.analysis
        self.classes.refresh()
        self.examples.refresh()
        self.model.refresh(analysis.model if analysis else None)
        self.legend.show_scene(live.scene)
        self.readout.refresh(stale=self.canvas.layers.stale)
        self.bias.show_analysis(analysis)
        notes = analysis.model.fit.notes if analysis and analysis.training else ()
        problem = live.problem or " ".join(notes)
        if self._message[0]:
            self.canvas.say(*self._message, dismissable=True)
        else:
            self.canvas.say(problem or live.hint, serious=bool(problem), dismissable=False)
        self.refreshed.emit()
