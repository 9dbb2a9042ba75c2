"""What a variant declares, and the parameters that several of them share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.parameters import Choice, Number, Option, Parameter, PerClass, powers_of_four
from svmstudio.engine.rules import Rule
from svmstudio.engine.samples import Goal
from svmstudio.engine.steps import Steps
from svmstudio.engine.variants.fit import Fit
from svmstudio.engine.variants.task import Task

PENALTY = Number(
    name="C",
    label="C",
    help="The price of a point inside the margin or on the wrong side. A larger C fits the "
    "training points more tightly, with a narrower margin.",
    default=1.0,
    low=1e-3,
    high=1e4,
    least=1e-12,
    most=1e15,
    log=True,
    grid=powers_of_four(-3, 5),
    against_kernel=True,
    grid_rank=0,
)
NU = Number(
    name="nu",
    label="ν",
    help="At most this share of the points violate the margin, and at least this share are "
    "support vectors.",
    default=0.5,
    low=0.01,
    high=1,
    least=1e-6,
    most=1,
    grid=(0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7),
    grid_rank=1,
)
CLASS_WEIGHT = Choice(
    name="class_weight",
    label="Weights",
    help="Multiplies C for the points of each class, so that errors on some classes cost more.",
    default="none",
    options=(
        Option("none", "Equal points", "Every point counts the same."),
        Option("balanced", "Balanced classes", "Every class counts the same, however small."),
        Option(
            "custom",
            "Custom",
            "Type a weight for each class.",
            (PerClass(name="weights", label="Weight", help="Multiplies C.", default={}),),
        ),
    ),
)


class Penalised(NamedTuple):
    """A problem whose β lies between 0 and C · ends, and sums to zero. Its surface, times the unit
    and plus the centre, is the model's."""

    rows: Ints
    p: Floats
    ends: Floats
    unit: float = 1.0
    centre: float = 0.0


@dataclass(frozen=True)
class Variant:
    key: str
    label: str
    help: str
    parameters: tuple[Parameter, ...]
    fit: Callable[[Task], Steps[Fit]]
    goal: Goal = Goal.CLASSIFY
    group: str = ""  # its heading in the list of models, if not its goal
    # Its problems, if C only widens their boxes: a search then solves for every C in one go.
    penalised: Callable[[Task], tuple[Rule, list[Penalised]]] | None = None
