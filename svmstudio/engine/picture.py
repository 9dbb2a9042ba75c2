"""Regions, curves and arrows of a model over a window of the plane."""

from functools import lru_cache
from typing import NamedTuple, cast

import contourpy
import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.model import Model
from svmstudio.engine.overlays import Curve, Picture, Regions, Role, Window
from svmstudio.engine.rules import Rule
from svmstudio.engine.samples import Goal
from svmstudio.engine.variants.fit import Fit

_MOST_VALUES = 4e6  # over all surfaces: very many classes get a coarser grid
_FEWEST_NODES = 48


class Detail(NamedTuple):
    nodes: int  # along each side of the grid
    budget: float  # multiply-adds, beyond which the grid is made coarser


QUICK, FINE = Detail(256, 1e8), Detail(512, 8e9)


def draw(model: Model, window: Window, detail: Detail) -> Picture:
    if model.goal == Goal.REGRESS:
        affordable = max(int(detail.budget / (model.fit.surfaces.cost + 1)), _FEWEST_NODES)
        return _graph(model, window, min(2 * detail.nodes, affordable))
    fit = model.fit
    points = min(_MOST_VALUES / len(fit.surfaces.b), detail.budget / (fit.surfaces.grid_cost + 1))
    fewest = _FEWEST_NODES if fit.surfaces.grid_cost < 1e6 else _FEWEST_NODES // 4
    nodes = min(detail.nodes, max(int(points**0.5), fewest))
    xs, ys = (mesh := _mesh(window, nodes))[0][0], mesh[1][:, 0]

    def fields(fit: Fit) -> Floats:
        axes = model.preparation.converted(xs, 0), model.preparation.converted(ys, 1)
        return fit.surfaces.on_grid(*axes).reshape(-1, nodes * nodes)

    def boundary(rule: Rule, labels: Ints, confidence: Floats) -> list[Floats]:
        # The last outcome's outline is already part of the others'.
        signed = (np.where(labels == k, confidence, -confidence) for k in rule.outcomes[:-1])
        return [line for field in signed for line in _zero_lines(field, window)]

    values = fields(fit)
    labels, confidence = model.rule.decide(values)
    main = boundary(model.rule, labels, confidence)
    curves = [Curve(role, _zero_lines(field, window), k) for role, field, k in fit.levels(values)]
    for role, other in fit.companions.items():
        curves.append(Curve(role, boundary(other.rule, *other.rule.decide(fields(other)))))
    arrows = []
    if model.rule.shifts:
        curves.append(Curve(Role.ORIGINAL, boundary(fit.rule, *fit.rule.decide(values))))
        arrows = _arrows(curves[-1].lines, main, model.preparation.spread)
    strength = (255 * confidence / (confidence + fit.unit)).astype(np.uint8)
    regions = Regions(labels.reshape(nodes, nodes), strength.reshape(nodes, nodes))
    return Picture(window, [*curves, Curve(Role.BOUNDARY, main)], regions, arrows)


def _graph(model: Model, window: Window, nodes: int) -> Picture:
    """A prediction of y from x, and the band between its levels."""
    xs = np.linspace(window.left, window.right, nodes)
    values = model.at(xs[:, None])
    edges = [
        Curve(level.role, [np.column_stack([xs, level.field])])
        for level in model.fit.levels(values)
    ]
    band = Curve(edges[0].role, [np.concatenate([edges[0].lines[0], edges[-1].lines[0][::-1]])])
    curve = Curve(Role.CURVE, [np.column_stack([xs, values[0]])])
    return Picture(window, [*edges, curve], bands=[band])


@lru_cache(maxsize=4)
def _mesh(window: Window, nodes: int) -> tuple[Floats, Floats]:
    xs, ys = (
        np.linspace(window.left, window.right, nodes),
        np.linspace(window.bottom, window.top, nodes),
    )
    return np.tile(xs, (nodes, 1)), ys.repeat(nodes).reshape(nodes, nodes)


def _zero_lines(field: Floats, window: Window) -> list[Floats]:
    """The generator is built directly, since contourpy's checks take longer than the tracing."""
    nodes = round(len(field) ** 0.5)
    tracer = contourpy.SerialContourGenerator(
        *_mesh(window, nodes),
        field.reshape(nodes, nodes),
        None,  # type: ignore[arg-type]  # no mask
        corner_mask=False,
        line_type=contourpy.LineType.Separate,
        fill_type=contourpy.FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )
    return cast(list[Floats], tracer.lines(0.0))


def _arrows(old: list[Floats], new: list[Floats], unit: Floats) -> list[Floats]:
    """From each of the longest old lines to the new boundary, where the gap is fairly wide."""
    if not old or not new:
        return []
    targets = np.concatenate(new)
    arrows = []
    for line in sorted(old, key=len)[-3:]:
        tails = line[np.linspace(0.2 * len(line), 0.8 * len(line), 7).astype(int)]
        gaps = np.square((targets - tails[:, None]) / unit).sum(axis=2)
        chosen = gaps.min(axis=1).argsort(kind="stable")[4]
        arrows.append(np.array([tails[chosen], targets[gaps[chosen].argmin()]]))
    return arrows
