"""Twin SVM: one surface for each class, near its own rows A and at least 1 from the others B.

    minimise ½‖Aw + b‖² + ½ λ‖w‖² + c Σ ξ   subject to   −(Bw + b) + ξ ≥ 1,  ξ ≥ 0

The dual has a box and no equality. LS-Twin has ½ c‖Bw + b + 1‖² in place of the hinge.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmstudio.engine.arrays import Floats, Mask
from svmstudio.engine.kernels import kernel_choice
from svmstudio.engine.overlays import Fact, Level, Role, figure
from svmstudio.engine.parameters import Choice, Number, Option, PerClass, Trait, powers_of_four
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.rules import Dial, Nearest
from svmstudio.engine.steps import Steps, gather, then
from svmstudio.engine.variants.base import CLASS_WEIGHT, PENALTY, Variant
from svmstudio.engine.variants.dual import Dual
from svmstudio.engine.variants.fit import Fit, Names
from svmstudio.engine.variants.ridge import Function, Space
from svmstudio.engine.variants.task import Task, precision_notes

_C = replace(
    PENALTY,
    help="How hard each plane is pushed away from the other classes. A small C lets it run "
    "through the middle of its own class.",
    defaults={Trait.PLANE: 0.01},
    low=1e-4,
    high=1e3,
    grid=powers_of_four(-4, 2),
    against_kernel=False,
)
RIDGE = Number(
    name="ridge",
    label="λ",
    help="The penalty on ‖w‖². A larger λ gives smoother surfaces that follow their class less "
    "closely.",
    default=0.3,
    low=1e-4,
    high=1e3,
    least=1e-12,
    most=1e12,
    log=True,
    grid=powers_of_four(-3, 4),
)
PENALTIES = Choice(
    name="penalties",
    label="Penalties",
    help="How C is turned into a penalty c for each class's plane.",
    default="proportional",
    options=(
        Option("proportional", "By class size", "c = C × own points / other points.", (_C,)),
        Option("equal", "Equal", "c = C for every plane.", (_C,)),
        Option(
            "custom",
            "Custom",
            "Type c for each plane.",
            (PerClass(name="c", label="c", help="The penalty of this class's plane.", default={}),),
        ),
    ),
)
NEAREST = Choice(
    name="nearest",
    label="Nearest by",
    help="A point goes to the class whose plane is nearest. This sets how near is measured.",
    default="value",
    options=(
        Option("value", "Value |f|", "The size of each plane's function."),
        Option("distance", "Distance |f| / ‖w‖", "The perpendicular distance to each plane."),
    ),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class TwinFit(Fit):
    rank: int | None  # of the kernel's factor, if one was used

    def levels(self, values: Floats) -> Iterator[Level]:
        for k, value in zip(self.rule.classes, values, strict=True):
            yield Level(Role.PLANE, value, int(k))

    def facts(self, names: Names, preparation: Preparation) -> Iterator[Fact]:
        yield from super().facts(names, preparation)
        if self.rank is not None:
            yield Fact("Kernel rank", f"{self.rank:,}", "Columns in the kernel matrix's factor.")

    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        pushed = [k for k, dual in enumerate(self.duals) if row in dual.rows[dual.signs < 0]]
        rival = max(pushed, key=lambda k: values[k])
        own = next(k for k in range(len(self.duals)) if k not in pushed)
        for k in (own, rival):
            name, norm = names[self.duals[k].key.positive], self.duals[k].norm
            distance = values[k] / norm if norm > 1e-9 else np.inf
            yield Fact(f"Signed distance to plane {name}", figure(distance))
        yield from self.duals[rival].hinge_facts(row)


# Fits one class's plane, given its key, which rows are its own, and every row's weight: in the
# squared term for its own rows, and as the penalty for the others.
_Plane = Callable[[Space, Dial, Mask, Floats], Steps[tuple[Dual, Function]]]


def _fit(plane: _Plane, task: Task) -> Steps[Fit]:
    space, classes = (yield from Space.of(task)), task.samples.classes

    def join(solved: list[tuple[Dual, Function]]) -> Fit:
        duals = [replace(space.labelled(dual), norm=function.norm) for dual, function in solved]
        norms = np.maximum([dual.norm for dual in duals], 1e-12)
        rule = Nearest(classes, norms if task.values[NEAREST.name] == "distance" else norms**0)
        return TwinFit(
            space.surfaces([function for _, function in solved]),
            rule,
            duals,
            precision_notes(duals) + space.notes,
            rank=None if space.factor is None else space.factor.features.shape[1],
        )

    planes = [plane(space, Dial(int(k), None), *_weights(task, k)) for k in classes]
    return (yield from then(gather(planes, side_by_side=space.worth_threads), join))


def _weights(task: Task, k: int) -> tuple[Mask, Floats]:
    own, mass, weights = task.samples.y == k, task.samples.mass, task.row_weights()
    if task.values[CLASS_WEIGHT.name] == "balanced":
        mass = weights  # in both terms: with the penalty alone, class sizes would count twice
    kind = task.values[PENALTIES.name]
    penalty = task.values["c"].get(k, 1.0) if kind == "custom" else task.values["C"]
    if kind == "proportional":
        penalty *= mass[own].sum() / mass[~own].sum()
    return own, np.where(own, mass, penalty * weights)


def _hinge(space: Space, key: Dial, own: Mask, weights: Floats) -> Steps[tuple[Dual, Function]]:
    others, task = (~own).nonzero()[0], space.task
    anchor = yield from space.anchor(own.nonzero()[0], weights[own], task.values["ridge"])
    gram, read = yield from anchor.pushed_by(others)
    del anchor  # which may be as large as the problem
    ones = np.ones(len(others))
    steps = task.solve(key, gram, others, -ones, weights[others], ones)
    return (yield from then(steps, lambda dual: (dual, read(dual.beta))))


def _squared(space: Space, key: Dial, own: Mask, weights: Floats) -> Steps[tuple[Dual, Function]]:
    rows, ridge = np.arange(len(own)), space.task.values["ridge"]
    return space.least_squares(key, rows, np.where(own, 0.0, -1.0), weights, ridge)


TWIN = Variant(
    key="twin",
    label="Twin SVM",
    help="One plane through each class. A point goes to the class whose plane is nearest.",
    parameters=(kernel_choice("linear"), PENALTIES, RIDGE, CLASS_WEIGHT, NEAREST),
    fit=partial(_fit, _hinge),
)
LS_TWIN = replace(
    TWIN,
    key="ls-twin",
    label="LS-Twin",
    help="Twin SVM with a squared error: the other classes are drawn to −1, not pushed beyond it.",
    fit=partial(_fit, _squared),
)
