"""The screen for linear and low-rank problems: Newton's method on a smoothed primal.

With K = ZZᵀ, t = Zw + b + p and a centre c, each multiplier is a ramp in its own t:

    β(t) = clip(c − t · (hi − lo) / width, lo, hi)

which is the slope of a Huber-smoothed hinge. Newton's method solves w = Zᵀβ and the equalities.
Each stage centres the ramps on the last β and narrows them, so that the step count depends on
neither the number of rows nor their scale.
"""

from collections.abc import Generator
from itertools import pairwise

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense
from svmstudio.engine.linalg import built, cross_product
from svmstudio.engine.native import compiled
from svmstudio.engine.solver.iterate import Iterate, Rounds, feasible
from svmstudio.engine.steps import Stage, relay

_NARROWING = 5.0
_STAGES = 30
_STEPS = 30
_SAMPLE = 8000  # rows
DIRECT = 1500  # unknowns up to which the Newton system is factored


def newton_screen(state: Iterate, z: Matrix) -> Rounds:
    """Replace β by the screen's estimate, if that lowers the objective."""
    problem = state.problem
    lo, hi, d = problem.lo, problem.hi, z.shape[1]
    beta = feasible(problem, np.zeros(len(lo)))
    theta = np.zeros(d + len(problem.totals))  # w, then b for each group
    everything = np.arange(len(lo))
    whole = _Design(z, state.edges(everything) if problem.totals else None)
    pull, t, rows = whole.transposed(beta), problem.p.copy(), everything
    width = first = 2 * float(max(np.abs(t).max(), pull.any() and np.abs(z @ pull[:d]).max()))
    if first and (size := max(_SAMPLE, 200 * d, len(lo) // 40)) < len(lo) / 3:
        yield from _on_a_sample(state, whole, theta, size, first)
        t, width = whole.times(theta) + problem.p, first / _NARROWING**2
        beta = np.clip((lo + hi) / 2 - t * (hi - lo) / width, lo, hi)
        pull, rows = whole.transposed(beta), (np.abs(t) < 2.5 * width).nonzero()[0]
    for _ in range(_STAGES):
        if not width > 1e-8 * first:
            break
        part = yield from relay(whole.take(rows), lambda _: state)
        centre = beta[rows]
        demand = np.concatenate([np.zeros(d), problem.totals]) - pull + part.transposed(centre)
        ramps = np.array([centre, (hi[rows] - lo[rows]) / width, lo[rows], hi[rows]])
        beta[rows] = yield from _stage(state, part, theta, t[rows], ramps, demand, width)
        pull += part.transposed(beta[rows] - centre)
        t = whole.times(theta) + problem.p
        # How far each row is from leaving its bound; not positive if it is free or should leave.
        slack = np.minimum(np.where(beta > lo, -t, np.inf), np.where(beta < hi, t, np.inf))
        error = -slack.min()
        if error < 1e-7 * first:
            break
        # Where rows that were left out have come into play, the stage is repeated with them.
        width = width / _NARROWING if error <= 2 * width else min(max(width, error / 4), first)
        rows = (slack < 2 * width).nonzero()[0]
    if np.isfinite(beta).all():
        rival = Iterate(problem, state.beta, state.f)
        yield from rival.reset(feasible(problem, beta, t))
        if rival.objective < state.objective:
            state.adopt(rival)


def _on_a_sample(
    state: Iterate, whole: "_Design", theta: Floats, size: int, width: float
) -> Rounds:
    """The widest stages, in place, with each row of a sample standing for many."""
    problem, n = state.problem, len(state.beta)
    rows = np.sort(np.random.default_rng(0).choice(n, size, replace=False))
    part = yield from relay(whole.take(rows), lambda _: state)
    lo, hi = n / size * problem.lo[rows], n / size * problem.hi[rows]
    demand = np.concatenate([np.zeros(whole.d), problem.totals])
    for own in (width, width / _NARROWING):
        ramps = np.array([(lo + hi) / 2, (hi - lo) / own, lo, hi])
        t = part.times(theta) + problem.p[rows]
        yield from _stage(state, part, theta, t, ramps, demand, own)


class _Design:
    """[Z, one indicator column for each group], without building it."""

    def __init__(self, z: Matrix, edges: Ints | None) -> None:
        self.z, self.edges, self.d = z, edges, z.shape[1]
        self.spans = [] if edges is None else [slice(a, b) for a, b in pairwise(edges)]

    def take(self, rows: Ints) -> Stage["_Design"]:
        if len(rows) == self.z.shape[0]:
            return self
        if is_dense(self.z):
            z = yield from built((len(rows), self.d), lambda part: self.z[rows[part]])
        else:
            z = self.z[rows]
        return _Design(z, None if self.edges is None else rows.searchsorted(self.edges))

    def times(self, theta: Floats) -> Floats:
        result: Floats = self.z @ theta[: self.d]
        for span, bias in zip(self.spans, theta[self.d :], strict=True):
            result[span] += bias
        return result

    def transposed(self, weights: Floats) -> Floats:
        return np.concatenate([weights @ self.z, [weights[span].sum() for span in self.spans]])

    def solve(self, slopes: Floats, ridge: Floats, right: Floats) -> Stage[Floats]:
        """(AᵀDA + diag(ridge))⁻¹ right, where A is this design and D = diag(slopes)."""
        if len(right) > DIRECT:
            from scipy.sparse.linalg import LinearOperator, cg  # slow to import, seldom needed

            def apply(v: Floats) -> Floats:
                return ridge * v + self.transposed(slopes * self.times(v))

            operator = LinearOperator((len(right), len(right)), apply, dtype=float)
            return np.asarray(cg(operator, right, rtol=1e-3, maxiter=50)[0])
        d, matrix = self.d, np.diag(ridge)
        if is_dense(self.z):
            matrix[:d, :d] += yield from cross_product(self.z, np.sqrt(slopes))
        else:
            matrix[:d, :d] += (self.z.T @ self.z.multiply(slopes[:, None])).toarray()
        for g, span in enumerate(self.spans, d):
            matrix[g, :d] = matrix[:d, g] = slopes[span] @ self.z[span]
            matrix[g, g] += slopes[span].sum()
        matrix[np.diag_indices(len(right))] *= 1 + 1e-13  # keeps it regular when slopes are huge
        return np.asarray(np.linalg.solve(matrix, right))


def _stage(
    state: Iterate,
    design: _Design,
    theta: Floats,
    t: Floats,
    ramps: Floats,
    demand: Floats,
    width: float,
) -> Generator[Iterate, None, Floats]:
    """Solve [w, 0] + demand = Aᵀβ(t) for theta, in place, and return β."""
    d = design.d
    centre, slopes, lo, hi = ramps
    penalised = (np.arange(len(theta)) < d).astype(float)
    ridge = penalised + (1 - penalised) * 1e-9 * slopes.max(initial=1e-100)
    for _ in range(_STEPS):
        raw = centre - slopes * t
        beta = np.clip(raw, lo, hi)
        on_ramp = (raw == beta).nonzero()[0]
        pressure = penalised * theta + demand
        zone = yield from relay(design.take(on_ramp), lambda _: state)
        solving = zone.solve(slopes[on_ramp], ridge, design.transposed(beta) - pressure)
        direction = yield from relay(solving, lambda _: state)
        change = design.times(direction)
        slope, curve = float(pressure @ direction), float(direction[:d] @ direction[:d])
        share = _line_search(t, change, ramps, slope, curve)
        theta += share * direction
        t += share * change
        yield state
        if not share * np.abs(change).max(initial=0.0) > 1e-3 * width or abs(share - 1) < 1e-6:
            break
    return np.asarray(np.clip(centre - slopes * t, lo, hi))


@compiled
def _line_search(t: Floats, change: Floats, ramps: Floats, slope: float, curve: float) -> float:
    """The root of slope + s·curve − β(t + s·change)·change, which rises piecewise linearly."""
    below, above, share = 0.0, np.inf, 1.0
    for _ in range(60):
        value, rate = slope + share * curve, curve
        for i in range(len(t)):
            raw = ramps[0, i] - ramps[1, i] * (t[i] + share * change[i])
            beta = min(max(raw, ramps[2, i]), ramps[3, i])
            value -= beta * change[i]
            rate += (raw == beta) * ramps[1, i] * change[i] * change[i]
        if value > 0:
            above = share
        else:
            below = share
        better = share - value / rate
        if value == 0 or abs(better - share) <= 1e-7 * share:
            break
        if not below < better < above:
            better = 4 * share if above == np.inf else (below + above) / 2 if below else above / 16
        share = better
    return share
