"""A file's cells as they were read, before any column has a role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import DataError, Texts
from svmstudio.data.numbers import written
from svmstudio.engine.arrays import Ints, Matrix, is_dense

MOST_CELLS = 200_000_000  # in a sparse table, those that are not zero
MOST_COLUMNS = 2_000_000
_ALWAYS_DENSE = 5_000_000  # cells


class Role(Enum):
    NUMBER = "Number"
    CATEGORY = "Category"
    IDENTIFIER = "Identifier"
    GROUP = "Group"
    IGNORED = "Ignored"


class Note(NamedTuple):
    text: str
    doubt: bool = False  # the user should look before going on


class LayoutError(DataError):
    """Another encoding, separator or header may mend it."""


@dataclass(frozen=True)
class Layout:
    """Where the table is in its file. What is None is guessed, or does not apply."""

    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None  # its line, from 1; 0 if there is none
    first: int | None = None  # the line of the first row


def check_size(rows: int, columns: int, cells: int | None = None, most: int = MOST_CELLS) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(f"It has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")
    if (rows * columns if cells is None else cells) > most:
        size = f"{rows:,} rows of {columns:,} columns" if cells is None else f"{cells:,} values"
        raise DataError(f"It has {size}, and the limit is {most // 10**6} million cells.")


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]  # empty where a column has none
    values: Matrix  # (n, c): NaN where a cell is not a number
    texts: Any  # (n, c), compressed by column: positions in `words`, for cells that keep a text
    words: Texts  # the first is empty
    lines: Ints  # where each row is in the file
    unit: str = "Line"  # what those count
    layout: Layout = field(default_factory=Layout)
    sheets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    # What the format itself declares.
    roles: Mapping[int, Role] = field(default_factory=dict)
    target: int | None = None
    leading: int | None = None  # in a file of genes in rows, the columns before the samples
    zeros: bool = False  # a column that is left out is zero
    extras: Sequence[Sequence[str]] = ()  # rows between the title and the data
    annotations: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each column
    described: int = 0  # how many of the last columns describe the rows, and are not features
    joined: int = 0  # how many of those come from a label file

    @classmethod
    def of_numbers(cls, names: Sequence[str], values: Matrix) -> "Table":
        texts = sparse.csc_array(values.shape, dtype=np.int32)
        lines = np.arange(1, values.shape[0] + 1)
        return cls(tuple(names), values, texts, np.array([""], object), lines, "Row")

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def titles(self) -> list[str]:
        return [name or f"Column {index}" for index, name in enumerate(self.names, 1)]

    @cached_property
    def numbers(self) -> Ints:
        """How many each column has."""
        if is_dense(self.values):
            if len(self) < 1000:
                return np.asarray(len(self) - np.isnan(self.values).sum(axis=0))
            return np.array([len(c) - np.count_nonzero(np.isnan(c)) for c in self.values.T], int)
        gaps = self.values.indices[np.isnan(self.values.data)]
        return len(self) - np.bincount(gaps, minlength=len(self.names))

    @cached_property
    def gaps_among_numbers(self) -> bool:
        return bool(((self.numbers < len(self)) & (2 * self.numbers > len(self))).any())

    def column(self, index: int) -> Any:
        """Not to be changed."""
        return (
            self.values[:, index]
            if is_dense(self.values)
            else self.values[:, [index]].toarray()[:, 0]
        )

    def codes(self, index: int) -> Ints:
        """For each row, the position of its text in `words`."""
        part, codes = slice(*self.texts.indptr[index : index + 2]), np.zeros(len(self), np.intp)
        codes[self.texts.indices[part]] = self.texts.data[part]
        return codes

    def factorised(self, index: int) -> tuple[Ints, list[str]]:
        """The column's different texts, and each row's position among them. Empty is one."""
        import pandas as pd

        codes, texts = self.codes(index), self.words
        if self.numbers[index]:
            found, numbers = pd.factorize(self.column(index))
            codes = np.where((codes == 0) & (found >= 0), len(texts) + found, codes)
            texts = np.append(texts, np.array([*map(written, numbers.tolist())], object))
        used = np.bincount(codes, minlength=1) > 0
        return (used.cumsum() - 1)[codes], texts[: len(used)][used].tolist()

    def strings(self, index: int) -> Texts:
        codes, names = self.factorised(index)
        return np.array(names, object)[codes]

    def cell(self, row: int, column: int) -> str:
        part = slice(*self.texts.indptr[column : column + 2])
        rows = self.texts.indices[part]
        if (at := rows.searchsorted(row)) < len(rows) and rows[at] == row:
            return str(self.words[self.texts.data[part][at]])
        return written(self.values[row, column])

    def noting(self, *notes: Note) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def take(self, rows: Ints) -> "Table":
        texts = self.texts[rows].sorted_indices()
        return replace(self, values=self.values[rows], texts=texts, lines=self.lines[rows])

    def beside(self, other: "Table") -> "Table":
        """With another's columns after its own."""
        texts = other.texts.copy()
        texts.data += len(self.words)
        both = self.values, other.values
        return replace(
            self,
            names=self.names + other.names,
            values=np.hstack(both)
            if is_dense(self.values)
            else sparse.hstack([sparse.csr_array(part) for part in both], format="csr"),
            texts=sparse.hstack([self.texts, texts], format="csc"),
            words=np.append(self.words, other.words),
            roles={**self.roles, **{len(self.names) + c: r for c, r in other.roles.items()}},
        )

    def compacted(self) -> "Table":
        """Dense, unless being sparse saves much."""
        cells = len(self) * len(self.names)
        if is_dense(self.values) or cells > max(
            _ALWAYS_DENSE, min(4 * self.values.nnz, MOST_CELLS)
        ):
            return self
        return replace(self, values=self.values.toarray())
