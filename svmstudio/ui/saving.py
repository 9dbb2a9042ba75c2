"""Exporting the table."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from svmstudio.data.export import write_csv, write_libsvm
from svmstudio.data.source import Source
from svmstudio.jobs.lane import Post, Report, State
from svmstudio.project.document import Document
from svmstudio.project.editor import Editor
from svmstudio.project.problems import explain
from svmstudio.ui.files import remember, usual_folder
from svmstudio.ui.task import Task

_FORMATS = {"csv": "CSV", "libsvm": "LIBSVM"}


def ask_where(parent: QWidget, title: str, name: str, kind: str) -> Path | None:
    suffix = name.rpartition(".")[2]
    dialog = QFileDialog(parent, title, str(usual_folder() / name), f"{kind} (*.{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    accepted = dialog.exec()
    dialog.deleteLater()
    return Path(dialog.selectedFiles()[0]) if accepted else None


class Saver(QObject):
    said = Signal(str, bool)

    def __init__(self, parent: QWidget, editor: Editor, post: Post) -> None:
        super().__init__(parent)
        self._window, self._editor = parent, editor
        self.task = Task("write", post)

    def _where(self, document: Document, suffix: str) -> Path | None:
        """Always asked: an opened file may hold columns and rows that were not read."""
        source, stem = document.source, "points"
        if isinstance(source, Source):
            stem = Path(source.name.removesuffix(".gz")).stem + (
                " edited" if document.edited else " export"
            )
        kind = _FORMATS[suffix]
        return ask_where(self._window, f"Export as {kind}", f"{stem}.{suffix}", kind)

    def export_as(self, suffix: str) -> None:
        if self.task.busy:
            self.said.emit("Another export is still being written.", False)
        elif path := self._where(self._editor.document, suffix):
            self.export(path, suffix)

    def export(self, path: Path, suffix: str = "csv") -> None:
        document = self._editor.document
        data, imputing = document.data, document.model.resolved(document.data.context)["imputing"]
        write = write_csv if suffix == "csv" else partial(write_libsvm, imputing=imputing)

        def arrived(report: Report[list[str]]) -> None:
            if report.error is not None:
                self.said.emit(f"{path.name} could not be saved. {explain(report.error)}", True)
            elif report.state == State.DONE:
                remember(path)
                self.said.emit(" ".join([f"Saved {path.name}.", *(report.result or ())]), False)

        self.task.start(f"Writing {path.name}", lambda _: write(data, path), arrived)
