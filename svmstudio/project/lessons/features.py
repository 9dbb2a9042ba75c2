"""Exhibits that give the points other features: a height, or copies of one that they have."""

from dataclasses import replace

import numpy as np

from svmstudio.engine.arrays import Floats
from svmstudio.engine.overlays import Curve, Role
from svmstudio.engine.parameters import Choice, Number, Option, Values
from svmstudio.engine.projection import View
from svmstudio.engine.steps import Stage
from svmstudio.project.lessons.exhibit import Exhibit, Maker, through
from svmstudio.project.relief import planes_among, relief_of
from svmstudio.project.scene import Scene

_LIFT = Number(
    name="lift",
    label="Lift h",
    help="Each point is raised to the height h (x² + y²).",
    default=0.0,
    low=0,
    high=1,
    least=0,
    most=1,
)
_SPACE = Choice(
    name="space",
    label="3D view",
    help="What the height is.",
    default="lifted",
    options=(
        Option(
            "lifted", "Lifted points", "A third feature, and a linear SVM on all three.", (_LIFT,)
        ),
        Option("surface", "Decision surface", "The score f(x) of the model."),
    ),
)
_COPIES = Number(
    name="copies",
    label="Copies of x",
    help="How many columns hold the same x.",
    default=1,
    low=1,
    high=10,
    least=1,
    most=11,
    whole=True,
)


def _lifted(scene: Scene, knobs: Values, _: Exhibit | None) -> Stage[Exhibit]:
    if knobs[_SPACE.name] == "surface":
        return Exhibit(views=(relief_of(scene.analysis, View()),))

    def raised(points: Floats) -> Floats:
        return np.column_stack([points, knobs[_LIFT.name] * np.square(points).sum(axis=1)])

    linear = replace(scene.analysis, spec=scene.analysis.spec.with_values(kernel="linear"))
    shadow = yield from through(replace(scene, analysis=linear), raised, ("x", "y", "h (x² + y²)"))
    z = shadow.analysis.data.x
    reach = 1.04 * np.hypot(*z[:, :2].T).max()
    box = np.array([[-reach, -reach, 0], [reach, reach, reach**2]])
    relief = planes_among(shadow.analysis, np.arange(len(z)), z, box)
    turn = np.linspace(0, 2 * np.pi, 65)
    rings = np.linspace(0, reach, 13)[:, None, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    bowl = [raised(line) for line in (*rings[2::2], *rings.transpose(1, 0, 2)[:-1:4])]
    inside = [line for line in shadow.picture.curves[-1].lines if np.abs(line).max() <= reach]
    curves = [
        Curve(Role.GUIDE, bowl),
        *(curve._replace(role=Role.TUBE) for curve in relief.curves),
        Curve(Role.ORIGINAL, [np.pad(line, ((0, 0), (0, 1))) for line in inside]),
        Curve(Role.BOUNDARY, [raised(line) for line in inside]),
    ]
    caption = "The plane, its cut through the bowl, and the cut's shadow."
    return Exhibit(scene=shadow, views=(replace(relief, curves=curves, caption=caption),))


def _repeated(scene: Scene, knobs: Values, _: Exhibit | None) -> Stage[Exhibit]:
    count = int(knobs[_COPIES.name])
    names = (*("x" + str(k + 1) * (count > 1) for k in range(count)), "y")
    seen = yield from through(scene, lambda points: points[:, [0] * count + [1]], names)
    fit = seen.analysis.model.fit

    def slant(w: Floats) -> float:
        return float(np.degrees(np.arctan2(abs(w[-1]), abs(w[:-1].sum()))))

    numbers = {
        "slant": slant(fit.weights),
        "plain_slant": slant(fit.companions[Role.CONTROL].weights),
        "r": abs(np.corrcoef(scene.analysis.data.x.T)[0, 1]),
    }
    numbers["apart"] = abs(numbers["slant"] - numbers["plain_slant"])
    return Exhibit(numbers, seen, tuple(fit.charts()))


LIFTED, REPEATED = Maker(_lifted, (_SPACE,)), Maker(_repeated, (_COPIES,))
