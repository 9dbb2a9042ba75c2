"""Feature scaling, learned from the training rows alone."""

from dataclasses import dataclass

import numpy as np

from svmstudio.engine.arrays import Floats, Matrix
from svmstudio.engine.parameters import Choice, Option

SCALING = Choice(
    name="scaling",
    label="Scaling",
    help="An SVM measures distances, so a column with large numbers drowns the others unless "
    "they are standardised.",
    default="standard",
    plane_default="none",
    options=(
        Option("none", "None", "Use the numbers as they are."),
        Option("standard", "Standardise", "Give each column mean 0 and standard deviation 1."),
    ),
)


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    spread: Floats
    active: bool

    @classmethod
    def learn(cls, kind: str, x: Matrix) -> "Scaling":
        if kind == "none":
            return cls(np.zeros(x.shape[1]), np.ones(x.shape[1]), active=False)
        return cls(x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1.0), active=True)

    def apply(self, x: Matrix) -> Matrix:
        return (x - self.centre) / self.spread if self.active else x

    def apply_to_axes(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
        return (xs - self.centre[0]) / self.spread[0], (ys - self.centre[1]) / self.spread[1]
