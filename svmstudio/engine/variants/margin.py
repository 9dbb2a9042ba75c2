"""What the single-surface classifiers share: splitting several classes, and their margins."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, is_dense
from svmstudio.engine.kernels import Linear
from svmstudio.engine.overlays import Fact, Level, Role
from svmstudio.engine.parameters import Choice, Option
from svmstudio.engine.rules import Dial, Highest, Rule, Votes
from svmstudio.engine.scaling import Scaling
from svmstudio.engine.solver import Gram, gram_of
from svmstudio.engine.steps import Steps, gather, then
from svmstudio.engine.surfaces import Planes, expand
from svmstudio.engine.variants.base import (
    ON_MARGIN,
    Dual,
    Fit,
    Names,
    Task,
    figure,
    multiplier_facts,
)

MULTI_CLASS = Choice(
    name="multi_class",
    label="Classes",
    help="How more than two classes are split into two-class problems.",
    default="ovo",
    min_classes=3,
    options=(
        Option("ovo", "One against one", "A boundary for every pair of classes, then a vote."),
        Option("ovr", "One against the rest", "A boundary for every class; the highest wins."),
    ),
)

# Solves one two-class problem, given its dial, Gram operator, rows and their signs.
TwoClass: TypeAlias = Callable[[Dial, Gram, Ints, Floats], Steps[Dual]]


@dataclass(frozen=True, eq=False)
class MarginFit(Fit):
    hard: bool = False

    def marks(self) -> dict[Role, Ints]:
        marks = super().marks()
        if self.hard:
            marks[Role.CLASH] = marks.pop(Role.BOUNDED)
        marks[Role.INSIDE] = self.rows_where(lambda dual: dual.slack > ON_MARGIN)
        return marks

    def levels(self, values: Floats) -> Iterator[Level]:
        """Each class's margin encloses where it wins all its contests by at least 1."""
        for k in self.rule.classes:
            leads = [
                value if dual.key.positive == k else -value
                for dual, value in zip(self.duals, values, strict=True)
                if k in dual.key
            ]
            yield Level(Role.MARGIN, np.minimum.reduce(leads) - 1, int(k))

    def facts(self, names: Names, scaling: Scaling) -> Iterator[Fact]:
        if len(self.duals) == 1:
            yield from self.plane_facts(0, scaling)
        elif len(self.duals) <= 3:
            for k, dual in enumerate(self.duals):
                yield from self.plane_facts(k, scaling, f", {dual.key.title(names)}")
        norm = max(dual.norm for dual in self.duals)
        yield Fact(
            "Margin" if len(self.duals) == 1 else "Narrowest margin",
            figure(2 / norm, 0) if norm > 1e-6 else "none (w = 0)",
            "The full width 2 / ‖w‖, measured after scaling and in the kernel's feature space.",
        )

    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        def lead(k: int) -> float:
            dual = self.duals[k]
            at = (dual.rows == row).nonzero()[0]
            return float(dual.signs[at[0]] * values[k]) if len(at) else np.inf

        k = min(range(len(self.duals)), key=lead)
        dual = self.duals[k]
        if len(self.duals) > 1:
            yield Fact("Closest contest", dual.key.title(names))
        yield from multiplier_facts(dual, row)
        yield Fact("Score f(x)", figure(values[k]))
        if dual.norm > 1e-6:
            yield Fact("Signed distance", figure(values[k] / dual.norm))


def fit_margins(task: Task, two_class: TwoClass) -> Steps[MarginFit]:
    """Solve each two-class problem, and join the results. The multipliers must sum to zero."""
    x, y, classes = task.samples.x, task.samples.y, task.samples.classes
    by_pairs = len(classes) == 2 or task.values[MULTI_CLASS.name] == "ovo"
    rule: Rule = Votes(classes) if by_pairs else Highest(classes)
    # Moving the origin changes only b, and keeps the digits that a distant origin would cancel.
    centre = x.mean(axis=0) if isinstance(task.kernel, Linear) and is_dense(x) else None
    x = x if centre is None else x - centre
    gram = yield from gram_of(task.kernel, x)

    def part(dial: Dial) -> Steps[Dual]:
        whole = len(classes) == 2 or dial.negative is None
        rows = np.arange(len(y)) if whole else ((y == dial[0]) | (y == dial[1])).nonzero()[0]
        signs = np.where(y[rows] == dial.positive, 1.0, -1.0)
        return (yield from two_class(dial, gram if whole else gram.take(rows), rows, signs))

    def join(duals: list[Dual]) -> MarginFit:
        terms = [(dual.rows, dual.solution.beta) for dual in duals]
        surfaces = expand(task.kernel, x, terms, np.array([dual.b for dual in duals]))
        if centre is not None and isinstance(surfaces, Planes):
            surfaces = Planes(surfaces.w, surfaces.b - surfaces.w @ centre)
        return MarginFit(surfaces, rule, duals, task.precision_notes(duals))

    parts = [part(dial) for dial in rule.dials]
    return (yield from then(gather(parts, side_by_side=task.worth_threads), join))
