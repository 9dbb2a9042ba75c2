"""A table of scores with their spreads, which sorts and copies."""

import math
import re
from html import escape

from PySide6.QtCore import QMimeData, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from svmstudio.data.words import as_text
from svmstudio.project.findings import Entry, Findings
from svmstudio.ui.theme import class_colour, colours, font
from svmstudio.ui.widgets import LEFT, shortened, tip

ROW = 35  # pixels
_CENTRE = Qt.AlignmentFlag.AlignCenter


def model_colour(at: int) -> str:
    """In another order than the classes', so that the two are not taken for each other."""
    return class_colour((7, 2, 4, 9, 3, 8, 10, 5, 6, 0, 1)[at % 11])


class _Painter(QStyledItemDelegate):
    def __init__(self, table: "FindingsTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        c, box, row = colours(), option.rect, self._table.order[index.row()]
        entry = self._table.findings.rows[row][index.column()]
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(c.chosen))
        wordy = not index.column() or (math.isnan(entry.value) and len(entry.text) > 1)
        box = box.adjusted(6 * wordy, 2, 0, -2)
        if not index.column() and row < self._table.coloured:
            painter.fillRect(
                box.left(), box.top() + 4, 4, box.height() - 8, QColor(model_colour(row))
            )
        box = box.adjusted(10 * (not index.column() and self._table.coloured > 0), 0, 0, 0)
        unfinished = re.fullmatch(r"(± [\d.]+, )?\d+ of \d+ done", entry.aside)
        lines = (
            (entry.text, font(13, entry.best), c.ink),
            (entry.aside, font(10), c.bad if entry.warning and not unfinished else c.muted),
        )
        for place, (text, face, ink) in enumerate(lines):
            painter.setFont(face)
            painter.setPen(QColor(ink))
            line = box.adjusted(0, 18 * place, 0, -13 * (1 - place)) if entry.aside else box
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(line, int(LEFT if wordy else _CENTRE), text)


class FindingsTable(QTableWidget):
    picked = Signal(int)  # a row, as the findings have them

    def __init__(self, name: str) -> None:
        super().__init__()
        self.findings, self.order, self.coloured = Findings([], []), list[int](), 0
        self._sorted: tuple[str, bool] | None = None
        self._picked, self.caption = 0, ""  # which goes with a copy
        self.setAccessibleName(name)
        self.setItemDelegate(_Painter(self))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.itemSelectionChanged.connect(self._pick)

    def sizeHint(self) -> QSize:
        return QSize(400, 38 + ROW * self.rowCount())

    def show_findings(
        self, findings: Findings, coloured: int = 0, picked: int | None = None
    ) -> None:
        """The last row stays last if it is not a result like the others."""
        self.findings, self.coloured = findings, coloured
        self._picked = -1 if picked is None else picked
        names, rows = [name for name, _ in findings.headings], findings.rows
        self.order, side = list(range(len(rows))), -1
        if self._sorted and self._sorted[0] in names:
            side, rising = names.index(self._sorted[0]), self._sorted[1]
            free = len(rows) - bool(rows and rows[-1][0].aside in ("no model", "1 is best"))

            def key(row: int) -> tuple[bool, float, str]:
                entry = rows[row][side]
                gap = math.isnan(entry.value)
                return gap == rising, 0.0 if gap else entry.value, entry.text

            self.order[:free] = sorted(self.order[:free], key=key, reverse=not rising)
        self.blockSignals(True)
        self.setRowCount(len(rows))
        self.setColumnCount(len(names))
        for at, (name, help_) in enumerate(findings.headings):
            arrow = " ↓ ↑"[2 * rising : 2 * rising + 2] if at == side else ""
            self.setHorizontalHeaderItem(
                at, heading := QTableWidgetItem(shortened(name, 30) + arrow)
            )
            heading.setToolTip(tip(help_ or name))
            self._fill(at, heading.text())
        self.clearSelection()
        if picked is not None and picked < len(rows):
            across = self.horizontalScrollBar().value()
            self.selectRow(self.order.index(picked))
            self.horizontalScrollBar().setValue(across)
        self.blockSignals(False)
        self.updateGeometry()

    def _fill(self, side: int, heading: str) -> None:
        width = self.fontMetrics().horizontalAdvance
        needs = [int(0.93 * width(heading)) + 14]
        for place, row in enumerate(self.order):
            entry = self.findings.rows[row][side]
            self.setItem(place, side, item := QTableWidgetItem(_plain(entry)))
            item.setToolTip(tip(entry.warning or entry.text * (len(entry.text) > 20)))
            needs += [
                width(entry.text) + (14 if side else 26),
                int(0.8 * width(entry.aside)) + (8 if side else 26),
            ]
        self.setColumnWidth(side, min(max(needs), 230 if not side else 330))

    def _sort(self, side: int) -> None:
        name = self.findings.headings[side][0]
        self._sorted = name, self._sorted == (name, False)
        self.show_findings(
            self.findings, self.coloured, self._picked if self._picked >= 0 else None
        )

    def _pick(self) -> None:
        if self.selectedItems():
            self.picked.emit(self.order[self.selectedItems()[0].row()])

    def copy(self) -> None:
        """As text for a spreadsheet, and with its bold figures for a word processor."""
        lines = [[Entry(name) for name, _ in self.findings.headings]]
        lines += [self.findings.rows[row] for row in self.order]
        texts = [[as_text(_plain(entry).replace("−", "-")) for entry in line] for line in lines]
        rows = (
            "".join(
                f"<td><b>{escape(text)}</b></td>" if entry.best else f"<td>{escape(text)}</td>"
                for entry, text in zip(*both, strict=True)
            )
            for both in zip(lines, texts, strict=True)
        )
        caption, clip = as_text(self.caption), QMimeData()
        clip.setText("\n".join([*map("\t".join, texts), *[caption] * bool(caption)]))
        clip.setHtml(f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table><p>{escape(caption)}</p>")
        QApplication.clipboard().setMimeData(clip)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


def _plain(entry: Entry) -> str:
    bare = not entry.aside or entry.aside.startswith("±")
    return f"{entry.text} {entry.aside}".strip() if bare else f"{entry.text} ({entry.aside})"
