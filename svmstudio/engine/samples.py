"""Training rows as the engine sees them."""

from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix, no_rows
from svmstudio.engine.parameters import Context, Trait


class Goal(Enum):
    CLASSIFY = "Classification"
    REGRESS = "Regression"
    ENCLOSE = "Outliers"


@dataclass(frozen=True, eq=False)
class Samples:
    x: Matrix  # (n, d), with NaN where a value is missing
    y: Ints  # class numbers, which need not be consecutive; all 0 where there are no classes
    ids: Ints  # rising, and stable across edits: warm starts are matched by them
    weights: Floats | None = None
    traits: Trait = Trait.NONE  # of the whole table, so that every fold has the same defaults
    target: Floats | None = None  # for regression
    groups: Ints | None = None  # rows with the same number are never split between folds
    categories: Ints = field(default_factory=no_rows)  # columns that hold category numbers
    ignored: Ints = field(default_factory=no_rows)  # columns that no model may use

    @cached_property
    def classes(self) -> Ints:
        return np.bincount(self.y).nonzero()[0]

    @property
    def mass(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    @property
    def context(self) -> Context:
        sizes = np.bincount(self.y, self.weights)
        return Context(self.traits, {int(k): float(sizes[k]) for k in self.classes})

    def take(self, rows: Ints) -> "Samples":
        names = "x", "y", "ids", "weights", "target", "groups"
        return replace(self, **{n: v[rows] for n in names if (v := getattr(self, n)) is not None})
