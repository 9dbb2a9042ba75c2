"""The prepared rows that a selection works on, and the sizes that it passes through."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.samples import Samples
from svmstudio.engine.solver import TOLERANCE
from svmstudio.engine.spec import ModelSpec

_SINGLY_FROM = 64  # features


@dataclass(frozen=True, eq=False)
class Ground:
    samples: Samples  # whose columns are a model's inputs
    sources: Ints  # rising: the inputs of one category share a column, and leave together
    spec: ModelSpec  # with no preparation of its own
    # Whether the surviving features are stretched to the total variance of all. Without that, a C
    # and γ that suit 20,000 features make a model of ten predict one class.
    rescale: bool = True
    tolerance: float = TOLERANCE

    @cached_property
    def starts(self) -> Ints:
        """The first input of each feature, and then the number of inputs."""
        return np.append(np.diff(self.sources, prepend=-1).nonzero()[0], len(self.sources))

    @cached_property
    def columns(self) -> Ints:
        """The table's column for each feature."""
        return self.sources[self.starts[:-1]]

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def centred_inputs(self) -> Floats:
        """A row for each. A linear model is the same about any origin, and most exact about
        this."""
        x = self.samples.x
        return np.asarray(np.subtract(x.T, x.mean(axis=0)[:, None], order="C"))

    def targets(self, rows: Ints) -> Samples:
        """These rows without a copy of their inputs."""
        return replace(self.samples, x=self.samples.y).take(rows)

    def inputs(self, features: Ints) -> Ints:
        if self.size == len(self.sources):
            return features
        counts = np.diff(self.starts)[features]
        offsets = np.repeat(self.starts[features] - counts.cumsum() + counts, counts)
        return np.asarray(offsets + np.arange(counts.sum()))

    def summed(self, values: Floats, features: Ints) -> Floats:
        """Over each feature, of values for the inputs of those features."""
        if self.size == len(self.sources):
            return values
        counts = np.diff(self.starts)[features]
        return np.asarray(np.add.reduceat(values, counts.cumsum() - counts))

    def gain(self, features: int) -> float:
        return self.size / features if self.rescale else 1.0


def schedule(features: int, share: float = 0.1, singly_from: int = _SINGLY_FROM) -> Ints:
    """Falling sizes, from all the features to one."""
    sizes = [features]
    while (size := sizes[-1]) > 1:
        sizes.append(
            size - 1
            if size <= singly_from
            else max(size - max(1, int(share * size)), singly_from, 1)
        )
    return np.array(sizes)
