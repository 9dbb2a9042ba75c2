"""What a lesson shows beyond the fit itself, and the numbers that its text can quote."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from svmstudio.engine.arrays import Floats
from svmstudio.engine.evaluation.scores import Confusion, Residuals
from svmstudio.engine.overlays import Role
from svmstudio.engine.parameters import Parameter, Values
from svmstudio.engine.picture import QUICK, draw
from svmstudio.engine.steps import Stage, as_part
from svmstudio.engine.surfaces import Functions, Planes
from svmstudio.engine.variants.fit import Fit
from svmstudio.engine.variants.svr import RegressionFit
from svmstudio.project.analysis import Analysis, analyse
from svmstudio.project.scene import Scene


class Series(NamedTuple):
    name: str
    x: Floats
    y: Floats
    colour: int | str  # a class, or the name of one of the theme's colours
    line: bool = True
    dots: bool = False


class Graph(NamedTuple):
    title: str
    across: str
    up: str
    series: list[Series]
    at: float | None = None  # marked with an upright line
    logs: tuple[bool, bool] = (False, False)
    span: tuple[float, float] | None = None  # of the upright axis
    whole: bool = False  # the other axis counts


class Working(NamedTuple):
    """A calculation: headings, each with a table of cells in HTML."""

    parts: list[tuple[str, list[list[str]]]]


class Gallery(NamedTuple):
    setting: str
    tiles: dict[str, tuple[str, Scene]]  # by the setting's value: a title and a picture


@dataclass(frozen=True, eq=False)
class Exhibit:
    numbers: Values = field(default_factory=dict)
    scene: Scene | None = None  # for the canvas, in place of the fit's own
    views: tuple[Any, ...] = ()  # beside it: Graphs, a Working, a Gallery, a Relief, or charts
    memo: object = None  # what its views depend on, for the next one to tell if they still hold


class Maker(NamedTuple):
    """Makes an exhibit from the live scene, the values of its knobs, and the last exhibit."""

    make: Callable[[Scene, Values, Exhibit | None], Stage[Exhibit]]
    knobs: tuple[Parameter, ...] = ()


def numbers_of(analysis: Analysis) -> dict[str, Any]:
    """What any lesson may quote of a finished fit."""
    model, results = analysis.model, analysis.results
    assert results is not None
    found: dict[str, Any] = {**model.values, "points": len(analysis.data.training_rows)}
    found |= {role.name.lower(): len(rows) for role, rows in results.marks.items()}
    found["classes"], found["shifted"] = len(model.rule.classes), bool(model.rule.shifts)
    if isinstance(model.fit, RegressionFit):
        found["worst"] = np.abs(model.fit.residuals).max()
    found["gamma"], found["support"] = model.automatic("gamma"), len(model.fit.support)
    for rows, score in (("training", results.training), ("test", results.test)):
        if isinstance(score, Residuals):
            found[rows] = score.r2
        elif isinstance(score, Confusion):
            found[rows], found[f"{rows}_average"] = score.accuracy, score.balanced_accuracy
            found[f"{rows}_first"], found[f"{rows}_last"] = score.per_class[[0, -1]]
    if len(model.fit.duals) == 1:
        (dual,) = model.fit.duals
        found["width"], found["slack"] = 2 / dual.norm if dual.norm else np.inf, dual.slack.sum()
    if isinstance(surfaces := model.fit.surfaces, Planes):
        found["w1"], found["w2"], found["b"] = *surfaces.w[0, [0, -1]], surfaces.b[0]
    return found


def through(
    scene: Scene, mapped: Callable[[Floats], Floats], names: tuple[str, ...]
) -> Stage[Scene]:
    """The model fitted to features that are made from each point, and drawn back in the plane."""
    outer = scene.analysis
    data = replace(outer.data, x=mapped(outer.data.x), features=names)
    inner = yield from as_part(analyse(data, outer.spec, False, None), 0, 1)

    def flattened(fit: Fit) -> Fit:
        own = fit.surfaces
        others = {role: flattened(other) for role, other in fit.companions.items()}
        surfaces = Functions(lambda points: own.at(mapped(points)), own.b, own.cost)
        return replace(fit, surfaces=surfaces, companions=others)

    flat = replace(inner.model, fit=flattened(inner.model.fit), preparation=outer.model.preparation)
    return Scene(inner, draw(flat, scene.picture.window, QUICK))


def with_marks(analysis: Analysis, marks: dict[Role, Any]) -> Analysis:
    assert analysis.results is not None
    return replace(analysis, results=replace(analysis.results, marks=marks))
