"""The table itself: sorted, edited, and with the same selection as the canvas."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QTableView

from svmstudio.data.columns import Columns
from svmstudio.data.dataset import DataError
from svmstudio.data.numbers import written
from svmstudio.engine.arrays import Ints, no_rows
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.grid import Cell, Content, Grid, next_sorting


class DataSheet(Grid):
    refused = Signal(str)
    selected = Signal()
    looked_at = Signal(int)  # a column

    def __init__(self, bench: Bench) -> None:
        super().__init__("Table")
        self._bench = bench
        self.columns = Columns(bench.data)
        self._rows: Ints = no_rows()  # those on show, in their order
        self._sorted: tuple[int, bool] | None = None
        self._only: Ints | None = None  # ids
        self._order: Ints | None = None  # ids, as they stood when they were sorted
        self._origin: object = None
        self._quiet = False
        self.setEditTriggers(
            QTableView.EditTrigger.DoubleClicked
            | QTableView.EditTrigger.EditKeyPressed
            | QTableView.EditTrigger.AnyKeyPressed
        )
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.typed.connect(self._edit, Qt.ConnectionType.QueuedConnection)
        self.picked.connect(self._select)
        self.selectionModel().currentColumnChanged.connect(self._moved)

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and not self._quiet:
            self.looked_at.emit(index.column())

    @property
    def filtered(self) -> bool:
        return self._only is not None

    def refresh(self) -> None:
        document = self._bench.editor.document
        fresh, self._origin = document.origin is not self._origin, document.origin
        if fresh:
            self._sorted = self._only = self._order = None
        data, old = document.data, self.columns.data
        self.columns = Columns(data)
        if self._order is not None and data.ids is not old.ids and self._sorted:
            self._order = self._ordered(*self._sorted)
        rows = np.arange(len(data)) if self._order is None else data.rows_of(self._order)
        self._rows = rows if self._only is None else rows[np.isin(data.ids[rows], self._only)]
        self._show()
        if fresh:
            self.forget_selection()
            self.fit_columns()
            self.scrollTo(self.model().index(0, 0))

    def show_only_selected(self, only: bool) -> None:
        self._only = self._bench.selection if only else None
        self.refresh()
        self.forget_selection()

    def forget_selection(self) -> None:
        """Leave it to the shared selection, and bring the first row of that into view."""
        self._quiet = True
        self.clearSelection()
        self._quiet = False
        if len(places := np.isin(self._rows, self._bench.selected).nonzero()[0]):
            self.verticalScrollBar().setValue(max(int(places[0]) - 2, 0))

    def _show(self) -> None:
        columns, rows, data = self.columns, self._rows, self.columns.data
        state = np.zeros(len(data), np.uint8)
        state[data.test_rows], state[data.excluded_rows] = 1, 2
        lit, unused = np.zeros(len(data), bool), np.zeros(len(columns), bool)
        lit[self._bench.selected], unused[data.ignored + columns.lead] = True, True

        def cell(place: int, column: int) -> Cell:
            row = rows[place]
            value, ground = columns.cell(row, column), "chosen" if lit[row] else ""
            ink = "faint" if state[row] == 2 or unused[column] else "ink"
            if isinstance(value, str):
                marker = int(data.y[row]) if column == columns.target else None
                return Cell(value, False, ink, ground, marker)
            if value != value:
                return Cell(
                    "missing", columns.levels(column) is None, "faint", ground or "field", full=""
                )
            return Cell(
                f"{value:.0f}" if 1e6 <= abs(value) < 1e11 else f"{value:.6g}",
                True,
                ink,
                ground,
                full=written(value),
            )

        def side(place: int) -> str:
            number = data.ids[row := rows[place]]
            number = number + 1 if number >= 0 else number + len(data.held) + 1
            return f"{('', 'test ', 'out ')[state[row]]}{number}"

        def heading(column: int) -> str:
            arrow = " ↑↓"[1 + self._sorted[1]] if self._sorted and self._sorted[0] == column else ""
            return f"{columns.names[column]} {arrow}".strip()

        self._quiet = True
        self.show_content(Content(len(rows), len(columns), cell, heading, side, editable=True))
        self._quiet = False
        marked = 30 * bool(len(data.held) or len(data.excluded))
        self.verticalHeader().setFixedWidth(22 + 8 * len(str(data.ids.max(initial=1))) + marked)

    def _ordered(self, column: int, falling: bool) -> Ints:
        return self.columns.data.ids[self.columns.order(column)[:: -1 if falling else 1]]

    def _sort(self, column: int) -> None:
        self._sorted = next_sorting(self._sorted, column)
        self._order = self._ordered(*self._sorted) if self._sorted else None
        self.refresh()
        self.forget_selection()
        self.scrollToTop()
        self.looked_at.emit(column)

    def _select(self) -> None:
        if not self._quiet:
            self._bench.selection = np.sort(self.columns.data.ids[self._rows[self.selected_rows()]])
            self._show()
            self.selected.emit()

    def _edit(self, place: int, column: int, text: str) -> None:
        try:
            self._bench.edit("Edit cell", self.columns.edited(int(self._rows[place]), column, text))
        except DataError as error:
            self.refused.emit(str(error))
