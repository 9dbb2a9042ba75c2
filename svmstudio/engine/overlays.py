"""The vocabulary in which a fitted model describes itself, so that no view knows a variant."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints


class Role(Enum):
    """What a curve or a set of rows means. The value is its name in a legend."""

    BOUNDARY = "Boundary"
    ORIGINAL = "Unshifted"
    MARGIN = "Margin"
    PLANE = "Class plane"
    FREE = "Free SV"
    BOUNDED = "Bounded SV"
    INSIDE = "In the margin"
    WRONG = "Wrong side"
    CLASH = "Clashing"

    @property
    def is_curve(self) -> bool:
        return self in (Role.BOUNDARY, Role.ORIGINAL, Role.MARGIN, Role.PLANE)


class Level(NamedTuple):
    """A curve to draw where the field, over the grid's points, is zero."""

    role: Role
    field: Floats
    owner: int | None = None  # the class whose colour it takes


class Curve(NamedTuple):
    role: Role
    lines: list[Floats]  # each (points, 2)
    owner: int | None = None


class Fact(NamedTuple):
    label: str
    text: str
    help: str = ""


class Window(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True, eq=False)
class Picture:
    window: Window
    labels: Ints  # (rows, columns), from the bottom left; the outer nodes lie on the window's edge
    strength: NDArray[np.uint8]  # the confidence there
    curves: list[Curve]
    arrows: list[Floats]  # each (2, 2): tail and head
