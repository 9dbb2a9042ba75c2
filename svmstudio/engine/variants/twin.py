"""Twin SVM: one surface for each class, near its own rows A and at least 1 from the others B.

    minimise ½‖Aw + b‖² + ½ λ‖w‖² + c Σ ξ   subject to   −(Bw + b) + ξ ≥ 1,  ξ ≥ 0

With rows centred on A's mean and RᵀR = AᵀA + λI, the dual has a box, no equality, and the factor
Z = [B R⁻¹, 1/√n_A]. A kernel first becomes a set of features through its Cholesky factor.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from svmstudio.engine.arrays import Floats, dense
from svmstudio.engine.kernels import Linear, kernel_choice
from svmstudio.engine.kernels.factor import factorise
from svmstudio.engine.overlays import Fact, Level, Role
from svmstudio.engine.parameters import Choice, Number, Option, PerClass
from svmstudio.engine.rules import Dial, Nearest
from svmstudio.engine.scaling import Scaling
from svmstudio.engine.solver import gram_of
from svmstudio.engine.steps import WORK_PER_STEP, Progress, Stage, Steps, gather, in_steps, then
from svmstudio.engine.surfaces import Planes, Surfaces, expand
from svmstudio.engine.variants.base import (
    CLASS_WEIGHT,
    PENALTY,
    Dual,
    Fit,
    Names,
    Task,
    Variant,
    figure,
    multiplier_facts,
)

_MOST_FEATURES = 2500

_C = replace(
    PENALTY,
    help="How hard each plane is pushed away from the other classes. A small C lets it run "
    "through the middle of its own class.",
    plane_default=0.01,
    low=1e-4,
    high=1e3,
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
    norms: Floats  # ‖w‖ of each surface
    rank: int | None  # of the kernel's factor

    def levels(self, values: Floats) -> Iterator[Level]:
        for k, value in zip(self.rule.classes, values, strict=True):
            yield Level(Role.PLANE, value, int(k))

    def facts(self, names: Names, scaling: Scaling) -> Iterator[Fact]:
        if len(self.duals) <= 3:
            for k, dual in enumerate(self.duals):
                yield from self.plane_facts(k, scaling, f", {names[dual.key.positive]}")
        if self.rank is not None:
            yield Fact("Kernel rank", f"{self.rank:,}", "Columns in the kernel matrix's factor.")

    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        pushed = [k for k, dual in enumerate(self.duals) if row in dual.rows]
        rival = max(pushed, key=lambda k: values[k])
        own = next(k for k in range(len(self.duals)) if k not in pushed)
        for k in (own, rival):
            name = names[self.duals[k].key.positive]
            distance = values[k] / self.norms[k] if self.norms[k] > 1e-9 else np.inf
            yield Fact(f"Signed distance to plane {name}", figure(distance))
        yield from multiplier_facts(self.duals[rival], row)


@dataclass(frozen=True, eq=False)
class _Plane:
    dual: Dual
    w: Floats
    b: float


def _fit(task: Task) -> Steps[Fit]:
    x, classes = task.samples.x, task.samples.classes
    direct = isinstance(task.kernel, Linear) and x.shape[1] <= min(x.shape[0], _MOST_FEATURES)
    factor = None if direct else (yield from factorise(task.kernel, x, task.rough))
    features = dense(x) if factor is None else factor.features

    def join(planes: list[_Plane]) -> Fit:
        w, b = np.array([p.w for p in planes]), np.array([p.b for p in planes])
        surfaces: Surfaces = Planes(w, b)
        duals, norms = [p.dual for p in planes], np.linalg.norm(w, axis=1)
        notes = task.precision_notes(duals)
        if factor is not None:
            terms = [(factor.pivots, u) for u in factor.expansion(w.T).T]
            surfaces = expand(task.kernel, x, terms, b)
            if factor.residual > 1e-6:
                notes += (
                    f"The kernel is approximated by {len(factor.pivots):,} of the rows, which "
                    f"leaves out {100 * factor.residual:.2g}% of it. A smaller γ needs fewer.",
                )
        by_distance = task.values[NEAREST.name] == "distance"
        rule = Nearest(classes, np.maximum(norms, 1e-12) if by_distance else np.ones(len(b)))
        rank = None if factor is None else len(factor.pivots)
        return TwinFit(surfaces, rule, duals, notes, norms=norms, rank=rank)

    planes = [_plane(task, features, int(k)) for k in classes]
    return (yield from then(gather(planes, side_by_side=features.size > 1e5), join))


def _plane(task: Task, features: Floats, k: int) -> Steps[_Plane]:
    y, given = task.samples.y, task.samples.weights
    mass, weights = np.ones(len(y)) if given is None else given, task.row_weights()
    if task.values[CLASS_WEIGHT.name] == "balanced":
        mass = weights  # in both terms: with the penalty alone, class sizes would count twice
    own, others = (y == k).nonzero()[0], (y != k).nonzero()[0]
    size = mass[own].sum()
    near = features[own]
    centre = mass[own] @ near / size
    near -= centre
    near *= np.sqrt(mass[own, None])
    whiten = yield from _inverse_root(near, task.values["ridge"])
    z = np.full((len(others), len(centre) + 1), size**-0.5)

    def fill(part: slice) -> None:
        z[part, :-1] = (features[others[part]] - centre) @ whiten

    yield from in_steps(fill, len(others), whiten.size)
    kind = task.values[PENALTIES.name]
    penalty = task.values["c"].get(k, 1.0) if kind == "custom" else task.values["C"]
    if kind == "proportional":
        penalty *= size / mass[others].sum()

    def read(dual: Dual) -> _Plane:
        pull = dual.solution.beta @ z
        w = whiten @ pull[:-1]
        return _Plane(dual, w, pull[-1] * size**-0.5 - w @ centre)

    gram = yield from gram_of(Linear(), z)
    caps = penalty * weights[others]
    steps = task.solve_hinge(Dial(k, None), gram, others, -np.ones(len(others)), caps, biased=False)
    return (yield from then(steps, read))


def _inverse_root(rows: Floats, ridge: float) -> Stage[Floats]:
    """R⁻¹, where RᵀR = rowsᵀrows + ridge · I."""
    d = rows.shape[1]
    matrix = np.zeros((d, d))
    for part in np.array_split(rows, 1 + int(rows.size * d / 2 / WORK_PER_STEP)):
        matrix += part.T @ part
        yield Progress()
    # The relative part keeps the matrix regular where the ridge is lost beside huge values.
    matrix[np.diag_indices(d)] = matrix.diagonal() * (1 + 1e-15 * (d + 8)) + ridge
    upper = np.linalg.cholesky(matrix).T
    yield Progress()
    return np.asarray(lapack.dtrtri(upper)[0] if d else upper)


TWIN = Variant(
    key="twin",
    label="Twin SVM",
    help="One plane through each class. A point goes to the class whose plane is nearest.",
    parameters=(kernel_choice("linear"), PENALTIES, RIDGE, CLASS_WEIGHT, NEAREST),
    fit=_fit,
)
