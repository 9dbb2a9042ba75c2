"""What the single-surface classifiers share: splitting several classes, and their margins."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.overlays import Fact, Level, Role, figure
from svmstudio.engine.parameters import Choice, Option
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.rules import Dial, Highest, Rule, Votes
from svmstudio.engine.solver import Gram, Outcome, gram_of
from svmstudio.engine.steps import Steps, gather, then
from svmstudio.engine.variants.dual import ON_MARGIN, Dual
from svmstudio.engine.variants.fit import Fit, Names
from svmstudio.engine.variants.task import Task, precision_notes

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
            yield Level(Role.MARGIN, reduce(np.minimum, leads) - 1, int(k))

    def facts(self, names: Names, preparation: Preparation) -> Iterator[Fact]:
        yield from super().facts(names, preparation)
        norm = max(dual.norm for dual in self.duals)
        width = figure(2 / norm, 0) if norm > 1e-6 else "none (w = 0)"
        if self.duals[0].status.outcome == Outcome.LOCAL_OPTIMUM:
            width = "not for this kernel"
        elif self.hard and self.notes:
            width = "not found"
        yield Fact(
            "Margin width" if len(self.duals) == 1 else "Narrowest margin",
            width,
            "The full width 2 / ‖w‖, measured after scaling and in the model's feature space.",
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
        yield from dual.hinge_facts(row)
        yield Fact("Score f(x)", figure(values[k]))
        if dual.norm > 1e-6:
            yield Fact("Signed distance", figure(values[k] / dual.norm))


def split_classes(task: Task) -> tuple[Rule, list[tuple[Dial, Ints, Floats]]]:
    """The rule, and each two-class problem's dial, rows and signs."""
    y, classes = task.samples.y, task.samples.classes
    by_pairs = len(classes) == 2 or task.values[MULTI_CLASS.name] == "ovo"
    rule: Rule = Votes(classes) if by_pairs else Highest(classes)
    members = {k: y == k for k in classes}
    problems = []
    for dial in rule.dials:
        positive = members[dial.positive]
        rows = (
            np.arange(len(y))
            if dial.negative is None
            else (positive | members[dial.negative]).nonzero()[0]
        )
        problems.append((dial, rows, np.where(positive[rows], 1.0, -1.0)))
    return rule, problems


def fit_margins(task: Task, two_class: TwoClass) -> Steps[MarginFit]:
    """Solve each two-class problem, and join the results. The multipliers must sum to zero."""
    rule, problems = split_classes(task)
    gram = yield from gram_of(task.kernel, task.centred)

    def part(dial: Dial, rows: Ints, signs: Floats) -> Steps[Dual]:
        own = gram if len(rows) == len(task.samples.y) else gram.apart(rows)
        return (yield from two_class(dial, own, rows, signs))

    def join(duals: list[Dual]) -> MarginFit:
        return MarginFit(task.surfaces(duals), rule, duals, precision_notes(duals))

    parts = [part(*problem) for problem in problems]
    return (yield from then(gather(parts, side_by_side=task.worth_threads), join))
