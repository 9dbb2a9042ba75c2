"""A Dataset as a sheet: its labels, target and features as columns that can be read and edited."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import MOST_CLASSES, DataError, Dataset
from svmstudio.data.numbers import LARGEST, decimal_mark, parse_number, written
from svmstudio.data.words import is_gap, one_line, quoted, spelling
from svmstudio.engine.arrays import Floats, Ints, dense, is_dense


@dataclass(frozen=True, eq=False)
class Columns:
    """The labels come first, then the target, then the features."""

    data: Dataset

    @cached_property
    def labels(self) -> list[str]:
        return list(self.data.labels)

    @cached_property
    def target(self) -> int | None:
        """Drawn points have classes, even where their file had none."""
        return len(self.labels) if self.data.target or len(self.data.classes) > 1 else None

    @cached_property
    def lead(self) -> int:
        """The position of the first feature."""
        return len(self.labels) + (self.target is not None)

    @cached_property
    def names(self) -> Sequence[str]:
        target = [self.data.target or "class"] * (self.target is not None)
        return *self.labels, *target, *self.data.features

    def __len__(self) -> int:
        return self.lead + len(self.data.features)

    def kind(self, column: int) -> str:
        if column < len(self.labels):
            return "Group" if self.labels[column] == self.data.group else "Identifier"
        if column == self.target:
            return "Target"
        return "Category" if column - self.lead in self.data.levels else "Number"

    def levels(self, column: int) -> dict[int, str] | None:
        if column == self.target and self.data.response is None:
            return dict(self.data.classes)
        names = self.data.levels.get(column - self.lead)
        return None if names is None else dict(enumerate(names))

    def values(self, column: int) -> Floats:
        """Of the target or a feature. For categories, their numbers."""
        if column != self.target:
            return dense(self.data.x[:, [column - self.lead]]).ravel()
        return self.data.y.astype(float) if self.data.response is None else self.data.response

    def cell(self, row: int, column: int) -> str | float:
        """A gap is NaN, whatever the column."""
        data = self.data
        if column < len(self.labels):
            return str(data.labels[self.labels[column]][row])
        if column == self.target:
            return data.classes[data.y[row]] if data.response is None else float(data.response[row])
        value, names = float(data.x[row, column - self.lead]), data.levels.get(column - self.lead)
        return names[int(value)] if names and value == value else value

    def text(self, row: int, column: int) -> str:
        return cell if isinstance(cell := self.cell(row, column), str) else written(cell)

    def order(self, column: int) -> Ints:
        keys: Any = (
            self.data.labels[self.labels[column]].astype(str)
            if column < len(self.labels)
            else self.values(column)
        )
        if keys.dtype.kind == "U" and np.strings.isdecimal(keys).all():
            keys = keys.astype(float)
        return np.asarray(keys.argsort(kind="stable"))

    def edited(self, row: int, column: int, text: str) -> Dataset:
        data, text, j = self.data, one_line(text), column - self.lead
        if text == self.text(row, column):
            return data
        if data.ids[row] < 0:
            raise DataError("This test row is not part of the table, so it cannot be edited here.")
        if column < len(self.labels):
            texts = data.labels[self.labels[column]].copy()
            texts[row] = text
            return replace(data, labels={**data.labels, self.labels[column]: texts})
        if column == self.target:
            return self._retargeted(row, text)
        if (names := data.levels.get(j)) is None:
            return _with_value(data, row, j, _number(text))
        if text in ("", "?"):
            return _with_value(data, row, j, np.nan)
        code = next(
            (k for k, name in enumerate(names) if spelling(name) == spelling(text)), len(names)
        )
        levels = {**data.levels, j: names if code < len(names) else (*names, text)}
        return _with_value(replace(data, levels=levels), row, j, code)

    def _retargeted(self, row: int, text: str) -> Dataset:
        data = self.data
        if not text or (data.response is not None and is_gap(text)):
            raise DataError("Every row needs a target. To leave this one out, exclude it.")
        if data.response is not None:
            response = data.response.copy()
            response[row] = _number(text)
            return replace(data, response=response)
        k = next((k for k, name in data.classes.items() if spelling(name) == spelling(text)), None)
        if k is None:
            if len(data.classes) >= MOST_CLASSES:
                raise DataError(f"The limit is {MOST_CLASSES} classes.")
            data = data.with_new_class()
            data = data.with_class_name(k := list(data.classes)[-1], text)
        old, data = int(data.y[row]), data.relabelled(np.array([row]), k)
        return data if data.counts[old] else data.without_class(old)


def _number(text: str) -> float:
    if is_gap(text):
        return np.nan
    if (mark := decimal_mark([text])) is None and "," in text and parse_number(text, ","):
        raise DataError(f"{quoted(text)} could be read in two ways. Use a decimal point.")
    if (value := parse_number(text, mark or ".")) is None or abs(value) > LARGEST:
        raise DataError(
            f"{quoted(text)} is not a usable number. Leave a cell empty if it is missing."
        )
    return value


def _with_value(data: Dataset, row: int, column: int, value: float) -> Dataset:
    if is_dense(data.x):
        x = data.x.copy()
        x[row, column] = value
        return replace(data, x=x)
    line = data.x[[row]].toarray()
    line[0, column] = value
    parts = data.x[:row], sparse.csr_array(line), data.x[row + 1 :]
    return replace(data, x=sparse.vstack(parts, format="csr"))
