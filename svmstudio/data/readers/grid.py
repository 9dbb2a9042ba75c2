"""Collects rows of cells into a Table. Every reader of rows and columns ends here."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import Texts
from svmstudio.data.numbers import LARGEST, looks_numeric, parse_number
from svmstudio.data.readers.outline import Outline, trimmed
from svmstudio.data.table import Layout, LayoutError, Note, Table, check_size
from svmstudio.data.words import listed, tidied
from svmstudio.engine.arrays import Floats, Ints

_SWAPPED = str.maketrans(".,", ",.")
_CHUNK = 100_000  # cells in one call, since pandas holds the interpreter meanwhile
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median|sd|st\.? ?dev\.?):?", re.I)


class Grid:
    def __init__(self, outline: Outline, expected_rows: int) -> None:
        self.outline, self.width = outline, len(outline.names)
        check_size(expected_rows, self.width)
        self.values = np.empty((expected_rows, self.width), order="F")
        self._lines = np.empty(expected_rows, np.intp)
        self._verbatim = np.isin(np.arange(self.width), list(outline.verbatim))
        self._words = {"": 0}
        self._texts = [np.empty((3, 0), np.int32)]  # each: rows, columns and words
        self._rows = 0

    def reserve(self, lines: range) -> slice:
        """Room for the rows of these lines."""
        place = slice(self._rows, self._rows + len(lines))
        self._rows = place.stop
        if self._rows > len(self.values):
            check_size(self._rows, self.width)
            self.values = np.pad(self.values, ((0, self._rows), (0, 0)))
            self._lines = np.pad(self._lines, (0, self._rows))
        self._lines[place] = np.arange(lines.start, lines.stop)
        return place

    def add_rows(self, rows: Sequence[tuple[int, list[Any]]]) -> None:
        self.put_rows(rows, self.reserve(range(len(rows))))

    def put_rows(self, rows: Sequence[tuple[int, list[Any]]], place: slice) -> None:
        """Each is a line number and cells, which are text or numbers. Spare room stays empty."""
        self.values[place.start + len(rows) : place.stop] = np.nan
        step = max(1, _CHUNK // max(self.width, 1))
        for start in range(0, len(rows), step):
            some, first = rows[start : start + step], place.start + start
            cells = np.full((len(some), self.width), "", object)
            for target, (line, row) in zip(cells, some, strict=True):
                if len(row) > self.width and len(row := trimmed(row)) > self.width:
                    raise LayoutError(
                        f"Line {line} has {len(row)} cells, where the others have {self.width}."
                    )
                target[: len(row)] = row
            self._lines[first : first + len(some)] = [line for line, _ in some]
            self._put(cells, first, np.arange(self.width))

    def put_columns(self, columns: dict[int, Any], place: slice) -> None:
        """Arrays of cells, or pandas' categoricals."""
        for column, cells in columns.items():
            if isinstance(cells, np.ndarray):
                self._put(cells[:, None], place.start, np.array([column]))
            else:
                self.values[place, column] = np.nan
                rows, found = np.arange(place.start, place.stop), [*cells.categories, ""]
                self._keep(rows, column, cells.codes, found)

    def _put(self, cells: Texts, first: int, columns: Ints) -> None:
        """Plain numbers become values, and the other cells words."""
        import pandas as pd

        values, plain = np.full(cells.shape, np.nan), ~self._verbatim[columns]
        flat = cells[:, plain].ravel()
        if self.outline.decimal == ",":
            flat = np.array([c.translate(_SWAPPED) if type(c) is str else c for c in flat], object)
        values[:, plain] = pd.to_numeric(flat, errors="coerce").reshape(len(cells), -1)
        rows, places = np.nonzero(~(np.abs(values) <= LARGEST))
        codes, found = pd.factorize(cells[rows, places], use_na_sentinel=False)
        numbers = np.array([np.nan if type(cell) is str else cell for cell in found], float)
        values[rows, places] = np.where(np.abs(numbers) <= LARGEST, numbers, np.nan)[codes]
        self.values[first : first + len(cells), columns] = values
        texts = [str(cell) if type(cell) is str or abs(cell) > LARGEST else "" for cell in found]
        self._keep(rows + first, columns[places], codes, texts)

    def _keep(self, rows: Ints, columns: Ints | int, codes: Ints, texts: list[str]) -> None:
        words, entries = self._words, np.empty((3, len(rows)), np.int32)
        known = np.array([words.setdefault(tidied(text), len(words)) for text in texts], np.int32)
        entries[0], entries[1], entries[2] = rows, columns, known[codes]
        self._texts.append(entries if entries[2].all() else entries[:, entries[2] > 0])

    def table(self, layout: Layout) -> Table:
        outline, values = self.outline, self.values[: self._rows]
        rows, columns, codes = np.hstack(self._texts)
        words = np.array(list(self._words), object)
        _spell_out(values, words, (rows, columns, codes), outline.decimal, layout.decimal)
        return Table(
            outline.names,
            values,
            sparse.csc_array((codes, (rows, columns)), shape=values.shape),
            words,
            self._lines[: self._rows],
            layout=replace(
                layout, decimal=outline.decimal, header=outline.header, first=outline.first
            ),
            notes=outline.notes,
            roles=outline.roles,
            target=outline.target,
            leading=outline.leading,
            extras=outline.extras,
        )


def table_of(names: Sequence[str], columns: Sequence[Sequence[str]]) -> Table:
    grid = Grid(Outline(tuple(names), 0, 1, verbatim=frozenset(range(len(names)))), len(columns[0]))
    grid.add_rows(list(enumerate(map(list, zip(*columns, strict=True)), 1)))
    return grid.table(Layout())


def _spell_out(
    values: Floats, words: Texts, entries: tuple[Ints, ...], usual: str, chosen: str | None
) -> None:
    """Fills in the numbers that words spell. A column can show a decimal mark of its own."""
    if not (numeric := np.array([looks_numeric(word) for word in words])).any():
        return
    rows, columns, codes = (part[numeric[entries[2]]] for part in entries)
    both: Any = np.full((2, len(words)), np.nan)
    both[:, numeric] = [[parse_number(word, mark) for word in words[numeric]] for mark in ".,"]
    point, comma = both[:, codes]
    lean = np.bincount(columns, np.isnan(point) * 1.0 - np.isnan(comma))[columns] * (not chosen)
    numbers = np.where((lean > 0) | ((lean == 0) & (usual == ",")), comma, point)
    numbers = np.where(np.isnan(numbers), np.fmax(point, comma), numbers)
    values[rows, columns] = np.where(np.abs(numbers) <= LARGEST, numbers, np.nan)


def without_asides(table: Table) -> Table:
    """Without empty rows, and with a note of footers, repeated headers and rows of totals."""
    n, texts = len(table), table.texts
    bare: Any = np.arange(0 if table.numbers.max(initial=0) == n else n)  # rows without a number
    for column in table.numbers.nonzero()[0]:
        if not len(bare := bare[np.isnan(table.values[bare, column])]):
            break
    counts = np.bincount(texts.indices, minlength=n)[bare] if len(bare) else bare
    asides = bare[counts == 1] if len(table.names) > 2 or table.numbers.all() else bare[:0]
    if len(asides):  # a class with nothing else known about its row is not a footer
        lone = texts[asides].tocsr().data
        asides = asides[np.bincount(texts.data)[lone] <= np.bincount(lone)[lone]]
    named = [c for c, name in enumerate(table.names) if name][:3]
    if named and len(bare):
        again = bare[table.words[table.codes(named[0])[bare]] == table.names[named[0]]]
        again = again[[all(table.cell(r, c) == table.names[c] for c in named) for r in again]]
        asides = np.union1d(asides, again)
    blank = bare[counts == 0]
    kept = np.delete(np.arange(n), np.append(asides, blank))
    totals = [row for row in kept[-4:] if len(kept) > 4 and _summarises(table, row, kept)]
    if len(kept) == n and not totals:
        return table
    asides = np.union1d(asides, np.array(totals, np.intp))
    lines = table.lines[[row for row in asides if not table.cell(row, 0).startswith("!series")]]
    table = table.take(kept[~np.isin(kept, totals)])
    note = Note(f"Left out, as not a row of data: line {listed(lines)}.", doubt=bool(totals))
    return table.noting(note) if len(lines) else table


def _summarises(table: Table, row: int, kept: Ints) -> bool:
    cells = [table.cell(row, c) for c in range(min(len(table.names), 30))]
    title = next((c for c, text in enumerate(cells) if _SUMMARY.fullmatch(text)), None)
    if title is None and (row != kept[-1] or "" not in cells):
        return False
    own, above = table.values[row, :30], table.values[kept[kept < row], :30]
    sums = np.isclose(own, np.nansum(above, axis=0), rtol=1e-4) & ((above > 0).sum(axis=0) > 2)
    if title is None:
        return bool(sums.sum() >= max(2, 0.7 * np.isfinite(own).sum()))
    codes = table.codes(title)  # "average" may just as well be a category
    return bool(
        np.count_nonzero(codes == codes[row]) == 1 and (title == 0 or "" in cells or sums.any())
    )
