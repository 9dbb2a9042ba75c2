"""Opening and saving points, and asking before unsaved ones are lost."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from svmstudio.data.dataset import DataError
from svmstudio.data.points import Loaded, read_points, write_points
from svmstudio.engine.samples import Goal
from svmstudio.jobs.lane import Lane, Post, Report, at_once
from svmstudio.project.document import Document
from svmstudio.project.editor import Editor

_RECENT = 8


class Files(QObject):
    said = Signal(str, bool)  # a message, and whether it is serious

    def __init__(self, parent: QWidget, editor: Editor, post: Post) -> None:
        super().__init__(parent)
        self._window, self._editor = parent, editor
        self._path = Path()
        self._reader: Lane[Loaded] = Lane("read", post, self._read)

    @property
    def idle(self) -> bool:
        return not self._reader.busy

    def close(self) -> None:
        self._reader.close()

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]

    def _remember(self, path: Path) -> None:
        names = dict.fromkeys(str(each) for each in (path.absolute(), *self.recent))
        QSettings().setValue("recent", list(names)[:_RECENT])

    def _folder(self) -> Path:
        return self.recent[0].parent if self.recent else Path.home()

    def choose_and_open(self) -> None:
        kinds = "Tables (*.csv *.tsv *.txt *.dat *.data);;All files (*)"
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Open points", str(self._folder()), kinds
        )
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        self._path = path
        self.said.emit(f"Reading {path.name}…", False)
        self._reader.discard()
        self._reader.submit(at_once(lambda: read_points(path)))

    def _read(self, report: Report[Loaded]) -> None:
        path = self._path
        if report.result is None:
            self.said.emit(f"{path.name} could not be opened. {report.error}", True)
            return
        self._editor.cancel_gesture()
        document = self._editor.document.with_source(report.result.data, path)
        if len(document.data.classes) > 1:
            document = document.aiming_at(Goal.CLASSIFY)
        elif document.model.goal == Goal.CLASSIFY:
            document = document.aiming_at(Goal.REGRESS)
        self._editor.apply("Open", document)
        self._remember(path)
        if report.result.notes:
            self.said.emit(" ".join(report.result.notes), True)

    def save_as(self, earlier: Document | None = None) -> bool:
        """Always asks where: an opened file may hold columns and rows that were not read."""
        document = earlier or self._editor.document
        source = document.source
        stem = source.stem + " edited" * document.edited if isinstance(source, Path) else "points"
        dialog = QFileDialog(
            self._window, "Save points", str(self._folder() / f"{stem}.csv"), "CSV (*.csv)"
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        accepted = dialog.exec()
        dialog.deleteLater()
        return bool(accepted) and self.save(Path(dialog.selectedFiles()[0]), earlier)

    def save(self, path: Path, earlier: Document | None = None) -> bool:
        document = earlier or self._editor.document
        try:
            write_points(document.data, path)
        except DataError as error:
            self.said.emit(f"{path.name} could not be saved. {error}", True)
            return False
        if earlier is None:
            self._editor.amend(document.saved_as(path))
        if (document.data.ids < 0).any():
            self.said.emit("Saved, without the fresh test points.", False)
        self._remember(path)
        return True

    def may_close(self) -> bool:
        earlier = None if self._editor.document.edited else self._editor.replaced_work()
        if not (self._editor.document.edited or earlier):
            return True
        replaced = "Points that you drew earlier were replaced, and never saved. Save them now?"
        button = QMessageBox.StandardButton
        answer = QMessageBox.question(
            self._window,
            "Unsaved points",
            replaced if earlier else "Save your points before closing?",
            button.Save | button.Discard | button.Cancel,
            button.Save,
        )
        return self.save_as(earlier) if answer == button.Save else answer == button.Discard
