"""Opening tables: files, pasted text, the bundled examples, and a test file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from svmstudio.data.assembly import for_the_canvas
from svmstudio.data.bundled import Bundled
from svmstudio.data.dataset import Dataset
from svmstudio.data.importing import Choices, Reading, read
from svmstudio.data.matching import read_test_file
from svmstudio.data.source import Source
from svmstudio.data.table import LayoutError
from svmstudio.data.words import counted
from svmstudio.jobs.lane import Post, Report, State
from svmstudio.project.editor import Editor
from svmstudio.project.problems import explain
from svmstudio.ui.importing.dialog import ImportDialog, describe
from svmstudio.ui.task import Task

_RECENT = 8
_KINDS = (
    "Tables (*.csv *.tsv *.txt *.tab *.dat *.data *.xlsx *.xlsm *.xls *.ods *.arff *.mat *.gct "
    "*.libsvm *.svm *.gz);;All files (*)"
)


def recent_files() -> list[Path]:
    return [Path(name) for name in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]


def remember(path: Path) -> None:
    names = dict.fromkeys(str(each) for each in (path.absolute(), *recent_files()))
    QSettings().setValue("recent", list(names)[:_RECENT])


def usual_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.home())


def choose_table(parent: QWidget, title: str, kinds: str = _KINDS) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(usual_folder()), kinds)
    return Path(name) if name else None


class Files(QObject):
    wants = Signal(object)  # a Path, which may also be a project or a model
    pasted = Signal(object)  # a Source
    said = Signal(str, bool)  # a message, and whether it is serious

    def __init__(self, parent: QWidget, editor: Editor, post: Post) -> None:
        super().__init__(parent)
        self._window, self._editor = parent, editor
        self.task = Task("read", post)
        self.dialog: ImportDialog | None = None
        self._receiver: Callable[[str, Dataset], None] | None = None  # if not the document
        self._waiting: list[Path] = []  # for the receiver

    def choose_and_open(self) -> None:
        kinds = _KINDS.replace("Tables (", "Tables, projects and models (*.svmproj *.svmmodel ")
        if path := choose_table(self._window, "Open", kinds):
            self.wants.emit(path)

    def open(self, path: Path) -> None:
        self._read(Source.of(path), Choices())

    def choose_others(self, receiver: Callable[[str, Dataset], None]) -> None:
        """Read tables, one after another, without opening them."""
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Add tables", str(usual_folder()), _KINDS
        )
        self._read_each([*map(Path, names)], receiver)

    def _read_each(self, paths: list[Path], receiver: Callable[[str, Dataset], None]) -> None:
        if paths:
            self._read(Source.of(paths[0]), Choices())
            self._receiver, self._waiting = receiver, paths[1:]

    def _read_next(self) -> None:
        if self._receiver:
            self._read_each(self._waiting, self._receiver)

    def open_bundled(self, table: Bundled) -> None:
        self._read(table.source, Choices(target=table.target), ask=False)

    def paste(self) -> None:
        clip = QApplication.clipboard().mimeData()
        if urls := [url for url in (clip.urls() if clip else ()) if url.isLocalFile()]:
            self.wants.emit(Path(urls[0].toLocalFile()))
        elif clip and "\n" in clip.text().strip():
            content = clip.text().encode(errors="replace")
            self.pasted.emit(Source("Pasted table", content=content))
        else:
            self.said.emit(
                "Copy a table of several rows first. To change a cell, double-click it in Data.",
                False,
            )

    def open_pasted(self, source: Source) -> None:
        """It may have been meant for some cells, so it never replaces a table unasked."""
        own = self._editor.document.edited or isinstance(self._editor.document.source, Source)
        self._read(source, Choices(), ask=own or None)

    def reopen(self) -> None:
        """Show how the open table was read, so that it can be read another way."""
        document = self._editor.document
        if isinstance(document.source, Source):
            self._read(document.source, document.choices, ask=True)

    def _read(self, source: Source, choices: Choices, ask: bool | None = None) -> None:
        self._receiver = None
        if self.dialog is not None:
            self.dialog.reject()
        arrived = partial(self._arrived, source, choices, ask)
        self.task.start(f"Reading {source.name}", lambda _: read(source, choices), arrived)

    def _arrived(
        self, source: Source, choices: Choices, ask: bool | None, report: Report[Reading]
    ) -> None:
        reading, error = report.result, report.error
        if error is not None and not isinstance(error, LayoutError):
            self.said.emit(f"{source.name} could not be opened. {explain(error)}", True)
            self._read_next()
        elif reading and reading.result and not (not reading.certain if ask is None else ask):
            self._use(reading, seen=False)
            self._read_next()
        elif reading or error:
            self._editor.cancel_gesture()
            self.dialog = dialog = ImportDialog(self._window, self.task, source, choices)
            now = self._editor.document
            if (now.edited or now.test_file) and not self._receiver:
                lost = " and ".join(
                    ["your edits"] * now.edited + ["the test file"] * bool(now.test_file)
                )
                dialog.warn(f"Reading a table anew sets aside {lost}. Undo brings that back.")
            dialog.finished.connect(self._finished)
            dialog.open()
            dialog.show_reading(reading, str(error or ""))

    def _finished(self, accepted: int) -> None:
        dialog, self.dialog = self.dialog, None
        self.task.discard()
        if dialog is not None:
            dialog.deleteLater()
            if accepted and dialog.reading:
                self._use(dialog.reading, seen=True)
            self._read_next()

    def _use(self, reading: Reading, seen: bool) -> None:
        assert reading.result is not None
        data, source, editor = reading.result.data, reading.source, self._editor
        if self._receiver:
            self._receiver(source.name, data)
            return
        editor.cancel_gesture()
        replaced = ["Undo brings back what you had."] * editor.document.edited
        choices = replace(reading.choices, target=reading.plan.target)
        if source is editor.document.source and choices == editor.document.choices:
            return  # a look at the settings loses nothing
        editor.apply("Open", editor.document.with_table(for_the_canvas(data), source, choices))
        if source.path and not source.credit:
            remember(source.path)
        if not (seen or source.credit):
            notes = [note.text for note in reading.notes[:2]]
            self.said.emit(" ".join([describe(data), *notes, *replaced]), False)

    def choose_test_file(self) -> None:
        if path := choose_table(self._window, "Open a test file"):
            self.open_test_file(path)

    def open_test_file(self, path: Path) -> None:
        document = self._editor.document.with_testing(testing="none")

        def arrived(report: Report[tuple[Dataset, list[str]]]) -> None:
            now = self._editor.document
            if report.error is not None:
                self.said.emit(
                    f"{path.name} cannot be the test file. {explain(report.error)}", True
                )
            elif report.state == State.DONE and report.result and now.origin is document.origin:
                rows, notes = report.result
                self._editor.apply("Open test file", now.with_test_file(path.name, rows))
                said = f"Testing on {counted(len(rows), 'row')} from {path.name}."
                self.said.emit(" ".join([said, *notes[:4]]), bool(notes))

        job = partial(read_test_file, Source.of(path), document.data, document.choices)
        self.task.start(f"Reading {path.name}", lambda _: job(), arrived)
