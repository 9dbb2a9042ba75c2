"""Whether a row lies outside the training data, where a model answers as readily but blindly."""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Mask, Matrix, is_dense
from svmstudio.engine.kernels.gaussian import Distances
from svmstudio.engine.steps import Progress, Stage

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 3000, 200, 5e6
_USUAL, _MARGIN = 0.99, 1.25


@dataclass(frozen=True, eq=False)
class Novelty:
    rows: Matrix  # prepared training rows, or a sample of them
    limit: float  # on the distance to the nearest

    @classmethod
    def learn(cls, x: Matrix) -> Stage["Novelty"]:
        """The limit is a quarter more than nearly any training row is from its nearest other."""
        width = x.shape[1] if is_dense(x) else 1 + x.nnz / x.shape[0]
        count = min(x.shape[0], int(np.clip(_MOST_CELLS / width, _FEWEST_ROWS, _MOST_ROWS)))
        rows = x[np.sort(np.random.default_rng(0).choice(x.shape[0], count, replace=False))]
        nearest = yield from _nearest(rows, rows, others=True)
        known = nearest[np.isfinite(nearest)]
        return cls(rows, _MARGIN * float(np.quantile(known, _USUAL)) if len(known) else 0.0)

    def outside(self, x: Matrix) -> Stage[Mask]:
        return (yield from _nearest(x, self.rows, others=False)) > self.limit


def _nearest(x: Matrix, rows: Matrix, others: bool) -> Stage[Floats]:
    """With `others`, a row and its copies are not its own neighbours."""
    nearest, every = np.empty(x.shape[0]), np.arange(rows.shape[0])
    for part in np.array_split(np.arange(len(nearest)), 1 + len(nearest) // 300):
        squares = Distances().block(x, part, rows, every)
        nearest[part] = np.where(others & (squares == 0), np.inf, squares).min(axis=1)
        yield Progress(part[-1] / len(nearest))
    return np.sqrt(nearest)
