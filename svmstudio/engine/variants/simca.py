"""SIMCA: a PCA model for each class. The smallest scaled residual wins, if it is within a limit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Matrix
from svmstudio.engine.overlays import Fact, Level, Role, figure
from svmstudio.engine.parameters import Number, SettingError, Trait
from svmstudio.engine.rules import NearestWithin
from svmstudio.engine.steps import Progress, Steps
from svmstudio.engine.surfaces import Pointwise
from svmstudio.engine.variants.base import Variant
from svmstudio.engine.variants.baselines import GROUP
from svmstudio.engine.variants.fit import Fit, Names
from svmstudio.engine.variants.task import Task


@dataclass(frozen=True, eq=False)
class SimcaFit(Fit):
    rule: NearestWithin

    def levels(self, values: Floats) -> Iterator[Level]:
        for k, value, limit in zip(self.rule.classes, values, self.rule.limits, strict=True):
            yield Level(Role.LIMIT, value - limit, int(k))

    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        for k in values.argsort()[:2]:
            text = f"{figure(values[k])} (limit {self.rule.limits[k]:.3g})"
            yield Fact(f"Residual from {names[self.rule.classes[k]]}", text)


@dataclass(frozen=True, eq=False)
class Subspaces(Pointwise):
    """The scaled residual from each class's principal axes."""

    models: tuple[tuple[Floats, Floats, float], ...]  # centre, axes and unit
    b: Floats
    cost: float

    def at(self, x: Matrix) -> Floats:
        offsets = ((x - centre, axes, unit) for centre, axes, unit in self.models)
        return np.array(
            [np.linalg.norm(o - o @ axes.T @ axes, axis=1) / unit for o, axes, unit in offsets]
        )


def _fit(task: Task) -> Steps[Fit]:
    from scipy.special import fdtri

    x, y, classes = task.samples.x, task.samples.y, task.samples.classes
    d, floor = x.shape[1], 1e-6 * float(x.std(axis=0).max() or 1.0)
    models, limits = [], []
    for k in classes:
        own = x[y == k]
        if len(own) < 2:
            raise SettingError("SIMCA needs at least two points in each class.")
        # One dimension and one row must be left over, or there would be no residual.
        count, centre = min(int(task.values["components"]), d - 1, len(own) - 2), own.mean(axis=0)
        _, sizes, axes = np.linalg.svd(own - centre, full_matrices=False)
        spare = len(own) - count - 1
        models.append(
            (centre, axes[:count], max(np.linalg.norm(sizes[count:]) / spare**0.5, floor))
        )
        limits.append(fdtri(d - count, (d - count) * spare, task.values["confidence"]) ** 0.5)
        yield Progress()

    surfaces = Subspaces(tuple(models), np.zeros(len(classes)), 200.0 * d * len(classes))
    return SimcaFit(surfaces, NearestWithin(classes, np.ones(len(classes)), np.array(limits)))


SIMCA = Variant(
    key="simca",
    label="SIMCA",
    help="A principal-component model for each class. A point that fits none is “none of these”.",
    parameters=(
        Number(
            name="components",
            label="Axes",
            help="Principal components in each class's model, at most one fewer than the features. "
            "In a plane, 0 makes each class a disc and 1 a band.",
            default=2,
            defaults={Trait.PLANE: 1},
            low=0,
            high=10,
            least=0,
            most=1000,
            whole=True,
            grid=(0, 1, 2, 3, 5, 8),
        ),
        Number(
            name="confidence",
            label="Limit",
            help="The share of a class that its limit should hold, by an F test of the residual.",
            default=0.95,
            low=0.5,
            high=0.999,
            least=0.01,
            most=0.999999,
        ),
    ),
    fit=_fit,
    group=GROUP,
)
