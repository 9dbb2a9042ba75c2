"""A list of a table's columns that can be searched, and picked from many at once."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from svmstudio.engine.arrays import Ints, no_rows
from svmstudio.ui.grid import Cell, Content, Grid
from svmstudio.ui.widgets import column, tip


class ColumnList(QWidget):
    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._more: Sequence[Sequence[str]] = ()
        self._describe: Callable[[int], Cell] = lambda _: Cell("")
        self._listed = no_rows()
        self.search = QLineEdit(placeholderText="Find columns", clearButtonEnabled=True)
        self.search.setAccessibleName("Find columns")
        self.search.setToolTip(
            tip("Lists the columns with this in their name. Enter selects them.")
        )
        self.search.textChanged.connect(self._filter)
        self.grid = grid = Grid("Columns", width=80)
        grid.setShowGrid(False)
        grid.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grid.verticalHeader().hide()
        grid.horizontalHeader().hide()
        grid.picked.connect(self.picked)
        self.search.returnPressed.connect(grid.selectAll)
        self.setLayout(column(self.search, grid))

    @property
    def selected(self) -> Ints:
        return self._listed[self.grid.selected_rows()]

    def select(self, index: int) -> None:
        if index not in self._listed:
            self.search.clear()
        self.grid.selectRow(place := int(self._listed.searchsorted(index)))
        self.grid.scrollTo(self.grid.model().index(place, 0))

    def show_columns(
        self,
        names: Sequence[str],
        describe: Callable[[int], Cell],
        more: Sequence[Sequence[str]] = (),
    ) -> None:
        """`describe` gives what is beside a name. `more`, about the last ones, is searched too."""
        same = names is self._names or tuple(names) == tuple(self._names)
        self._names, self._describe, self._more = names, describe, more
        if same:
            self._show()
        else:
            self.search.blockSignals(True)
            self.search.clear()
            self.search.blockSignals(False)
            self._filter()

    def _filter(self) -> None:
        found = np.full(len(self._names), not (wanted := self.search.text().strip().casefold()))
        for texts in (self._names, *self._more) if wanted else ():
            found[len(found) - len(texts) :] |= np.array(
                [wanted in text.casefold() for text in texts], bool
            )
        self.grid.clearSelection()
        self._listed = found.nonzero()[0]
        self._show()

    def _show(self) -> None:
        listed, names, describe = self._listed, self._names, self._describe

        def cell(row: int, side: int) -> Cell:
            about = describe(index := int(listed[row]))
            return (
                about
                if side
                else Cell(names[index], ink="faint" if about.ink == "faint" else "ink")
            )

        self.grid.show_content(Content(len(listed), 2, cell, ("Column", "Role").__getitem__))
        self.grid.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
