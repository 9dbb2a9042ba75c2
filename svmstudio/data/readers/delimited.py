"""Delimited text as people save or type it."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from svmstudio.data.numbers import LARGEST, looks_numeric
from svmstudio.data.readers import dialects
from svmstudio.data.readers.grid import Grid, without_asides
from svmstudio.data.readers.outline import Outline, Row, edges, outline, trimmed
from svmstudio.data.source import Text
from svmstudio.data.table import Layout, LayoutError, Note, Table, check_size
from svmstudio.data.words import MARKS, listed
from svmstudio.engine.arrays import Floats
from svmstudio.engine.native import CORES, in_parallel
from svmstudio.engine.steps import Stage

SEPARATORS = "\t;,| "
_BLOCK = 1 << 23  # bytes for pandas at a time
_SMALL = 100_000  # bytes
_WIDE = 600  # columns, beyond which pandas' cost for each one outweighs its speed


def recognises(head: list[str]) -> bool:
    return True


def read(text: Text, given: Layout) -> Stage[Table]:
    separator = given.separator or dialects.separator(text.head) or _separator(text.head)
    check_size(text.lines - len(text.head), text.head[-1].count(separator) * (separator != " "))
    rows = list(_rows(text.head, separator, 1))
    top = dialects.outline_of(rows, given) or outline(rows, given, separator)
    grid, short = Grid(top, max(text.lines - top.first + 1, 0)), list[int]()
    quick = text.size > _SMALL and grid.width <= _WIDE
    blocks = text.utf8_blocks(
        min(_BLOCK, _SMALL + text.size // CORES) if quick else _BLOCK // 16, top.first - 1
    )
    while batch := list(islice(blocks, CORES if quick else 1)):
        places = [grid.reserve(lines) for lines, _ in batch]
        jobs = [
            (block, grid.values[place]) for (_, block), place in zip(batch, places, strict=True)
        ]
        parts = in_parallel(lambda job: _parse(top, separator, *job), jobs) if quick else [None]
        for (lines, block), place, others in zip(batch, places, parts, strict=True):
            if others is None:
                rows = list(_rows(io.StringIO(text.decoded(block)), separator, lines.start))
                short += [at for at, cells in rows if 1 < len(cells) < grid.width]
                grid.put_rows(rows, place)
            else:
                grid.put_columns(others, place)
        yield text.progress(lines.stop)
    table = without_asides(grid.table(replace(given, separator=separator)))
    if short and (short := table.lines[np.isin(table.lines, short)].tolist()):
        cut = f"Too few cells, so the last count as missing: line {listed(short)}."
        table = table.noting(Note(cut, doubt=True))
    if top.promised not in (None, len(table)):
        table = table.noting(
            Note(f"It announces {top.promised:,} rows, and has {len(table):,}.", True)
        )
    return table


def _cut(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(lines: Iterable[str], separator: str, first: int) -> Iterator[Row]:
    reader, line = _cut(lines, separator), first
    try:
        for cells in reader:
            spanned = first + reader.line_num - line
            inner = cells[-1].split("\n")[1:-1] if spanned > 2 else []
            if inner and all(text.count(separator) >= max(len(cells) - 1, 1) for text in inner):
                raise csv.Error  # it has swallowed the rows below
            if cells[:1] == ["#"] and line > 1:
                cells = [" ".join(cells)] if separator == " " else cells
            yield line, cells
            line += spanned
    except csv.Error as error:
        raise LayoutError(f"Line {line} has a quotation mark that is never closed.") from error


def _separator(head: list[str]) -> str:
    lines = [line for line in head if line.strip() and not line.startswith("#")] or head
    lines = lines[min(5, len(lines) // 4) :] if len(lines[-1]) < 300 else lines[-60:]
    lines = lines[-4:] if len(lines[-1]) > 20_000 else lines
    return max(SEPARATORS, key=lambda separator: _merit(lines, separator))


def _merit(lines: list[str], separator: str) -> float:
    """The share of rows that it cuts alike, and more if that leaves numbers whole."""
    if not any(separator in line or (separator == " " and "\t" in line) for line in lines):
        return 0
    try:
        rows = [cells for cells in _cut(lines, separator) if cells]
    except csv.Error:
        return 0
    lengths = Counter(length for cells in rows for length in {len(cells), len(trimmed(cells))})
    width = max((n for n in lengths if n > 1), key=lambda n: (lengths[n], n), default=0)
    cells = [row[c].strip() for row in rows[-12:] for c in edges(len(row))]
    numeric = sum(map(looks_numeric, cells)) / max(len(cells), 1)
    impure = sum("\t" in cell or ";" in cell for cell in cells) / max(len(cells), 1)
    # Text has spaces and commas in it by nature, and numbers may have either.
    natural = {" ": 0.5 * (1 - numeric) + 0.01, ",": 0.1}.get(separator, 0)
    alike = lengths[width] / len(rows)
    return alike * (2 + numeric) + 0.2 * (alike == 1) - 2 * impure - natural if width else 0


def _parse(top: Outline, separator: str, block: bytes, numbers: Floats) -> dict[int, Any] | None:
    """Fills in the columns of plain numbers and returns the others, on any thread. None for an
    irregular block, which needs reading line by line."""
    import pandas as pd

    lines, width = numbers.shape
    gaps: Any = {c: ["", *MARKS] for c in range(width) if c not in top.verbatim}
    try:
        frame = pd.read_csv(
            io.BytesIO(block),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            decimal=top.decimal if top.decimal != separator else ".",
            skipinitialspace=b" " in block,
            skip_blank_lines=False,
            low_memory=False,
            dtype={c: "category" if c in top.repetitive else object for c in top.verbatim},
            keep_default_na=False,
            na_values=gaps,
        )
    except ValueError:
        return None
    if len(frame) != lines or frame.shape[1] < width:
        return None
    if frame.shape[1] > width and (frame.iloc[:, width:] != "").any(axis=None):
        return None
    if any(type(name) is not str for c in top.repetitive for name in frame[c].cat.categories[:1]):
        return _parse(
            replace(top, repetitive=frozenset()), separator, block, numbers
        )  # TRUE, FALSE
    others = {}
    for index, (_, column) in zip(range(width), frame.items(), strict=False):
        if column.dtype.kind in "iuf":
            numbers[:, index] = values = column.to_numpy()
            if not (np.fmax.reduce(values) > LARGEST or np.fmin.reduce(values) < -LARGEST):
                continue
        others[index] = column.array if index in top.repetitive else column.to_numpy(object)
    empty = (column.isna() if column.dtype.kind == "f" else column == "").any()
    if empty and (separator == " " or block.count(separator.encode()) < lines * (width - 1)):
        return None  # some rows are short
    return others
