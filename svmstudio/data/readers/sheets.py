"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from svmstudio.data.dataset import DataError
from svmstudio.data.numbers import decimal_mark, written
from svmstudio.data.readers.grid import Grid, without_asides
from svmstudio.data.readers.outline import outline
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Note, Table, check_size
from svmstudio.data.words import quoted
from svmstudio.engine.steps import Progress, Stage

SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_BYTES = 2_000_000_000  # once unpacked
_MOST_CELLS = 50_000_000  # a sheet is held whole, at several times the size of its numbers
_RANGE = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def read(source: Source, given: Layout) -> Stage[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    file = yield from source.whole(_MOST_BYTES)
    try:
        merges = "content.xml" not in _parts(file)  # those of OpenDocument cannot be asked for
        book = CalamineWorkbook.from_filelike(file)
        sheets = {}
        for name in [given.sheet] if given.sheet in book.sheet_names else book.sheet_names:
            sheets[name] = sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
            check_size(sheet.height, sheet.width, most=_MOST_CELLS)
            yield Progress()
    except DataError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        ValueError,
        EOFError,
    ) as error:
        raise DataError(
            "It is not a spreadsheet that can be read: it may be damaged, locked with a password, "
            "or an archive that needs unpacking."
        ) from error
    merits = {name: _merit(sheet) for name, sheet in sheets.items()}
    if not any(merits.values()):
        raise DataError("It is empty.")
    tables = [name for name in sheets if 4 * merits[name] >= max(merits.values())]
    name = max(tables, key=merits.__getitem__)
    table = yield from _table(sheets[name], merges, replace(given, sheet=name))
    if len(sheets) > 1:
        table = table.noting(Note(f"This is the sheet {quoted(name)}.", doubt=len(tables) > 1))
    return replace(table, sheets=tuple(book.sheet_names), unit="Row")


def _parts(file: io.BytesIO) -> list[str]:
    """Their names, after a look at their sizes. One cell in a far corner makes a sheet vast."""
    names = []
    if file.read(2) == b"PK":
        with zipfile.ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_BYTES:
                raise DataError(
                    f"Unpacked, it is larger than the limit of {_MOST_BYTES / 1e9:g} GB."
                )
            names = archive.namelist()
            for name in (name for name in names if "worksheets/" in name):
                with archive.open(name) as part:
                    if corner := _RANGE.search(part.read(4096)):
                        columns = sum((c - 64) * 26**k for k, c in enumerate(corner[1][::-1]))
                        check_size(int(corner[2]), columns, most=4 * _MOST_CELLS)
    file.seek(0)
    return names


def _merit(sheet: Any) -> float:
    """About how many cells it has filled, with numbers counting more."""
    rows = list(islice(sheet.iter_rows(), 100)) if sheet.height else []
    filled = sum(1 if type(c) is str else 3 for row in rows for c in row[:200] if c != "")
    return float(filled * max(1, sheet.height / 100) * max(1, sheet.width / 200))


def _rows(sheet: Any, merges: bool) -> Iterator[tuple[int, list[Any]]]:
    """A cell that is merged downwards, as a class often is, counts in each of its rows."""
    below: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in (merges and sheet.merged_cell_ranges) or ():
        for row in range(top + 1, min(bottom, sheet.end[0]) + 1):
            below.setdefault(row, []).append(left - sheet.start[1])
    last: list[Any] = []
    for row, raw in enumerate(sheet.iter_rows()):
        cells = [cell if type(cell) is float else str(cell) for cell in raw]
        for column in below.get(row, ()):
            if 0 <= column < len(last):
                cells[column] = last[column]
        yield row + 1, (last := cells)


def _table(sheet: Any, merges: bool, given: Layout) -> Stage[Table]:
    step = max(20, 100_000 // sheet.width)
    rows = _rows(sheet, merges)
    batch = list(islice(rows, min(step, 300) + sheet.start[0]))
    head = [(line, [c if type(c) is str else written(c) for c in cells]) for line, cells in batch]
    # True numbers say nothing about how the numbers that were typed as text are written.
    typed = decimal_mark(c for _, cells in batch for c in cells[:100] if type(c) is str)
    top = outline(head, replace(given, decimal=given.decimal or typed))
    top = replace(top, names=(*top.names, *[""] * (sheet.width - len(top.names))))
    grid = Grid(top, sheet.height)
    while batch:
        grid.add_rows([row for row in batch if row[0] >= top.first])
        yield Progress(min(batch[-1][0] / sheet.height, 1))
        batch = list(islice(rows, step))
    return without_asides(grid.table(given))
