"""A labelled table. Drawn points are one like any other."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.samples import Goal, Samples


class DataError(ValueError):
    """Data that cannot be used. The message names the cause."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable: every edit returns a new one, which shares the arrays that it leaves alone."""

    x: Floats = field(default_factory=lambda: np.empty((0, 2)))
    y: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    ids: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # rising
    # A class keeps its number, and so its colour and settings, when others are removed.
    classes: Mapping[int, str] = field(default_factory=lambda: {0: "A", 1: "B"})
    features: tuple[str, ...] = ("x", "y")
    target: str = "class"
    plane: bool = True  # the axes share one unit, so the points are neither scaled nor stretched
    # The ids of the test rows, rising. Negative ones are extra draws, not part of the user's data.
    held: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.x, self.y, self.ids, plane=self.plane)

    def samples_for(self, goal: Goal) -> Samples:
        """Regression predicts the last column from the others. Only classification uses classes."""
        if goal == Goal.CLASSIFY:
            return self.samples
        unlabelled = replace(self.samples, y=np.zeros_like(self.y))
        if goal == Goal.ENCLOSE:
            return unlabelled
        return replace(unlabelled, x=self.x[:, :-1].copy(), target=self.x[:, -1])

    @cached_property
    def test_rows(self) -> Ints:
        return self.rows_of(self.held)

    @cached_property
    def training_rows(self) -> Ints:
        return np.delete(np.arange(len(self)), self.test_rows)

    @property
    def training(self) -> "Dataset":
        return self._training if len(self.test_rows) else self

    @cached_property
    def _training(self) -> "Dataset":
        return self.take(self.training_rows)

    def take(self, rows: Ints) -> "Dataset":
        return replace(self, x=self.x[rows], y=self.y[rows], ids=self.ids[rows])

    @cached_property
    def counts(self) -> dict[int, int]:
        sizes = np.bincount(self.y, minlength=max(self.classes) + 1)
        return {k: int(sizes[k]) for k in self.classes}

    def rows_of(self, ids: Ints) -> Ints:
        """The rows that have these ids. Ids that are gone are passed over."""
        if not len(self):
            return ids[:0]
        rows = np.minimum(self.ids.searchsorted(ids), len(self) - 1)
        return np.compress(self.ids[rows] == ids, rows)

    def with_rows(self, x: Floats, y: Ints | int) -> "Dataset":
        first = 1 + max([-1, *self.ids[-1:], *self.held[-1:]])
        return replace(
            self,
            x=np.concatenate([self.x, x]),
            y=np.concatenate([self.y, np.broadcast_to(y, len(x))]),
            ids=np.concatenate([self.ids, first + np.arange(len(x))]),
        )

    def without_rows(self, rows: Ints) -> "Dataset":
        return self.take(np.delete(np.arange(len(self)), rows)) if len(rows) else self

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
        name = " ".join(name.split())
        if name == self.classes[k]:
            return self
        if not name:
            raise DataError("A class needs a name.")
        if name in self.classes.values():
            raise DataError(f"There is already a class named “{name}”.")
        return replace(self, classes={**self.classes, k: name})

    def without_class(self, k: int) -> "Dataset":
        if len(self.classes) == 1:
            raise DataError("The last class cannot be removed.")
        kept = {number: name for number, name in self.classes.items() if number != k}
        return replace(self.without_rows((self.y == k).nonzero()[0]), classes=kept)
