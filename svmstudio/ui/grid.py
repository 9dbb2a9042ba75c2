"""A table view that asks only for the cells on screen, so its size does not matter."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from svmstudio.data.words import as_text, one_line
from svmstudio.engine.arrays import Ints, no_rows
from svmstudio.ui.markers import swatch
from svmstudio.ui.theme import colours, theme
from svmstudio.ui.widgets import LEFT, RIGHT, shortened, tip

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROW = 24  # pixels
_MOST_COPIED = 200_000  # cells
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_ALIGN = int(LEFT), int(RIGHT)


class Cell(NamedTuple):
    text: str
    number: bool = False  # set to the right
    ink: str = "ink"  # these two name colours of the theme
    ground: str = ""
    marker: int | None = None  # a class
    full: str | None = None  # what is copied and edited, if not the text
    help: str = ""


@dataclass(frozen=True)
class Content:
    rows: int = 0
    columns: int = 0
    cell: Callable[[int, int], Cell] = lambda row, column: Cell("")
    heading: Callable[[int], str] = str
    side: Callable[[int], str] = str
    editable: bool = False
    explain: Callable[[int], str] | None = None  # a heading


def next_sorting(now: tuple[int, bool] | None, column: int) -> tuple[int, bool] | None:
    """A column and whether it falls. Clicks on a heading give rising, falling, then no sorting."""
    return (column, False) if not now or now[0] != column else None if now[1] else (column, True)


class _Model(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.content, self._view = Content(), parent

    def rowCount(self, parent: Index | None = None) -> int:
        return self.content.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return self.content.columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS | Qt.ItemFlag.ItemIsEditable if self.content.editable else _FLAGS

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole):
            return None
        cell = self.content.cell(index.row(), index.column())
        if role == _Role.ToolTipRole:
            return tip(cell.help or cell.text[:500] * (len(cell.text) > 12))
        return cell.text if cell.full is None else cell.full

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.typed.emit(index.row(), index.column(), str(value))
        return True

    def headerData(self, section: int, way: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        across, content = way == Qt.Orientation.Horizontal, self.content
        if role == _Role.DisplayRole and section < (content.columns if across else content.rows):
            if not across:
                return content.side(section)
            room, metrics = (
                self._view.columnWidth(section) - 12,
                self._view.horizontalHeader().fontMetrics(),
            )
            lines = content.heading(section).split("\n")  # the header would shorten them as one
            return "\n".join(
                metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines
            )
        if role == _Role.ToolTipRole and across:
            return tip((content.explain or content.heading)(section))
        return None


class _Painter(QStyledItemDelegate):
    """One call a cell, where the stock delegate makes eight."""

    def __init__(self, parent: QTableView, model: _Model) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, c = self._model.content.cell(index.row(), index.column()), colours()
        box, state = option.rect, option.state
        if ground := "chosen" if state & QStyle.StateFlag.State_Selected else cell.ground:
            painter.fillRect(box, QColor(getattr(c, ground)))
        if state & QStyle.StateFlag.State_HasFocus and self._model.content.editable:
            painter.setPen(QColor(c.accent))
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        box = box.adjusted(7, 0, -7, 0)
        if cell.marker is not None:
            swatch(cell.marker).paint(painter, box.left() - 2, box.center().y() - 7, 16, 16)
            box.setLeft(box.left() + 17)
        text = shortened(cell.text, 120)
        if 5 * len(text) > 0.6 * box.width():
            text = option.fontMetrics.elidedText(
                one_line(text), Qt.TextElideMode.ElideMiddle, box.width()
            )
        painter.setPen(QColor(getattr(c, cell.ink)))
        painter.drawText(box, _ALIGN[cell.number], text)


class Grid(QTableView):
    picked = Signal()  # the selection has changed

    def __init__(self, name: str, width: int = 96) -> None:
        super().__init__()
        self._model = _Model(self)
        self.typed = self._model.typed
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self, self._model))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setAcceptDrops(False)
        across, down = self.horizontalHeader(), self.verticalHeader()
        across.setDefaultSectionSize(width)
        down.setMinimumSectionSize(_ROW)
        down.setDefaultSectionSize(_ROW)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultAlignment(RIGHT)
        # A header would otherwise visit every cell of a row or column to see if it is selected.
        unused = QItemSelectionModel(self._model, self)
        for header in (across, down):
            header.setSelectionModel(unused)
        self.selectionModel().selectionChanged.connect(self.picked)
        theme().changed.connect(self.viewport().update)

    @property
    def content(self) -> Content:
        return self._model.content

    def show_content(self, content: Content) -> None:
        """The selection and the scroll position stay, if the shape does."""
        old = self.content
        if (old.rows, old.columns) == (content.rows, content.columns):
            self._model.content = content
            for part in (self, self.horizontalHeader(), self.verticalHeader()):
                part.viewport().update()
        else:
            self._model.beginResetModel()
            self._model.content = content
            self._model.endResetModel()

    def fit_columns(self, least: int = 64, most: int = 170) -> None:
        """To their headings and first rows, unless there are very many."""
        content, width = self.content, self.fontMetrics().horizontalAdvance
        for column in range(min(content.columns, 80)):
            cells = (content.cell(row, column) for row in range(min(content.rows, 12)))
            needs = [width(c.text[:40]) + 18 + 18 * (c.marker is not None) for c in cells]
            needs += [width(line[:40]) + 22 for line in content.heading(column).split("\n")]
            self.setColumnWidth(column, min(max(least, *needs), most))

    def selected_rows(self) -> Ints:
        chosen = np.zeros(self.content.rows, bool)
        for part in self.selectionModel().selection():  # type: ignore[attr-defined]
            chosen[part.top() : part.bottom() + 1] = True
        return chosen.nonzero()[0] if len(chosen) else no_rows()

    def copy(self) -> None:
        """The selected rows under their headings, as many as is reasonable."""
        content, rows = self.content, self.selected_rows()
        rows = rows if len(rows) else np.arange(content.rows)
        columns = range(content.columns)
        lines = [[content.heading(column).partition("\n")[0].rstrip(" ↑↓") for column in columns]]
        for row in rows[: max(1, _MOST_COPIED // max(content.columns, 1))]:
            cells = (content.cell(int(row), column) for column in columns)
            lines.append([cell.text if cell.full is None else cell.full for cell in cells])
        if len(lines) <= len(rows):
            lines.append([f"Only the first {len(lines) - 1:,} rows were copied. Export the rest."])
        text = "\n".join("\t".join(as_text(one_line(cell)) for cell in line) for line in lines)
        QApplication.clipboard().setText(text)

    def event(self, event: QEvent) -> bool:
        own = QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.SelectAll
        if event.type() == QEvent.Type.ShortcutOverride and any(map(event.matches, own)):  # type: ignore[attr-defined]
            event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
