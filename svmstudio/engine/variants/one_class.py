"""One-class SVM: minimise ½ αᵀKα with 0 ≤ α ≤ 1 and Σ α = νn. Inside is where Kα ≥ ρ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.engine.arrays import Floats
from svmstudio.engine.kernels import kernel_choice
from svmstudio.engine.overlays import Chart, Fact, Histogram, figure
from svmstudio.engine.rules import Enclosure
from svmstudio.engine.samples import Goal
from svmstudio.engine.solver import gram_of
from svmstudio.engine.steps import Steps, then
from svmstudio.engine.surfaces import expand
from svmstudio.engine.variants.base import NU, Variant
from svmstudio.engine.variants.dual import ONLY, Dual
from svmstudio.engine.variants.fit import Fit, Names
from svmstudio.engine.variants.task import Task

_NO_BOUNDARY = (
    "With this kernel the points surround the origin, so nothing separates them from it. "
    "Use the Gaussian RBF."
)


@dataclass(frozen=True, eq=False)
class OneClassFit(Fit):
    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        dual = self.duals[0]
        yield dual.multiplier_fact(row)
        yield Fact("Slack ξ", figure(max(-values[0], 0), 100))
        if dual.norm > 1e-6:
            yield Fact("Signed distance", figure(values[0] / dual.norm))

    def charts(self) -> list[Chart]:
        help_ = "The score of each training point. Those left of the line are outliers."
        return [
            Histogram(
                "Scores", help_, "← outliers · score · inside →", self.duals[0].values, (0.0,)
            )
        ]


def _fit(task: Task) -> Steps[Fit]:
    x, caps = task.samples.x, task.samples.mass
    gram, rows = (yield from gram_of(task.kernel, x)), np.arange(len(caps))

    def read(dual: Dual) -> Fit:
        # Widened by the tolerance, so that rounding does not expel the points on the boundary.
        room = dual.status.tolerance
        dual = replace(dual, b=dual.b + room, values=dual.values + room)
        surfaces = expand(task.kernel, x, [(rows, dual.beta)], np.array([dual.b]))
        flat = dual.norm**2 < 1e-5 * dual.beta.sum() and gram.definite
        unit = max(float(dual.values.max()) / 4, 1e-9)
        return OneClassFit(
            surfaces, Enclosure(np.array([0])), [dual], (_NO_BOUNDARY,) if flat else (), unit
        )

    total = task.values["nu"] * caps.sum()
    steps = task.solve(ONLY, gram, rows, np.ones(len(rows)), caps, np.zeros(len(rows)), (total,))
    return (yield from then(steps, read))


ONE_CLASS = Variant(
    key="one-class",
    label="One-class SVM",
    help="Encloses the bulk of the points, whatever their class, and marks the rest as outliers.",
    parameters=(
        kernel_choice("rbf", vast="rbf"),
        replace(NU, help="At most this share of the points are left outside.", default=0.1),
    ),
    fit=_fit,
    goal=Goal.ENCLOSE,
)
