"""A model of any dimension as the canvas can show it: points in a plane, and a stand-in model
of that plane's two coordinates (of one, for regression, where the target is the other)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Matrix, dense, is_dense, no_rows, row_squares
from svmstudio.engine.model import Model
from svmstudio.engine.overlays import Level, Role
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.rules import NONE, Dial, Highest, Nearest, Votes
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.surfaces import Planes, sliced
from svmstudio.engine.variants.fit import Fit
from svmstudio.engine.variants.redundancy import t_statistics

_SPARE_DIRECTIONS, _MOST_ROUNDS = 6, 40


class Kind(Enum):
    MODEL = "Model's view"
    COMPONENTS = "Principal components"
    FEATURES = "Two features"


@dataclass(frozen=True)
class View:
    """What the canvas is asked to show. Whatever is None, or no longer fits, is chosen for it."""

    kind: Kind | None = None
    columns: tuple[int, ...] | None = None
    subject: int | None = None  # the class that the model's view sets against the others


@dataclass(frozen=True, eq=False)
class Projection:
    view: View  # with its choices made
    points: Floats  # (n, 2)
    model: Model
    titles: tuple[str, str]
    caption: str
    choices: Ints = field(default_factory=no_rows)  # the columns that can be axes


@dataclass(frozen=True)
class Naming:
    features: Sequence[str]
    classes: Mapping[int, str]
    target: str


def project(
    model: Model, rows: Samples, fitted: Ints, values: Floats, view: View, names: Naming
) -> Projection:
    """`fitted` are the training rows among `rows`, and `values` the model's at all of them."""
    z, sources = model.preparation.apply(rows.x), model.preparation.sources
    usable = np.delete(np.arange(rows.x.shape[1]), np.union1d(rows.categories, rows.ignored))
    choices = sources[np.isin(sources, usable)]
    axes = 1 if model.goal == Goal.REGRESS else 2
    kind = view.kind or (
        Kind.FEATURES
        if len(sources) == axes
        else Kind.COMPONENTS
        if len(model.rule.classes) > 2
        else Kind.MODEL
    )
    if (kind == Kind.FEATURES and len(choices) < axes) or len(sources) < axes:
        kind = Kind.MODEL
    show = {Kind.MODEL: _own, Kind.COMPONENTS: _components, Kind.FEATURES: _features}[kind]
    scene = _Scene(model, rows, z, z[fitted], fitted, values, names, choices, axes)
    projection = show(scene, replace(view, kind=kind))
    # A model narrowed by hand can move to other columns.
    projection = replace(projection, choices=usable if model.features[0] else choices)
    if rows.target is None:
        return projection
    points = np.column_stack([projection.points[:, 0], rows.target])
    return replace(projection, points=points, titles=(projection.titles[0], names.target))


@dataclass(frozen=True, eq=False)
class _Scene:
    model: Model
    rows: Samples
    z: Matrix  # the rows, prepared
    training: Matrix
    fitted: Ints
    values: Floats
    names: Naming
    choices: Ints
    axes: int

    @property
    def mean(self) -> Floats:
        return np.asarray(self.training.mean(axis=0))

    def slice(self, origin: Floats, axes: Floats, preparation: Preparation) -> Model:
        def cut(fit: Fit) -> Fit:
            others = {role: cut(other) for role, other in fit.companions.items()}
            return replace(fit, surfaces=sliced(fit.surfaces, origin, axes), companions=others)

        return replace(self.model, fit=cut(self.model.fit), preparation=preparation)

    def caption(self, held: str) -> str:
        if self.z.shape[1] == self.axes:
            return "The whole model: it has no other features."
        if self.model.goal == Goal.REGRESS:
            return f"A slice, with {held}."
        return f"A slice, with {held}. The marks are the real errors."


def _features(scene: _Scene, view: View) -> Projection:
    preparation, columns = scene.model.preparation, view.columns
    if not columns or len(columns) != scene.axes or not np.isin(columns, scene.choices).all():
        merit = _merit(scene)[preparation.sources.searchsorted(scene.choices)]
        columns = tuple(np.sort(scene.choices[np.argsort(-merit)[: scene.axes]]).tolist())
    inputs = preparation.sources.searchsorted(columns)
    origin, axes = scene.mean, np.zeros((scene.axes, scene.z.shape[1]))
    origin[inputs], axes[range(scene.axes), inputs] = 0, 1
    points = dense(scene.rows.x[:, list(columns)])
    return Projection(
        replace(view, columns=columns),
        np.where(np.isnan(points), preparation.fills[inputs], points),
        scene.slice(origin, axes, preparation.only(inputs.tolist())),
        (scene.names.features[columns[0]], scene.names.features[columns[-1]]),
        scene.caption("the rest at their means"),
    )


def _merit(scene: _Scene) -> Floats:
    """How much each input alone says about the target."""
    z, rows = scene.training, scene.rows
    if scene.model.goal == Goal.CLASSIFY and is_dense(z):
        return t_statistics(z, rows.y[scene.fitted])
    told = (scene.values[0] if rows.target is None else rows.target)[scene.fitted]
    return np.asarray(np.abs((told - told.mean()) @ z))


def _components(scene: _Scene, view: View) -> Projection:
    mean = scene.mean
    axes, shares = leading_directions(scene.training, scene.axes)
    titles = [f"Component {k} ({share:.0%} of the variance)" for k, share in enumerate(shares, 1)]
    return Projection(
        view,
        scene.z @ axes.T - axes @ mean,
        scene.slice(mean, axes, Preparation.identity(scene.axes)),
        (titles[0], titles[-1]),
        scene.caption("the rest at zero"),
    )


def leading_directions(
    z: Matrix, count: int, across: Floats | None = None
) -> tuple[Floats, Floats]:
    """Principal axes (count, d) and their shares of the variance, by block power iteration, which
    never centres a sparse z. With `across`, only directions at right angles to it count."""
    (n, d), mean = z.shape, np.asarray(z.mean(axis=0))
    away = np.zeros(d) if across is None else across / (np.linalg.norm(across) or 1.0)
    basis = np.random.default_rng(0).normal(size=(d, min(d, count + _SPARE_DIRECTIONS)))
    sizes = np.zeros(count)
    for _ in range(_MOST_ROUNDS):
        basis = np.linalg.qr(basis)[0]
        free = basis - np.outer(away, away @ basis)
        scores = z @ free - mean @ free
        before, (sizes, turn) = sizes, np.linalg.eigh(scores.T @ scores)
        sizes, axes = sizes[::-1][:count], (free @ turn[:, ::-1][:, :count]).T
        if np.allclose(sizes, before, rtol=1e-4, atol=0):
            break
        basis = z.T @ scores
        basis -= np.outer(away, away @ basis)
    axes *= np.sign(axes[range(count), np.abs(axes).argmax(axis=1)])[:, None]
    total = row_squares(z).sum() - n * mean @ mean
    return axes, np.clip(sizes / (total if total > 0 else 1.0), 0, 1)


@dataclass(frozen=True, eq=False)
class _Lines(Fit):
    """A stand-in whose curves are where a surface has a given height."""

    lines: tuple[tuple[Role, int, float, int], ...] = ()  # role, surface, height, class

    def levels(self, values: Floats) -> Iterator[Level]:
        for role, surface, height, k in self.lines:
            yield Level(role, values[surface] - height, None if k == NONE else k)


def _own(scene: _Scene, view: View) -> Projection:
    model, values, rule = scene.model, scene.values, scene.model.rule
    identity, caption = (
        Preparation.identity(scene.axes),
        "Rows placed by their scores, so the boundary is exact.",
    )
    along = Planes(np.eye(1, scene.axes), np.zeros(1))
    if len(values) == 1:
        flat = replace(model, fit=replace(model.fit, surfaces=along, companions={}))
        points, title = np.column_stack([values[0], _across(scene, values[0])]), "Score f(x)"
        titles = title, "Main spread of the rows"
        if model.goal == Goal.REGRESS:
            titles, caption = (f"Predicted {scene.names.target}", ""), "Observed against predicted."
        flat = replace(flat, preparation=identity)
        return Projection(view, points, flat, titles, caption)
    few = len(rule.classes) == 2
    k = int(view.subject if view.subject in rule.classes and not few else rule.classes[-1])  # type: ignore[arg-type]
    other = int(rule.classes[0]) if few else NONE
    pair, name, shift = np.array([other, k]), scene.names.classes[k], 0.0
    roles = {level.role for level in model.fit.levels(values[:, :1])}
    if isinstance(rule, Highest):
        dial = Dial(k, other if few else None)
        score, shift = rule.contest(values, dial)[0], rule.shifts.get(dial, 0.0)
    else:  # a vote can be won in spite of a lost duel
        assert isinstance(rule, Votes)
        score = np.abs(rule.lead(rule.duels(values), k))
        score *= np.where(model.predict(values) == k, 1, -1)
    if isinstance(rule, Nearest):
        near = -rule.merits(values)[rule.classes.searchsorted(k)]
        points, what = np.column_stack([near, near + score]), "plane " * (Role.PLANE in roles)
        rival = f"{what}{scene.names.classes[other]}" if few else f"the nearest other {what}"
        titles = f"Distance to {what}{name}", f"Distance to {rival}".strip()
        lines = tuple((Role.PLANE, i, 0.0, c) for i, c in enumerate((other, k)) if what)
        fit = _Lines(Planes(-np.eye(2)[::-1], np.zeros(2)), Highest(pair), lines=lines)
    else:
        points = np.column_stack([score, _across(scene, score)])
        titles = f"Score of {name} against its nearest rival", "Main spread of the rows"
        margin = Role.MARGIN in roles and isinstance(rule, Votes)
        fit = _Lines(along, Votes(pair), lines=((Role.MARGIN, 0, 1.0, k),) * margin)
    fit, shifted = replace(fit, unit=model.fit.unit), fit.rule.shifted({Dial(k, other): shift})
    flat = replace(model, preparation=identity, fit=fit, rule=shifted)
    return Projection(replace(view, subject=k), points, flat, titles, caption)


def _across(scene: _Scene, score: Floats) -> Floats:
    """Each row's place along the direction of most variance at right angles to the score's."""
    if scene.axes == 1:
        return score
    surfaces, own = scene.model.fit.surfaces, score[scene.fitted]
    flat = isinstance(surfaces, Planes) and len(surfaces.b) == 1
    normal = surfaces.w[0] if flat else (own - own.mean()) @ scene.training  # type: ignore[union-attr]
    (axis,), _ = leading_directions(scene.training, 1, normal)
    return np.asarray(scene.z @ axis - axis @ scene.mean)
