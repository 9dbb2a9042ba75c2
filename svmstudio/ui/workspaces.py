"""The workspaces around one document, and the rail that switches between them."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from svmstudio.jobs.lane import Post
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.project.lessons.classroom import Classroom
from svmstudio.project.project import Project
from svmstudio.ui.data.workspace import DataWorkspace
from svmstudio.ui.evaluate.workspace import Evaluate
from svmstudio.ui.explore.board import Board
from svmstudio.ui.explore.workspace import Explore
from svmstudio.ui.features.workspace import Features
from svmstudio.ui.files import Files
from svmstudio.ui.learn.workspace import Learn
from svmstudio.ui.manual import explained
from svmstudio.ui.predict import Predict
from svmstudio.ui.rail import Rail
from svmstudio.ui.saving import Saver
from svmstudio.ui.tuner import Tuner
from svmstudio.ui.widgets import Banner, column, row

_ABOUT = {
    "Explore": ("compass", "Draw points or look at a table, and watch the model follow."),
    "Data": ("table", "Click a heading to sort. Double-click a cell to edit it."),
    "Evaluate": ("chart-bar", "Compare and tune models, on rows that they have not seen."),
    "Features": ("funnel", "Find a short list of features that predicts the target."),
    "Predict": ("target", "Apply a model to a new table, or take it to another program."),
    "Learn": ("graduation-cap", "Twelve lessons on the real engine. Your own work stays as it is."),
}
_MANUAL = (
    "guide.md",
    "data.md#the-data-workspace",
    "evaluation.md",
    "features.md",
    "files.md#predicting",
)


Page = Board | DataWorkspace | Evaluate | Features | Predict


class Workspaces(QWidget):
    switched = Signal()
    refreshed = Signal()  # a canvas or its panels

    def __init__(self, editor: Editor, models: Comparison, post: Post) -> None:
        super().__init__()
        self.editor, self._post = editor, post
        self.learn: Learn | None = None  # built when it is first chosen
        self.lesson_actions: list[QAction] = []
        self.files, self.saver, self.tuner = (
            Files(self, editor, post),
            Saver(self, editor, post),
            Tuner(editor, post),
        )
        self.explore = Explore(editor, models, self.tuner, post)
        self.data = DataWorkspace(self.explore.bench, self.files, self.saver)
        self.evaluate = Evaluate(self.explore.bench, self.tuner, self.files, post)
        self.features, self.predict = Features(editor, post), Predict(editor, models, post)
        self._pages: list[Page] = [
            self.explore,
            self.data,
            self.evaluate,
            self.features,
            self.predict,
        ]
        self.tasks = [
            each.task
            for each in (
                self.files,
                self.saver,
                self.tuner,
                self.evaluate.runs,
                self.features,
                self.predict,
            )
        ]
        self.rail, self.banner, self._stack = Rail(_ABOUT), Banner(), QStackedWidget()
        for page, place in zip(self._pages, _MANUAL, strict=True):
            explained(page, place)
            self._stack.addWidget(page)
        self.setLayout(row(self.rail, column(self.banner, self._stack, spacing=2), spacing=0))
        self.explore.refreshed.connect(self.refreshed)
        self.rail.chosen.connect(self._switch)
        for speaker in (self.files, self.saver, self.tuner):
            speaker.said.connect(self.tell)
        self.features.sent.connect(self._show_canvas)
        self.predict.unused_features = lambda: self.features.unused
        self.predict.wants_selection.connect(lambda: self.features.send(top_two=False))
        self.explore.examples.wants_table.connect(self.files.open_bundled)
        self.explore.examples.wants_file.connect(self.files.choose_and_open)
        self.explore.classes.testing.wants_file.connect(self.files.choose_test_file)

    @property
    def current(self) -> Page:
        return self._pages[self._stack.currentIndex()]

    @property
    def board(self) -> Board:
        """The canvas that commands such as Undo apply to."""
        return self.learn if self.learn and self.current is self.learn else self.explore

    @property
    def advice(self) -> str:
        index = self._stack.currentIndex()
        return list(_ABOUT.values())[index][1] if index else self.explore.bench.tool.help

    def go(self, name: str) -> None:
        self.rail.buttons.get(name, self.rail.buttons["Explore"]).click()

    def tell(self, text: str, serious: bool = False) -> None:
        self.current.tell(text, serious)

    def _switch(self, index: int) -> None:
        if index == len(self._pages):
            self.learn = Learn(Classroom(self._post), self.lesson_actions)
            self.learn.refreshed.connect(self.refreshed)
            explained(self.learn, "lessons.md")
            self._pages.append(self.learn)
            self._stack.addWidget(self.learn)
        self._stack.setCurrentIndex(index)
        self.switched.emit()

    def leave_lesson(self) -> None:
        """Before the user's own document changes, so that it never does so out of sight."""
        if self.board is not self.explore:
            self.go("Explore")

    def stop_canvases(self) -> None:
        self.explore.models.close()
        self.explore.reliefs.close()
        if self.learn:
            self.learn.room.close()

    def _show_canvas(self, text: str) -> None:
        if self.current is self.features:
            self.go("Explore")
            self.tell(text)

    @property
    def results(self) -> tuple[object, ...]:
        return self._without_view().results

    def _without_view(self) -> Project:
        runs = tuple(run for run in self.evaluate.runs.history if run.parts)
        return Project(self.editor.document, runs, tuple(self.features.runs), self.tuner.tuning)

    def project(self) -> Project:
        view = {
            "explore": self.explore.view_state(),
            "evaluate": self.evaluate.view_state(),
            "features": self.features.view_state(),
        }
        return replace(
            self._without_view(),
            view={"workspace": list(_ABOUT)[self._stack.currentIndex()], **view},
        )

    def restore(self, project: Project) -> None:
        for each in (self.files, self.tuner, self.evaluate.runs, self.features):
            each.task.discard()
        self.tuner.tuning = project.tuning
        self.features.restore(project.shortlists, project.view.get("features", {}))
        self.editor.reset(project.document)
        self.explore.restore(project.view.get("explore", {}))
        self.evaluate.restore(project.runs, project.view.get("evaluate", {}))
        self.go(project.view.get("workspace", ""))
