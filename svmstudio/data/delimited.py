"""Delimited text as people save or type it, cut into a header and rows of cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import charset_normalizer

from svmstudio.data.dataset import DataError
from svmstudio.data.numbers import looks_numeric

MOST_BYTES = 20_000_000
_SEPARATORS = "\t;,| "
_SAMPLED_ROWS = 200

Row = tuple[int, list[str]]  # the line number, and the cells


@dataclass(frozen=True)
class Table:
    header: list[str] | None
    rows: list[Row]
    separator: str
    skipped: list[int]  # lines of text among or below the rows

    def column(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self.rows]


def read_table(path: Path) -> Table:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise DataError(f"It is larger than the limit of {MOST_BYTES // 10**6} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise DataError(f"{error.strerror}.") from error
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or "\0" in str(match):
        raise DataError("It is not a text table. Save it as CSV and open that.")
    return parse_table(str(match))


def parse_table(text: str) -> Table:
    try:
        separator = max(_SEPARATORS, key=lambda s: _merit(_split(text, s, _SAMPLED_ROWS)))
        rows = _split(text, separator, None)
    except csv.Error as error:
        raise DataError("It has a quotation mark that is never closed.") from error
    if not rows:
        raise DataError("It is empty.")
    width = _width(rows)
    if not width:
        raise DataError("No row has two numbers.")
    header, first = _start(rows, width)
    if header and len(header) == width - 1:
        header = ["", *header]  # R leaves out the name of its column of row names
    width = max(width, len(header or ()))
    body, skipped = [], []
    for line, cells in rows[first:]:
        if cells == header or (_filled(cells) == 1 and not any(map(looks_numeric, cells))):
            skipped.append(line)
        elif len(cells) > width:
            raise DataError(f"Line {line} has {len(cells)} cells, where the others have {width}.")
        else:
            body.append((line, cells + [""] * (width - len(cells))))
    return Table(header and header + [""] * (width - len(header)), body, separator, skipped)


def _split(text: str, separator: str, limit: int | None) -> list[Row]:
    """The rows that are not empty or comments, without empty cells at their ends."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows = []
    for raw in islice(reader, limit):
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (re.match(r"#\s", raw[0]) and not _is_data(cells)):
            rows.append((reader.line_num, cells))
    return rows


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_data(cells: list[str]) -> bool:
    return sum(map(looks_numeric, cells)) >= 2


def _start(rows: list[Row], width: int) -> tuple[list[str] | None, int]:
    """The header, which is the fullest row of words above the data, and the first row of data."""
    full = next(i for i, (_, cells) in enumerate(rows) if len(cells) == width and _is_data(cells))
    above = [cells for _, cells in rows[: full + 1]]
    numeric = [i for i, cells in enumerate(above) if any(map(looks_numeric, cells))]
    worded = [
        i for i, cells in enumerate(above) if i not in numeric and len(cells) >= max(2, width - 1)
    ]
    if not worded:
        return None, next(i for i in numeric if len(above[i]) == width or _is_data(above[i]))
    header = max(reversed(worded), key=lambda i: _filled(above[i]))
    return above[header], next(i for i in numeric if i > header)


def _width(rows: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows[:_SAMPLED_ROWS] if _is_data(cells))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _merit(rows: list[Row]) -> int:
    """How many rows a separator cuts into the same cells, none of them holding another one."""
    width = _width(rows)
    return sum(
        1 + _is_data(cells) + (not any("\t" in cell or ";" in cell for cell in cells))
        for _, cells in rows
        if len(cells) == width
    )
