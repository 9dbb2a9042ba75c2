"""The least-squares core of LS-SVM and both Twin SVMs:

    minimise ½ Σᵢ weightᵢ (f(xᵢ) − targetᵢ)² + ½ λ‖w‖²   over some rows, with b not penalised

It is solved on features where the kernel has a factor of low rank, and otherwise on the kernel
matrix itself. An `Anchor` is that problem, factored. Twin SVM then pushes it with other rows.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, dense
from svmstudio.engine.kernels import Linear
from svmstudio.engine.kernels.factor import Factor, factorise, positive_part
from svmstudio.engine.linalg import STORING, built, cholesky, cross_product, inverse, solve_factored
from svmstudio.engine.rules import Dial
from svmstudio.engine.solver import Gram, MatrixGram, Outcome, Status, gram_of
from svmstudio.engine.solver.gram import stored_block
from svmstudio.engine.steps import Stage, in_steps
from svmstudio.engine.surfaces import Planes, Surfaces, expand
from svmstudio.engine.variants.dual import Dual
from svmstudio.engine.variants.task import Task

_MOST_DIRECT = 6000  # the side of the largest matrix that is factored: 290 MB


class Function(NamedTuple):
    coefficients: Floats  # of the features, or of every training row's kernel
    b: float
    norm: float  # ‖w‖


class Anchor(ABC):
    @abstractmethod
    def fit(self, targets: Floats) -> tuple[Function, Floats, float]:
        """The solution, its values at the rows, and how far it is from solving its equations."""

    @abstractmethod
    def pushed_by(self, others: Ints) -> Stage[tuple[Gram, Callable[[Floats], Function]]]:
        """With zero targets and forces β on other rows: the K for which f = Kβ there, and a
        function from β to the solution."""


@dataclass(frozen=True, eq=False)
class Space:
    task: Task
    features: Floats | None  # None to work on the kernel matrix
    factor: Factor | None = None

    @classmethod
    def of(cls, task: Task) -> Stage["Space"]:
        x, kernel = task.samples.x, task.kernel
        n, d = x.shape
        if isinstance(kernel, Linear) and d <= min(n, _MOST_DIRECT):
            return cls(task, dense(x))
        if not kernel.definite:
            factor = yield from positive_part(kernel, x, task.rough)
        elif n > _MOST_DIRECT:
            factor = yield from factorise(kernel, x, task.rough)
        else:
            factor = yield from factorise(kernel, x, task.rough, limit=min(max(n // 5, 50), 600))
            if factor.residual:
                return cls(task, None)
        return cls(task, factor.features, factor)

    @property
    def worth_threads(self) -> bool:
        return len(self.task.samples.y) > 300 if self.features is None else self.features.size > 1e5

    @property
    def notes(self) -> tuple[str, ...]:
        if self.factor is None or self.factor.residual <= 1e-6 or self.task.rough:
            return ()
        return (
            f"The kernel is approximated by {len(self.factor.pivots):,} of the rows, which leaves "
            f"out {100 * self.factor.residual:.2g}% of it. A smaller γ needs fewer.",
        )

    def labelled(self, dual: Dual) -> Dual:
        """The optimum for a kernel that is only approximated is not called optimal."""
        outcome = max(dual.status.outcome, Outcome.APPROXIMATE if self.notes else Outcome.OPTIMAL)
        return replace(dual, status=replace(dual.status, outcome=outcome))

    def anchor(self, rows: Ints, weights: Floats, ridge: float) -> Stage[Anchor]:
        if self.features is None:
            return _OnKernel.of(self.task, rows, weights, ridge)
        return _OnFeatures.of(self.features, rows, weights, ridge)

    def surfaces(self, functions: list[Function]) -> Surfaces:
        w, b = np.array([f.coefficients for f in functions]), np.array([f.b for f in functions])
        rows = np.arange(w.shape[1])
        if self.factor is not None:
            rows, w = self.factor.pivots, self.factor.expansion(w.T).T
        elif self.features is not None:
            return Planes(w, b)
        return expand(self.task.kernel, self.task.samples.x, [(rows, u) for u in w], b)

    def least_squares(
        self, key: Dial, rows: Ints, targets: Floats, weights: Floats, ridge: float
    ) -> Stage[tuple[Dual, Function]]:
        anchor = yield from self.anchor(rows, weights, ridge)
        function, values, error = anchor.fit(targets)
        forces, tolerance = weights * (targets - values), self.task.tolerance
        outcome = Outcome.OPTIMAL if error <= tolerance else Outcome.NOT_CONVERGED
        objective = float(forces @ (targets - values) + ridge * function.norm**2) / 2
        found = (
            forces,
            values,
            function.b,
            function.norm,
            objective,
            Status(outcome, error, tolerance),
        )
        signs, caps = np.where(targets < 0, -1.0, 1.0), np.full(len(rows), np.inf)
        return Dual(key, rows, self.task.samples.ids[rows], signs, caps, *found), function


def _cholesky(matrix: Floats, ridge: Floats | float) -> Stage[Floats]:
    """L, where LLᵀ = matrix + diag(ridge). The matrix is overwritten."""
    # The relative part keeps the matrix regular where the ridge is lost beside huge values.
    m = len(matrix)
    matrix[np.diag_indices(m)] = matrix.diagonal() * (1 + 1e-15 * (m + 8)) + ridge
    return cholesky(matrix)


def _about(centre: Floats, w: Floats, level: float) -> Function:
    return Function(w, float(level - w @ centre), float(np.linalg.norm(w)))


@dataclass(frozen=True, eq=False)
class _OnFeatures(Anchor):
    """Centring the rows on their weighted mean separates b from w."""

    features: Floats
    weights: Floats
    ridge: float
    centre: Floats
    near: Floats  # the rows, centred and weighted
    lower: Floats

    @classmethod
    def of(cls, features: Floats, rows: Ints, weights: Floats, ridge: float) -> Stage[Anchor]:
        centre = np.bincount(rows, weights, len(features)) @ features / weights.sum()
        root = np.sqrt(weights[:, None])
        near = yield from built(
            (len(rows), len(centre)), lambda part: (features[rows[part]] - centre) * root[part]
        )
        matrix = yield from cross_product(near)
        return cls(features, weights, ridge, centre, near, (yield from _cholesky(matrix, ridge)))

    def fit(self, targets: Floats) -> tuple[Function, Floats, float]:
        root, level = np.sqrt(self.weights), float(self.weights @ targets / self.weights.sum())
        wanted = root * (targets - level)
        w = solve_factored(self.lower, wanted @ self.near)
        remainder = solve_factored(
            self.lower, (wanted - self.near @ w) @ self.near - self.ridge * w
        )
        error = float(np.abs(self.near @ remainder / root).max())
        return _about(self.centre, w, level), self.near @ w / root + level, error

    def pushed_by(self, others: Ints) -> Stage[tuple[Gram, Callable[[Floats], Function]]]:
        whiten, unit = (yield from inverse(self.lower)).T, self.weights.sum() ** -0.5

        def whitened(part: slice) -> Floats:
            rows = (self.features[others[part]] - self.centre) @ whiten
            return np.column_stack([rows, np.full(len(rows), unit)])

        z = yield from built((len(others), len(self.centre) + 1), whitened, whiten.size)

        centre = self.centre  # so that `read` does not keep the rows in memory

        def read(beta: Floats) -> Function:
            pull = beta @ z
            return _about(centre, whiten @ pull[:-1], pull[-1] * unit)

        return (yield from gram_of(Linear(), z)), read


@dataclass(frozen=True, eq=False)
class _OnKernel(Anchor):
    """f = Ku + b, where (K + λ / weight) u + b = target at the rows, and u sums to zero."""

    task: Task
    rows: Ints
    softness: Floats  # λ / weight
    ridge: float
    matrix: Floats  # K + diag(softness)
    lower: Floats

    @classmethod
    def of(cls, task: Task, rows: Ints, weights: Floats, ridge: float) -> Stage[Anchor]:
        matrix = yield from stored_block(task.kernel, task.samples.x, rows, rows)
        return cls(
            task,
            rows,
            ridge / weights,
            ridge,
            matrix,
            (yield from _cholesky(matrix, ridge / weights)),
        )

    def _spread(self, *terms: tuple[Ints, Floats]) -> Floats:
        coefficients = np.zeros(len(self.task.samples.y))
        for rows, u in terms:
            coefficients[rows] = u
        return coefficients

    def fit(self, targets: Floats) -> tuple[Function, Floats, float]:
        free, flat = solve_factored(self.lower, np.column_stack([targets, np.ones(len(targets))])).T
        b = float(free.sum() / flat.sum())
        u = free - b * flat
        reached = self.matrix @ u + b
        values = reached - self.softness * u
        function = Function(self._spread((self.rows, u)), b, max(float(u @ values), 0.0) ** 0.5)
        return function, values, float(np.abs(reached - targets).max())

    def pushed_by(self, others: Ints) -> Stage[tuple[Gram, Callable[[Floats], Function]]]:
        kernel, x, m = self.task.kernel, self.task.samples.x, len(others)
        whiten = yield from inverse(self.lower)
        across = yield from stored_block(kernel, x, others, self.rows)
        explained = yield from built(
            (m, len(whiten)), lambda part: across[part] @ whiten.T, whiten.size
        )
        flat = whiten.sum(axis=1)
        level = 1 - explained @ flat
        matrix, known = (
            (yield from stored_block(kernel, x, others, others)),
            (yield from cross_product(explained.T)),
        )

        def condition(part: slice) -> None:
            matrix[part] += np.outer(level[part] / (flat @ flat), level) - known[part]
            matrix[part] /= self.ridge

        yield from in_steps(condition, m, 20 * m, STORING * m)

        def read(beta: Floats) -> Function:
            pushed = beta / self.ridge
            b = float(level @ pushed / (flat @ flat))
            u = -(pushed @ explained + b * flat) @ whiten
            square = float(pushed @ matrix @ beta - u @ (self.softness * u))
            return Function(
                self._spread((self.rows, u), (others, pushed)), b, max(square, 0.0) ** 0.5
            )

        return MatrixGram(matrix, np.arange(len(others))), read
