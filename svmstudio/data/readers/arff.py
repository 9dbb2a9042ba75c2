"""Weka's ARFF, dense or sparse, and KEEL's variant of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import DataError
from svmstudio.data.numbers import LARGEST, looks_numeric, parse_number
from svmstudio.data.readers.grid import Grid
from svmstudio.data.readers.outline import Outline, Row
from svmstudio.data.source import Text
from svmstudio.data.table import Layout, Note, Role, Table, check_size
from svmstudio.data.words import CLASS_NAME, is_gap, listed, quoted
from svmstudio.engine.steps import Stage

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_FIELD = re.compile(rf"\s*({_QUOTED}|[^,]*?)\s*(?:,|$)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_PAIR = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]*)")
_REMARK = re.compile(r"""\s+%[^'"]*$""")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")
_ROLES = {"string": None, "date": Role.IGNORED} | dict.fromkeys(
    ("numeric", "real", "integer"), Role.NUMBER
)
_BLOCK = 1 << 18


@dataclass(frozen=True)
class _Attribute:
    name: str
    role: Role | None
    levels: tuple[str, ...] = ()

    @property
    def starts_at_zero(self) -> bool:
        """Whether leaving it out of a sparse row means the number 0."""
        return self.role == Role.NUMBER and parse_number((*self.levels, "0")[0], ".") == 0


def recognises(head: list[str]) -> bool:
    first = next((line.strip() for line in head if line.strip()[:1] not in ("", "%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read(text: Text, given: Layout) -> Stage[Table]:
    attributes, output, first, braces = _header(text)
    names = [attribute.name for attribute in attributes]
    target = names.index(output) if output in names else None
    if braces:
        table = yield from _sparse(text, attributes, first)
    else:
        grid, mended = _grid(attributes, text.lines - first), list[int]()
        for rows in _lines(text, first):
            grid.add_rows([(line, _cells(row, line, len(names), mended)) for line, row in rows])
            yield text.progress(rows[-1][0])
        table = grid.table(Layout())
        if mended:
            table = table.noting(Note(f"An extra comma was dropped from line {listed(mended)}."))
    # Nominal values that are all numbers count as numbers, but never in the target.
    nominal = [c for c, attribute in enumerate(attributes) if attribute.levels]
    if target is None:
        named = [c for c in nominal if CLASS_NAME.fullmatch(names[c])]
        last = len(names) - 1
        if len(family := [c for c in named if not names[c].isalpha()]) > 2:  # of many labels
            target = family[0]
        elif last in named or (last in nominal and not named):
            target = last
    roles = {c: a.role for c, a in enumerate(attributes) if a.role}
    roles |= {target: Role.CATEGORY} if target in nominal else {}
    return replace(table, roles=roles, target=target, layout=Layout())


def _lines(text: Text, skip: int) -> Iterator[list[tuple[int, str]]]:
    for first, block in text.blocks(_BLOCK, skip):
        lines = enumerate(map(str.strip, block.split("\n")), first)
        if kept := [(number, line) for number, line in lines if line and line[0] != "%"]:
            yield kept


def _header(text: Text) -> tuple[list[_Attribute], str, int, bool]:
    """The attributes, KEEL's output, the line of @data, and whether the rows are sparse."""
    attributes, output = list[_Attribute](), ""
    lines = (line for block in _lines(text, 0) for line in block)
    for number, line in lines:
        while re.fullmatch(r"@attribute\s.*\s\{[^}]*", line, re.I) and (more := next(lines, None)):
            line += more[1]  # a list of values can run over several lines
        if match := _ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(_unquoted(match[1]), match[2], number))
            check_size(0, len(attributes))
        elif match := re.match(r"@outputs?\s+(.*)", line, re.I):
            output = _fields(match[1])[0]
        elif line.lower().startswith("@data") and attributes:
            return attributes, output, number, next(lines, (0, ""))[1].startswith("{")
    raise DataError("An ARFF file needs @attribute lines and then @data.")


def _attribute(name: str, kind: str, line: int) -> _Attribute:
    if kind.startswith("{"):
        levels = tuple(_fields(kind[1:].rpartition("}")[0]))
        numeric = all(looks_numeric(level) or is_gap(level) for level in levels)
        return _Attribute(name, Role.NUMBER if numeric else Role.CATEGORY, levels)
    if (word := re.split(r"\W", kind)[0].lower()) not in _ROLES:
        raise DataError(f"Line {line}: the attribute type {quoted(word)} is not supported.")
    return _Attribute(name, _ROLES[word])


def _unquoted(text: str) -> str:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), text[1:-1])
    return text


def _fields(text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return [field.strip() for field in text.split(",")]
    return [_unquoted(m[1]) for m in _FIELD.finditer(text) if m.start() < len(text)]


def _cells(text: str, line: int, width: int, mended: list[int]) -> list[str]:
    text = _REMARK.sub("", text)
    if len(cells := _fields(text)) == width:
        return cells
    bare = _WEIGHT.sub("", text)
    if len(filled := [cell for cell in _fields(bare) if cell]) == width:
        mended += [line] * (bare == text)
        return filled
    if len(spaced := _WORD.findall(bare)) == width:
        return list(map(_unquoted, spaced))
    raise DataError(f"Line {line} has {len(cells)} values for {width} attributes.")


def _grid(attributes: list[_Attribute], rows: int) -> Grid:
    verbatim = frozenset(c for c, a in enumerate(attributes) if a.role != Role.NUMBER)
    return Grid(Outline(tuple(a.name for a in attributes), 0, 0, verbatim=verbatim), max(rows, 0))


def _sparse(text: Text, attributes: list[_Attribute], first: int) -> Stage[Table]:
    """Numbers stay sparse. Other columns are filled in with their first value where left out."""
    full = {
        c: at for at, c in enumerate(c for c, a in enumerate(attributes) if not a.starts_at_zero)
    }
    grid = _grid([attributes[c] for c in full], text.lines - first)
    defaults, width = [(*attributes[c].levels, "")[0] for c in full], len(attributes)
    parts, count = [], 0
    for lines in _lines(text, first):
        filled, entries = list[Row](), []
        for row, (line, pairs) in enumerate(lines):
            filled.append((line, cells := defaults.copy()))
            for index, cell in _PAIR.findall(_WEIGHT.sub("", pairs)):
                column, cell = int(index), _unquoted(cell.strip())
                if column >= width:
                    raise DataError(f"Line {line} has index {column}, beyond the attributes.")
                if column in full:
                    cells[full[column]] = cell
                else:
                    entries.append((row, column, _number(cell, line)))
        check_size(0, 0, count := count + len(entries))
        rows, columns, values = np.array(entries).reshape(-1, 3).T
        at = rows.astype(np.int32), columns.astype(np.int32)
        parts.append(sparse.csr_array((values, at), shape=(len(lines), width)))
        grid.add_rows(filled)
        yield text.progress(lines[-1][0])
    names, others = tuple(attribute.name for attribute in attributes), grid.table(Layout())
    table = Table.of_numbers(names, sparse.vstack(parts, format="csr")).beside(others)
    order = [width + full[c] if c in full else c for c in range(width)]
    values, texts = table.values[:, order], table.texts[:, order]
    return replace(table, names=names, values=values, texts=texts, lines=others.lines, unit="Line")


def _number(cell: str, line: int) -> float:
    number = np.nan if is_gap(cell) else parse_number(cell, ".")
    if number is None or abs(number) > LARGEST:
        raise DataError(f"Line {line}: {quoted(cell)} is not a number.")
    return number
