"""Many close problems on one stored matrix, each started from the last: a grid's values of C, or
the steps of a feature elimination. They have one equality, with a total of zero.

This is the usual solver with its loop compiled, since each problem takes less time than one round
of the interpreter would: SMO finds the bounds, and Newton steps on the free variables finish. The
KKT violation is measured as ever, and a problem that misses the tolerance goes to quadprog.
"""

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.kernels.lanes import width
from svmstudio.engine.native import compiled
from svmstudio.engine.solver.gram import MatrixGram
from svmstudio.engine.solver.lines import combination, lines_in
from svmstudio.engine.solver.pairs import pair_steps
from svmstudio.engine.solver.problem import Outcome, Problem, Solution
from svmstudio.engine.solver.solve import solve
from svmstudio.engine.steps import Progress, Stage, as_part

BUDGET = 2e7  # visits of a variable between two chances to stop
_STEP = 60.0, 0.7  # visits that a pair step costs: in all, and for each variable
_PATIENCE = 60  # budgets for one problem


def along_penalties(
    block: Floats, p: Floats, ends: Floats, penalties: Floats, tolerance: float
) -> Stage[tuple[Floats, Ints]]:
    """For each rising C, with β between 0 and C · end: the surface at each of the block's
    columns, and which of the problems did not converge.

    `block` is K, with further columns for any rows that are to be predicted."""
    m, count = len(p), len(penalties)
    beta, image, values = np.zeros(m), np.zeros(block.shape[1]), np.empty((count, block.shape[1]))
    at, tries, failed = 0, 0, []
    while at < count:
        reached = _follow(block, p, ends, penalties, at, tries > 0, beta, image, values, tolerance)
        at, tries = reached, tries + 1 if reached == at else 1
        if at < count and tries > _PATIENCE:
            solution = yield from _by_quadprog(block, p, penalties[at] * ends, beta, tolerance)
            beta[:], image[:] = solution.beta, solution.beta @ block
            values[at] = image - solution.levels[0]
            failed += [at] * (solution.status.outcome == Outcome.NOT_CONVERGED)
            at, tries = at + 1, 0
        if at < count:
            yield Progress(at / count)
    return values, np.array(failed, np.intp)


class Settling:
    """One problem, whose matrix changes a little at a time."""

    def __init__(self, p: Floats, caps: Floats, tolerance: float) -> None:
        self.beta, self._p, self._caps, self._tolerance = np.zeros(len(p)), p, caps, tolerance
        self._box = np.minimum(caps, 0), np.maximum(caps, 0)

    @property
    def variables(self) -> Floats:
        return np.array([self.beta, self._p, *self._box])

    def on(self, block: Floats) -> Stage[Floats]:
        """The surface at each of the block's columns."""
        image = self.beta @ block
        for _ in range(_PATIENCE):
            level, left = settle(
                block, self._p, *self._box, self.beta, image, self._tolerance, BUDGET
            )
            if left >= 0:
                return image - level
            yield Progress()
        solution = yield from _by_quadprog(block, self._p, self._caps, self.beta, self._tolerance)
        self.beta = solution.beta.copy()
        return self.beta @ block - solution.levels[0]


def _by_quadprog(
    block: Floats, p: Floats, caps: Floats, start: Floats, tolerance: float
) -> Stage[Solution]:
    gram = MatrixGram(np.ascontiguousarray(block[:, : len(p)]), np.arange(len(p)))
    problem = Problem(gram, p, np.minimum(caps, 0), np.maximum(caps, 0), (0.0,))
    return as_part(solve(problem, start, tolerance), 0, 10**6)


@compiled
def _follow(
    block: Floats,
    p: Floats,
    ends: Floats,
    penalties: Floats,
    first: int,
    resumed: bool,
    beta: Floats,
    image: Floats,
    values: Floats,
    tolerance: float,
) -> int:
    """Returns the first problem that is unfinished."""
    budget, m = BUDGET, len(p)
    for at in range(first, len(penalties)):
        lo, hi = np.minimum(penalties[at] * ends, 0.0), np.maximum(penalties[at] * ends, 0.0)
        if at > 0 and not (resumed and at == first):
            bounded = beta == penalties[at - 1] * ends
            if bounded.any():  # growing β in step with C keeps those bounded
                ratio = penalties[at] / penalties[at - 1]
                for k in range(m):
                    grown = min(max(ratio * beta[k], lo[k]), hi[k])
                    beta[k] = penalties[at] * ends[k] if bounded[k] else grown
                image *= ratio
        level, budget = settle(block, p, lo, hi, beta, image, tolerance, budget)
        if budget < 0:
            return at
        values[at] = image - level
    return len(penalties)


@compiled
def settle(
    block: Floats,
    p: Floats,
    lo: Floats,
    hi: Floats,
    beta: Floats,
    image: Floats,
    tolerance: float,
    budget: float,
) -> tuple[float, float]:
    """Brings β and its image βᵀ·block to the optimum, in place. Returns the gradient's level at
    the free variables, and what is left of the budget: less than 0 if it did not get there."""
    m, since = len(p), 0.0
    scratch = np.empty((m + 1) * (m + 2 * width(p)))
    while True:
        f = image[:m] + p
        least, most = np.inf, -np.inf
        for k in range(m):
            if beta[k] < hi[k]:
                least = min(least, f[k])
            if beta[k] > lo[k]:
                most = max(most, f[k])
        if most - least <= tolerance:
            return _level(f, lo, hi, beta), max(budget, 0.0)
        if budget < 0 or not np.isfinite(most - least):
            return 0.0, -1.0
        rows = np.nonzero(((beta < hi) & (f <= most)) | ((beta > lo) & (f >= least)))[0]
        own = beta[rows]
        target = tolerance / 2 if m <= 100 else max(tolerance / 2, (most - least) / 10)
        work, since = _improve(
            block, scratch, rows, lo[rows], hi[rows], own, f[rows], target, budget, since
        )
        budget -= work + 20 * m
        for at, row in enumerate(rows):
            step = own[at] - beta[row]
            if step != 0:
                beta[row], line = own[at], block[row]
                for k in range(len(image)):
                    image[k] += step * line[k]
                budget -= len(image) / 8


@compiled
def _level(f: Floats, lo: Floats, hi: Floats, beta: Floats) -> float:
    """With no free variable, the middle of what is allowed. The equality can leave one a rounding
    error off its bound, and that one must not decide the bias."""
    near, least, most, total, free = 1e-13 * np.abs(beta).sum(), np.inf, -np.inf, 0.0, 0
    for k in range(len(f)):
        rises, falls = beta[k] < hi[k] - near, beta[k] > lo[k] + near
        least, most = min(least, f[k]) if rises else least, max(most, f[k]) if falls else most
        if rises and falls:
            total, free = total + f[k], free + 1
    return total / free if free else (least + most) / 2


@compiled
def _improve(
    block: Floats,
    scratch: Floats,
    rows: Ints,
    lo: Floats,
    hi: Floats,
    beta: Floats,
    f: Floats,
    target: float,
    budget: float,
    since: float,
) -> tuple[float, float]:
    """SMO among these rows, with a turn of Newton steps whenever it has cost as much as one.
    Returns the work done, and the work since the last such turn."""
    size, work, edges = len(rows), 0.0, np.array([0, len(rows)])
    lines = lines_in(scratch, block, rows)
    while work <= budget or work < 1e5:
        free = np.count_nonzero((lo < beta) & (beta < hi))
        cost = 250 + free * (free * (1 + free / 300) + size / 2)
        if free > 2 and since > cost:
            _newton(block, rows, lo, hi, beta, f)
            work, since = work + cost, 0.0
        each, before = _STEP[0] + _STEP[1] * size, beta.copy()
        turn = int(max(cost - since, 0.0) / each) + size // 8 + 4
        steps = pair_steps(lines, f, beta, lo, hi, edges, np.zeros(1), target, turn)
        work, since = work + each * steps, since + each * steps
        if steps < turn:
            break
        f += combination(lines, beta - before)
    return work, since


@compiled
def _newton(block: Floats, rows: Ints, lo: Floats, hi: Floats, beta: Floats, f: Floats) -> None:
    """To the optimum over the free variables. One that meets its bound on the way stays there."""
    free = np.nonzero((lo < beta) & (beta < hi))[0]
    size, matrix = len(free), np.empty((len(free), len(free)))
    for a in range(size):
        for b in range(size):
            matrix[a, b] = block[rows[free[a]], rows[free[b]]]
    # A constant added to K changes nothing under the equality, and makes a linear K less singular.
    largest = max(np.diag(matrix).max(), 1e-100)
    matrix += largest
    for a in range(size):
        matrix[a, a] += 1e-11 * largest
    try:
        upper = np.ascontiguousarray(np.linalg.cholesky(matrix).T)
    except Exception:
        return
    before, gradient = beta.copy(), f[free] - f[free].mean()
    while size > 1:
        down, across = _solved(upper, gradient[:size]), _solved(upper, np.ones(size))
        level = down.sum() / across.sum()
        step = level * across - down
        step -= step.mean()
        share, hit = 1.0, -1
        for a in range(size):
            k = free[a]
            room = (hi[k] if step[a] > 0 else lo[k]) - beta[k]
            if abs(room) < share * abs(step[a]):
                share, hit = room / step[a], a
        for a in range(size):
            k = free[a]
            beta[k] = min(max(beta[k] + share * step[a], lo[k]), hi[k])
            gradient[a] = (1 - share) * (gradient[a] - level)
        if hit < 0:
            break
        beta[free[hit]] = hi[free[hit]] if step[hit] > 0 else lo[free[hit]]
        for a in range(hit, size - 1):
            free[a], gradient[a] = free[a + 1], gradient[a + 1]
        _drop(upper, size, hit)
        size -= 1
    for k in np.nonzero(beta != before)[0]:
        line, change = block[rows[k]], beta[k] - before[k]
        for other in range(len(f)):
            f[other] += change * line[rows[other]]


@compiled
def _solved(upper: Floats, right: Floats) -> Floats:
    """x with UᵀUx = right, for as much of U as `right` is long."""
    x, size = right.copy(), len(right)
    for a in range(size):
        x[a] /= upper[a, a]
        value, rest, line = x[a], x[a + 1 :], upper[a, a + 1 : size]
        for b in range(len(rest)):
            rest[b] -= value * line[b]
    for a in range(size - 1, -1, -1):
        x[a] = (x[a] - np.dot(upper[a, a + 1 : size], x[a + 1 :])) / upper[a, a]
    return x


@compiled
def _drop(upper: Floats, size: int, column: int) -> None:
    """Makes U the factor of the matrix without that row and column, by Givens rotations."""
    for a in range(size):
        line = upper[a, max(column, a - 1) : size]
        for b in range(len(line) - 1):
            line[b] = line[b + 1]
    for a in range(column, size - 1):
        length = np.hypot(upper[a, a], upper[a + 1, a])
        cos, sin = upper[a, a] / length, upper[a + 1, a] / length
        top, bottom = upper[a, a : size - 1], upper[a + 1, a : size - 1]
        for b in range(len(top)):
            top[b], bottom[b] = cos * top[b] + sin * bottom[b], cos * bottom[b] - sin * top[b]
