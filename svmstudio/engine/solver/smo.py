"""The screen for kernel problems: SMO on working sets, which finds most bounds cheaply."""

from collections.abc import Generator

import numpy as np

from svmstudio.engine.arrays import Ints, no_rows
from svmstudio.engine.solver.iterate import Iterate
from svmstudio.engine.solver.lines import combination
from svmstudio.engine.solver.pairs import pair_steps
from svmstudio.engine.steps import relay

_NEW = 512  # violators that join each working set; half as many in a small problem
_KEPT = 1200  # free variables that may stay in it
_SMALL = 600  # a problem this small is one working set
_SHRINK = 0.75  # the unsettled share below which the other rows are set aside
_SHRINK_WHOLE = 0.5  # the same, where that would lose the lines that have been made
_BETWEEN_CHECKS = 2000  # the factor by which the violation falls before they are looked at again
_VISITS = 1e8  # of a variable, between two chances to stop


def smo_screen(state: Iterate, target: float, pairs: int) -> Generator[Iterate, None, int]:
    """Lower the violation to `target` within about `pairs` pair steps. Returns those left."""
    n, problem = len(state.beta), state.problem
    rows, lines = no_rows(), None
    while pairs > 0 and (survey := state.survey).violation > target:
        if (
            n > _SMALL // 3
            and survey.unsettled < (_SHRINK_WHOLE if len(rows) == n else _SHRINK) * n
        ):
            # Shrink for a while: rows firmly on a bound need no gradient until they are checked.
            kept = survey.unsettled_rows()
            inner = state.restrict(kept)
            pairs = yield from smo_screen(
                inner, max(target, survey.violation / _BETWEEN_CHECKS), pairs
            )
            yield from state.absorb(inner, kept)
            continue
        free = int(np.count_nonzero(state.free))
        if lines is None or len(rows) < n:
            whole = n <= _SMALL or problem.gram.suits_one_set(free)
            rows = np.arange(n) if whole else _working_set(state, rows)
            lines = yield from relay(problem.gram.lines(rows), lambda _: state)
        beta = state.beta[rows]
        if len(rows) == n:  # until it is worth seeing whether it can shrink
            share, turn = 1e-4, max(n // 3, 4 * free, int(_VISITS / 50 / n))
        else:
            share, turn = 0.1, 30 * len(rows)
        used = pair_steps(
            lines,
            state.f[rows],
            beta,
            problem.lo[rows],
            problem.hi[rows],
            state.edges(rows),
            survey.levels[: len(problem.totals)],
            max(0.9 * target, share * survey.violation),
            min(pairs, turn, int(_VISITS / len(rows))),
        )
        pairs -= max(used, len(rows) // 4)
        if len(rows) == n:
            state.shift(rows, beta, combination(lines, beta - state.beta))
        else:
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
