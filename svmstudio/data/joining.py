"""Classes that come in a second file: a CLS file, or a table joined on the samples' names."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from svmstudio.data.dataset import DataError
from svmstudio.data.readers import read_table
from svmstudio.data.readers.grid import table_of
from svmstudio.data.roles import Survey
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Note, Role, Table
from svmstudio.data.words import counted, quoted, spelling
from svmstudio.engine.steps import Stage

_CLS = re.compile(rb"(\xef\xbb\xbf)?\s*(\d+\s+\d+\s+1\s*[\r\n]\s*#|#numeric)")
_KEY_COLUMNS = 6  # at each end


def companion(source: Source) -> Path | None:
    """The CLS file that lies beside a GCT file, under the same name."""
    if source.path is None or not (stem := re.fullmatch(r"(.*)\.gct(\.gz)?", source.name, re.I)):
        return None
    paths = (source.path.with_name(stem[1] + ending) for ending in (".cls", ".cls.gz", ".CLS"))
    return next((path for path in paths if path.is_file()), None)


def read_labels(source: Source) -> Stage[Table]:
    with source.opened() as file:
        is_cls = _CLS.match(file.read(4096))
    if not is_cls:
        return (yield from read_table(source, Layout()))
    text = yield from source.text(None)
    lines = [line for line in text.head if line.strip()]
    if len(lines) < 3:
        raise DataError("A CLS file has three lines: the sizes, the classes and the labels.")
    names, cells = lines[1].strip().lstrip("#").split(), " ".join(lines[2:]).split()
    if lines[0].startswith("#"):
        return table_of([" ".join(names)], [lines[2].split() if cells else []])
    if len(cells) != int(lines[0].split()[0]):
        raise DataError(f"It announces {lines[0].split()[0]} samples, and has {len(cells)} labels.")
    order = list(dict.fromkeys(cells))
    if not set(order) <= set(names) and len(order) <= len(names):
        counting = all(cell.isdecimal() and int(cell) < len(names) for cell in order)
        cells = [names[int(cell) if counting else order.index(cell)] for cell in cells]
    return replace(table_of(["class"], [cells]), roles={0: Role.CATEGORY})


def key(name: str) -> str:
    """The same for a name and for what R or a scanner makes of it, such as X1.a for 1-a.CEL."""
    name = re.sub(r"^X(?=\d)|\.(cel|bam)(\.gz)?$", "", name, flags=re.I)
    return re.sub(r"[\W_]+", ".", spelling(name).casefold())


def names_columns(table: Table, labels: Table) -> bool:
    """Whether the label file lists the table's columns, which makes those the samples."""
    names = {key(name) for name in table.names[:5000] if name}
    listed = max(len(names & set(_keys(labels, c))) for c in _ends(labels))
    return listed >= max(3, min(len(names), len(labels)) / 3)


def _ends(table: Table) -> list[int]:
    every = range(len(table.names))
    return sorted({*every[:_KEY_COLUMNS], *every[-max(_KEY_COLUMNS, table.described) :]})


def _keys(table: Table, column: int) -> list[str]:
    codes, names = table.factorised(column)
    keys = [key(name) for name in names]
    return [keys[code] for code in codes]


def joined(table: Table, labels: Table, name: str) -> Table:
    """With the label file's other columns after its own."""
    own, theirs, shared = _best_match(table, labels)
    if shared:
        keys, rows = _keys(labels, theirs), dict[str, int]()
        for row, each in enumerate(keys):
            first = rows.setdefault(each, row)
            if each and any(labels.cell(first, c) != labels.cell(row, c) for c in _ends(labels)):
                twice = quoted(labels.cell(row, theirs))
                raise DataError(f"{name} lists {twice} twice, with different labels.")
        at = np.array([rows.get(each, -1) if each else -1 for each in _keys(table, own)])
        how = f"joined on {quoted(labels.titles[theirs])}"
    elif len(labels) == len(table) and not all(map(_has_names, (table, labels))):
        at, theirs, how = np.arange(len(table)), -1, "in order"
    else:
        raise DataError(
            f"{name} has {counted(len(labels), 'row')} for {counted(len(table), 'sample')}, and "
            "none of its columns has the samples' names."
        )
    kept = [c for c in range(len(labels.names)) if c != theirs]
    cells = [np.append(labels.strings(c), "")[at].tolist() for c in kept]
    roles = {at: labels.roles[c] for at, c in enumerate(kept) if c in labels.roles}
    extra = replace(table_of([labels.names[c] or "label" for c in kept], cells), roles=roles)
    result = table.beside(extra).noting(
        Note(f"Labels are from {name}, {how}.", not shared and len(kept) > 1)
    )
    roles = {**result.roles, **({own: Role.IDENTIFIER} if shared else {})}
    return replace(
        result, roles=roles, target=None, described=table.described + len(kept), joined=len(kept)
    )


def _has_names(table: Table) -> bool:
    """Names in both files that do not match mean that the order cannot be trusted either."""
    survey = Survey(table)
    return (
        any(role == Role.IDENTIFIER and survey.words[c] for c, role in enumerate(survey.roles))
        and len(table.names) > 1
    )


def _best_match(table: Table, labels: Table) -> tuple[int, int, int]:
    """A column of each, and how many names they share, if that is enough to be no accident."""
    if len(labels.names) < 2:
        return 0, 0, 0
    roles, shared_names = Survey(table).roles, set(labels.names) - {""}
    keys = [c for c in _ends(table) if roles[c] != Role.NUMBER or table.names[c] in shared_names]
    mine = {c: set(_keys(table, c)) - {""} for c in keys}
    theirs = {c: set(_keys(labels, c)) - {""} for c in _ends(labels)}
    pairs = [(a, b) for a in mine for b in theirs if 2 * len(theirs[b]) > len(labels)]
    a, b = max(pairs, key=lambda p: len(mine[p[0]] & theirs[p[1]]), default=(0, 0))
    shared = len(mine[a] & theirs[b]) if pairs else 0
    return a, b, shared * (shared >= 2 and 2 * shared >= min(len(mine[a]), len(theirs[b])))
