"""Finds the header and the first row of data among a file's first rows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, pairwise
from statistics import median_low

from svmstudio.data.numbers import decimal_mark, marks_for, parse_number
from svmstudio.data.table import Layout, LayoutError, Note, Role
from svmstudio.data.words import CLASS_NAME, is_gap, listed, one_line, quoted, tidied

Row = tuple[int, list[str]]  # the line number, and the cells

_EDGE = 40  # of a wide row, only this many cells at each end are looked at
_NAME = re.compile(r"id(_ref)?|name|symbol|(gene|probe|sample|entrez).*|call|group|type|y", re.I)
_VERBATIM = re.compile(r"0\d+|\d{16,}")  # digits that a number would lose


@dataclass(frozen=True)
class Outline:
    names: tuple[str, ...]
    header: int
    first: int
    decimal: str = "."
    verbatim: frozenset[int] = frozenset()  # columns whose cells keep their text
    extras: Sequence[Sequence[str]] = ()
    notes: tuple[Note, ...] = ()
    roles: Mapping[int, Role] = field(default_factory=dict)
    target: int | None = None
    leading: int | None = None
    promised: int | None = None  # rows
    repetitive: frozenset[int] = frozenset()  # verbatim columns with few different texts


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not str(cells[end - 1]).strip():
        end -= 1
    return cells[:end]


def edges(width: int) -> list[int]:
    return sorted({*range(min(_EDGE, width)), *range(max(width - _EDGE, 0), width)})


class _Body:
    """What the rows of data look like, judged by the later of the rows."""

    def __init__(self, rows: list[Row]) -> None:
        later = [cells for _, cells in rows[len(rows) // 3 :]][-100:]
        raw = Counter(map(len, later))
        usual = max(raw, key=lambda length: (raw[length], length))
        self.width = max(len(trimmed(cells[:usual])) for cells in later)
        self.columns = edges(self.width)
        self.cells = {c: [self.cell(cells, c) for cells in later] for c in self.columns}
        self.numeric = [c for c in self.columns if _mostly_numbers(self.cells[c])]
        self._later = later
        self.filled = median_low(map(self.count, later[: max(1, 3 * len(later) // 4)]))

    @staticmethod
    def cell(cells: list[str], column: int) -> str:
        return cells[column].strip() if column < len(cells) else ""

    def count(self, cells: list[str]) -> int:
        return sum(bool(self.cell(cells, c)) for c in self.columns)

    def _familiar(self, cells: list[str]) -> int:
        """How many of its words are also further down their columns."""
        own = any(cells is row for row in self._later)
        worded = (c for c in self.columns if c not in self.numeric)
        return sum(
            _is_word(t := self.cell(cells, c)) and self.cells[c].count(t) > own for c in worded
        )

    def fits(self, cells: list[str]) -> bool:
        """Whether it could be a row of data, stray words and gaps allowed."""
        texts = [self.cell(cells, c) for c in self.numeric]
        numbers, words = sum(bool(marks_for(t)) for t in texts), sum(map(_is_word, texts))
        full = self.count(cells) >= min(self.filled, max(2, self.filled / 3))
        if cells[0].startswith("# "):
            return False
        if self._familiar(cells) > sum(_is_word(t) and t[0].isalpha() for t in texts):
            return True
        if not full:
            return False
        marked = not words and (any(texts) or self.count(cells) >= self.filled)
        return marked or numbers >= max(words, 1)


def _is_word(text: str) -> bool:
    return not (is_gap(text) or marks_for(text))


def _mostly_numbers(texts: list[str]) -> bool:
    texts = list(islice((text for text in texts if not is_gap(text)), 15))
    return 2 * sum(bool(marks_for(text)) for text in texts) > len(texts)


def outline(rows: list[Row], given: Layout, separator: str = "") -> Outline:
    rows = [(line, cells) for line, cells in rows if trimmed(cells)]
    if not rows:
        raise LayoutError("It has only empty cells.")
    below = given.first or (given.header or 0) + 1
    body = _Body([row for row in rows if row[0] >= below] or rows)
    header, start = _top(rows, body)
    if given.header is not None:
        header = next((i for i, row in enumerate(rows) if row[0] == given.header), None)
        if given.header and header is None:
            raise LayoutError(f"Line {given.header} has no column names.")
        after = rows[0 if header is None else header + 1 :]
        start = len(rows) - len(after)
        start += next((i for i, (_, cells) in enumerate(after) if body.fits(cells)), 0)
    first = given.first or (rows[start][0] if start < len(rows) else rows[-1][0] + 1)
    data = [cells for line, cells in rows if line >= first]
    names = _names([] if header is None else rows[header][1], body.width, data)
    above = [row for i, row in enumerate(rows) if row[0] < first and i != header]
    extras = [cells for _, cells in above if 2 * body.count(cells) > len(body.columns)]
    some = data[: max(20, 1500 // len(body.columns))]
    sample = {c: {body.cell(cells, c) for cells in some} for c in edges(len(names))}
    decimal, notes = _decimal(
        [t for c in body.numeric for t in sample.get(c, ())], given, separator
    )
    if above:
        lines = listed(line for line, _ in above)
        notes += (Note(f"Above the data, and not a row of it: line {lines}."),)
    verbatim = [
        c for c in sample if c not in body.numeric or any(map(_VERBATIM.fullmatch, sample[c]))
    ]
    line = 0 if header is None else rows[header][0]
    few = frozenset(c for c in verbatim if 2 * len(sample[c]) < len(some))
    return Outline(names, line, first, decimal, frozenset(verbatim), extras, notes, repetitive=few)


def _top(rows: list[Row], body: _Body) -> tuple[int | None, int]:
    """The positions of the header and of the first row of data."""

    @cache
    def fits(i: int) -> bool:
        return body.fits(rows[i][1])

    # A line such as "Year, 2024" fits by chance, and is then followed by a header.
    worded = [
        i
        for i, (_, cells) in enumerate(rows[: min(12, len(rows) // 2)])
        if all(
            body.count(before) < body.filled or line + 1 < rows[i][0] for line, before in rows[:i]
        )
        if not fits(i) and body.count(cells) >= body.filled
    ]
    begin = worded[0] if worded else 0
    start = next((i for i in range(begin, len(rows)) if fits(i)), 0)
    if not body.numeric:
        full = (i for i, (_, cells) in enumerate(rows) if body.count(cells) >= body.filled - 1)
        start = next((i for i in full if body.count(rows[i][1]) > (body.width > 1)), 0)
    ranks = {i: rank for i in range(start) if (rank := _rank(rows, i, start, body))}
    if ranks and body.numeric:
        header = max(ranks, key=ranks.__getitem__)
        texts = (
            [body.cell(cells, c) for c in body.numeric] for _, cells in rows[header + 1 : start]
        )
        thin = (
            i
            for i, own in enumerate(texts)
            if any(map(marks_for, own)) and not any(map(_is_word, own))
        )
        return header, next((header + 1 + i for i in thin), start)
    if len(rows) == 1 or _names_columns(rows[start][1], [c for _, c in rows[start + 1 :]], body):
        only_numbers = len(rows) == 1 and body.numeric
        after = (i for i in range(start + 1, len(rows)) if fits(i))
        return (None, start) if only_numbers else (start, next(after, start + 1))
    return None, start


def _rank(rows: list[Row], i: int, start: int, body: _Body) -> tuple[int, ...] | None:
    """How like a header a row above the data is."""
    cells = _uncommented(trimmed(rows[i][1]), body.width)
    if body.count(cells) < max(0.6 * len(body.columns) - 0.5, min(2, body.width)):
        return None
    unbroken = rows[start - 1][0] - rows[i][0] == start - 1 - i  # no empty line below it
    different = len({body.cell(cells, c) for c in body.columns} - {""})
    return len(cells) in (body.width - 1, body.width), unbroken, different, -i


def _uncommented(cells: list[str], width: int) -> list[str]:
    if cells[0].strip() == "#" and len(cells) > width:
        return cells[1:]
    return [re.sub(r"^#\s*(?=\w)", "", cells[0]), *cells[1:]]


def _names_columns(cells: list[str], rest: list[list[str]], body: _Body) -> bool:
    """Whether a row that could be data is a header, such as one of wavelengths."""
    own = {c: body.cell(cells, c) for c in body.columns}
    others = {c: [body.cell(row, c) for row in rest] for c in body.columns}
    worded = [c for c in body.columns if _is_word(own[c])]
    if 2 * sum(own[c] in others[c] for c in worded) >= max(len(worded), 1):
        return False
    if any(CLASS_NAME.fullmatch(own[c]) or _NAME.fullmatch(own[c]) for c in worded):
        return True
    if not body.numeric:
        return len(set(own.values())) == len(own)

    def steps(row: list[str]) -> list[float]:
        numbers = (parse_number(body.cell(row, c), ".") for c in body.numeric if c < _EDGE)
        return [b - a for a, b in pairwise(n for n in numbers if n is not None)]

    def even(gaps: list[float]) -> bool:
        return (
            len(gaps) >= 2
            and min(gaps) * max(gaps) > 0
            and max(gaps) - min(gaps) < abs(gaps[0]) / 4
        )

    gaps = steps(cells)
    if even(gaps) and not any(even(steps(row)) for row in rest[:5]):
        counting = gaps[0] == 1 and own[body.numeric[0]] in ("0", "1")
        if len(gaps) >= 4 or (
            counting and (len(gaps) > 2 or "." in "".join(others[body.numeric[0]]))
        ):
            return True
    texts = [own[c] for c in body.numeric]
    named = len(set(others[0]) - {""}) == len(rest) > 5 and not any("." in text for text in texts)
    short = len(cells) == body.width - 1 and all(len(row) >= body.width for row in rest)
    corner = (not own[0] or short) and (named or (all(others[0]) and 0 not in body.numeric))
    stray = len(gaps) >= 4 and (min(gaps) > 0 or max(gaps) < 0) and any(map(_is_word, texts))
    return len(set(texts)) == len(texts) and (corner or stray)


def _names(cells: list[str], width: int, data: list[list[str]]) -> tuple[str, ...]:
    if not cells:
        return ("",) * width
    names = [one_line(tidied(cell)) for cell in _uncommented(trimmed(cells), width)]
    worded = bool(data) and _is_word(data[0][0].strip()) and bool(marks_for(data[0][-1].strip()))
    if len(cells) == width - 1 and (worded or len({row[0] for row in data}) == len(data)):
        names.insert(0, "")  # R leaves out the name of its column of row names
    return (*names, *[""] * (width - len(names)))


def _decimal(texts: list[str], given: Layout, separator: str) -> tuple[str, tuple[Note, ...]]:
    if mark := given.decimal or (decimal_mark(texts) if "," in "".join(texts) else "."):
        return mark, ()
    either = min((text for text in texts if "," in text and marks_for(text)), default=None)
    if either is None or separator == ";":
        return "." if either is None else ",", ()
    doubt = f"{quoted(either)} was read with a thousands comma. It could be a decimal comma."
    return ".", (Note(doubt, doubt=True),)
