"""Tab-separated formats whose first lines declare the rest: Orange, GCT and GEO series matrix."""

import re
from dataclasses import replace

from svmstudio.data.dataset import DataError
from svmstudio.data.readers.outline import Outline, Row, outline, trimmed
from svmstudio.data.table import Layout, Role

_GCT = re.compile(r"#1\.[23]\b")
_GEO = "!series_matrix_table_begin"
_TYPES = dict.fromkeys(("c", "continuous"), Role.NUMBER) | dict.fromkeys(
    ("d", "discrete"), Role.CATEGORY
)
_TYPES |= dict.fromkeys(("s", "string", "text"), Role.IDENTIFIER) | dict.fromkeys(
    ("t", "time"), Role.IGNORED
)
_FLAG = re.compile(r"|(c|class|m|meta|i|ignore|w|weight)( \S+=.*)?|\S+=.*")


def separator(head: list[str]) -> str | None:
    declared = _GCT.match(head[0]) or head[0].startswith("!Series")
    return "\t" if declared and any("\t" in line for line in head[:5]) else None


def outline_of(rows: list[Row], given: Layout) -> Outline | None:
    if len(rows) < 3:
        return None
    if _GCT.match("".join(rows[0][1][:1])):
        return _gct(rows, given)
    if begin := next((i for i, (_, cells) in enumerate(rows) if cells[:1] == [_GEO]), None):
        return _geo(rows, begin, given)
    return _orange(rows, given)


def _at(rows: list[Row], header: int, skipped: int, given: Layout) -> Outline:
    line = rows[header][0]
    fixed = replace(given, header=given.header or line, first=given.first or line + 1 + skipped)
    return replace(outline(rows[header:], fixed), notes=())


def _gct(rows: list[Row], given: Layout) -> Outline:
    sizes = " ".join(rows[1][1]).split()
    if len(sizes) not in (2, 4) or not all(map(str.isdecimal, sizes)):
        raise DataError("Line 2 of a GCT file should give the numbers of genes and samples.")
    about_genes, about_samples = map(int, sizes[2:] or ("1", "0"))
    extras = [cells for _, cells in rows[3 : 3 + about_samples]]
    return replace(
        _at(rows, 2, about_samples, given),
        leading=1 + about_genes,
        extras=extras,
        promised=int(sizes[0]),
    )


def _geo(rows: list[Row], begin: int, given: Layout) -> Outline:
    if len(rows) < begin + 4:
        raise DataError("This GEO series has no table. Its values are in a supplementary file.")
    traits: dict[str, list[str]] = {}
    others = []
    for line, (name, *cells) in (row for row in rows[:begin] if row[1]):
        if name.startswith("!Sample_characteristics"):
            # One line can hold different traits for different samples, so they go by name.
            for sample, cell in enumerate(cells):
                key, _, value = cell.partition(":") if ":" in cell else (f"Line {line}", "", cell)
                if value:
                    own = traits.setdefault(key, [])
                    own += [""] * (len(cells) - len(own))
                    own[sample] = value.strip()
        elif re.match("!Sample_(source_name|title|description)", name):
            others.append([name.removeprefix("!Sample_").removesuffix("_ch1"), *cells])
    extras = [*([key, *cells] for key, cells in traits.items()), *others]
    return replace(_at(rows, begin + 1, 0, given), leading=1, extras=extras)


def _orange(rows: list[Row], given: Layout) -> Outline | None:
    types, flags = ([cell.strip() for cell in cells] for _, cells in rows[1:3])
    known = all(kind in _TYPES or " " in kind or not kind for kind in types)
    plain = any(len(kind) > 1 and kind in _TYPES for kind in types) or {"class", "meta"} & {*flags}
    if not (
        known
        and (plain or not trimmed(flags))
        and {*types} & {*_TYPES}
        and all(map(_FLAG.fullmatch, flags))
    ):
        return None
    roles = {c: _TYPES.get(kind, Role.CATEGORY) for c, kind in enumerate(types) if kind}
    letters = {c: flag[0] for c, flag in enumerate(flags) if flag and "=" not in flag.split()[0]}
    roles |= {
        c: Role.IDENTIFIER if f == "m" else Role.IGNORED for c, f in letters.items() if f != "c"
    }
    target = next((c for c, letter in letters.items() if letter == "c"), None)
    top = _at(rows, 0, 2, given)
    roles = {c: role for c, role in roles.items() if c < len(top.names)}
    return replace(
        top, roles=roles, target=target if (target or 0) < len(top.names) else None, extras=()
    )
