"""The screen for wide sparse linear problems: one multiplier at a time, with w kept up to date.

A step costs only the row's non-zeros. Each equality is a penalty whose level moves after every
pass (the method of multipliers), so the bias is not regularised.
"""

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix
from svmstudio.engine.native import compiled
from svmstudio.engine.solver.iterate import Iterate, Rounds, feasible

_PASSES = 1000  # over all rows, or as many over fewer
_VISITS = 2e7  # of a non-zero, between two chances to stop
_RUN = 16  # rows that are visited in the order in which they are stored
_OVERSHOOT = 1.3  # of each step, which saves a quarter of the passes
_NARROWING = 5.0  # of the violation, before the rows that can still move are picked again


def coordinate_screen(state: Iterate, z: Matrix, target: float) -> Rounds:
    problem, beta, random = state.problem, state.beta.copy(), np.random.default_rng(0)
    n, groups = len(beta), len(problem.totals)
    group = np.searchsorted(problem.splits, np.arange(n), side="right")
    w, levels, excess = beta @ z, state.survey.levels.copy(), np.zeros(len(problem.spans))
    stiffness = 0.01 * float(problem.gram.diagonal.mean()) * bool(groups)
    budget, f = float(_PASSES * z.nnz), state.f
    while budget > 0:
        push = levels[group] - f
        urges = np.maximum(
            np.where(beta < problem.hi, push, -np.inf), np.where(beta > problem.lo, -push, -np.inf)
        )
        if (worst := urges.max()) <= target / 2:
            break
        # A copy in random order is read from start to end, which memory is quickest at.
        rows = random.permutation(np.flatnonzero(urges > -worst / 4))
        part = z[rows]
        variables = np.array([a[rows] for a in (beta, problem.p, problem.lo, problem.hi)])
        matrix = part.indptr, part.indices, part.data, problem.gram.diagonal[rows]
        passes = _passes(
            *matrix,
            variables,
            group[rows],
            w,
            levels,
            excess,
            stiffness,
            max(worst / _NARROWING, target / 3),
            int(np.clip(_VISITS / max(part.nnz, 1), 1, 1000)),
        )
        beta[rows], f = variables[0], z @ w + problem.p
        budget -= passes * part.nnz + z.nnz
        yield state
    rival = Iterate(problem, state.beta, state.f)
    yield from rival.reset(feasible(problem, beta, f))
    if rival.objective < state.objective:
        state.adopt(rival)


@compiled
def _passes(
    starts: Ints,
    columns: Ints,
    values: Floats,
    diagonal: Floats,
    variables: Floats,
    group: Ints,
    w: Floats,
    levels: Floats,
    excess: Floats,
    stiffness: float,
    target: float,
    most: int,
) -> int:
    """Changes β, w, the levels and each group's excess over its total. Returns the passes made."""
    beta, p, lo, hi = variables[0], variables[1], variables[2], variables[3]
    runs = -(-len(beta) // _RUN)
    order, seed = np.arange(runs), np.uint64(88172645463325252)
    for done in range(most):
        worst = 0.0
        for k in range(runs - 1, 0, -1):  # the same order each time would converge far slower
            seed = seed * np.uint64(6364136223846793005) + np.uint64(1)
            other = np.intp((seed >> np.uint64(33)) % np.uint64(k + 1))
            order[k], order[other] = order[other], order[k]
        for run in order:
            for i in range(run * _RUN, min(int(run + 1) * _RUN, len(beta))):
                g, first, last = group[i], np.uintp(starts[i]), np.uintp(starts[i + 1])
                slope = p[i] - levels[g] + stiffness * excess[g]
                for at in range(first, last):
                    slope += values[at] * w[np.uint32(columns[at])]
                moved = min(
                    max(beta[i] - _OVERSHOOT * slope / (diagonal[i] + stiffness + 1e-100), lo[i]),
                    hi[i],
                )
                step = moved - beta[i]
                if step != 0:
                    worst, beta[i], excess[g] = max(worst, abs(slope)), moved, excess[g] + step
                    for at in range(first, last):
                        w[np.uint32(columns[at])] += step * values[at]
        levels -= stiffness * excess
        if worst <= target:
            return done + 1
    return most
