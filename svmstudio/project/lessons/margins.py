"""Exhibits about the margin of a linear SVM: a line of one's own, the equations, and the hinge."""

from dataclasses import replace

import numpy as np

from svmstudio.engine.arrays import Floats
from svmstudio.engine.model import fit_model
from svmstudio.engine.overlays import Curve, Picture, Role, figure
from svmstudio.engine.parameters import Choice, Option, Parameter, Values
from svmstudio.engine.steps import Stage, run
from svmstudio.engine.surfaces import Planes
from svmstudio.project.document import Document
from svmstudio.project.lessons.exhibit import Exhibit, Graph, Maker, Series, Working, with_marks
from svmstudio.project.scene import Scene

HANDLES = Parameter(
    name="handles", label="Line", help="Two of its points.", default=((0, -1), (0, 1))
)
_ANSWER = Choice(
    name="answer",
    label="The SVM",
    help="The line with the widest margin.",
    default="hidden",
    options=(Option("hidden", "Hidden"), Option("shown", "Shown")),
)
_MOST_EQUATIONS = 4
_SMALL = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def best_line(document: Document, near: Floats) -> Floats:
    """The points of the fitted boundary that are nearest to these."""
    surfaces = run(fit_model(document.data.samples, document.model)).fit.surfaces
    assert isinstance(surfaces, Planes)
    return np.asarray(
        near - np.outer(surfaces.at(near)[0], surfaces.w[0]) / np.square(surfaces.w).sum()
    )


def _own_line(scene: Scene, knobs: Values, _: Exhibit | None) -> Stage[Exhibit]:
    yield from ()
    analysis, handles = scene.analysis, np.array(knobs[HANDLES.name], float)
    (dual,) = analysis.model.fit.duals
    along = np.diff(handles, axis=0)[0]
    along /= np.hypot(*along) or 1.0
    across = np.array([-along[1], along[0]])
    leads = dual.signs * ((analysis.data.x - handles[0]) @ across)
    leads *= 1 if (leads > 0).mean() >= 0.5 else -1  # whichever way round suits it better
    half = max(leads.min(), 0.0)
    line = handles[0] + np.outer([-1, 1], along) * 4 * np.ptp(scene.picture.window)
    band = np.concatenate([line + half * across, line[::-1] - half * across])
    shown = knobs[_ANSWER.name] == "shown"
    picture = scene.picture if shown else Picture(scene.picture.window, [])
    picture = replace(
        picture,
        curves=[*picture.curves, Curve(Role.OWN, [line])],
        bands=[Curve(Role.OWN, [band])],
        handles=handles,
    )
    marks = {Role.FREE: analysis.model.fit.support} if shown else {}
    numbers = {
        "own_width": 2 * half,
        "own_wrong": int((leads <= 0).sum()),
        "share": half * dual.norm,
    }
    return Exhibit(
        numbers,
        Scene(with_marks(analysis, marks | {Role.WRONG: (leads <= 0).nonzero()[0]}), picture),
    )


def _number(value: float) -> str:
    return figure(float(f"{value:.3g}"), 100)


def _pair(values: Floats) -> str:
    return f"({', '.join(map(_number, values))})"


def _equations(matrix: Floats, unknown: str, rest: str, right: Floats) -> list[list[str]]:
    def term(j: int, value: float) -> str:
        sign = ("− " if value < 0 else "+ ") if j else "−" * int(value < 0)
        return f"{sign}{figure(abs(value))} {unknown}<sub>{j + 1}</sub>"

    return [
        [*(term(j, value) for j, value in enumerate(line)), rest, f"= {y:+.0f}".replace("-", "−")]
        for line, y in zip(matrix, right, strict=True)
    ]


def _worked(scene: Scene, knobs: Values, _: Exhibit | None) -> Stage[Exhibit]:
    yield from ()
    fit = scene.analysis.model.fit
    (dual,), surfaces = fit.duals, fit.surfaces
    assert isinstance(surfaces, Planes)
    if fit.notes or len(fit.support) > _MOST_EQUATIONS:
        why = (
            "No line separates these points."
            if fit.notes
            else "There are too many support vectors to write out."
        )
        return Exhibit(views=(Working([(f"{why} Move one, or undo.", [])]),))
    x = scene.analysis.data.x
    rows = fit.support[np.lexsort((-x[fit.support, 1], dual.signs[fit.support]))]
    vectors, y, beta = x[rows], dual.signs[rows], dual.beta[rows]
    gram = vectors @ vectors.T
    a = np.linalg.lstsq(gram + 1, y)[0]
    folded = np.append(a @ vectors, a.sum())
    gap = float(np.abs(folded - np.append(surfaces.w[0], surfaces.b)).max())
    names = [f"s{k}".translate(_SMALL) for k in range(1, len(rows) + 1)]

    def solved(unknown: str, values: Floats, w: Floats, b: float) -> list[list[str]]:
        return [
            [f"<b>{unknown} = {_pair(values)}</b>"],
            [f"<b>w = {_pair(w)}, &nbsp; b = {_number(b)}</b>"],
        ]

    balance = [f"{'+ ' * (j > 0)}β<sub>{j + 1}</sub>" for j in range(len(rows))]
    parts = [
        (
            "Support vectors",
            [[f"{name} = {_pair(s)}" for name, s in zip(names, vectors, strict=True)]],
        ),
        (
            "With b kept apart: Σ βⱼ sⱼ·sᵢ + b = yᵢ",
            [*_equations(gram, "β", "+ b", y), [*balance, "", "= 0"]],
        ),
        ("", solved("β", beta, surfaces.w[0], surfaces.b[0])),
        ("With b folded in: Σ aⱼ (sⱼ·sᵢ + 1) = yᵢ", _equations(gram + 1, "a", "", y)),
        ("", solved("a", a, folded[:2], folded[2])),
    ]
    picture = replace(scene.picture, notes=list(zip(vectors, names, strict=True)))
    numbers = {"beta": _pair(beta), "a": _pair(a), "gap": gap, "folded_b": folded[2]}
    return Exhibit(numbers, replace(scene, picture=picture), (Working(parts),))


def _hinge(scene: Scene, knobs: Values, _: Exhibit | None) -> Stage[Exhibit]:
    yield from ()
    data, (dual,) = scene.analysis.data, scene.analysis.model.fit.duals
    leads = dual.signs * dual.values
    ends = np.array([min(leads.min(), 0) - 0.3, 1, max(leads.max(), 2) + 0.3])
    series = [Series("", ends, np.maximum(1 - ends, 0), "faint")]
    for k, name in data.classes.items():
        series.append(Series(name, leads[data.y == k], dual.slack[data.y == k], k, False, True))
    across = "← wrong side  ·  y f(x)  ·  beyond 1 is free →"
    return Exhibit(views=(Graph("What each point pays", across, "Slack ξ", series, at=0.0),))


OWN_LINE, WORKED, HINGE = Maker(_own_line, (HANDLES, _ANSWER)), Maker(_worked), Maker(_hinge)
