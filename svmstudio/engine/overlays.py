"""The vocabulary in which a fitted model describes itself, so that no view knows a variant."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints


class Role(Enum):
    """What a curve or a set of rows means. The value is its name in a legend."""

    BOUNDARY = "Boundary"
    CURVE = "Prediction"
    ORIGINAL = "Unshifted"
    CONTROL = "Plain SVM"
    MARGIN = "Margin"
    TUBE = "ε tube"
    PLANE = "Class plane"
    LIMIT = "Class limit"
    FREE = "Free SV"
    BOUNDED = "Bounded SV"
    INSIDE = "In the margin"
    WRONG = "Wrong side"
    OUTLIER = "Outlier"
    CLASH = "Clashing"
    TEST = "Test point"
    OWN = "Your line"
    WORKING = "Working set"
    GUIDE = "Guide"


class Level(NamedTuple):
    """A curve to draw where the field, over the grid's points, is zero."""

    role: Role
    field: Floats
    owner: int | None = None  # the class whose colour it takes


class Curve(NamedTuple):
    role: Role
    lines: list[Floats]  # each (points, 2)
    owner: int | None = None


class Window(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


class Regions(NamedTuple):
    labels: Ints  # (rows, columns), from the bottom left; the outer nodes lie on the window's edge
    strength: NDArray[np.uint8]  # the confidence there


@dataclass(frozen=True, eq=False)
class Picture:
    window: Window
    curves: list[Curve]
    regions: Regions | None = None
    arrows: list[Floats] = field(default_factory=list)  # each (2, 2): tail and head
    bands: list[Curve] = field(default_factory=list)  # closed outlines, to fill
    handles: Floats | None = None  # (n, 2): where something can be taken hold of
    notes: list[tuple[Floats, str]] = field(default_factory=list)  # names beside points


class Fact(NamedTuple):
    label: str
    text: str
    help: str = ""


def figure(value: float, scale: float = 1.0) -> str:
    """Four digits, with what is only rounding error beside `scale` shown as 0."""
    return "0" if abs(value) <= 1e-7 * scale else f"{value:.4g}".replace("-", "−")


class Bars(NamedTuple):
    title: str
    help: str
    features: Ints
    series: dict[str, Floats]  # the last is the subject, and the others are for comparison


class HeatMap(NamedTuple):
    title: str
    help: str
    features: Ints
    matrix: Floats  # not negative


class Histogram(NamedTuple):
    title: str
    help: str
    axis: str
    values: Floats
    limits: tuple[float, ...]  # marked with lines


Chart = Bars | HeatMap | Histogram
