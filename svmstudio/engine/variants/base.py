"""What a variant is given, and what it returns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Mask
from svmstudio.engine.kernels import Kernel
from svmstudio.engine.overlays import Fact, Level, Role
from svmstudio.engine.parameters import (
    Choice,
    Number,
    Option,
    Parameter,
    PerClass,
    Values,
)
from svmstudio.engine.rules import Dial, Rule
from svmstudio.engine.samples import Samples
from svmstudio.engine.scaling import Scaling
from svmstudio.engine.solver import Gram, Outcome, Problem, Solution, Status, solve
from svmstudio.engine.steps import Steps, then
from svmstudio.engine.surfaces import Planes, Surfaces

Names: TypeAlias = Mapping[int, str]

ON_MARGIN = 1e-4  # slack below this is the solver's tolerance, not a violation
_BEYOND_FLOAT64 = 1e12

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


@dataclass(frozen=True, eq=False)
class Dual:
    """One solved sub-problem. Its variables are β = sign · α, with 0 ≤ α ≤ cap."""

    key: Dial
    rows: Ints
    ids: Ints
    signs: Floats
    caps: Floats
    solution: Solution

    @property
    def b(self) -> float:
        return -self.solution.levels[0] + 0.0

    @cached_property
    def values(self) -> Floats:
        """The surface at its rows."""
        return self.solution.gradient + self.signs + self.b

    @property
    def alpha(self) -> Floats:
        return np.abs(self.solution.beta)

    @property
    def slack(self) -> Floats:
        return np.maximum(1 - self.signs * self.values, 0.0)

    @property
    def norm(self) -> float:
        """√(βᵀKβ)."""
        solution = self.solution
        return math.sqrt(max(float(solution.beta @ (solution.gradient + self.signs)), 0.0))


@dataclass(frozen=True, eq=False)
class Task:
    samples: Samples  # already scaled
    values: Values
    kernel: Kernel
    largest: float  # max k(x, x)
    warm: Mapping[Dial, Dual]
    tolerance: float
    rough: bool  # in mid-gesture, where what the eye cannot see may be left out

    @property
    def worth_threads(self) -> bool:
        """Whether sub-problems spend long enough outside the interpreter to share the cores."""
        return len(self.samples.y) > 400 * len(self.samples.classes) and not self.warm

    def row_weights(self) -> Floats:
        """Class weights times sample weights."""
        y, kind = self.samples.y, self.values.get(CLASS_WEIGHT.name, "none")
        given = self.samples.weights
        weights = np.ones(len(y)) if given is None else given
        if kind == "balanced":
            totals = np.bincount(y, weights)
            return np.asarray(weights * totals.sum() / (len(self.samples.classes) * totals[y]))
        if kind == "custom":
            each = np.array([self.values["weights"].get(k, 1.0) for k in range(y.max() + 1)])
            return np.asarray(weights * each[y])
        return weights

    def solve_hinge(
        self, key: Dial, gram: Gram, rows: Ints, signs: Floats, caps: Floats, biased: bool
    ) -> Steps[Dual]:
        """The dual of a hinge loss that asks for sign · f ≥ 1 at each row."""
        ends, ids = signs * caps, self.samples.ids[rows]
        problem = Problem(
            gram, -signs, np.minimum(ends, 0.0), np.maximum(ends, 0.0), (0.0,) if biased else ()
        )
        start = None
        if (old := self.warm.get(key)) is not None:
            # Shares of the cap carry over, so bounded rows stay bounded when C changes.
            at = np.minimum(old.ids.searchsorted(ids), len(old.ids) - 1)
            same = (old.ids[at] == ids) & (old.signs[at] == signs)
            start = np.where(same, (old.alpha / old.caps)[at], 0.0) * ends
            start = start if same.mean() > 0.5 else None
        steps = solve(problem, start, self.tolerance)
        return then(steps, lambda solution: Dual(key, rows, ids, signs, caps, solution))

    def precision_notes(self, duals: list[Dual]) -> tuple[str, ...]:
        size = self.largest * max(dual.caps.max() for dual in duals)
        strained = any(
            d.solution.status.outcome == Outcome.NOT_CONVERGED or d.solution.status.violation > 1e-4
            for d in duals
            if d.solution.status.outcome != Outcome.STOPPED
        )
        if size < _BEYOND_FLOAT64 or not strained:
            return ()
        return (
            f"C times the largest kernel value is {size:.0e}, more than the computer's precision "
            "can resolve. Standardise the features, or lower C.",
        )


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """A fitted variant, in scaled units. It describes itself, so no view needs to know it."""

    surfaces: Surfaces
    rule: Rule
    duals: list[Dual]
    notes: tuple[str, ...] = ()  # conditions that the user should know of, with their remedies

    @cached_property
    def status(self) -> Status:
        return Status.of_all([dual.solution.status for dual in self.duals])

    def known_values(self, n: int) -> Floats | None:
        """The surfaces at all n training rows, if the solver has already computed them."""
        complete = all(np.array_equal(dual.rows, np.arange(n)) for dual in self.duals)
        if not complete or self.status.outcome == Outcome.STOPPED:
            return None
        return np.array([dual.values for dual in self.duals])

    def rows_where(self, test: Callable[[Dual], Mask]) -> Ints:
        """The training rows that pass the test in any sub-problem."""
        return np.bincount(np.concatenate([d.rows[test(d)] for d in self.duals])).nonzero()[0]

    def marks(self) -> dict[Role, Ints]:
        bounded = self.rows_where(lambda dual: dual.alpha >= dual.caps)
        support = self.rows_where(lambda dual: dual.alpha > 0)
        return {
            Role.FREE: np.setdiff1d(support, bounded, assume_unique=True),
            Role.BOUNDED: bounded,
        }

    @abstractmethod
    def levels(self, values: Floats) -> Iterator[Level]:
        """The curves that are particular to it, from its surfaces over a grid."""

    @abstractmethod
    def facts(self, names: Names, scaling: Scaling) -> Iterator[Fact]: ...

    @abstractmethod
    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        """About one training row, at which the surfaces have these values."""

    def plane_facts(self, k: int, scaling: Scaling, suffix: str = "") -> Iterator[Fact]:
        """w and b of surface k, in the user's units, where they exist."""
        b = self.surfaces.b[k]
        if isinstance(self.surfaces, Planes):
            w = self.surfaces.w[k] / scaling.spread
            b -= w @ scaling.centre
            scales = np.abs(self.surfaces.w[k]).max() / scaling.spread
            shown = ", ".join(map(figure, w[:4], scales))
            text = f"({shown}{', …' if len(w) > 4 else ''})"
            yield Fact(f"w{suffix}", text, "The weights in f(x) = w·x + b.")
        yield Fact(f"b{suffix}", figure(b), "The bias as fitted, before any shift.")


def figure(value: float, scale: float = 1.0) -> str:
    """Four digits, with what is only rounding error beside `scale` shown as 0."""
    return "0" if abs(value) < 1e-7 * scale else f"{value:.4g}".replace("-", "−")


def multiplier_facts(dual: Dual, row: int) -> Iterator[Fact]:
    at = int((dual.rows == row).argmax())
    alpha = dual.alpha[at]
    kind = " (bounded)" if alpha >= dual.caps[at] else " (free)" if alpha > 0 else ""
    yield Fact("Multiplier α", f"{alpha:.4g}{kind}")
    yield Fact("Slack ξ", figure(dual.slack[at], 100))


@dataclass(frozen=True)
class Variant:
    key: str
    label: str
    help: str
    parameters: tuple[Parameter, ...]
    fit: Callable[[Task], Steps[Fit]]
