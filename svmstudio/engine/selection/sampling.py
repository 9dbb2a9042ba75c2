"""Training and test pairs, drawn evenly from the leaves of a kd-tree or at random within
classes."""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix, dense
from svmstudio.engine.evaluation.folds import Split
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.projection import leading_directions
from svmstudio.engine.samples import Samples

_LARGEST_LEAF = 11  # so that leaves hold about 8
_MOST_DIMENSIONS, _COMPONENTS = 10, 5

Box = tuple[Floats, Floats]  # its lowest and its highest corner


def coordinates(x: Matrix, most: int = _MOST_DIMENSIONS) -> Floats:
    """The standardised rows, or their leading components if there are more dimensions than that."""
    if x.shape[1] <= most or isinstance(x, np.ndarray):
        x = dense(x)
        x = (x - x.mean(axis=0)) / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1.0)
    if x.shape[1] <= most:
        return np.asarray(x)
    return np.asarray(x @ leading_directions(x, min(most, _COMPONENTS))[0].T)


def kd_leaves(points: Floats, members: Ints, box: Box) -> list[tuple[Ints, Box]]:
    """Splits at the median of whichever coordinate varies most. Neighbours stay in sequence."""
    if len(members) <= _LARGEST_LEAF:
        return [(members, box)]
    axis, half = points[members].var(axis=0).argmax(), len(members) // 2
    members = members[points[members, axis].argsort(kind="stable")]
    low, high = box[0].copy(), box[1].copy()
    low[axis] = high[axis] = points[members[half - 1 : half + 1], axis].mean()
    return kd_leaves(points, members[:half], (box[0], high)) + kd_leaves(
        points, members[half:], (low, box[1])
    )


@dataclass(frozen=True, eq=False)
class Sampler:
    """It draws units: rows, or whole groups."""

    units: Ints  # of each row
    y: Ints  # of each row
    leaves: list[list[Ints]]  # for each class
    share: float
    boxes: list[list[Box]]

    @classmethod
    def of(cls, samples: Samples, points: Floats | None, share: float) -> "Sampler":
        """Without points, each class is a single leaf."""
        groups = np.arange(len(samples.y)) if samples.groups is None else samples.groups
        _, first, units = np.unique(groups, True, True)
        members = [(samples.y[first] == k).nonzero()[0] for k in np.unique(samples.y[first])]
        if sum(len(own) > 1 for own in members) < min(2, len(members)):
            raise SettingError("There are too few rows, or groups, to resample.")
        if points is None:
            return cls(units, samples.y, [[own] for own in members], share, [])
        centres = np.column_stack(
            [np.bincount(units, axis) / np.bincount(units) for axis in points.T]
        )
        trees = [
            kd_leaves(centres, own, (centres.min(axis=0), centres.max(axis=0))) for own in members
        ]
        leaves, boxes = ([[part[side] for part in tree] for tree in trees] for side in (0, 1))
        return cls(units, samples.y, leaves, share, boxes)  # type: ignore[arg-type]

    def draw(self, seed: int, number: int) -> Split:
        random, chosen = np.random.default_rng([seed, number]), np.zeros(self.units.max() + 1, bool)
        for leaves in self.leaves:
            sizes, every = np.array(list(map(len, leaves))), np.concatenate(leaves)
            total = max(1, min(round(self.share * len(every)), len(every) - 1))
            # What a leaf is owed beyond a whole number is carried over to the next.
            counts = np.diff(
                (sizes.cumsum() * total + random.integers(len(every))) // len(every), prepend=0
            )
            leaf = np.repeat(np.arange(len(leaves)), sizes)
            place = np.arange(len(every)) - (sizes.cumsum() - sizes)[leaf]
            chosen[every[np.lexsort((random.random(len(every)), leaf))[place < counts[leaf]]]] = (
                True
            )
        for k in np.setdiff1d(self.y, self.y[chosen[self.units]]):  # a class within mixed groups
            chosen[self.units[self.y == k][0]] = True
        if chosen.all():
            raise SettingError("There are too few groups to resample.")
        return chosen[self.units].nonzero()[0], (~chosen[self.units]).nonzero()[0]
