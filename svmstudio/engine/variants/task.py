"""What a variant is given, and its way into the solver."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense
from svmstudio.engine.kernels import Kernel, Linear
from svmstudio.engine.parameters import Values
from svmstudio.engine.rules import Dial
from svmstudio.engine.samples import Samples
from svmstudio.engine.solver import TOLERANCE, Gram, Outcome, Problem, Solution, solve
from svmstudio.engine.steps import Steps, then
from svmstudio.engine.surfaces import Planes, Surfaces, expand
from svmstudio.engine.variants.dual import Dual
from svmstudio.engine.variants.fit import Fit

BEYOND_FLOAT64 = 1e12  # C · max K


@dataclass(frozen=True, eq=False)
class Task:
    samples: Samples  # already prepared
    sources: Ints  # the table's column for each of theirs
    values: Values
    kernel: Kernel
    previous: Fit | None = None  # of the same variant, to start from
    tolerance: float = TOLERANCE
    rough: bool = False  # in mid-gesture, where what the eye cannot see may be left out
    shown: bool = False  # the fit is for a picture, not only for predicting

    @property
    def worth_threads(self) -> bool:
        """Whether sub-problems spend long enough outside the interpreter to share the cores."""
        return len(self.samples.y) > 400 * len(self.samples.classes) and not self.previous

    def row_weights(self) -> Floats:
        """Class weights times sample weights."""
        y, weights, kind = self.samples.y, self.samples.mass, self.values.get("class_weight")
        if kind == "balanced":
            return np.asarray(weights * len(y) / (len(self.samples.classes) * np.bincount(y)[y]))
        if kind == "custom":
            each = np.array([self.values["weights"].get(k, 1.0) for k in range(y.max() + 1)])
            return np.asarray(weights * each[y])
        return weights

    @cached_property
    def _centre(self) -> Floats | None:
        x = self.samples.x
        if not (isinstance(self.kernel, Linear) and is_dense(x)):
            return None
        some = x[:: 1 + len(x) // 1000]
        near = x.size > 1e6 and (np.abs(some.mean(axis=0)) <= some.std(axis=0)).all()
        return None if near else x.mean(axis=0)  # a large table is not copied for nothing

    @cached_property
    def centred(self) -> Matrix:
        """The rows to solve with where the multipliers sum to zero. Moving the origin of a linear
        model then changes only b, and keeps the digits that a distant origin would cancel."""
        return self.recentred(self.samples.x)

    def recentred(self, x: Matrix) -> Matrix:
        return x if self._centre is None else x - self._centre

    def surfaces(self, duals: list[Dual]) -> Surfaces:
        """From sub-problems that were solved on the `centred` rows."""
        terms = [(dual.rows, dual.beta) for dual in duals]
        surfaces = expand(self.kernel, self.centred, terms, np.array([dual.b for dual in duals]))
        if self._centre is not None and isinstance(surfaces, Planes):
            return Planes(surfaces.w, surfaces.b - surfaces.w @ self._centre)
        return surfaces

    @cached_property
    def _warm(self) -> dict[Dial, Dual]:
        return {dual.key: dual for dual in self.previous.duals} if self.previous else {}

    def solve(
        self,
        key: Dial,
        gram: Gram,
        rows: Ints,
        signs: Floats,
        caps: Floats,
        p: Floats,
        totals: tuple[float, ...] = (),
        again: tuple[Dual, float] | None = None,
    ) -> Steps[Dual]:
        """Solve for β = sign · α with 0 ≤ α ≤ cap.

        With two totals, the positive variables come first and are the first group. `again` is a
        solution to refine, with a new tolerance.
        """
        ends, ids = signs * caps, self.samples.ids[rows]
        splits = (int(np.count_nonzero(signs > 0)),) if len(totals) == 2 else ()
        lo, hi = np.minimum(ends, 0.0), np.maximum(ends, 0.0)
        problem = Problem(gram, p, lo, hi, totals, splits)
        old, tolerance = again or (self._warm.get(key), self.tolerance)
        # With an indefinite kernel the start decides the answer, so at rest there is only one.
        if not (gram.definite or self.rough or again):
            old = None

        def read(solution: Solution) -> Dual:
            beta, levels, image = solution.beta, solution.levels, solution.gradient - p
            b, spread = -sum(levels) / len(levels) + 0.0, (levels[0] - levels[-1]) / 2
            norm = math.sqrt(max(float(beta @ image), 0.0))
            found = beta, image + b, b, norm, solution.objective, solution.status, spread
            return Dual(key, rows, ids, signs, caps, *found)

        start = None if old is None else _carried_over(old, ids, signs)
        # Training scores are read from the gradient, for the eye or to shift the bias.
        scored = (self.shown or self.values.get("bias", "fitted") != "fitted") and not self.rough
        blur = (10 if scored else 1000) * self.tolerance
        return then(solve(problem, None if start is None else start * ends, tolerance, blur), read)


def _carried_over(old: Dual, ids: Ints, signs: Floats) -> Floats | None:
    """Each variable's old share of its cap, so that bounded rows stay bounded when C changes."""
    before, now = 2 * old.ids + (old.signs > 0), 2 * ids + (signs > 0)
    order = before.argsort(kind="stable")
    at = order[np.minimum(before[order].searchsorted(now), len(order) - 1)]
    same = before[at] == now
    return np.where(same, (old.alpha / old.caps)[at], 0.0) if same.mean() > 0.5 else None


def precision_notes(duals: list[Dual]) -> tuple[str, ...]:
    strained = [
        dual.status.scale
        for dual in duals
        if dual.status.outcome != Outcome.STOPPED and dual.status.scale >= BEYOND_FLOAT64
        if dual.status.outcome == Outcome.NOT_CONVERGED or dual.status.violation > 1e-4
    ]
    note = (
        f"C times the largest kernel value is {max(strained, default=0):.0e}, more than the "
        "computer's precision can resolve. Standardise the features, or lower C."
    )
    return (note,) if strained else ()
