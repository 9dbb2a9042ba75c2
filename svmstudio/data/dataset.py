"""A labelled table. Drawn points are one like any other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from svmstudio.data.copies import copy_numbers
from svmstudio.data.numbers import parse_number
from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense, no_rows
from svmstudio.engine.parameters import Context, Trait
from svmstudio.engine.samples import Goal, Samples

MOST_POINTS = 100_000  # that can be drawn and dragged
MOST_CLASSES = 100
NO_CLASSES = {0: "All rows"}
_LONG = 100_000  # rows

Texts: TypeAlias = NDArray[np.object_]


class DataError(ValueError):
    """Data that cannot be used. The message names the cause."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable: every edit returns a new one, which shares the arrays that it leaves alone."""

    x: Matrix = field(default_factory=lambda: np.empty((0, 2)))  # NaN where a value is missing
    y: Ints = field(default_factory=no_rows)
    ids: Ints = field(default_factory=no_rows)  # rising; negative for rows from outside the table
    # A class keeps its number, and so its colour and settings, when others are removed.
    classes: Mapping[int, str] = field(default_factory=lambda: {0: "A", 1: "B"})
    features: tuple[str, ...] = ("x", "y")
    target: str = "class"  # empty if there is none
    plane: bool = True  # the axes share one unit, so the points are neither scaled nor stretched
    response: Floats | None = None  # a target that is a number
    # For each column of categories, their names. The column holds positions in that list.
    levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    labels: Mapping[str, Texts] = field(default_factory=dict)  # columns that are only shown
    group: str | None = None  # the label whose rows belong together, such as a patient's
    annotations: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each feature
    former: Mapping[str, int] = field(default_factory=dict)  # names that classes used to have
    held: Ints = field(default_factory=no_rows)  # the ids of the test rows, rising
    excluded: Ints = field(default_factory=no_rows)  # the ids of rows that take no part
    ignored: Ints = field(default_factory=no_rows)  # the columns that take no part

    def __len__(self) -> int:
        return len(self.y)

    @property
    def width(self) -> int:
        """How many features are in use."""
        return len(self.features) - len(self.ignored)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan((self.x if is_dense(self.x) else self.x.data).sum()))

    @cached_property
    def drawable(self) -> bool:
        """Whether it is just points with two coordinates, which can be edited on the canvas."""
        plain = self.response is None and not self.levels and is_dense(self.x)
        small = self.width == len(self.features) == 2 and len(self) <= MOST_POINTS
        return plain and small and not self.has_gaps

    @cached_property
    def traits(self) -> Trait:
        has = {
            Trait.PLANE if self.plane else Trait.TABLE: True,
            Trait.GAPS: self.has_gaps and is_dense(self.x),
            Trait.CATEGORIES: bool(self.levels),
            Trait.SPARSE: not is_dense(self.x),
            Trait.VAST: self.width > max(len(self), 100)
            or len(self) > _LONG
            or not is_dense(self.x),
        }
        return Trait(sum(trait.value for trait, present in has.items() if present))

    @property
    def context(self) -> Context:
        return Context(self.traits, {k: n for k, n in self.training_counts.items() if n})

    @cached_property
    def groups(self) -> Ints | None:
        """A number for each row's group. A row without one is a group by itself. With no
        group column, copies of a row are a group."""
        if self.group is None:
            return copy_numbers(self.x, self.ignored)
        known: dict[object, int] = {}
        names = enumerate(self.labels[self.group])
        return np.array([known.setdefault(name or row, len(known)) for row, name in names], np.intp)

    @cached_property
    def samples(self) -> Samples:
        coded = np.array(sorted(self.levels), np.intp)
        return Samples(
            self.x, self.y, self.ids, None, self.traits, None, self.groups, coded, self.ignored
        )

    def samples_for(self, goal: Goal) -> Samples:
        """Only classification uses classes. For points, regression predicts y from x."""
        if goal == Goal.CLASSIFY:
            return self.samples
        unlabelled = replace(self.samples, y=np.zeros_like(self.y))
        if goal == Goal.ENCLOSE:
            return unlabelled
        if self.drawable:
            return replace(unlabelled, x=self.x[:, :-1].copy(), target=self.x[:, -1])
        return replace(unlabelled, target=self.numeric_target)

    def training_samples(self, goal: Goal) -> Samples:
        samples, rows = self.samples_for(goal), self.training_rows
        return samples if len(rows) == len(self) else samples.take(rows)

    @cached_property
    def numeric_target(self) -> Floats | None:
        """The response, or else the classes if their names are numbers."""
        if self.response is not None:
            return self.response
        numbers = np.zeros(max(self.classes) + 1)
        numbers[list(self.classes)] = np.array(
            [parse_number(name, ".") for name in self.classes.values()], float
        )
        return None if np.isnan(numbers).any() else numbers[self.y]

    @cached_property
    def excluded_rows(self) -> Ints:
        return self.rows_of(self.excluded)

    @cached_property
    def test_rows(self) -> Ints:
        rows = self.rows_of(self.held)
        return rows[~np.isin(rows, self.excluded_rows)] if len(self.excluded) else rows

    @cached_property
    def training_rows(self) -> Ints:
        return np.delete(np.arange(len(self)), np.append(self.test_rows, self.excluded_rows))

    def _counts(self, y: Ints) -> dict[int, int]:
        sizes = np.bincount(y, minlength=max(self.classes) + 1)
        return {k: int(sizes[k]) for k in self.classes}

    @cached_property
    def counts(self) -> dict[int, int]:
        return self._counts(self.y)

    @cached_property
    def training_counts(self) -> dict[int, int]:
        return self._counts(self.y[self.training_rows])

    @cached_property
    def test_counts(self) -> dict[int, int]:
        return self._counts(self.y[self.test_rows])

    def rows_of(self, ids: Ints) -> Ints:
        """The rows that have these ids. Ids that are gone are passed over."""
        if not len(self):
            return ids[:0]
        rows = np.minimum(self.ids.searchsorted(ids), len(self) - 1)
        return np.compress(self.ids[rows] == ids, rows)

    def take(self, rows: Ints) -> "Dataset":
        response = None if self.response is None else self.response[rows]
        labels = {name: texts[rows] for name, texts in self.labels.items()}
        own: dict[str, Any] = {"x": self.x[rows], "y": self.y[rows], "ids": self.ids[rows]}
        return replace(self, **own, response=response, labels=labels)

    def followed_by(self, other: "Dataset") -> "Dataset":
        """With the rows of a table that has the same columns, and higher ids."""
        both = self.x, other.x
        responses = [part.response for part in (self, other) if part.response is not None]
        return replace(
            self,
            x=np.concatenate(both) if is_dense(self.x) else sparse.vstack(both, format="csr"),
            y=np.concatenate([self.y, other.y]),
            ids=np.concatenate([self.ids, other.ids]),
            response=np.concatenate(responses) if responses else None,
            labels={
                name: np.append(texts, other.labels[name]) for name, texts in self.labels.items()
            },
        )

    def with_rows(self, x: Floats, y: Ints | int) -> "Dataset":
        ids = (
            1 + max([-1, *self.ids[-1:], *self.held[-1:], *self.excluded[-1:]]) + np.arange(len(x))
        )
        labels = {name: np.full(len(x), "", object) for name in self.labels}
        return self.followed_by(Dataset(x, np.broadcast_to(y, len(x)), ids, labels=labels))

    def without_rows(self, rows: Ints) -> "Dataset":
        return self.take(np.delete(np.arange(len(self)), rows)) if len(rows) else self

    def excluding_rows(self, rows: Ints, exclude: bool) -> "Dataset":
        ids = _switched(self.excluded, self.ids[rows], exclude)
        return self if len(ids) == len(self.excluded) else replace(self, excluded=ids)

    def excluding_columns(self, columns: Ints, exclude: bool) -> "Dataset":
        ignored = _switched(self.ignored, columns, exclude)
        return self if len(ignored) == len(self.ignored) else replace(self, ignored=ignored)

    def moved(self, rows: Ints, to: Floats) -> "Dataset":
        x = self.x.copy()
        x[rows] = to
        return replace(self, x=x)

    def relabelled(self, rows: Ints, k: int) -> "Dataset":
        if (self.y[rows] == k).all():
            return self
        y = self.y.copy()
        y[rows] = k
        return replace(self, y=y)

    def with_new_class(self) -> "Dataset":
        number = next(k for k in count() if k not in self.classes)
        names = ("".join(p) for size in count(1) for p in product(ascii_uppercase, repeat=size))
        name = next(name for name in names if name not in self.classes.values())
        return replace(self, classes={**self.classes, number: name})

    def with_class_name(self, k: int, name: str) -> "Dataset":
        """In a table, the name of another class merges the two."""
        name = " ".join(name.split())
        if name == self.classes[k]:
            return self
        if not name:
            raise DataError("A class needs a name.")
        other = next((each for each in self.classes if self.classes[each] == name), None)
        if other is None:
            return replace(
                self, classes={**self.classes, k: name}, former={**self.former, self.classes[k]: k}
            )
        if self.drawable:
            raise DataError(f"There is already a class named “{name}”.")
        merged = self.relabelled((self.y == k).nonzero()[0], other).without_class(k)
        return replace(merged, former={**self.former, self.classes[k]: other})

    def without_class(self, k: int) -> "Dataset":
        if len(self.classes) == 1:
            raise DataError("The last class cannot be removed.")
        kept = {number: name for number, name in self.classes.items() if number != k}
        return replace(self.without_rows((self.y == k).nonzero()[0]), classes=kept)


def _switched(members: Ints, some: Ints, on: bool) -> Ints:
    others = members[~np.isin(members, some)]
    return np.sort(np.append(others, some)) if on else others
