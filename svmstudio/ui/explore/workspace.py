"""Lays out the Explore workspace, and keeps its views in step with the document."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from svmstudio.engine.overlays import Role, Window
from svmstudio.engine.parameters import Values
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.project.live import Change
from svmstudio.ui.explore.class_list import ClassList
from svmstudio.ui.explore.details import Details
from svmstudio.ui.explore.examples import Examples
from svmstudio.ui.explore.legend import Legend
from svmstudio.ui.explore.panes import Panes
from svmstudio.ui.explore.readout import Readout
from svmstudio.ui.explore.toolbar import ToolBar
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.explore.view_panel import ViewPanel
from svmstudio.ui.model_panel import ModelPanel
from svmstudio.ui.theme import theme
from svmstudio.ui.tuner import Tuner
from svmstudio.ui.widgets import Card, ElidedLabel, column, three_columns

_GAP = 8
_PANELS_MS = 60  # the canvas follows every frame; the panels around it need not
_WELCOME = "Click to add a point, or drag one. The model follows as you go."


class Explore(QWidget):
    refreshed = Signal()

    def __init__(self, editor: Editor, models: Comparison, tuner: Tuner) -> None:
        super().__init__()
        self.editor, self.models, self.bench = editor, models, Bench(editor)
        self.classes, self.examples = ClassList(self.bench), Examples(editor)
        self.toolbar, self.panes = ToolBar(self.bench), Panes(self.bench, models)
        self.legend, self.details = Legend(), Details(editor, models)
        self.model, self.readout = ModelPanel(editor, tuner), Readout()
        self.view, self.caption = ViewPanel(editor), ElidedLabel(style="small")
        self.toolbar.add_caption(self.caption)
        self._lay_out()
        self._seen = editor.document
        self._message = _WELCOME, False
        self._panels = QTimer(self, singleShot=True, interval=_PANELS_MS)
        self._panels.timeout.connect(self._refresh)
        editor.listeners.append(self._edited)
        models.listeners.append(self._computed)
        theme().changed.connect(self._refresh)
        self.toolbar.chosen.connect(self._tool_chosen)
        self.panes.went_stale.connect(self._refresh_soon)
        self.panes.dismissed.connect(lambda: self.tell(""))
        self.classes.refused.connect(lambda text: self.tell(text, serious=True))
        self.legend.toggled.connect(self._toggle)
        self.panes.active.show_all()
        self._edited()

    def _lay_out(self) -> None:
        stage = Card()
        stage.body.setContentsMargins(6, 6, 6, 4)
        stage.body.setSpacing(3)
        stage.body.addWidget(self.toolbar)
        stage.body.addWidget(self.panes, 1)
        stage.body.addWidget(self.legend)
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=_GAP)
        self.splitter.addWidget(stage)
        self.splitter.addWidget(self.details)
        self.splitter.setCollapsible(0, False)
        self.splitter.setStretchFactor(0, 3)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([480, 178])
        data, model = column(self.view, spacing=_GAP), column(self.model, spacing=_GAP)
        data.addWidget(self.classes, 1)
        data.addWidget(self.examples)
        model.addWidget(self.readout, 1)
        three_columns(self, data, self.splitter, model)

    @property
    def up_to_date(self) -> bool:
        return not self._panels.isActive()

    def view_state(self) -> Values:
        framing = self.panes.active.framing
        hidden = [role.name for role in self.bench.hidden]
        return {
            "window": framing and list(framing),
            "hidden": hidden,
            "selection": self.bench.selection,
        }

    def restore(self, state: Values) -> None:
        self.bench.selection = state.get("selection", self.bench.selection[:0])
        for role, entry in self.legend.entries.items():
            entry.setChecked(role.name not in state.get("hidden", ()))
        if state.get("window") and self.bench.data.drawable:
            self.panes.active.reframed.emit(Window(*state["window"]))
        self.tell("")

    def tell(self, text: str, serious: bool = False) -> None:
        """Show a message on the canvas until it is dismissed or the next edit."""
        self._message = text, serious
        self._refresh()

    def _tool_chosen(self) -> None:
        self.panes.show_tool()
        if not self.toolbar.isAncestorOf(self.focusWidget() or self):
            self.panes.active.setFocus()  # or the next shortcut would be typed into a box

    def _toggle(self, role: Role, shown: bool) -> None:
        hidden = self.bench.hidden
        self.bench.hidden = hidden - {role} if shown else hidden | {role}
        self.panes.repaint_all()

    def _edited(self) -> None:
        old, new = self._seen, self.editor.document
        self._seen = new
        self.panes.arrange()
        if new is not old:
            self._message = "", False
        self.toolbar.refresh()
        if new.origin is not old.origin or new.data.drawable != old.data.drawable:
            self.panes.active.show_all()
        if new.origin is not old.origin:
            self.bench.deselect()
            if old.edited and self.editor.redo_label is None:
                self._message = "Your own data were replaced. Undo brings them back.", False
        for canvas in self.panes.canvases:
            canvas.show_edit()
        if self.editor.in_gesture:
            self._refresh_soon()
        else:
            self._refresh()

    def _computed(self, index: int, change: Change) -> None:
        if change == Change.SCENE and index < len(self.panes.canvases):
            self.panes.canvases[index].show_scene()
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        if not self._panels.isActive():
            self._panels.start()

    def _refresh(self) -> None:
        self._panels.stop()
        live, active = self.models.active, self.panes.active
        self.view.setVisible(not self.bench.data.drawable)
        self.view.refresh(live.scene)
        self.caption.setText(live.scene.caption if live.scene else "")
        self.classes.refresh()
        self.examples.refresh()
        self.model.refresh(live.analysis.model if live.analysis else None)
        self.legend.show_scenes(each.scene for each in self.models.shown if each.scene)
        self.readout.refresh(live, stale=active.layers.stale)
        self.details.refresh()
        self.panes.refresh_titles()
        for canvas in self.panes.canvases:
            analysis = canvas.live.analysis
            notes = analysis.model.fit.notes if analysis and analysis.results else ()
            problem = canvas.live.problem or " ".join(notes)
            if canvas is active and self._message[0] and not problem:
                canvas.say(*self._message, dismissable=True)
            elif canvas is active and self._message[1]:
                canvas.say(f"{self._message[0]} {problem}", serious=True, dismissable=True)
            else:
                hint = canvas.live.hint if canvas is active or not self.bench.data.drawable else ""
                canvas.say(problem or hint, serious=bool(problem), dismissable=False)
        self.refreshed.emit()
