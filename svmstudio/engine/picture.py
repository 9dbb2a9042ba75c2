"""Regions, curves and arrows of a model over a window of the plane."""

from typing import cast

import contourpy
import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.model import Model
from svmstudio.engine.overlays import Curve, Picture, Role, Window
from svmstudio.engine.rules import Rule

_MOST_VALUES = 4e6  # over all surfaces: very many classes get a coarser grid


def draw(model: Model, window: Window, nodes: int) -> Picture:
    """The model's picture on a grid of `nodes` a side."""
    nodes = min(nodes, int((_MOST_VALUES / len(model.fit.surfaces.b)) ** 0.5))
    xs = np.linspace(window.left, window.right, nodes)
    ys = np.linspace(window.bottom, window.top, nodes)
    values = model.on_grid(xs, ys).reshape(-1, nodes * nodes)
    labels, confidence = model.rule.decide(values)
    boundary = _boundary(model.rule, labels, confidence, window)
    curves = [
        Curve(level.role, _zero_lines(level.field, window), level.owner)
        for level in model.fit.levels(values)
    ]
    arrows = []
    if model.rule.shifts:
        before = model.fit.rule.decide(values)
        original = _boundary(model.fit.rule, *before, window)
        curves.append(Curve(Role.ORIGINAL, original))
        arrows = _arrows(original, boundary, model.scaling.spread)
    curves.append(Curve(Role.BOUNDARY, boundary))
    strength = (255 * confidence / (confidence + 1)).astype(np.uint8)
    shape = nodes, nodes
    return Picture(window, labels.reshape(shape), strength.reshape(shape), curves, arrows)


def _boundary(rule: Rule, labels: Ints, confidence: Floats, window: Window) -> list[Floats]:
    # The last class's outline is already part of the others'.
    fields = (np.where(labels == k, confidence, -confidence) for k in rule.classes[:-1])
    return [line for field in fields for line in _zero_lines(field, window)]


def _zero_lines(field: Floats, window: Window) -> list[Floats]:
    nodes = round(len(field) ** 0.5)
    grid = field.reshape(nodes, nodes)
    # Tracing costs by the cell, so only the box around the changes of sign is traced.
    above = grid > 0
    changes = (above[1:, 1:] != above[:-1, 1:]) | (above[1:, 1:] != above[1:, :-1])
    rows, columns = changes.any(axis=1).nonzero()[0], changes.any(axis=0).nonzero()[0]
    if not len(rows):
        return []
    up, across = (slice(max(v[0] - 1, 0), v[-1] + 3) for v in (rows, columns))
    xs = np.linspace(window.left, window.right, nodes)[across]
    ys = np.linspace(window.bottom, window.top, nodes)[up]
    part = grid[up, across]
    tracer = contourpy.SerialContourGenerator(
        *np.meshgrid(xs, ys),
        part,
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
