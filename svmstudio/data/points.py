"""Files of x, y and, usually, class."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.delimited import Table, read_table
from svmstudio.data.numbers import decimal_mark, is_missing, looks_numeric, parse_number
from svmstudio.engine.arrays import Floats

MOST_POINTS = 100_000
MOST_CLASSES = 100
_LARGEST = 1e30
_CLASS_NAME = re.compile(
    r"(class|label|target|group|category|species|diagnosis|outcome)(e?s)?", re.I
)
_ID_NAME = re.compile(r"|#|(\w+[ _])?id|index|row|no\.?|unnamed: 0", re.I)
_FORMULA = re.compile(r"'*[=+\-@]")


@dataclass(frozen=True)
class Loaded:
    data: Dataset
    notes: list[str]  # what was left out


def read_points(path: Path) -> Loaded:
    table = read_table(path)
    if len(table.rows) > MOST_POINTS:
        raise DataError(f"It has {len(table.rows):,} rows, and the limit is {MOST_POINTS:,}.")
    names = table.header or [""] * len(table.rows[0][1])
    axes, target, ignored = _roles(table, names)
    x = np.column_stack([_numbers(table, column, axes) for column in axes])
    labels = _labels(["A"] * len(x) if target is None else table.column(target))
    complete = ~np.isnan(x).any(axis=1) & np.array([label is not None for label in labels])
    x, kept = (
        x[complete],
        [label for label, ok in zip(labels, complete, strict=True) if ok and label],
    )
    if not kept:
        raise DataError("No row has both numbers and a class.")
    classes = sorted(set(kept), key=_natural)
    if target is not None and len(classes) > MOST_CLASSES:
        raise DataError(
            f"Column {target + 1} has {len(classes):,} different values, too many to be classes "
            f"(the limit is {MOST_CLASSES})."
        )
    number = {name: k for k, name in enumerate(classes)}
    data = Dataset(
        x,
        np.array([number[label] for label in kept]),
        np.arange(len(x)),
        dict(enumerate(classes)),
        (names[axes[0]] or "x", names[axes[1]] or "y"),
        "class" if target is None else names[target] or "class",
        _is_plane(x),
    )
    gaps = [table.rows[row][0] for row in (~complete).nonzero()[0]]
    notes = [f"Column {c + 1} {names[c] and f'({names[c]}) '}was ignored." for c in ignored]
    for lines, reason in ((gaps, "a value is missing"), (table.skipped, "not a row of data")):
        if lines:
            more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
            listed = ", ".join(map(str, lines[:5])) + more
            notes.append(f"Left out line{'s' * (len(lines) > 1)} {listed}: {reason}.")
    return Loaded(data, notes)


def write_points(data: Dataset, path: Path) -> None:
    """Write through a temporary file, so that a failure leaves an existing file whole."""
    partial = path.with_name(f".{path.name}.part")
    data = data.take((data.ids >= 0).nonzero()[0])  # extra test draws are not the user's data
    names = {k: as_text(name) for k, name in data.classes.items()}
    try:
        with partial.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(as_text, (*data.features, data.target)))
            writer.writerows(
                [*row, names[k]] for row, k in zip(data.x.tolist(), data.y, strict=True)
            )
        partial.replace(path)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        raise DataError(f"{error.strerror}.") from error


def as_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    return "'" + text if _FORMULA.match(text) and not looks_numeric(text) else text


def _roles(table: Table, names: list[str]) -> tuple[list[int], int | None, list[int]]:
    """The two columns of coordinates, the column of classes, and those that are ignored."""
    cells = {c: [v for v in table.column(c) if v] for c in range(len(names))}
    columns = [c for c in cells if cells[c]]
    numeric = [c for c in columns if _mostly_numbers(cells[c][:500])]
    if len(columns) < 3:
        if len(numeric) < 2 or any(_CLASS_NAME.fullmatch(names[c]) for c in columns):
            raise DataError(
                "It needs two columns of numbers, x and y, beside any column of classes."
            )
        return numeric, None, []
    distinct = {c: len(set(cells[c])) for c in columns}
    spare = [c for c in columns if _is_identifier(table, c, cells[c], c in numeric)]
    spare = spare[: len(columns) - 3]
    rest = [c for c in columns if c not in spare]
    named = [c for c in rest if _CLASS_NAME.fullmatch(names[c])]
    words = [c for c in rest if c not in numeric]
    if named or words:
        target = min(named or words, key=lambda c: distinct[c])
    else:  # the last, unless it is plainly a measurement and the first is not
        first, last = rest[0], rest[-1]
        whole = {
            c: all(re.fullmatch(r"[-+]?\d+([.,]0*)?", v) for v in cells[c]) for c in (first, last)
        }
        target = first if whole[first] and not whole[last] else last
    axes = [c for c in rest if c in numeric and c != target]
    if len(axes) != 2:
        raise DataError(
            f"It has {len(axes)} column{'s' * (len(axes) != 1)} of numbers beside the class. "
            "The canvas needs exactly two: x and y."
        )
    return axes, target, [c for c in columns if c not in axes and c != target]


def _mostly_numbers(cells: list[str]) -> bool:
    """Generous, so that a column with odd cells is refused by cell and not taken for classes."""
    numbers = [v for v in cells if looks_numeric(v)]
    return len(set(numbers)) > 5 or 2 * len(numbers) > sum(not is_missing(v) for v in cells)


def _is_identifier(table: Table, column: int, cells: list[str], numeric: bool) -> bool:
    name = table.header[column] if table.header else None
    if len(set(cells)) < len(cells) or _CLASS_NAME.fullmatch(name or ""):
        return False
    counting = any(cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))
    titled = name is not None and bool(_ID_NAME.fullmatch(name))
    return titled or counting or not numeric


def _numbers(table: Table, column: int, axes: list[int]) -> Floats:
    cells = table.column(column)
    mark = decimal_mark(cells) or decimal_mark(v for c in axes for v in table.column(c))
    values = np.full(len(cells), np.nan)
    for row, text in enumerate(cells):
        if is_missing(text):
            continue
        value = parse_number(text, mark or ("," if table.separator == ";" and "," in text else "."))
        fault = ""
        if value is None:
            fault = "is not a number"
        elif abs(value) > _LARGEST:
            fault = f"is beyond the limit of {_LARGEST:g}"
        elif mark is None and "," in text and table.separator != ";":
            fault = "could have a decimal comma or a thousands comma. Use a decimal point"
        if fault:
            raise DataError(
                f"Line {table.rows[row][0]}, column {column + 1}: “{text[:40]}” {fault}."
            )
        values[row] = value
    return values


def _labels(cells: list[str]) -> list[str | None]:
    """Class names, or None where there is none. Among words, "None" and "NA" are names too."""
    given = set(cells)
    numeric = all(looks_numeric(v) or is_missing(v) for v in given)
    mark = decimal_mark(given) or "."

    def name(text: str) -> str | None:
        if text in ("", "?") or (numeric and is_missing(text) and len(given) > 2):
            return None
        if numeric and (value := parse_number(text, mark)) is not None:
            return f"{value:.15g}"  # so that 1, +1 and 1.0 are one class
        return text[1:] if text[0] == "'" and _FORMULA.match(text) else " ".join(text.split())

    names = {text: name(text) for text in given}
    return [names[text] for text in cells]


def _natural(name: str) -> tuple[float, str]:
    """Numbers by value, then words with K3 before K10."""
    value = parse_number(name, ".")
    return (np.inf if value is None else value), re.sub(
        r"\d+", lambda run: run[0].zfill(20), name
    ) + name


def _is_plane(x: Floats) -> bool:
    """Whether the points are on the scale of drawn ones, so that scaling would gain nothing."""
    spreads = x.std(axis=0)
    alike = spreads.max() <= 5 * spreads.min()
    return bool(alike and 0.2 <= spreads.max() <= 10 and np.abs(x.mean(axis=0)).max() <= 20)
