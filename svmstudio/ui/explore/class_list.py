"""The classes: pick the one to draw, add, rename or remove. And which points are for testing."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from svmstudio.data.dataset import DataError, Dataset
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.markers import swatch
from svmstudio.ui.testing_form import TestingForm
from svmstudio.ui.theme import theme
from svmstudio.ui.widgets import RIGHT, Card, icon_button, tip


class _ReadOnly(QStyledItemDelegate):
    def createEditor(  # type: ignore[override]
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        return None


class ClassList(Card):
    refused = Signal(str)

    def __init__(self, bench: Bench) -> None:
        super().__init__("Classes")
        self._bench = bench
        self._shown: dict[int, str] = {}
        self.tree = tree = QTreeWidget(columnCount=2)
        tree.setRootIsDecorated(False)
        tree.setHeaderHidden(True)
        tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        tree.setAccessibleName("Class to draw")
        tree.setMinimumHeight(54)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        tree.setItemDelegateForColumn(1, _ReadOnly(tree))
        tree.currentItemChanged.connect(self._picked)
        tree.itemChanged.connect(self._renamed, Qt.ConnectionType.QueuedConnection)
        self.rename = icon_button(self, "Rename the class", "pencil-simple", self._start_renaming)
        self.remove = icon_button(self, "Remove the class and its points", "minus", self._remove)
        self.add = icon_button(self, "Add a class", "plus", self._add)
        for button in (self.rename, self.remove, self.add):
            self.header.addWidget(button)
        self.testing = TestingForm(bench.editor)
        self.body.addWidget(tree, 1)
        self.body.addWidget(self.testing)
        theme().changed.connect(self._rebuild)

    def refresh(self) -> None:
        data = self._bench.data
        self.testing.refresh()
        for button in (self.add, self.remove):
            button.setVisible(data.drawable)
        self.rename.setVisible(data.response is None)
        self.heading.setText("CLASSES" if data.drawable or len(data.classes) > 1 else "ROWS")
        if list(data.classes.items()) != list(self._shown.items()):
            self._rebuild()
        self.tree.blockSignals(True)
        for item, (k, count) in zip(self._items(), data.training_counts.items(), strict=True):
            tests = data.test_counts[k]
            item.setText(1, f"{count:,} + {tests:,} test" if tests else f"{count:,}")
        self.tree.blockSignals(False)

    def pick(self, position: int) -> None:
        if item := self.tree.topLevelItem(position):
            self.tree.setCurrentItem(item)

    def _items(self) -> list[QTreeWidgetItem]:
        return self.tree.findItems("", Qt.MatchFlag.MatchContains)

    def _rebuild(self) -> None:
        data = self._bench.data
        self._shown = dict(data.classes)
        if self._bench.brush not in data.classes:
            self._bench.brush = next(iter(data.classes))
        self.tree.blockSignals(True)
        self.tree.clear()
        for position, (k, name) in enumerate(data.classes.items(), 1):
            item = QTreeWidgetItem(self.tree, [name])
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setIcon(0, swatch(k))
            item.setTextAlignment(1, RIGHT)
            key = f" or press {position}" if position < 10 else ""
            item.setToolTip(0, tip(f"{name}: click{key} to choose it, double-click to rename it."))
            if k == self._bench.brush:
                self.tree.setCurrentItem(item)
        self.tree.blockSignals(False)
        self.remove.defaultAction().setEnabled(len(data.classes) > 1)
        self.refresh()

    def _picked(self, item: QTreeWidgetItem) -> None:
        self._bench.brush = list(self._shown)[self.tree.indexOfTopLevelItem(item)]

    def _start_renaming(self) -> None:
        if self.tree.state() != QTreeWidget.State.EditingState:
            self.tree.edit(self.tree.currentIndex().siblingAtColumn(0))

    def _renamed(self) -> None:
        typed = dict(zip(self._shown, (item.text(0) for item in self._items()), strict=True))
        for k in (k for k in typed if typed[k] != self._shown[k]):
            self._edit("Rename class", lambda data: data.with_class_name(k, typed[k]))  # noqa: B023
        self._rebuild()

    def _add(self) -> None:
        self._edit("Add class", Dataset.with_new_class)
        self.refresh()
        self.pick(len(self._shown) - 1)

    def _remove(self) -> None:
        self._edit("Remove class", lambda data: data.without_class(self._bench.brush))

    def _edit(self, label: str, change: Callable[[Dataset], Dataset]) -> None:
        try:
            self._bench.edit(label, change(self._bench.data))
        except DataError as error:
            self.refused.emit(str(error))
