"""Canvases with their legend and notices, kept in step with a document. Explore and Learn each
put their own panels around one."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLayout, QWidget

from svmstudio.engine.overlays import Role
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.project.live import Change
from svmstudio.ui.explore.details import Details
from svmstudio.ui.explore.legend import Legend
from svmstudio.ui.explore.panes import Panes
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import Card, row

_PANELS_MS = 60  # the canvas follows every frame; the panels around it need not


class Board(QWidget):
    REPLACED = "Your own data were replaced. Undo brings them back."

    refreshed = Signal()

    def __init__(self, editor: Editor, models: Comparison) -> None:
        super().__init__()
        self.editor, self.models, self.bench = editor, models, Bench(editor)
        self.panes, self.legend = Panes(self.bench, models), Legend()
        self.details = Details(editor, models)
        self._seen, self._message = editor.document, ("", False)
        self._panels = QTimer(self, singleShot=True, interval=_PANELS_MS)
        self._panels.timeout.connect(self._refresh)
        editor.listeners.append(self._edited)
        models.listeners.append(self._computed)
        theme().changed.connect(self._restyle)
        self.panes.went_stale.connect(self._refresh_soon)
        self.panes.dismissed.connect(lambda: self.tell(""))
        self.legend.toggled.connect(self._toggle)

    def _stage(self, bar: QLayout, beside: QWidget) -> Card:
        stage, self._sides = Card(), row(self.panes, beside, spacing=10)
        stage.body.setContentsMargins(6, 6, 6, 4)
        stage.body.setSpacing(3)
        self._sides.setStretch(0, 10)
        self._sides.setStretch(1, 10)
        stage.body.addLayout(bar)
        stage.body.addLayout(self._sides, 1)
        stage.body.addWidget(self.legend)
        return stage

    @property
    def up_to_date(self) -> bool:
        return not self._panels.isActive()

    def tell(self, text: str, serious: bool = False) -> None:
        """Show a message on the canvas until it is dismissed or the next edit."""
        self._message = text, serious
        self._refresh()

    def _restyle(self) -> None:
        if self.styleSheet() != theme().large_type:
            self.setStyleSheet(theme().large_type)
            self.legend.place()
        self._refresh()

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
        if new.origin is not old.origin or new.data.drawable != old.data.drawable:
            self.panes.active.show_all()
        if new.origin is not old.origin:
            self.bench.deselect()
            if old.edited and self.editor.redo_label is None:
                self._message = self.REPLACED, False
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

    def _refresh_panels(self) -> None:
        raise NotImplementedError

    def _refresh(self) -> None:
        self._panels.stop()
        self._refresh_panels()
        self.legend.show_scenes(each.on_show for each in self.panes.canvases if each.on_show)
        self.panes.refresh_titles()
        active = self.panes.active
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
