"""How far each variable is from the KKT conditions, and which are the worst."""

from typing import NamedTuple

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.native import compiled_or_plain

_SETTLED = 0.1  # a variable this share of the violation away from violating is likely to stay put


class Survey(NamedTuple):
    urges: Floats  # (2, n): to fall and to rise. Positive violates; −inf where it cannot move.
    edges: Ints
    violation: float
    levels: Floats  # f at each group's free variables, or the middle of what it could be
    unsettled: int

    @classmethod
    def of(
        cls, f: Floats, beta: Floats, lo: Floats, hi: Floats, edges: Ints, grouped: bool
    ) -> "Survey":
        urges, levels = np.empty((2, len(f))), np.zeros(len(edges) - 1)
        violation, unsettled = _measure(f, beta, lo, hi, edges, grouped, urges[0], urges[1], levels)
        return cls(urges, edges, float(violation), levels, unsettled)

    def unsettled_rows(self) -> Ints:
        return np.flatnonzero(np.maximum(*self.urges) > -_SETTLED * self.violation)

    def worst(self, count: int, beside: Ints) -> Ints:
        """The rows `beside`, and up to `count` more of the worst violators on each side, sorted."""
        share = max(1, count // (len(self.edges) - 1))
        return _worst(self.urges[0], self.urges[1], self.edges, share, beside)


@compiled_or_plain
def _measure(
    f: Floats,
    beta: Floats,
    lo: Floats,
    hi: Floats,
    edges: Ints,
    grouped: bool,
    fall: Floats,
    rise: Floats,
    levels: Floats,
) -> tuple[float, int]:
    for t in range(len(f)):
        fall[t] = f[t] if beta[t] > lo[t] else -np.inf
        rise[t] = -f[t] if beta[t] < hi[t] else -np.inf
    violation = 0.0
    for g in range(len(levels)):
        start, stop = np.uintp(edges[g]), np.uintp(edges[g + 1])
        # Without an equality the level is zero, as if one more variable were free there.
        top = depth = -np.inf if grouped else 0.0
        for t in range(start, stop):
            if fall[t] > top:
                top = fall[t]
            if rise[t] > depth:
                depth = rise[t]
        for t in range(start, stop):
            fall[t] += depth
            rise[t] += top
        violation = max(violation, top + depth)
        if grouped and stop > start:
            levels[g] = -depth if top == -np.inf else top if depth == -np.inf else (top - depth) / 2
    unsettled = 0
    for t in range(len(f)):
        unsettled += (fall[t] > -_SETTLED * violation) | (rise[t] > -_SETTLED * violation)
    return violation, unsettled


@compiled_or_plain
def _worst(fall: Floats, rise: Floats, edges: Ints, count: int, beside: Ints) -> Ints:
    """Violators are dealt into `count` piles, and the worst of each is taken.

    That always includes the very worst, needs no sorting, and spreads the choice over the data.
    """
    chosen = np.zeros(len(fall), np.bool_)
    chosen[beside] = True
    violators, worst, rows = np.empty(len(fall), np.intp), np.empty(count), np.empty(count, np.intp)
    for urge in (fall, rise):
        for g in range(len(edges) - 1):
            found = 0
            for t in range(np.uintp(edges[g]), np.uintp(edges[g + 1])):
                violators[np.uintp(found)] = t
                found += (urge[t] > 0) & ~chosen[t]
            worst[:] = 0.0
            for first in range(0, found, count):
                for pile in range(min(count, found - first)):
                    row = violators[np.uintp(first + pile)]
                    value = urge[np.uintp(row)]
                    rows[pile] = row if value > worst[pile] else rows[pile]
                    worst[pile] = max(value, worst[pile])
            chosen[rows[: min(found, count)]] = True
    return np.flatnonzero(chosen)
