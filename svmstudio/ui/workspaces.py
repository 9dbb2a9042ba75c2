"""The workspaces around one document, and the rail that switches between them."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from svmstudio.jobs.lane import Post
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.project.project import Project
from svmstudio.ui.data.workspace import DataWorkspace
from svmstudio.ui.evaluate.workspace import Evaluate
from svmstudio.ui.explore.workspace import Explore
from svmstudio.ui.features.workspace import Features
from svmstudio.ui.files import Files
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
}


class Workspaces(QWidget):
    switched = Signal()

    def __init__(self, editor: Editor, models: Comparison, post: Post) -> None:
        super().__init__()
        self.editor = editor
        self.files, self.saver, self.tuner = (
            Files(self, editor, post),
            Saver(self, editor, post),
            Tuner(editor, post),
        )
        self.explore = Explore(editor, models, self.tuner)
        self.data = DataWorkspace(self.explore.bench, self.files, self.saver)
        self.evaluate = Evaluate(self.explore.bench, self.tuner, self.files, post)
        self.features, self.predict = Features(editor, post), Predict(editor, models, post)
        self._pages = self.explore, self.data, self.evaluate, self.features, self.predict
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
        for page in self._pages:
            self._stack.addWidget(page)
        self.setLayout(row(self.rail, column(self.banner, self._stack, spacing=2), spacing=0))
        self.rail.chosen.connect(self._switch)
        for speaker in (self.files, self.saver, self.tuner):
            speaker.said.connect(self.tell)
        self.features.sent.connect(self._show_canvas)
        self.explore.examples.wants_table.connect(self.files.open_bundled)
        self.explore.examples.wants_file.connect(self.files.choose_and_open)
        self.explore.classes.testing.wants_file.connect(self.files.choose_test_file)

    @property
    def current(self) -> Explore | DataWorkspace | Evaluate | Features | Predict:
        return self._pages[self._stack.currentIndex()]

    @property
    def advice(self) -> str:
        index = self._stack.currentIndex()
        return list(_ABOUT.values())[index][1] if index else self.explore.bench.tool.help

    def go(self, name: str) -> None:
        self.rail.buttons.get(name, self.rail.buttons["Explore"]).click()

    def tell(self, text: str, serious: bool = False) -> None:
        self.current.tell(text, serious)

    def _switch(self, index: int) -> None:
        self._stack.setCurrentIndex(index)
        self.switched.emit()

    def _show_canvas(self, text: str) -> None:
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
