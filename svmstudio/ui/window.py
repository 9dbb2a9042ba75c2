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
from PySide6.QtWidgets import QMainWindow, QMenu

from svmstudio.data.source import Source
from svmstudio.project.comparison import Comparison
from svmstudio.project.document import Document
from svmstudio.project.editor import Editor
from svmstudio.project.storage.archive import MODEL, PROJECT, kind_of
from svmstudio.ui.commands import ABOVE_LESSONS, Command, commands
from svmstudio.ui.figures.exports import Exports
from svmstudio.ui.files import recent_files
from svmstudio.ui.help import Help
from svmstudio.ui.recovery import Recovery
from svmstudio.ui.session import Session
from svmstudio.ui.status_bar import StatusBar
from svmstudio.ui.theme import MODES, theme
from svmstudio.ui.widgets import ThemedAction
from svmstudio.ui.workspaces import Workspaces


class MainWindow(QMainWindow):
    _posted = Signal(object)

    def __init__(self, document: Document | None = None) -> None:
        super().__init__()
        settings, post = QSettings(), self._posted.emit
        theme().use(str(settings.value("theme", "system")))
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self.editor = Editor(document or Document().with_example("moons"))
        self.models = Comparison(post)
        self.editor.listeners.append(self._follow)
        self.pages = pages = Workspaces(self.editor, self.models, post)
        self.session = Session(pages, post)
        self.recovery, self.exports = (
            Recovery(pages, self.session, post),
            Exports(pages, self.session, post),
        )
        self.tasks = [self.session.task, self.session.opener, self.exports.task, *pages.tasks]
        self.status = StatusBar(self.models, self.tasks)
        self.setCentralWidget(pages)
        self.setStatusBar(self.status)
        self.help = Help(pages)
        self.commands: dict[str, QAction] = {}
        self._on_canvas: list[QAction | QShortcut] = []
        self._build_menus()
        pages.files.wants.connect(self.open)
        pages.files.pasted.connect(self._paste)
        for signal in (
            pages.refreshed,
            pages.switched,
            self.session.changed,
            *(task.changed for task in pages.tasks),
        ):
            signal.connect(self._refresh)
        for signal in (pages.switched, pages.explore.toolbar.chosen):
            signal.connect(self._switched)
        self.setAcceptDrops(True)
        self.setMinimumSize(1180, 620)
        self.resize(1280, 720)
        if self.screen().availableGeometry().height() in range(620, 780):  # a small laptop
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(QByteArray(settings.value("geometry", b"")))  # type: ignore[call-overload]
        pages.explore.splitter.restoreState(QByteArray(settings.value("splitter", b"")))  # type: ignore[call-overload]
        pages.explore.panes.active.setFocus()
        self._switched()
        self._follow()
        self._refresh()
        self.recovery.offer()

    def open(self, path: Path) -> None:
        """A project, a model or a table. In Predict, a table is one to predict."""
        pages, kind = self.pages, kind_of(path)
        pages.leave_lesson()
        if kind == PROJECT:
            self.session.open(path)
        elif kind == MODEL:
            pages.go("Predict")
            pages.predict.open_model(path)
        elif pages.current is pages.predict:
            pages.predict.apply_to(Source.of(path))
        else:
            pages.files.open(path)

    def offer_last_project(self) -> None:
        last = recent_files()[:1]
        if (
            last
            and last[0].is_file()
            and kind_of(last[0]) == PROJECT
            and not self.pages.banner.isVisible()
        ):
            self.pages.banner.offer(
                f"Last time you worked on {last[0].name}.", {"Open it": lambda: self.open(last[0])}
            )

    def _paste(self, source: Source) -> None:
        pages = self.pages
        pages.leave_lesson()
        (pages.predict.apply_to if pages.current is pages.predict else pages.files.open_pasted)(
            source
        )

    def _run_posted(self, function: Callable[[], None]) -> None:
        function()

    def _switched(self) -> None:
        explore = self.pages.explore
        for each in (*self._on_canvas, explore.toolbar.group):
            each.setEnabled(self.pages.current is explore)
        self.status.advice.setText(self.pages.advice)

    def _follow(self) -> None:
        self.models.follow(self.editor.document, self.editor.in_gesture)

    def _build_menus(self) -> None:
        menus = {
            title: self.menuBar().addMenu(title)
            for title in ("&File", "&Edit", "&Tools", "&View", "&Help")
        }
        for command in commands(self.pages, self.session, self.exports, self.help, self.close):
            if command.starts_group:
                menus[command.menu].addSeparator()
            menus[command.menu].addAction(self._action(command))
        self.pages.lesson_actions = [self.commands[name] for name in ABOVE_LESSONS]
        self._recent = QMenu("Open &Recent", self)
        menus["&File"].insertMenu(self.commands["settings"], self._recent)
        menus["&File"].aboutToShow.connect(self._list_recent)
        menus["&Tools"].addActions(self.pages.explore.toolbar.group.actions())
        menus["&View"].addSeparator()
        menus["&View"].addActions(self.pages.rail.group.actions())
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
                lambda position=position: self.pages.explore.classes.pick(position)
            )

    def _action(self, command: Command) -> QAction:
        self.commands[command.name] = action = ThemedAction(self, command.text, command.glyph)
        action.setObjectName(command.name)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        # In mid-gesture only Escape acts: anything else would pull the rows from under the drag.
        allowed = command.name == "escape"
        if command.ticked is None:
            action.triggered.connect(
                lambda: (allowed or not self.pages.board.editor.in_gesture) and command.run()
            )
        else:
            action.setCheckable(True)
            action.toggled.connect(command.run)
        if command.on_canvas:
            self._on_canvas.append(action)
        if command.glyph:
            self.pages.explore.toolbar.add(action)
        return action

    def _list_recent(self) -> None:
        self._recent.clear()
        self._recent.setEnabled(bool(recent_files()))
        for path in recent_files():
            action = self._recent.addAction(path.name.replace("&", "&&"))
            action.triggered.connect(lambda _=False, path=path: self.open(path))

    def _refresh(self) -> None:
        board, document = self.pages.board, self.editor.document
        editor, self.status.models = board.editor, board.models
        self.status.refresh()
        title = self.session.path.name if self.session.path else document.title
        self.setWindowTitle(f"{title.replace('[*]', '[*][*]')}[*] – SVM Studio")
        self.setWindowModified(self.session.modified)
        if not editor.in_gesture:
            for name, step in (("undo", editor.undo_label), ("redo", editor.redo_label)):
                self.commands[name].setEnabled(step is not None)
                self.commands[name].setText(f"&{name.title()} {step or ''}".strip())
            own, filled, read = (
                board is self.pages.explore,
                len(document.data) > 0,
                isinstance(document.source, Source),
            )
            # A lesson hides the user's document, which must not be edited out of sight.
            for names, enabled in (
                ("csv libsvm", filled),
                ("clear", own and filled),
                ("settings test", own and read),
                ("pin next", own),
            ):
                for name in names.split():
                    self.commands[name].setEnabled(enabled)
            delete = (
                "&Delete Selected Points" if document.data.drawable else "E&xclude Selected Rows"
            )
            self.commands["delete"].setText(delete)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        url = next(url for url in event.mimeData().urls() if url.isLocalFile())
        self.open(Path(url.toLocalFile()))

    def may_close(self) -> bool:
        if self.pages.saver.task.busy:
            self.pages.tell("An export is still being written. Wait for it, or cancel it.", True)
            return False
        return self.session.may_leave()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close():
            event.ignore()
            return
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("splitter", self.pages.explore.splitter.saveState())
        settings.setValue("theme", theme().mode)
        self.pages.stop_canvases()
        for task in (*self.tasks, self.pages.features.pilot):
            task.close()
        self.recovery.close()
