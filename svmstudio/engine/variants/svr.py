"""Regression. Each row has two variables, which pull the curve up and down.

ε-SVR pays C for each unit by which a point lies outside a tube of half-width ε. ν-SVR fixes the
sum of each kind of variable at Cνn / 2, and ε follows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, no_rows
from svmstudio.engine.kernels import kernel_choice
from svmstudio.engine.overlays import Chart, Fact, Histogram, Level, Role, figure
from svmstudio.engine.parameters import Choice, Number, Option, powers_of_four
from svmstudio.engine.preparation import Preparation, centre_and_spread
from svmstudio.engine.rules import Rule, Votes
from svmstudio.engine.samples import Goal
from svmstudio.engine.solver import gram_of
from svmstudio.engine.steps import Steps, then
from svmstudio.engine.variants.base import NU, PENALTY, Penalised, Variant
from svmstudio.engine.variants.dual import ONLY, Dual
from svmstudio.engine.variants.fit import Fit, Names
from svmstudio.engine.variants.task import Task, precision_notes

_C = replace(
    PENALTY,
    help="The price of a point outside the tube. A larger C follows the points more closely.",
    grid=powers_of_four(-3, 4),
)
_EPSILON = Number(
    name="epsilon",
    label="ε",
    help="The tube's half-width, in standard deviations of the target if that is standardised. "
    "Points inside the tube cost nothing.",
    default=0.1,
    low=0,
    high=1,
    least=0,
    grid=(0.01, 0.05, 0.1, 0.2, 0.4, 0.8),
)
_NU = replace(
    NU,
    help="About this share of the points lie outside the tube, which sets its width.",
    grid_rank=2,
)
_TARGET = Choice(
    name="target_scaling",
    label="Scale y",
    help="Standardising lets the same C and ε suit any units. Results are shown in yours.",
    default="standard",
    options=(Option("standard", "Standardise"), Option("none", "As it is")),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionFit(Fit):
    epsilon: float  # in the target's units
    residuals: Floats

    @cached_property
    def support(self) -> Ints:
        """The rows whose two variables do not cancel."""
        return np.bincount(self.duals[0].rows, self.duals[0].beta).nonzero()[0]

    def levels(self, values: Floats) -> Iterator[Level]:
        """For regression these are heights over the x axis."""
        yield Level(Role.TUBE, values[0] - self.epsilon)
        yield Level(Role.TUBE, values[0] + self.epsilon)

    def facts(self, names: Names, preparation: Preparation) -> Iterator[Fact]:
        yield from super().facts(names, preparation)
        yield Fact("Tube half-width", figure(self.epsilon, self.unit), "ε in the target's units.")

    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        residual = self.residuals[row]
        yield Fact("Residual", figure(residual, self.unit))
        yield self.duals[0].multiplier_fact(row)
        yield Fact("Slack ξ", figure(max(abs(residual) - self.epsilon, 0), 100 * self.unit))

    def charts(self) -> list[Chart]:
        help_ = "How far each training point lies above the curve. The lines are the tube's edges."
        tube = -self.epsilon, self.epsilon
        residuals = Histogram("Residuals", help_, "observed − predicted", self.residuals, tube)
        return [residuals, *super().charts()]


def _penalised(task: Task) -> tuple[Rule, list[Penalised]]:
    target = task.samples.target
    assert target is not None
    (centre,), (unit,) = centre_and_spread(task.values[_TARGET.name], target[:, None])
    rows, signs = np.tile(np.arange(len(target)), 2), np.repeat([1.0, -1.0], len(target))
    p = signs * task.values.get("epsilon", 0.0) - (target[rows] - centre) / unit
    return Votes(no_rows()), [Penalised(rows, p, signs * task.samples.mass[rows], unit, centre)]


def _fit(task: Task) -> Steps[Fit]:
    target, values = task.samples.target, task.values
    assert target is not None
    rule, ((rows, p, ends, unit, centre),) = _penalised(task)
    # The tolerance is in the target's units, so a target of small numbers needs a finer one.
    task = replace(task, tolerance=task.tolerance * min(1.0, target.std() / unit or 1.0))
    signs, caps, n = np.sign(ends), values["C"] * np.abs(ends), len(target)
    half = values.get("nu", 0.0) * caps.sum() / 4
    gram = (yield from gram_of(task.kernel, task.centred)).take(rows)

    def read(dual: Dual) -> Fit:
        dual = dual.scaled(unit)
        dual = replace(dual, b=dual.b + centre, values=dual.values + centre)
        return RegressionFit(
            task.surfaces([dual]),
            rule,
            [dual],
            precision_notes([dual]),
            unit,
            epsilon=max(-dual.spread, 0.0) if half else unit * values["epsilon"],
            residuals=target - dual.values[:n],
        )

    totals = (half, -half) if half else (0.0,)
    return (yield from then(task.solve(ONLY, gram, rows, signs, caps, p, totals), read))


EPSILON_SVR = Variant(
    key="svr",
    label="ε-SVR",
    help="A curve that predicts y from x, with a tube around it in which errors are free.",
    parameters=(kernel_choice("rbf"), _C, _EPSILON, _TARGET),
    fit=_fit,
    goal=Goal.REGRESS,
    penalised=_penalised,
)
NU_SVR = replace(
    EPSILON_SVR,
    key="nu-svr",
    label="ν-SVR",
    help="Regression whose tube finds its own width.",
    parameters=(kernel_choice("rbf"), _C, _NU, _TARGET),
    penalised=None,
)
