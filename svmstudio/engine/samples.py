"""Training rows as the engine sees them."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix
from svmstudio.engine.parameters import Context


class Goal(Enum):
    CLASSIFY = "Classification"
    REGRESS = "Regression"
    ENCLOSE = "Outliers"


@dataclass(frozen=True, eq=False)
class Samples:
    x: Matrix  # (n, d)
    y: Ints  # class numbers, which need not be consecutive; all 0 where there are no classes
    ids: Ints  # rising, and stable across edits: warm starts are matched by them
    weights: Floats | None = None
    plane: bool = False  # points in a plane, whose axes share one unit
    target: Floats | None = None  # for regression

    @cached_property
    def classes(self) -> Ints:
        return np.bincount(self.y).nonzero()[0]

    @property
    def mass(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    @property
    def context(self) -> Context:
        sizes = np.bincount(self.y, self.weights)
        return Context(self.plane, {int(k): float(sizes[k]) for k in self.classes})

    def take(self, rows: Ints) -> "Samples":
        weights, target = (None if v is None else v[rows] for v in (self.weights, self.target))
        return Samples(self.x[rows], self.y[rows], self.ids[rows], weights, self.plane, target)
