"""Lays out the Explore workspace."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from svmstudio.engine.overlays import Window
from svmstudio.engine.parameters import Values
from svmstudio.engine.steps import Steps
from svmstudio.jobs.lane import Lane, Post, Report
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.project.problems import explain
from svmstudio.project.relief import Relief, relief_of
from svmstudio.ui.explore.board import Board
from svmstudio.ui.explore.class_list import ClassList
from svmstudio.ui.explore.examples import Examples
from svmstudio.ui.explore.readout import Readout
from svmstudio.ui.explore.toolbar import ToolBar
from svmstudio.ui.explore.view_panel import ViewPanel
from svmstudio.ui.manual import explained
from svmstudio.ui.model_panel import ModelPanel
from svmstudio.ui.space import SpaceView
from svmstudio.ui.tuner import Tuner
from svmstudio.ui.widgets import ElidedLabel, column, row, three_columns

_GAP = 8
_WELCOME = "Click to add a point, or drag one. The model follows as you go."


class Explore(Board):
    def __init__(self, editor: Editor, models: Comparison, tuner: Tuner, post: Post) -> None:
        super().__init__(editor, models)
        self.classes, self.examples = ClassList(self.bench), Examples(editor)
        self.toolbar, self.space = ToolBar(self.bench), SpaceView()
        self.model, self.readout = ModelPanel(editor, tuner), Readout()
        self.view, self.caption = ViewPanel(editor), ElidedLabel(style="small")
        self.reliefs: Lane[Relief] = Lane("relief", post, self._raised, patience=1.0)
        self._raising: object = None
        self.toolbar.add_caption(self.caption)
        self._lay_out()
        self.toolbar.chosen.connect(self._tool_chosen)
        self.classes.refused.connect(lambda text: self.tell(text, serious=True))
        self.panes.active.show_all()
        self._edited()
        self.tell(_WELCOME)

    def _lay_out(self) -> None:
        self.space.hide()
        self.splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=_GAP)
        self.splitter.addWidget(self._stage(row(self.toolbar), self.space))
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
        explained(self.details, "guide.md#the-bias-strip")
        explained(self.readout, "guide.md#scores")
        explained(self.examples, "guide.md#points")
        explained(self.space, "guide.md#in-three-dimensions")
        explained(self.view, "data.md#more-than-two-features")

    @property
    def up_to_date(self) -> bool:
        return super().up_to_date and not self.reliefs.busy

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

    def show_space(self, shown: bool) -> None:
        self.space.setVisible(shown)
        self._refresh()

    def _tool_chosen(self) -> None:
        self.panes.show_tool()
        if not self.toolbar.isAncestorOf(self.focusWidget() or self):
            self.panes.active.setFocus()  # or the next shortcut would be typed into a box

    def _refresh_panels(self) -> None:
        live = self.models.active
        self.toolbar.refresh()
        self.view.setVisible(not self.bench.data.drawable)
        self.view.refresh(live.scene)
        self.caption.setText(live.scene.caption if live.scene else "")
        self.classes.refresh()
        self.examples.refresh()
        self.model.refresh(live.analysis.model if live.analysis else None)
        self.readout.refresh(live, stale=self.panes.active.layers.stale)
        self.details.refresh()
        self._raise()

    def _raise(self) -> None:
        analysis = None if self.space.isHidden() else self.models.active.analysis
        view = self.editor.document.view
        if self._raising == (analysis, view):
            return
        self._raising = analysis, view
        if analysis is None:
            self.reliefs.discard()
            self.space.show_relief(None, "The 3D view appears once there is a model.")
            return

        def job(_: object) -> Steps[Relief]:
            yield from ()
            return relief_of(analysis, view)

        self.reliefs.submit(job)

    def _raised(self, report: Report[Relief]) -> None:
        self.space.key = list(self.bench.data.classes.items())
        self.space.show_relief(report.result, explain(report.error) if report.error else "")
