"""The screen for kernel problems: SMO on working sets, which finds most bounds cheaply."""

from collections.abc import Generator

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.native import compiled
from svmstudio.engine.solver.iterate import Iterate

_NEW = 512  # violators that join each working set; half as many in a small problem
_KEPT = 1200  # free variables that may stay in it
_WHOLE = 800  # a problem this small is one working set
_SHRINK = 0.75  # the unsettled share below which the other rows are set aside
_BETWEEN_CHECKS = 2000  # the factor by which the violation falls before they are looked at again
_INDEX_BITS = 4095  # working sets must fit in these


def smo_screen(state: Iterate, target: float, pairs: int) -> Generator[Iterate, None, int]:
    """Lower the violation to `target` within about `pairs` pair steps. Returns those left."""
    n = len(state.beta)
    rows = np.empty(0, np.intp)
    while pairs > 0 and (survey := state.survey).violation > target:
        if n > _WHOLE and survey.unsettled < _SHRINK * n:
            # Shrink for a while: rows firmly on a bound need no gradient until they are checked.
            kept = survey.unsettled_rows()
            inner = state.restrict(kept)
            pairs = yield from smo_screen(
                inner, max(target, survey.violation / _BETWEEN_CHECKS), pairs
            )
            yield from state.absorb(inner, kept)
            continue
        whole = n <= _WHOLE
        rows = np.arange(n) if whole else _working_set(state, rows)
        problem, beta = state.problem, state.beta[rows]
        used = _smo(
            problem.gram.block(rows, rows),
            state.f[rows],
            beta,
            problem.lo[rows],
            problem.hi[rows],
            state.edges(rows),
            bool(problem.totals),
            0.9 * target if whole else max(0.9 * target, 0.1 * survey.violation),
            min(pairs, (100 if whole else 30) * len(rows)),
        )
        pairs -= max(used, len(rows) // 4)
        yield from state.move(rows, beta)
        yield state
    return pairs


def _working_set(state: Iterate, previous: Ints) -> Ints:
    """Free members of the previous set, so that progress is not undone, and the worst others."""
    beta, problem = state.beta[previous], state.problem
    kept = previous[(beta > problem.lo[previous]) & (beta < problem.hi[previous])]
    if len(kept) > _KEPT:
        kept = kept[(kept * 40503 + kept.sum()).astype(np.uint16).argsort()[:_KEPT]]  # shuffled
    return state.survey.worst(min(_NEW, max(_NEW // 2, len(state.beta) // 6)) // 2, beside=kept)


@compiled
def _smo(
    matrix: Floats,
    f: Floats,
    beta: Floats,
    lo: Floats,
    hi: Floats,
    edges: Ints,
    grouped: bool,
    target: float,
    limit: int,
) -> int:
    """Second-order SMO on a dense block, in place. Returns the steps taken.

    A search for the largest value is a maximum over integers that hold the value's leading bits
    and the index, because that vectorises and an argmax does not. Without an equality, single
    variables move in place of pairs.
    """
    m = len(f)
    diagonal = np.empty(m)
    no_fall, no_rise = np.empty(m), np.empty(m)  # 0 where it can, infinite where it cannot
    for t in range(m):
        diagonal[t] = matrix[t, t]
        no_fall[t] = 0.0 if beta[t] > lo[t] else np.inf
        no_rise[t] = 0.0 if beta[t] < hi[t] else np.inf
    steps, moved = 0, True
    while moved and steps < limit:
        moved = False
        for g in range(len(edges) - 1):
            start, stop = np.uintp(edges[g]), np.uintp(edges[g + 1])
            best = np.int64(-(2**63))
            for t in range(start, stop):
                urge = f[t] - no_fall[t]
                if not grouped:
                    urge = max(urge, -f[t] - no_rise[t])
                bits = np.float64(urge).view(np.int64)
                bits ^= (bits >> 63) & np.int64(2**63 - 1)  # orders negative values too
                best = max(best, (bits & ~_INDEX_BITS) | np.int64(t))
            if start == stop:
                continue
            i = j = best & _INDEX_BITS
            if grouped:
                top, row, curve = f[i] - no_fall[i], matrix[i], diagonal[i]
                best = widest = np.int64(0)
                for t in range(start, stop):
                    gap = top - f[t] - no_rise[t]
                    gap = gap if gap > 0.0 else 0.0
                    bend = curve + diagonal[t] - 2.0 * row[t]
                    gain = gap * gap / (bend if bend > 1e-12 else 1e-12)
                    best = max(best, (np.float64(gain).view(np.int64) & ~_INDEX_BITS) | np.int64(t))
                    widest = max(widest, np.float64(gap).view(np.int64))
                if np.int64(widest).view(np.float64) <= target:
                    continue
                j = best & _INDEX_BITS
                step = (f[i] - f[j]) / max(curve + diagonal[j] - 2.0 * row[j], 1e-12)
                step = min(step, beta[i] - lo[i], hi[j] - beta[j])
                beta[i] = lo[i] if step == beta[i] - lo[i] else max(beta[i] - step, lo[i])
                beta[j] = hi[j] if step == hi[j] - beta[j] else min(beta[j] + step, hi[j])
                other = matrix[j]
                for t in range(m):
                    f[t] += step * (other[t] - row[t])
            else:
                if max(f[i] - no_fall[i], -f[i] - no_rise[i]) <= target / 2:
                    continue
                value = min(max(beta[i] - f[i] / max(diagonal[i], 1e-12), lo[i]), hi[i])
                step, beta[i], row = value - beta[i], value, matrix[i]
                for t in range(m):
                    f[t] += step * row[t]
            for k in (i, j):
                no_fall[k] = 0.0 if beta[k] > lo[k] else np.inf
                no_rise[k] = 0.0 if beta[k] < hi[k] else np.inf
            steps, moved = steps + 1, True
    return steps
