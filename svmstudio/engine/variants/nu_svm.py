"""ν-SVM: minimise ½ βᵀKβ with 0 ≤ α ≤ 1, each class's α summing to νn / 2.

The result is divided by the margin ρ, so that its margins lie at ±1 like the C-SVM's.
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.kernels import kernel_choice
from svmstudio.engine.parameters import Context, Number, SettingError, Values
from svmstudio.engine.rules import Dial
from svmstudio.engine.solver import Gram
from svmstudio.engine.steps import Steps, relay
from svmstudio.engine.variants.base import NU, Variant
from svmstudio.engine.variants.dual import Dual
from svmstudio.engine.variants.fit import Fit
from svmstudio.engine.variants.margin import MULTI_CLASS, fit_margins
from svmstudio.engine.variants.task import BEYOND_FLOAT64, Task


def largest_nu(chosen: Values, context: Context) -> float:
    """2 · min(n₊, n₋) / n over the two-class problems."""
    sizes = sorted(context.sizes.values())
    if len(sizes) < 2:
        return 1.0
    others = sum(sizes[1:]) if chosen.get(MULTI_CLASS.name) == "ovr" else sizes[-1]
    return 2 * sizes[0] / (sizes[0] + others)


class _FeasibleNu(Number):
    def adapted(self, chosen: Values, context: Context) -> tuple[Self, Any]:
        most, value = largest_nu(chosen, context), chosen.get(self.name, self.default)
        self.check(value)
        return replace(self, low=min(self.low, most / 10), high=most, most=most), min(value, most)

    def aside(self, value: float) -> str:
        return f"These class sizes allow at most {self.most:.3g}" if self.most < 1 else ""


def _fit(task: Task) -> Steps[Fit]:
    def two_class(dial: Dial, gram: Gram, rows: Ints, signs: Floats) -> Steps[Dual]:
        order = (-signs).argsort(kind="stable")
        gram, caps = gram.take(order), task.samples.mass[rows[order]]
        half = task.values["nu"] * caps.sum() / 2
        problem = dial, gram, rows[order], signs[order], caps, np.zeros(len(rows)), (half, -half)
        least = (np.abs(gram.diagonal).max() or 1.0) / BEYOND_FLOAT64

        def normalised(dual: Dual) -> Dual:
            rho, status = max(dual.spread, least), dual.status
            status = replace(
                status, violation=status.violation / rho, tolerance=status.tolerance / rho
            )
            return replace(dual.scaled(1 / rho), status=status, objective=dual.objective / rho**2)

        dual = yield from relay(
            task.solve(*problem), lambda progress: progress.converted(normalised)
        )
        for _ in range(6):  # the tolerance applies after dividing by ρ, which is not known before
            wanted = task.tolerance * max(dual.spread, least)
            if dual.status.violation <= wanted or dual.spread + dual.status.violation < least:
                break
            again = dual, max(wanted / 2, dual.status.violation * 1e-4)
            dual = yield from relay(task.solve(*problem, again), lambda p: p.converted(normalised))
        if dual.spread <= max(least, 100 * dual.status.violation):
            raise SettingError(
                f"At ν = {task.values['nu']:.3g} the margin vanishes: too many points overlap, or "
                "the features need standardising. Raise ν, or try another kernel."
            )
        return normalised(dual)

    return fit_margins(task, two_class)


NU_SVM = Variant(
    key="nu-svc",
    label="ν-SVM",
    help="The C-SVM's boundaries, set by the share of points that may violate the margin.",
    parameters=(kernel_choice("rbf"), _FeasibleNu(**vars(NU)), MULTI_CLASS),
    fit=_fit,
)
