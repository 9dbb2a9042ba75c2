"""Works the real window with mouse and key events, as a user would."""

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, RIGHT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


def wait_until(condition, seconds=120):
    """Run the event loop until the condition holds, testing it after every batch of events."""
    deadline, tick = QTimer(singleShot=True, interval=1000 * seconds), QTimer(interval=20)
    deadline.start()
    tick.start()
    while not condition():
        assert deadline.isActive(), "the window never reached the expected state"
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def drop(window, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(600, 300), Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
        QApplication.sendEvent(window.windowHandle(), event)


class Mouse:
    def __init__(self, widget, button=LEFT, modifiers=PLAIN):
        self.widget, self.button, self.modifiers = widget, button, modifiers

    def _send(self, kind, at, button, held):
        at = QPointF(at)
        event = QMouseEvent(kind, at, self.widget.mapToGlobal(at), button, held, self.modifiers)
        QApplication.sendEvent(self.widget, event)

    def press(self, at):
        self._send(QMouseEvent.Type.MouseButtonPress, at, self.button, self.button)

    def move(self, at):
        self._send(QMouseEvent.Type.MouseMove, at, NONE, self.button)

    def release(self, at):
        self._send(QMouseEvent.Type.MouseButtonRelease, at, self.button, NONE)

    def drag(self, start, end, steps=6):
        self.press(start)
        for step in range(1, steps + 1):
            self.move(QPointF(start) + (QPointF(end) - QPointF(start)) * (step / steps))
            QApplication.processEvents()
        self.release(end)


class Driver:
    def __init__(self, window):
        self.window, self.explore, self.editor = window, window.pages.explore, window.editor
        window.show()
        QTest.qWaitForWindowExposed(window)
        window.activateWindow()

    @property
    def live(self):
        return self.window.models.active

    @property
    def canvas(self):
        return self.window.pages.board.panes.active

    @property
    def data(self):
        return self.editor.document.data

    @property
    def analysis(self):
        return self.live.scene.analysis

    def settle(self):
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

    def close(self):
        self.window.may_close = lambda: True
        self.window.close()
        self.window.deleteLater()

    def open(self, path):
        """Drop a file on the window. Returns the import dialog, if that comes up."""
        drop(self.window, path)
        self.settle()
        return self.window.pages.files.dialog

    def table(self, name):
        self.press(self.explore.examples.tabs["Tables"])
        self.press(self.explore.examples.tables[name])
        self.settle()

    def go(self, workspace):
        self.press(self.window.pages.rail.buttons[workspace])
        return self.window.pages.current

    def pick(self, box, text):
        box.showPopup()
        view = box.view()
        view.setCurrentIndex(view.model().index(box.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)

    def click_cell(self, grid, row, column, modifiers=PLAIN):
        grid.scrollTo(index := grid.model().index(row, column))
        QTest.mouseClick(grid.viewport(), LEFT, modifiers, grid.visualRect(index).center())

    def pixel(self, x, y):
        return self.canvas.box.mapViewToScene(QPointF(x, y))

    def mouse(self, button=LEFT, modifiers=PLAIN):
        return Mouse(self.canvas.viewport(), button, modifiers)

    def click(self, x, y, button=LEFT):
        self.mouse(button).drag(self.pixel(x, y), self.pixel(x, y), steps=0)

    def drag(self, start, end, modifiers=PLAIN):
        self.mouse(modifiers=modifiers).drag(self.pixel(*start), self.pixel(*end))

    def press(self, button):
        assert button.isVisible()
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT)

    def tool(self, name):
        self.press(self.explore.toolbar.buttons[name])

    def example(self, key):
        self.press(self.explore.examples.buttons[key])

    def pick_class(self, position):
        tree = self.explore.classes.tree
        at = tree.visualItemRect(tree.topLevelItem(position)).topLeft() + QPoint(40, 8)
        QTest.mouseClick(tree.viewport(), LEFT, PLAIN, at)

    def control(self, name):
        forms = self.explore.model.form, self.explore.examples.form, self.explore.classes.testing
        return next(filter(None, (form.control(name) for form in forms)), None)

    def choose(self, name, text):
        self.pick(self.control(name).box, text)
        assert self.control(name).box.currentText() == text

    def type(self, box, text):
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def set(self, name, value):
        self.type(self.control(name).box, value)
