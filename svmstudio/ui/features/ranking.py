"""Every feature in rank order, with its figures."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from svmstudio.data.numbers import written
from svmstudio.project.shortlist import NEAR, Shortlist
from svmstudio.project.shortlist_tables import ranking_columns
from svmstudio.ui.grid import Cell, Content, Grid, next_sorting
from svmstudio.ui.widgets import column, label

_HELP = {
    "Frequency": "The share of resamples whose best subset had it.",
    "Mean rank": "Its mean place in the resamples' own rankings.",
    "Weight": "In the linear SVM of all the features, after scaling.",
    "t": "Welch's t, positive if it is higher in the positive class; or that of its correlation.",
    "F": "ANOVA's F.",
    "p": "Of that test, for this feature alone.",
    "q": "The share of false discoveries among features at least this significant.",
}


class Ranking(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(
            placeholderText="Find a name or an annotation", clearButtonEnabled=True
        )
        self.search.setAccessibleName("Find features")
        self.grid = Grid("Ranked features")
        self._shown: tuple[Shortlist, int] | None = None
        self._sorted: tuple[int, bool] | None = None
        self.search.textChanged.connect(self._refresh)
        self.grid.horizontalHeader().sectionClicked.connect(self._sort)
        self.setLayout(column(self.search, self.grid))

    def _sort(self, side: int) -> None:
        self._sorted = next_sorting(self._sorted, side)
        self._refresh()
        self.grid.scrollToTop()

    def _refresh(self) -> None:
        if self._shown:
            self.show_list(*self._shown)

    def show_list(self, found: Shortlist, size: int) -> None:
        assert found.selection is not None
        self._shown, order, numbers = (found, size), found.selection.order, ranking_columns(found)
        texts = {"Feature": found.name} | (
            {"Annotation": found.annotation} if found.data.annotations else {}
        )
        names, places = [*texts, *numbers], np.arange(len(order))
        if wanted := self.search.text().strip().casefold():
            places = places[
                [
                    any(wanted in text(j).casefold() for text in texts.values())
                    for j in order.tolist()
                ]
            ]
        if self._sorted and self._sorted[0] < len(names):
            name = names[self._sorted[0]]
            keys = (
                numbers[name][order[places]]
                if name in numbers
                else np.array([texts[name](j) for j in order[places]])
            )
            places = places[keys.argsort(kind="stable")[:: -1 if self._sorted[1] else 1]]

        def cell(line: int, side: int) -> Cell:
            name, feature, ground = (
                names[side],
                int(order[places[line]]),
                "hint" if places[line] < size else "",
            )
            if name in texts:
                return Cell(texts[name](feature), ground=ground)
            value = numbers[name][feature]
            text = (
                f"{value:.1%}"
                if name == "Frequency"
                else f"{value:,.1f}"
                if name == "Mean rank"
                else f"{value:.3g}"
            )
            return Cell(text, True, ground=ground, full=written(value))

        def heading(side: int) -> str:
            return names[side] + (
                " ↑ ↓"[2 * self._sorted[1] :][:2]
                if self._sorted and self._sorted[0] == side
                else ""
            )

        fresh = self.grid.content.columns != len(names)
        content = Content(
            len(places),
            len(names),
            cell,
            heading,
            lambda line: str(places[line] + 1),
            explain=lambda side: _HELP.get(names[side], ""),
        )
        self.grid.show_content(content)
        if fresh:
            self.grid.fit_columns(least=72, most=230)


class NearCopies(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.grid = label(style="muted", wrap=True), Grid("Near-copies", width=170)
        self.setLayout(column(self.text, self.grid))

    def show_list(self, found: Shortlist, size: int) -> None:
        assert found.selection is not None
        copies = found.near_copies(found.selection.order[:size])
        self.text.setText(
            f"These were not chosen, but follow a chosen feature closely (|r| ≥ {NEAR}), "
            f"and might do as well."
            if copies
            else f"No feature outside the list follows a chosen one closely (|r| ≥ {NEAR})."
        )

        def cell(line: int, side: int) -> Cell:
            feature, of, r = copies[line]
            return Cell(
                (found.name(of), found.name(feature), f"{r:.3f}", found.annotation(feature))[side],
                side == 2,
            )

        headings = "Chosen feature", "Its near-copy", "Correlation", "Annotation"
        self.grid.show_content(
            Content(
                len(copies),
                3 + bool(found.data.annotations),
                cell,
                headings.__getitem__,
                lambda line: str(line + 1),
            )
        )
