"""Most of a Gaussian problem in single precision, and its answer in double.

A row on its bound whose rough gradient is further from a violation than rounding could have moved
it meets the KKT conditions exactly. All other rows get a float64 gradient, and are solved for.
"""

from collections.abc import Callable

import numpy as np

from svmstudio.engine.arrays import Mask
from svmstudio.engine.solver.gram import Gram
from svmstudio.engine.solver.iterate import Iterate, Rounds

_SAFETY = 50  # times the largest error seen, within which a row is doubtful


def sharpen(
    rough: Iterate, gram: Gram, error: float, allowed: float, finish: Callable[[Iterate], Rounds]
) -> Rounds:
    """Brings a nearly optimal iterate to the optimum for `gram`, whose values its own misses by
    about `error`. `finish` solves the problem of the doubtful rows. If their rough gradients erred
    by more than is `allowed`, all rows are doubtful."""
    taken, seen = np.zeros(len(rough.beta), bool), 0.0
    while not taken.all():
        blur = max(error * rough.travelled, _SAFETY * seen) if seen <= allowed else np.inf
        if taken[_within(rough, blur)].all():
            return
        taken |= _within(rough, 1.5 * blur + 5 * rough.survey.violation)
        rows = taken.nonzero()[0]
        exact = yield from rough.subproblem(gram, rows)
        seen = max(seen, np.abs(exact.f - rough.f[rows]).max())
        if seen <= allowed or taken.all():
            yield from finish(exact)
            yield from rough.absorb(exact, rows)


def _within(state: Iterate, reach: float) -> Mask:
    """Rows this near to a violation. Without a free row to give a group's level, any may."""
    free = state.free
    if not all(free[span].any() for span in state.problem.spans):
        return np.ones(len(free), bool)
    return np.asarray(free | (np.maximum(*state.survey.urges) >= -reach))
