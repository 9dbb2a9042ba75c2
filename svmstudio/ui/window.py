"""The main window, which only wires things together."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QShortcut,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QWidget

from svmstudio.data.source import Source
from svmstudio.project.comparison import Comparison
from svmstudio.project.document import Document
from svmstudio.project.editor import Editor
from svmstudio.ui.commands import Command, commands
from svmstudio.ui.data.workspace import DataWorkspace
from svmstudio.ui.evaluate.workspace import Evaluate
from svmstudio.ui.explore.workspace import Explore
from svmstudio.ui.features.workspace import Features
from svmstudio.ui.files import Files, recent_files
from svmstudio.ui.rail import Rail
from svmstudio.ui.saving import Saver
from svmstudio.ui.status_bar import StatusBar
from svmstudio.ui.theme import MODES, theme
from svmstudio.ui.tuner import Tuner
from svmstudio.ui.widgets import ThemedAction, row

_WORKSPACES = {
    "Explore": ("compass", "Draw points or look at a table, and watch the model follow."),
    "Data": ("table", "Click a heading to sort. Double-click a cell to edit it."),
    "Evaluate": ("chart-bar", "Compare and tune models, on rows that they have not seen."),
    "Features": ("funnel", "Find a short list of features that predicts the target."),
}


class MainWindow(QMainWindow):
    _posted = Signal(object)

    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        settings = QSettings()
        theme().use(str(settings.value("theme", "system")))
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self.editor = Editor(document or Document().with_example("moons"))
        self.models = Comparison(self._posted.emit)
        self.editor.listeners.append(self._follow)
        self.files = Files(self, self.editor, self._posted.emit)
        self.saver = Saver(self, self.editor, self._posted.emit)
        self.tuner = Tuner(self.editor, self._posted.emit)
        self.explore = Explore(self.editor, self.models, self.tuner)
        self.data = DataWorkspace(self.explore.bench, self.files, self.saver)
        self.evaluate = Evaluate(self.explore.bench, self.tuner, self.files, self._posted.emit)
        self.features = Features(self.editor, self._posted.emit)
        self.tasks = [
            self.files.task,
            self.saver.task,
            self.tuner.task,
            self.evaluate.runs.task,
            self.features.task,
        ]
        self.status, self.rail, self.pages = (
            StatusBar(self.models, self.tasks),
            Rail(_WORKSPACES),
            QStackedWidget(),
        )
        self.workspaces = self.explore, self.data, self.evaluate, self.features
        for page in self.workspaces:
            self.pages.addWidget(page)
        self.rail.chosen.connect(self._switch)
        content = QWidget()
        content.setLayout(row(self.rail, self.pages, spacing=0))
        self.setCentralWidget(content)
        self._on_canvas: list[QAction | QShortcut] = []
        self.setStatusBar(self.status)
        self.commands: dict[str, QAction] = {}
        self._build_menus()
        self.files.said.connect(self._tell)
        self.tuner.said.connect(self._tell)
        self.features.sent.connect(self._show_canvas)
        self.saver.said.connect(self._tell)
        self.explore.examples.wants_table.connect(self.files.open_bundled)
        self.explore.examples.wants_file.connect(self.files.choose_and_open)
        self.explore.classes.testing.wants_file.connect(self.files.choose_test_file)
        self.explore.refreshed.connect(self._refresh)
        self.explore.toolbar.chosen.connect(self._advise)
        self._advise()
        self.setAcceptDrops(True)
        self.setMinimumSize(1180, 620)
        self.resize(1280, 720)
        if self.screen().availableGeometry().height() in range(620, 780):  # a small laptop
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(QByteArray(settings.value("geometry", b"")))  # type: ignore[call-overload]
        self.explore.splitter.restoreState(QByteArray(settings.value("splitter", b"")))  # type: ignore[call-overload]
        self.explore.panes.active.setFocus()
        self._follow()
        self._refresh()

    def _run_posted(self, function: Callable[[], None]) -> None:
        function()

    def _tell(self, text: str, serious: bool) -> None:
        self.workspaces[self.pages.currentIndex()].tell(text, serious)

    def _show_canvas(self, text: str) -> None:
        self.rail.buttons["Explore"].click()
        self.explore.tell(text)

    def _switch(self, index: int) -> None:
        self.pages.setCurrentIndex(index)
        for each in (*self._on_canvas, self.explore.toolbar.group):
            each.setEnabled(index == 0)
        self._advise()

    def _advise(self) -> None:
        index = self.pages.currentIndex()
        self.status.advice.setText(
            list(_WORKSPACES.values())[index][1] if index else self.explore.bench.tool.help
        )

    def _follow(self) -> None:
        self.models.follow(self.editor.document, self.editor.in_gesture)

    def _build_menus(self) -> None:
        menus = {
            title: self.menuBar().addMenu(title) for title in ("&File", "&Edit", "&Tools", "&View")
        }
        for command in commands(self.explore, self.files, self.saver, self.close):
            if command.starts_group:
                menus[command.menu].addSeparator()
            menus[command.menu].addAction(self._action(command))
        self._recent = QMenu("Open &Recent", self)
        menus["&File"].insertMenu(self.commands["settings"], self._recent)
        menus["&File"].aboutToShow.connect(self._list_recent)
        menus["&Tools"].addActions(self.explore.toolbar.group.actions())
        menus["&View"].addSeparator()
        menus["&View"].addActions(self.rail.group.actions())
        menus["&View"].addSeparator()
        themes, group = menus["&View"].addMenu("&Theme"), QActionGroup(self)
        for mode, text in MODES.items():
            action = group.addAction(themes.addAction(text))
            action.setCheckable(True)
            action.setChecked(mode == theme().mode)
            action.triggered.connect(lambda _=False, mode=mode: theme().use(mode))
        for position in range(9):
            shortcut = QShortcut(QKeySequence(str(position + 1)), self)
            self._on_canvas.append(shortcut)
            shortcut.activated.connect(
                lambda position=position: self.explore.classes.pick(position)
            )

    def _action(self, command: Command) -> QAction:
        self.commands[command.name] = action = ThemedAction(self, command.text, command.glyph)
        action.setObjectName(command.name)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        # In mid-gesture only Escape acts: anything else would pull the rows from under the drag.
        allowed = command.name == "escape"
        action.triggered.connect(lambda: (allowed or not self.editor.in_gesture) and command.run())
        if command.on_canvas:
            self._on_canvas.append(action)
        if command.glyph:
            self.explore.toolbar.add(action)
        return action

    def _list_recent(self) -> None:
        self._recent.clear()
        self._recent.setEnabled(bool(recent_files()))
        for path in recent_files():
            action = self._recent.addAction(path.name.replace("&", "&&"))
            action.triggered.connect(lambda _=False, path=path: self.files.open(path))

    def _refresh(self) -> None:
        editor, document = self.editor, self.editor.document
        self.status.refresh()
        self.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')}[*] – SVM Studio")
        self.setWindowModified(document.edited)
        if not editor.in_gesture:
            for name, step in (("undo", editor.undo_label), ("redo", editor.redo_label)):
                self.commands[name].setEnabled(step is not None)
                self.commands[name].setText(f"&{name.title()} {step or ''}".strip())
            for name in ("save", "libsvm", "clear"):
                self.commands[name].setEnabled(len(document.data) > 0)
            for name in ("settings", "test"):
                self.commands[name].setEnabled(isinstance(document.source, Source))
            delete = (
                "&Delete Selected Points" if document.data.drawable else "E&xclude Selected Rows"
            )
            self.commands["delete"].setText(delete)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        url = next(url for url in event.mimeData().urls() if url.isLocalFile())
        self.files.open(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saver.may_close():
            event.ignore()
            return
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("splitter", self.explore.splitter.saveState())
        settings.setValue("theme", theme().mode)
        self.models.close()
        for task in (*self.tasks, self.features.pilot):
            task.close()
