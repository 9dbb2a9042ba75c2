"""The solver's working state: a feasible β with its gradient."""

from collections.abc import Generator
from typing import TypeAlias

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Mask
from svmstudio.engine.solver.gram import Gram
from svmstudio.engine.solver.problem import Problem
from svmstudio.engine.solver.survey import Survey
from svmstudio.engine.steps import WORK_PER_STEP

# Solver stages yield the iterate that they are working on, which may be a restricted one.
Rounds: TypeAlias = Generator["Iterate", None, None]

EPSILON = 1e-15


class Iterate:
    def __init__(
        self,
        problem: Problem,
        beta: Floats,
        gradient: Floats,
        parent: "tuple[Iterate, Ints] | None" = None,
    ) -> None:
        self.problem = problem
        self.beta = beta
        self.f = gradient
        self.parent = parent
        self._edges = np.array([0, *problem.splits, len(beta)])
        self.travelled = 0.0  # Σ|Δβ| since f was computed afresh, which bounds its drift
        self._survey: Survey | None = None

    @property
    def objective(self) -> float:
        return 0.5 * float(self.beta @ (self.f + self.problem.p))

    @property
    def free(self) -> Mask:
        return (self.beta > self.problem.lo) & (self.beta < self.problem.hi)

    @property
    def survey(self) -> Survey:
        if self._survey is None:
            problem = self.problem
            self._survey = Survey.of(
                self.f, self.beta, problem.lo, problem.hi, self._edges, bool(problem.totals)
            )
        return self._survey

    def edges(self, rows: Ints) -> Ints:
        """Where each group starts within sorted rows, and where the last one ends."""
        return rows.searchsorted(self._edges)

    def move(self, rows: Ints, values: Floats) -> Rounds:
        """Set β[rows] and update f, pausing within a long update."""
        changed = (values != self.beta[rows]).nonzero()[0]
        rows, values = rows[changed], values[changed]
        self.shift(rows, values, (yield from self._product(rows, values - self.beta[rows])))

    def shift(self, rows: Ints, values: Floats, change: Floats) -> None:
        """The same, where the change in f is known."""
        self.travelled += float(np.abs(values - self.beta[rows]).sum())
        self.f, self.beta[rows], self._survey = self.f + change, values, None

    def absorb(self, inner: "Iterate", rows: Ints) -> Rounds:
        """Take back a restriction to these rows. Only the others' gradient has to be updated."""
        change = inner.beta - self.beta[rows]
        changed, outside, f = change.nonzero()[0], np.ones(len(self.f), bool), self.f.copy()
        outside[rows] = False
        others = outside.nonzero()[0]
        if len(others):
            f[others] += yield from self._product(rows[changed], change[changed], others)
        f[rows], self.beta[rows] = inner.f, inner.beta
        self.travelled += max(inner.travelled, float(np.abs(change).sum()))
        self.f, self._survey = f, None

    def reset(self, beta: Floats) -> Rounds:
        """Adopt β, with a gradient computed afresh."""
        rows = beta.nonzero()[0]
        self.f = self.problem.p + (yield from self._product(rows, beta[rows]))
        self.beta, self.travelled, self._survey = beta, 0.0, None

    def adopt(self, other: "Iterate") -> None:
        self.beta, self.f, self.travelled = other.beta, other.f, other.travelled
        self._survey = None

    def _product(
        self, columns: Ints, weights: Floats, rows: Ints | None = None, gram: Gram | None = None
    ) -> Generator["Iterate", None, Floats]:
        gram = gram or self.problem.gram
        size = max(16, int(WORK_PER_STEP / max(gram.cost, 1)))
        total = gram.product(columns[:size], weights[:size], rows)
        for start in range(size, len(columns), size):
            yield self
            total += gram.product(
                columns[start : start + size], weights[start : start + size], rows
            )
        return total

    def restrict(self, rows: Ints) -> "Iterate":
        """The same problem with all but these sorted rows held still. Its objective is not kept."""
        whole = self.problem
        problem = Problem(
            whole.gram.take(rows),
            whole.p[rows],
            whole.lo[rows],
            whole.hi[rows],
            whole.totals,
            tuple(self.edges(rows)[1:-1]),
        )
        return Iterate(problem, self.beta[rows], self.f[rows], (self, rows))

    def subproblem(self, gram: Gram, rows: Ints) -> Generator["Iterate", None, "Iterate"]:
        """`restrict`, for another K, as a problem that is whole in itself, with f made afresh."""
        whole, held = self.problem, self.beta.copy()
        held[rows] = 0.0
        columns, edges = held.nonzero()[0], self.edges(rows)
        p = whole.p[rows] + (yield from self._product(columns, held[columns], rows, gram))
        totals = [t - held[span].sum() for t, span in zip(whole.totals, whole.spans, strict=False)]
        box = whole.lo[rows], whole.hi[rows]
        problem = Problem(gram.take(rows), p, *box, tuple(totals), tuple(edges[1:-1]))
        inner = Iterate(problem, self.beta[rows], self.f[rows], (self, rows))
        yield from inner.reset(inner.beta)
        return inner

    def unrestricted(self) -> tuple[Floats, Floats]:
        """β and f of the whole problem. f is out of date for rows held still."""
        beta, f, inner = self.beta.copy(), self.f, self
        while inner.parent is not None:
            inner, rows = inner.parent
            outer_beta, outer_f = inner.beta.copy(), inner.f.copy()
            outer_beta[rows], outer_f[rows] = beta, f
            beta, f = outer_beta, outer_f
        return beta, f


def feasible(problem: Problem, start: Floats, gradient: Floats | None = None) -> Floats:
    """The start, clipped to the box and with each group's sum repaired.

    Free variables give way first, those of smallest K_ii before others, since that disturbs the
    gradient least. A mismatch of rounding size never takes a variable off its bound.
    """
    beta = np.minimum(np.maximum(start, problem.lo), problem.hi)
    for span, total in zip(problem.spans, problem.totals, strict=False):
        part, lo, hi = beta[span], problem.lo[span], problem.hi[span]
        missing = total - part.sum()
        if abs(missing) <= 4 * EPSILON * np.abs(part).max(initial=0.0):
            continue
        limit = hi if missing > 0 else lo
        free = (part > lo) & (part < hi)
        rows = free.nonzero()[0]
        rows = rows[problem.gram.diagonal[span][rows].argsort(kind="stable")]
        rounding = abs(missing) <= 16 * EPSILON * np.abs(part).sum()
        if not rounding and np.abs(limit[rows] - part[rows]).sum() < abs(missing):
            others = (~free & (part != limit)).nonzero()[0]
            if gradient is not None:
                others = others[(np.sign(missing) * gradient[span][others]).argsort(kind="stable")]
            rows = np.concatenate([rows, others])
        filled = np.abs(limit[rows] - part[rows]).cumsum()
        full = int(filled.searchsorted(abs(missing), side="right"))
        part[rows[:full]] = limit[rows[:full]]
        if full < len(rows):
            last = rows[full]
            part[last] = min(max(part[last] + total - part.sum(), lo[last]), hi[last])
    return beta
