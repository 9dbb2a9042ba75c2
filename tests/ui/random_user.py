"""Someone who works whatever is on show at random, without waiting for any job to end."""

from collections import deque
from pathlib import Path

import numpy as np
import pandas as pd
import shiboken6
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
    QWidget,
)

from svmstudio.ui.selftest.driver import LEFT, PLAIN, RIGHT, Mouse, drop

TYPED = "0", "1", "2", "7", "30", "0.5", "0,25", "-3", "1e-9", "1e30", "nan", "", "<b>x", "=A1"
KEYS = "Return", "Escape", "Delete", "Up", "Down", "Left", "Right", "Space", "Tab", "2", "E"


def write_tables(folder):
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(60, 4)).round(2), columns=[*"abcd"])
    kind = np.where(x.a + x.b > 0, "ill", "well")
    x.assign(outcome=kind).to_csv(folder / "plain.csv", index=False)
    x.assign(dose=(x.a * 3 + x.c).round(2)).to_csv(folder / "numbers.csv", index=False)
    mixed = x.mask(random.random(x.shape) < 0.1).assign(site=random.choice([*"pqr"], 60))
    mixed.assign(grade=random.choice([*"ABC"], 60)).to_csv(
        folder / "gaps.csv", sep=";", decimal=","
    )
    wide = pd.DataFrame(random.normal(size=(24, 150))).add_prefix("g").assign(outcome=kind[:24])
    wide.to_csv(folder / "wide.csv", index=False)
    rows = (f"{(-1) ** i} {1 + i % 7}:1 {10 + i * 37 % 5000}:{i % 3 + 1}\n" for i in range(50))
    (folder / "sparse.libsvm").write_text("".join(rows))
    (folder / "tiny.csv").write_text("a,outcome\n1,x\n2,y\n3,y\n")
    (folder / "empty.csv").write_text("")
    (folder / "broken.svmproj").write_bytes(b"PK\3\4 and no more")


def _drag(widget, start, end, steps, button=LEFT):
    try:
        Mouse(widget, button).drag(start, end, steps)
    except RuntimeError:
        assert not shiboken6.isValid(widget)  # a result that arrived meanwhile has replaced it


class RandomUser:
    def __init__(self, folder, seed):
        self.folder, self.random, self.trail = folder, np.random.default_rng(seed), deque(maxlen=25)
        write_tables(folder)
        self.watch = QTimer(interval=15)
        # An answer can bring up another dialog, and a timer does not fire inside its own slot.
        self.watch.timeout.connect(lambda: QTimer.singleShot(0, self._answer))

    def any_of(self, things):
        return things[self.random.integers(len(things))] if things else None

    def _file(self):
        return self.any_of(sorted(path for path in self.folder.iterdir() if path.is_file()))

    def _answer(self):
        """Dialogs and menus that block until they are closed."""
        shown = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
        blocking = (w for kind in (QMessageBox, QFileDialog) for w in shown if isinstance(w, kind))
        dialog = next(blocking, None)
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.setActiveAction(self.any_of(menu.actions()))
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu.close()
        elif isinstance(dialog, QMessageBox):
            self.any_of(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog) and self.random.random() < 0.2:
            dialog.reject()
        elif isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = f"out{self.random.integers(3)}{Path((dialog.selectedFiles() or [''])[0]).suffix}"
            path = self.folder / name if saving else self._file()
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

    def act(self, window):
        root = QApplication.activeModalWidget() or window
        deeds = {
            self._click: 8, self._choose: 5, self._slide: 2, self._type: 2, self._point: 4,
            self._draw: 4, self._tab: 2, self._key: 2, self._pause: 2,
        }  # fmt: skip
        if root is window:
            deeds |= {self._command: 3, self._drop: 0.7, self._switch: 1.5}
        weights = np.array([*deeds.values()])
        deed = [*deeds][self.random.choice(len(deeds), p=weights / weights.sum())]
        self.trail.append(deed.__name__)
        deed(root)
        if (popup := QApplication.activePopupWidget()) and not isinstance(popup, QMenu):
            popup.close()
        QTest.qWait(1)

    def _find(self, root, *kinds):
        found = [w for kind in kinds for w in root.findChildren(kind) if w.isVisible()]
        if widget := self.any_of([w for w in found if w.isEnabled()]):
            name = widget.accessibleName() or widget.property("text") or ""
            self.trail[-1] += f" {type(widget).__name__} {name}"
        return widget

    def _within(self, widget):
        return QPointF(*self.random.random(2) * widget.size().toTuple())

    def _click(self, root):
        if button := self._find(root, QAbstractButton):
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))

    def _choose(self, root):
        if (box := self._find(root, QComboBox)) and box.count():
            index = int(self.random.integers(box.count()))
            self.trail[-1] += f" {box.itemText(index)}"
            if box.model().index(index, 0).flags() & Qt.ItemFlag.ItemIsEnabled:
                box.setCurrentIndex(index)
                box.activated.emit(index)

    def _slide(self, root):
        if slider := self._find(root, QSlider):
            _drag(slider, self._within(slider), self._within(slider) / 2, 2)

    def _type(self, root):
        if box := self._find(root, QLineEdit):
            self.trail[-1] += f" {(text := self.any_of(TYPED))}"
            box.selectAll()
            QTest.keyClicks(box, text)
            QTest.keyClick(box, Qt.Key.Key_Return)

    def _point(self, root):
        if view := self._find(root, QAbstractItemView):
            at = (self._within(view.viewport()) * self.any_of([1, 0.3])).toPoint()
            QTest.mouseClick(view.viewport(), LEFT, PLAIN, at)
            if self.random.random() < 0.3:
                QTest.mouseDClick(view.viewport(), LEFT, PLAIN, at)

    def _draw(self, root):
        if not (view := self._find(root, QGraphicsView)):
            return
        area = view.viewport()
        start, end, roll = self._within(area), self._within(area), self.random.random()
        if roll < 0.1:
            turn, phase = QPoint(0, self.any_of([-600, 240])), Qt.ScrollPhase.NoScrollPhase
            none = Qt.MouseButton.NoButton
            wheel = QWheelEvent(start, start, QPoint(), turn, none, PLAIN, phase, False)
            QApplication.sendEvent(area, wheel)
        else:
            steps = self.any_of([0, 3])
            _drag(area, start, end if steps else start, steps, RIGHT if roll < 0.2 else LEFT)

    def _tab(self, root):
        if (bar := self._find(root, QTabBar)) and bar.count():
            place = bar.tabRect(int(self.random.integers(bar.count()))).center()
            QTest.mouseClick(bar, LEFT, PLAIN, place)

    def _key(self, root):
        self.trail[-1] += f" {(key := self.any_of(KEYS))}"
        focus = root.focusWidget()
        QTest.keyClick(focus if isinstance(focus, QWidget) else root, Qt.Key[f"Key_{key}"])

    def _pause(self, _):
        QTest.qWait(self.any_of([10, 30, 300]))

    def _command(self, window):
        name = self.any_of(sorted(window.commands.keys() - {"quit"}) + ["undo", "redo"] * 4)
        self.trail[-1] += f" {name}"
        window.commands[name].trigger()

    def _drop(self, window):
        self.trail[-1] += f" {(path := self._file()).name}"
        drop(window, path)

    def _switch(self, window):
        self.trail[-1] += f" {(name := self.any_of(['Explore', *window.pages.rail.buttons]))}"
        QTest.mouseClick(window.pages.rail.buttons[name], LEFT)
