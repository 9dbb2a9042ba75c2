"""One solved sub-problem."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.overlays import Fact, figure
from svmstudio.engine.rules import Dial
from svmstudio.engine.solver import Status

ON_MARGIN = 1e-4  # slack below this is the solver's tolerance, not a violation
ONLY = Dial(0, None)  # the key of a model's only sub-problem


@dataclass(frozen=True, eq=False)
class Dual:
    """Its variables are β = sign · α, with α at most its cap. A row may have two."""

    key: Dial
    rows: Ints
    ids: Ints
    signs: Floats
    caps: Floats
    beta: Floats
    values: Floats  # of its surface, at its rows
    b: float
    norm: float  # ‖w‖
    objective: float
    status: Status
    spread: float = 0.0  # half the gap between the levels of two groups: ρ, or minus ε

    @property
    def alpha(self) -> Floats:
        return self.beta * self.signs + 0.0

    @property
    def slack(self) -> Floats:
        """Of a hinge that asks for sign · f ≥ 1."""
        return np.maximum(1 - self.signs * self.values, 0.0)

    def scaled(self, factor: float) -> "Dual":
        """The same solution with its surface multiplied."""
        names = ("caps", "beta", "values", "b", "norm", "spread")
        return replace(self, **{name: factor * getattr(self, name) for name in names})

    def multiplier_fact(self, row: int) -> Fact:
        at = max((self.rows == row).nonzero()[0], key=lambda i: abs(self.beta[i]))
        alpha, cap = self.alpha[at], self.caps[at]
        kind = " (bounded)" if alpha >= cap else " (free)" if 0 < alpha < cap < np.inf else ""
        return Fact("Multiplier α", figure(alpha, 0) + kind)

    def hinge_facts(self, row: int) -> Iterator[Fact]:
        yield self.multiplier_fact(row)
        yield Fact("Slack ξ", figure(self.slack[(self.rows == row).argmax()], 100))
