"""The project file: saving it, opening it, and asking before unsaved work is lost."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox

from svmstudio.data.dataset import DataError, Dataset
from svmstudio.engine.steps import run
from svmstudio.jobs.lane import Post, Report, State
from svmstudio.project.document import Document
from svmstudio.project.problems import explain
from svmstudio.project.project import Project
from svmstudio.project.storage.files import load, save
from svmstudio.ui.files import remember
from svmstudio.ui.saving import ask_where
from svmstudio.ui.task import Task
from svmstudio.ui.workspaces import Workspaces

_Button = QMessageBox.StandardButton


@dataclass(frozen=True)
class _Baseline:
    """Some data's document as it was opened or last saved."""

    settings: object
    path: Path | None = None
    data: Dataset | None = None  # if it is in a project file


def _settings(document: Document) -> object:
    return document.models, document.testing


class Session(QObject):
    """A file belongs to its data. Opening other data lets go of it, so Save never overwrites it."""

    changed = Signal()

    def __init__(self, pages: Workspaces, post: Post) -> None:
        super().__init__(pages)
        self._pages, self._editor = pages, pages.editor
        self.task, self.opener = Task("save", post), Task("open", post)
        self._baselines: dict[object, _Baseline] = {}
        self._results: tuple[object, ...] = ()
        self._editor.listeners.insert(0, self._edited)
        self._edited()

    def _edited(self) -> None:
        document = self._editor.document
        self._baselines.setdefault(document.origin, _Baseline(_settings(document)))

    @property
    def path(self) -> Path | None:
        known = self._baselines.get(self._editor.document.origin)
        return known.path if known else None

    def _differs(self, document: Document) -> bool:
        base = self._baselines.get(document.origin, _Baseline(None))
        edited = document.edited if base.data is None else document.data is not base.data
        return edited or (len(document.data) > 0 and base.settings != _settings(document))

    @property
    def modified(self) -> bool:
        results = self._pages.results
        return (
            self._differs(self._editor.document)
            or len(results) != len(self._results)
            or any(a is not b for a, b in zip(results, self._results, strict=True))
        )

    def _saved(self, project: Project, path: Path) -> None:
        document = project.document
        self._baselines[document.origin] = _Baseline(_settings(document), path, document.data)
        self._results = project.results
        if self._editor.document.data is document.data:
            self._editor.amend(self._editor.document.saved())
        remember(path)
        self.changed.emit()

    def _where(self, document: Document) -> Path | None:
        known = self._baselines.get(document.origin)
        name = (
            known.path.name
            if known and known.path
            else f"{Path(document.title.removesuffix('.gz')).stem}.svmproj"
        )
        return ask_where(self._pages, "Save the project", name, "SVM Studio project")

    def save(self, ask: bool = False) -> None:
        if self.task.busy:
            self._pages.tell("It is still being saved.")
        elif path := (None if ask else self.path) or self._where(self._editor.document):
            project = self._pages.project()

            def arrived(report: Report[Path]) -> None:
                if report.error is not None:
                    self._pages.tell(
                        f"{path.name} could not be saved. {explain(report.error)}", True
                    )
                elif report.state == State.DONE:
                    self._saved(project, path)
                    self._pages.tell(f"Saved {path.name}.")

            self.task.start(f"Saving {path.name}", lambda _: save(project, path), arrived)

    def open(self, path: Path, recovered: Callable[[], None] | None = None) -> None:
        """Nothing is asked, and nothing changes, until the whole file has been read."""

        def arrived(report: Report[Project]) -> None:
            if report.error is not None:
                self._pages.tell(f"{path.name} could not be opened. {explain(report.error)}", True)
            elif report.result is not None and self.may_leave():
                self._baselines.clear()
                self._pages.restore(project := report.result)
                if recovered:
                    self._baselines[project.document.origin], self._results = _Baseline(None), ()
                    recovered()
                    self.changed.emit()
                else:
                    self._saved(project, path)

        self.opener.start(f"Opening {path.name}", lambda _: load(path, Project), arrived)

    def may_leave(self) -> bool:
        """Offers to save the work, and then any that other data replaced."""
        if self.task.busy:
            self._pages.tell("The project is still being saved. Wait for it, or cancel it.", True)
            return False
        project, earlier = self._pages.project(), self.replaced
        if self.modified and not self._offer(
            "Save your work as a project?"
            if not self.path
            else f"Save the changes to {self.path.name}?",
            project,
        ):
            return False
        replaced = (
            "Work that you did earlier was replaced by other data, and never saved. Save it now?"
        )
        return earlier is None or self._offer(replaced, replace(project, document=earlier, view={}))

    @property
    def replaced(self) -> Document | None:
        return self._editor.replaced_work(self._unsaved)

    def _unsaved(self, document: Document) -> bool:
        """Settings alone are worth asking about only if they belong to a project."""
        base = self._baselines.get(document.origin)
        return self._differs(document) if base and base.path else document.edited

    def _offer(self, question: str, project: Project) -> bool:
        answer = QMessageBox.question(
            self._pages,
            "Unsaved work",
            question,
            _Button.Save | _Button.Discard | _Button.Cancel,
            _Button.Save,
        )
        known = self._baselines.get(project.document.origin)
        if answer != _Button.Save or not (
            path := (known and known.path) or self._where(project.document)
        ):
            return answer == _Button.Discard
        try:
            self._saved(project, run(save(project, path)))
        except DataError as error:
            self._pages.tell(f"{path.name} could not be saved. {error}", True)
            return False
        return True
