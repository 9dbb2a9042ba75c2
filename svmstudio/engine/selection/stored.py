"""Elimination on a stored matrix of dot products or distances, from which features are
subtracted."""

from typing import Any

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, is_dense
from svmstudio.engine.kernels import Linear
from svmstudio.engine.kernels.formula import DistanceKernel, DotProductKernel
from svmstudio.engine.kernels.loops import add_features, changes_without, finished
from svmstudio.engine.selection.ground import Ground
from svmstudio.engine.solver.path import Settling
from svmstudio.engine.steps import Progress, Stage
from svmstudio.engine.variants import VARIANTS
from svmstudio.engine.variants.task import Task

_MOST_STORED = 2e7  # kernel values
_BY_PRODUCT = 24  # inputs, from which a matrix product beats the loop


def suits(task: Task, variant: str, tests: int) -> bool:
    n = len(task.samples.y) * (1 if task.samples.target is None else 2)
    kernel = task.kernel
    fits = is_dense(task.samples.x) and n * (n + tests) <= _MOST_STORED / (
        8 if isinstance(kernel, Linear) else 1
    )
    return bool(
        VARIANTS[variant].penalised
        and isinstance(kernel, DotProductKernel)
        and kernel.definite
        and fits
    )


class Stored:
    def __init__(self, ground: Ground, task: Task, test: Floats) -> None:
        penalised, kernel = VARIANTS[ground.spec.variant].penalised, task.kernel
        assert penalised is not None
        assert isinstance(kernel, DotProductKernel)
        self._ground, self._kernel, self._n = ground, kernel, len(task.samples.y)
        self.rule, self._problems = penalised(task)
        # Each input is a row: the training rows' values, then the test rows'.
        self._inputs = np.vstack([task.centred, task.recentred(test)]).T.copy()
        self._totals, self._matrix = np.empty((2, self._n, self._inputs.shape[1]))
        self._active, self._largest = np.empty(0, np.intp), np.inf
        tests, penalty = np.arange(self._n, self._inputs.shape[1]), task.values["C"]
        self._solvers = [
            Settling(each.p, penalty * each.ends, ground.tolerance) for each in self._problems
        ]
        self._columns = [np.append(each.rows, tests) for each in self._problems]
        self._floor = 0.0 if isinstance(kernel, DistanceKernel) else -np.inf
        self._held: tuple[Ints, Floats] | None = None

    def _totals_of(self, features: Ints) -> Floats:
        rows = self._inputs[self._ground.inputs(features)].T
        return self._kernel.totals(rows[: self._n], rows)

    def _narrow(self, active: Ints, dropped: Ints) -> None:
        if len(dropped) >= _BY_PRODUCT:
            self._totals -= self._totals_of(dropped)
        elif len(dropped):
            add_features(
                self._kernel.formula, self._inputs, self._ground.inputs(dropped), -1.0, self._totals
            )
        self._active, size = active, abs(self._totals[0]).max() + abs(self._totals[-1]).max()
        if not len(dropped) or size < 1e-4 * self._largest:  # subtraction has cost too many digits
            self._totals[:] = self._totals_of(active)
            self._largest = abs(self._totals[0]).max() + abs(self._totals[-1]).max()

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

    def criterion(self) -> Stage[Floats]:
        """For each active feature, how much βᵀKβ falls without it, over all the problems."""
        ground, active = self._ground, self._active
        betas = np.array(
            [
                np.bincount(p.rows, s.beta, self._n)
                for p, s in zip(self._problems, self._solvers, strict=True)
            ]
        )
        if isinstance(self._kernel, Linear):
            if self._held is None or len(active) < 0.8 * len(self._held[0]):  # a compact copy
                self._held = active, self._inputs[ground.inputs(active), : self._n]
            held, rows = self._held
            squares = ground.summed(np.square(rows @ betas.T).sum(axis=1), held)
            return np.asarray(ground.gain(len(active)) * squares[held.searchsorted(active)])
        used = np.flatnonzero(betas.any(axis=0))
        first, second = (used[side] for side in np.triu_indices(len(used)))
        weights = (betas.T @ betas)[first, second] * (2 - (first == second))
        changes, gain = np.empty(len(active)), ground.gain(len(active))
        pairs: Any = first, second, weights, self._totals[first, second], gain, self._floor
        for some in np.array_split(np.arange(len(active)), 1 + len(active) * len(first) // 10**7):
            ends = ground.starts[active[some]], ground.starts[active[some] + 1]
            changes[some] = changes_without(self._kernel.formula, self._inputs, *ends, *pairs)
            yield Progress()
        return changes
