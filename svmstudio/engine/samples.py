"""Training rows as the engine sees them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix


@dataclass(frozen=True, eq=False)
class Samples:
    x: Matrix  # (n, d)
    y: Ints  # class numbers, which need not be consecutive
    ids: Ints  # rising, and stable across edits: warm starts are matched by them
    weights: Floats | None = None
    plane: bool = False  # points in a plane, whose axes share one unit

    @cached_property
    def classes(self) -> Ints:
        return np.bincount(self.y).nonzero()[0]

    def take(self, rows: Ints) -> "Samples":
        weights = None if self.weights is None else self.weights[rows]
        return Samples(self.x[rows], self.y[rows], self.ids[rows], weights, self.plane)
