"""Works the real window with mouse and key events, as a user would."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QTableView,
    QWidget,
)

from svmstudio.data.dataset import Dataset
from svmstudio.project.live import LiveModel
from svmstudio.ui.explore.canvas import Canvas
from svmstudio.ui.importing.dialog import ImportDialog
from svmstudio.ui.window import MainWindow

Button: TypeAlias = Qt.MouseButton
Keys: TypeAlias = Qt.KeyboardModifier

LEFT, RIGHT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


def wait_until(condition: Callable[[], object], seconds: int = 180) -> None:
    """Run the event loop until the condition holds, testing it after every batch of events."""
    deadline, tick = QTimer(singleShot=True, interval=1000 * seconds), QTimer(interval=20)
    deadline.start()
    tick.start()
    while not condition():
        assert deadline.isActive(), "the window never reached the expected state"
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def drop(window: QWidget, path: Path) -> None:
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(600, 300), Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
        QApplication.sendEvent(window.windowHandle(), event)


@contextmanager
def answering(path: Path) -> Iterator[None]:
    """Types this name into any file dialog that comes up meanwhile, and lets unsaved work go."""

    def answer() -> None:
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            for box in dialog.findChildren(QLineEdit, "fileNameEdit"):
                box.setText(str(path))
            dialog.accept()
        elif isinstance(dialog, QMessageBox):
            for button in dialog.buttons():
                if dialog.buttonRole(button) == QMessageBox.ButtonRole.DestructiveRole:
                    button.click()

    watch = QTimer(interval=20)
    watch.timeout.connect(answer)
    watch.start()
    try:
        yield
    finally:
        watch.stop()


class Mouse:
    def __init__(self, widget: QWidget, button: Button = LEFT, modifiers: Keys = PLAIN) -> None:
        self.widget, self.button, self.modifiers = widget, button, modifiers

    def _send(self, kind: QMouseEvent.Type, at: QPointF, button: Button, held: Button) -> None:
        at = QPointF(at)
        event = QMouseEvent(kind, at, self.widget.mapToGlobal(at), button, held, self.modifiers)
        QApplication.sendEvent(self.widget, event)

    def press(self, at: QPointF) -> None:
        self._send(QMouseEvent.Type.MouseButtonPress, at, self.button, self.button)

    def move(self, at: QPointF) -> None:
        self._send(QMouseEvent.Type.MouseMove, at, NONE, self.button)

    def release(self, at: QPointF) -> None:
        self._send(QMouseEvent.Type.MouseButtonRelease, at, self.button, NONE)

    def drag(self, start: QPointF, end: QPointF, steps: int = 6) -> None:
        self.press(start)
        for step in range(1, steps + 1):
            self.move(QPointF(start) + (QPointF(end) - QPointF(start)) * (step / steps))
            QApplication.processEvents()
        self.release(end)


class Driver:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.explore, self.editor = window, window.pages.explore, window.editor
        window.show()
        QTest.qWaitForWindowExposed(window)
        window.activateWindow()

    @property
    def live(self) -> LiveModel:
        return self.window.models.active

    @property
    def canvas(self) -> Canvas:
        return self.window.pages.board.panes.active

    @property
    def data(self) -> Dataset:
        return self.editor.document.data

    @property
    def analysis(self) -> Any:
        return self.live.analysis

    def settle(self) -> None:
        """Wait for the fit, its sharp picture, its score and the panels."""
        wait_until(
            lambda: (
                self.window.models.idle
                and self.window.pages.board.models.idle
                and self.window.pages.board.up_to_date
                and not any(t.busy for t in self.window.tasks)
                and self.explore.up_to_date
            )
        )

    def close(self) -> None:
        self.window.may_close = lambda: True  # type: ignore[method-assign]
        self.window.close()
        self.window.deleteLater()

    def open(self, path: Path) -> ImportDialog | None:
        """Drop a file on the window. Returns the import dialog, if that comes up."""
        drop(self.window, path)
        self.settle()
        return self.window.pages.files.dialog

    def table(self, name: str) -> None:
        self.press(self.explore.examples.tabs["Tables"])
        self.press(self.explore.examples.tables[name])
        self.settle()

    def go(self, workspace: str) -> Any:
        self.press(self.window.pages.rail.buttons[workspace])
        return self.window.pages.current

    def pick(self, box: QComboBox, text: str) -> None:
        box.showPopup()
        view = box.view()
        view.setCurrentIndex(view.model().index(box.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)

    def click_cell(self, grid: QTableView, row: int, column: int, modifiers: Keys = PLAIN) -> None:
        grid.scrollTo(index := grid.model().index(row, column))
        QTest.mouseClick(grid.viewport(), LEFT, modifiers, grid.visualRect(index).center())

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(self.canvas.box.mapViewToScene(QPointF(x, y)))

    def mouse(self, button: Button = LEFT, modifiers: Keys = PLAIN) -> Mouse:
        return Mouse(self.canvas.viewport(), button, modifiers)

    def click(self, x: float, y: float, button: Button = LEFT) -> None:
        self.mouse(button).drag(self.pixel(x, y), self.pixel(x, y), steps=0)

    def drag(self, start: Sequence[float], end: Sequence[float], modifiers: Keys = PLAIN) -> None:
        self.mouse(modifiers=modifiers).drag(self.pixel(*start), self.pixel(*end))

    def press(self, button: QWidget) -> None:
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT)

    def tool(self, name: str) -> None:
        self.press(self.explore.toolbar.buttons[name])

    def example(self, key: str) -> None:
        self.press(self.explore.examples.buttons[key])

    def pick_class(self, position: int) -> None:
        tree = self.explore.classes.tree
        at = tree.visualRect(tree.model().index(position, 0)).topLeft() + QPoint(40, 8)
        QTest.mouseClick(tree.viewport(), LEFT, PLAIN, at)

    def control(self, name: str) -> Any:
        forms = self.explore.model.form, self.explore.examples.form, self.explore.classes.testing
        return next(filter(None, (form.control(name) for form in forms)), None)

    def choose(self, name: str, text: str) -> None:
        self.pick(self.control(name).box, text)
        assert self.control(name).box.currentText() == text

    def type(self, box: QLineEdit, text: object) -> None:
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def set(self, name: str, value: object) -> None:
        self.type(self.control(name).box, value)
