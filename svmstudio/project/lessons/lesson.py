"""A lesson, read from its file in resources/lessons. docs/architecture.md describes the file."""

import operator
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from string import Formatter
from typing import Any

import numpy as np

from svmstudio import RESOURCES
from svmstudio.data.dataset import Dataset
from svmstudio.engine.overlays import figure
from svmstudio.engine.parameters import Values
from svmstudio.engine.spec import ModelSpec
from svmstudio.project.document import Document
from svmstudio.project.lessons import features, leakage, margins, rounds, sweeps
from svmstudio.project.lessons.exhibit import Maker

EXHIBITS: dict[str, Maker] = {
    "own line": margins.OWN_LINE,
    "equations": margins.WORKED,
    "hinge": margins.HINGE,
    "lift": features.LIFTED,
    "copies": features.REPEATED,
    "gallery": sweeps.GALLERY,
    "overfitting": sweeps.OVERFITTING,
    "leak": leakage.LEAK,
    "rounds": rounds.ROUNDS,
}
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Setup:
    """A change to the lesson's document. Each part may be left out."""

    example: Values = field(default_factory=dict)  # its key, its settings, and `testing`
    points: list[list[list[float]]] = field(default_factory=list)  # by class
    noise: bool = False
    reshape: str = ""
    move: list[list[float]] = field(default_factory=list)  # from near the first to the second
    models: list[Values] = field(default_factory=list)  # new ones, the last of them active
    settings: Values = field(default_factory=dict)  # of the active model
    knobs: Values = field(default_factory=dict)  # of the exhibit

    def applied(self, document: Document) -> Document:
        if self.example:
            values = dict(self.example)
            testing, key = values.pop("testing", "none"), values.pop("key")
            document = document.with_example(key, **values).with_testing(testing=testing)
        data = leakage.noise() if self.noise else Dataset() if self.points else document.data
        for k, points in enumerate(self.points):
            data = (data if k in data.classes else data.with_new_class()).with_rows(
                np.array(points, float), k
            )
        if self.reshape:
            data = _RESHAPES[self.reshape](data)
        if self.move:
            nearest = np.square(data.x - self.move[0]).sum(axis=1).argmin(keepdims=True)
            data = data.moved(nearest, np.array(self.move[1]))
        if self.models:
            models = tuple(ModelSpec().with_values(**values) for values in self.models)
            document = replace(document, models=models, active=len(models) - 1)
        return document.with_data(data).with_settings(**self.settings)


def _centred(data: Dataset) -> Dataset:
    """Each class moved so that its middle is at the origin."""
    middles = np.array([data.x[data.y == k].mean(axis=0) for k in range(data.y.max() + 1)])
    return replace(data, x=data.x - middles[data.y])


def _uncorrelated(data: Dataset) -> Dataset:
    x = data.x - data.x.mean(axis=0)
    sizes, axes = np.linalg.eigh(np.cov(x.T))
    return replace(data, x=x @ (axes / np.sqrt(sizes)) @ axes.T)


def _triangle(data: Dataset) -> Dataset:
    """Three copies of the first class, each turned a third further about a point beside it."""
    arm = _centred(data).x[data.y == 0] @ [1, 1j]
    arm = 0.8 * arm + 1.3j * np.exp(0.5j * np.angle(np.square(arm).sum()))
    three = Dataset().with_new_class()
    for k in three.classes:
        turned = arm * np.exp(2j * np.pi * k / 3)
        three = three.with_rows(np.column_stack([turned.real, turned.imag]), k)
    return three


_RESHAPES = {"centred": _centred, "uncorrelated": _uncorrelated, "triangle": _triangle}


@dataclass(frozen=True)
class Step:
    task: str
    finding: str  # shown only while `when` holds, so that it is never false
    when: list[str]
    setup: Setup  # what "Show me" does


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    formula: str
    start: Setup
    steps: list[Step]
    tiles: Mapping[str, str]
    controls: list[str] = field(default_factory=list)  # the model's settings that are on offer
    controls_when: list[str] = field(default_factory=list)  # conditions on the knobs
    exhibit: str = ""
    details: bool = False  # whether the bias strip, or the model's charts, are on show
    hidden: list[str] = field(default_factory=list)  # entries of the legend that start off
    snap: float = 0.0  # the grid that points keep to

    def state_after(self, steps: int) -> tuple[Document, dict[str, Any]]:
        """The document and the knobs, once this many steps have been shown."""
        document, knobs = Document(), dict[str, Any]()
        for setup in (self.start, *(step.setup for step in self.steps[:steps])):
            document, knobs = setup.applied(document), {**knobs, **setup.knobs}
        return document.saved(), knobs

    def snapped(self, document: Document) -> Document:
        if not self.snap:
            return document
        x = np.round(document.data.x / self.snap) * self.snap
        return document.with_data(replace(document.data, x=x))


@cache
def lessons() -> list[Lesson]:
    found = []
    for path in sorted((RESOURCES / "lessons").glob("*.toml")):
        parts = tomllib.loads(path.read_text(encoding="utf-8"))
        steps = [
            Step(s.pop("task"), s.pop("finding"), s.pop("when"), Setup(**s))
            for s in parts.pop("steps")
        ]
        found.append(Lesson(start=Setup(**parts.pop("start")), steps=steps, **parts))
    return found


def holds(conditions: list[str], numbers: Values) -> bool:
    """Each is "name test other", where the other is a name, a number or a word."""
    for condition in conditions:
        name, test, other = condition.split()
        if (value := numbers.get(name)) is None:
            return False
        if not _TESTS[test](
            value, other if isinstance(value, str) else float(numbers.get(other, other))
        ):
            return False
    return True


class _Figures(Formatter):
    def get_value(self, key: int | str, args: Any, kwargs: Mapping[str, Any]) -> Any:
        return kwargs.get(str(key))

    def format_field(self, value: Any, spec: str) -> str:
        if value is None or isinstance(value, str):
            return value or "–"
        return (format(value, spec) if spec else figure(float(f"{value:.3g}"), 100)).replace(
            "-", "−"
        )


def quoted(text: str, numbers: Values) -> str:
    """The text with each {name} replaced by its number."""
    return _Figures().vformat(text, (), numbers)
