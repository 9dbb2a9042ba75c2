"""A model in three dimensions: its decision surface, or its planes among three features."""

from dataclasses import dataclass, field
from itertools import product

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Floats, Ints, Mask, dense
from svmstudio.engine.kernels.base import grid_points
from svmstudio.engine.overlays import Curve, Role
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.picture import QUICK
from svmstudio.engine.projection import Kind, View, leading_directions
from svmstudio.engine.rules import NONE, Votes
from svmstudio.engine.samples import Goal
from svmstudio.engine.surfaces import Planes, sliced
from svmstudio.project.analysis import Analysis
from svmstudio.project.scene import scene_of, shown_rows

_NODES = 33
_MOST_POINTS = 2000
_MOST_PLANES = 6
_CORNERS = np.array(list(product((0, 1), repeat=3)))
EDGES = np.array(
    [(a, b) for a in _CORNERS for b in _CORNERS if (b - a).sum() == abs(b - a).sum() == 1]
)


@dataclass(frozen=True, eq=False)
class Relief:
    titles: tuple[str, ...]
    caption: str
    box: Floats  # (2, 3): the lowest corner and the highest
    points: Floats  # (n, 3)
    classes: Ints
    hollow: Mask
    marks: dict[Role, Mask]
    patches: Floats  # (p, 4, 3), small enough to be sorted by depth among the points
    owners: Ints  # the class whose colour each patch takes, or NONE
    curves: list[Curve] = field(default_factory=list)  # whose lines are (points, 3)


def relief_of(analysis: Analysis, view: View) -> Relief:
    model, rows = analysis.model, shown_rows(analysis.data, _MOST_POINTS)
    z = model.preparation.apply(analysis.data.samples_for(model.goal).x[rows])
    if model.goal == Goal.REGRESS:
        return _regression(analysis, rows, z)
    surfaces = model.fit.surfaces
    if isinstance(surfaces, Planes) and z.shape[1] == 3 and len(surfaces.b) <= _MOST_PLANES:
        return planes_among(analysis, rows, dense(z), _around(dense(z)))
    return _decision_surface(analysis, view, rows)


def patches_of(grid: Floats) -> Floats:
    """The cells of a grid of points (rows, columns, 3)."""
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack(corners, axis=2).reshape(-1, 4, 3)


def _around(points: Floats) -> Floats:
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.where(high > low, 0.06 * (high - low), 1)
    return np.array([low - room, high + room])


def _rows(analysis: Analysis, rows: Ints) -> tuple[Ints, Mask, dict[Role, Mask]]:
    data, marks = analysis.data, analysis.results.marks if analysis.results else {}
    ringed = (Role.BOUNDED, Role.FREE, Role.WRONG, Role.OUTLIER)
    found = {role: np.isin(rows, marks[role]) for role in ringed if role in marks}
    return data.y[rows], np.isin(rows, data.test_rows), found


def _decision_surface(analysis: Analysis, view: View, rows: Ints) -> Relief:
    # In the model's own view the score is an axis already, so the surface would be a mere ramp.
    scene = scene_of(
        analysis, view if view.kind == Kind.FEATURES else View(Kind.COMPONENTS), None, QUICK, None
    )
    flat = scene.projection.model if scene.projection else analysis.model
    shown: Dataset = scene.points or analysis.data
    rule, window = flat.rule, scene.picture.window
    two_sided = len(rule.outcomes) == 2

    def heights(values: Floats) -> tuple[Ints, Floats]:
        labels, confidence = rule.decide(values)
        below = two_sided & (labels == rule.outcomes.min())
        return labels, np.where(below, -confidence, confidence)

    floor = grid_points(np.linspace(*window[:2], _NODES), np.linspace(*window[2:], _NODES))
    grid = np.column_stack([floor, heights(flat.at(floor))[1]])
    patches = patches_of(grid.reshape(_NODES, _NODES, 3))
    owners = heights(flat.at(patches.mean(axis=1)[:, :2]))[0]
    rows = rows[np.isin(analysis.data.ids[rows], shown.ids)]
    places = shown.x[shown.rows_of(analysis.data.ids[rows])]
    points = np.column_stack([places, heights(flat.at(places))[1]])
    box = _around(np.concatenate([grid, points, [[*floor[0], 0]]]))
    box[:, :2] = floor[[0, -1]]
    lines = [np.pad(line, ((0, 0), (0, 1))) for line in scene.picture.curves[-1].lines]
    level = np.pad(floor[[0, _NODES - 1, -1, -_NODES, 0]], ((0, 0), (0, 1)))
    return Relief(
        (*shown.features, "Score" if two_sided else "Confidence"),
        "The boundary is where the surface meets zero."
        + " It is a slice." * (analysis.data.width > 2),
        box,
        points,
        *_rows(analysis, rows),
        patches,
        owners,
        [Curve(Role.ORIGINAL, [level]), Curve(Role.BOUNDARY, lines)],
    )


def _regression(analysis: Analysis, rows: Ints, z: Floats) -> Relief:
    model, target = analysis.model, analysis.data.samples_for(Goal.REGRESS).target
    if z.shape[1] < 2 or target is None:
        raise SettingError("Regression on one feature is a curve, which the canvas shows whole.")
    whole, mean = z.shape[1] == 2, np.asarray(z.mean(axis=0))
    axes = np.eye(2) if whole else leading_directions(z, 2)[0]
    points = np.column_stack([z @ axes.T - axes @ mean, target[rows]])
    low, high = _around(points)[:, :2]
    floor = grid_points(*np.linspace(low, high, _NODES).T)
    grid = np.column_stack([floor, sliced(model.fit.surfaces, mean, axes).at(floor)[0]])
    patches = patches_of(grid.reshape(_NODES, _NODES, 3))
    names = [analysis.input_name(j) if whole else f"Component {j + 1}" for j in range(2)]
    return Relief(
        (*names, analysis.data.target),
        "The surface is the prediction." + " It is a slice." * (not whole),
        _around(np.concatenate([grid, points])),
        points,
        *_rows(analysis, rows),
        patches,
        np.full(len(patches), NONE),
    )


def planes_among(analysis: Analysis, rows: Ints, z: Floats, box: Floats) -> Relief:
    """For a linear model whose three inputs are z at these rows."""
    model, surfaces = analysis.model, analysis.model.fit.surfaces
    assert isinstance(surfaces, Planes)
    patches, owners, curves = [np.empty((0, 4, 3))], list[int](), []
    of_classes = not isinstance(model.rule, Votes)
    biases = (
        model.rule.duels(surfaces.b[:, None])[:, 0] if isinstance(model.rule, Votes) else surfaces.b
    )
    for k, (w, b) in enumerate(zip(surfaces.w, biases, strict=True)):
        outline, owner = _cut(box, w, b), int(model.rule.classes[k]) if of_classes else None
        if len(outline):
            curves.append(Curve(Role.PLANE if of_classes else Role.BOUNDARY, [outline], owner))
            rim = np.linspace(outline[:-1], outline[1:], 5, axis=1).reshape(-1, 3)
            patches.append(
                patches_of(np.linspace(np.broadcast_to(rim.mean(axis=0), rim.shape), rim, 8))
            )
            owners += [NONE if owner is None else owner] * len(patches[-1])
    return Relief(
        tuple(analysis.input_name(j) for j in range(3)),
        "The whole model: it has just these three features.",
        box,
        z,
        *_rows(analysis, rows),
        np.concatenate(patches),
        np.array(owners, np.intp),
        curves,
    )


def _cut(box: Floats, w: Floats, b: float) -> Floats:
    """The closed outline of where w·x + b = 0 within the box."""
    ends = box[0] + EDGES * (box[1] - box[0])
    values = ends @ w + b
    crossed = (values[:, 0] > 0) != (values[:, 1] > 0)
    ends, values = ends[crossed], values[crossed]
    if not len(ends):
        return np.empty((0, 3))
    corners = ends[:, 0] + (values[:, :1] / (values[:, :1] - values[:, 1:])) * (
        ends[:, 1] - ends[:, 0]
    )
    flat = np.delete(corners - corners.mean(axis=0), np.abs(w * (box[1] - box[0])).argmax(), axis=1)
    order = np.arctan2(*flat.T).argsort()
    return np.asarray(corners[np.append(order, order[0])])
