"""Elimination on a stored matrix of dot products or distances, from which features are
subtracted."""

from typing import Any

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.kernels import Linear
from svmstudio.engine.kernels.formula import DistanceKernel, DotProductKernel
from svmstudio.engine.kernels.loops import add_features, changes_without, finished
from svmstudio.engine.native import compiled
from svmstudio.engine.selection.ground import Ground
from svmstudio.engine.selection.singly import drop_singly
from svmstudio.engine.solver.path import Settling
from svmstudio.engine.steps import Progress, Stage
from svmstudio.engine.variants import VARIANTS
from svmstudio.engine.variants.task import Task

_MOST_STORED = 2e7  # kernel values
_BY_PRODUCT = 24  # inputs, from which a matrix product beats the loop


def suits(task: Task, variant: str, tests: int) -> bool:
    n = len(task.samples.y) * (1 if task.samples.target is None else 2)
    kernel = task.kernel
    fits = n * (n + tests) <= _MOST_STORED / (8 if isinstance(kernel, Linear) else 1)
    return bool(
        VARIANTS[variant].penalised
        and isinstance(kernel, DotProductKernel)
        and kernel.definite
        and fits
    )


class Stored:
    def __init__(self, ground: Ground, task: Task, rows: Ints) -> None:
        """`rows` are the training rows, and then the test rows."""
        penalised, kernel = VARIANTS[ground.spec.variant].penalised, task.kernel
        assert penalised is not None
        assert isinstance(kernel, DotProductKernel)
        self._ground, self._kernel, self._n = ground, kernel, len(task.samples.y)
        self.rule, self._problems = penalised(task)
        every = ground.centred_inputs if isinstance(kernel, Linear) else ground.samples.x.T
        self._inputs = np.ascontiguousarray(every.take(rows, axis=1))
        self._totals, self._matrix = np.empty((2, self._n, self._inputs.shape[1]))
        self._active, self._largest = np.empty(0, np.intp), np.inf
        tests, penalty = np.arange(self._n, self._inputs.shape[1]), task.values["C"]
        self._solvers = [
            Settling(each.p, penalty * each.ends, ground.tolerance) for each in self._problems
        ]
        self._columns = [np.append(each.rows, tests) for each in self._problems]
        self._floor = 0.0 if isinstance(kernel, DistanceKernel) else -np.inf
        self._held, self._place = np.arange(ground.size), np.arange(ground.size)
        self._rows = self._inputs[:, : self._n]

    def _add(self, features: Ints, sign: float) -> None:
        inputs = self._ground.inputs(features)
        if len(inputs) < _BY_PRODUCT:
            add_features(self._kernel.formula, self._inputs, inputs, sign, self._totals)
        else:
            rows = self._inputs[inputs].T
            self._totals += sign * self._kernel.totals(rows[: self._n], rows)

    def _size(self) -> float:
        return float(self._totals[0] @ self._totals[0] + self._totals[-1] @ self._totals[-1])

    def _narrow(self, active: Ints, dropped: Ints) -> None:
        self._active = active
        self._add(dropped, -1.0)
        if not len(dropped) or self._size() < 1e-8 * self._largest:  # too many digits are lost
            self._totals[:] = 0
            self._add(active, 1.0)
            self._largest = self._size()

    def fit(self, active: Ints, dropped: Ints) -> Stage[Floats]:
        """The surfaces at the test rows."""
        self._narrow(active, dropped)
        gain = self._ground.gain(len(active))
        finished(
            self._kernel.formula,
            self._totals.reshape(-1),
            self._matrix.reshape(-1),
            gain,
            self._floor,
        )
        values = np.empty((len(self._problems), self._inputs.shape[1] - self._n))
        for line, each, solver, columns in zip(
            values, self._problems, self._solvers, self._columns, strict=True
        ):
            whole = len(each.rows) == self._n
            block = self._matrix if whole else self._matrix.take(each.rows, 0).take(columns, 1)
            line[:] = each.centre + each.unit * (yield from solver.on(block))[len(each.rows) :]
        return values

    def next_to_go(self, most: int) -> Ints:
        """After a linear fit without test rows: positions among the active features, in the order
        in which single steps would drop them."""
        rows = [each.rows for each in self._problems]
        variables = np.hstack([solver.variables for solver in self._solvers])
        edges, tolerance = np.cumsum([0, *map(len, rows)]), self._ground.tolerance
        held = self._inputs[self._active], self._totals.copy()
        gone = drop_singly(*held, edges, np.concatenate(rows), variables, tolerance, most)
        for solver, beta in zip(self._solvers, np.split(variables[0], edges[1:-1]), strict=True):
            solver.beta = beta
        return gone

    def criterion(self) -> Stage[Floats]:
        """For each active feature, in proportion to how much βᵀKβ falls without it."""
        ground, active = self._ground, self._active
        betas: Any = np.array(
            [
                np.bincount(p.rows, s.beta, self._n)
                for p, s in zip(self._problems, self._solvers, strict=True)
            ]
        )
        if isinstance(self._kernel, Linear):
            if len(active) < 0.8 * len(self._held):  # a compact copy
                self._held, self._rows = active, self._inputs[ground.inputs(active), : self._n]
                self._place[active] = np.arange(len(active))
            squares = ground.summed(np.square(betas @ self._rows.T).sum(axis=0), self._held)
            return np.asarray(squares[self._place[active]])
        changes, gain = np.empty(len(active)), ground.gain(len(active))
        pairs: Any = *_pairs(betas, self._totals), gain, self._floor
        for some in np.array_split(
            np.arange(len(active)), 1 + len(active) * len(pairs[0]) // 10**7
        ):
            ends = ground.starts[active[some]], ground.starts[active[some] + 1]
            changes[some] = changes_without(self._kernel.formula, self._inputs, *ends, *pairs)
            yield Progress()
        return changes


@compiled
def _pairs(betas: Floats, totals: Floats) -> tuple[Ints, Ints, Floats, Floats]:
    """Each pair of support vectors once, with its weight in Σ βᵀKβ and its total."""
    used = np.nonzero(np.abs(betas).sum(axis=0))[0]
    count, at = len(used) * (len(used) + 1) // 2, 0
    first, second = np.empty(count, np.intp), np.empty(count, np.intp)
    weights, own = np.zeros(count), np.empty(count)
    for a, i in enumerate(used):
        for j in used[a:]:
            first[at], second[at], own[at] = i, j, totals[i, j]
            for problem in range(len(betas)):
                weights[at] += (1 if i == j else 2) * betas[problem, i] * betas[problem, j]
            at += 1
    return first, second, weights, own
