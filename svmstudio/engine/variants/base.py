"""What a variant declares, and the parameters that several of them share."""

from collections.abc import Callable
from dataclasses import dataclass

from svmstudio.engine.parameters import Choice, Number, Option, Parameter, PerClass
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


@dataclass(frozen=True)
class Variant:
    key: str
    label: str
    help: str
    parameters: tuple[Parameter, ...]
    fit: Callable[[Task], Steps[Fit]]
    goal: Goal = Goal.CLASSIFY
    group: str = ""  # its heading in the list of models, if not its goal
