"""The problem that every variant reduces to, and what solving it returns.

    minimise ½ βᵀKβ + pᵀβ   subject to   lo ≤ β ≤ hi,   the sum of β over each group fixed

Every box holds 0.

With f = Kβ + p, the KKT violation is LIBSVM's: within a group, the largest f among variables that
can fall minus the smallest f among those that can rise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from svmstudio.engine.arrays import Floats
from svmstudio.engine.solver.gram import Gram

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Problem:
    gram: Gram
    p: Floats
    lo: Floats
    hi: Floats
    totals: tuple[float, ...] = ()  # one for each of 0, 1 or 2 groups
    splits: tuple[int, ...] = ()  # where the second group starts

    @property
    def spans(self) -> list[slice]:
        """The variables of each group, or all of them where there is no group."""
        return [slice(a, b) for a, b in pairwise((0, *self.splits, len(self.p)))]


class Outcome(IntEnum):
    """From best to worst."""

    OPTIMAL = 0
    LOCAL_OPTIMUM = 1
    APPROXIMATE = 2  # optimal for a low-rank stand-in for the kernel
    STOPPED = 3
    NOT_CONVERGED = 4


@dataclass(frozen=True)
class Status:
    outcome: Outcome
    violation: float
    tolerance: float  # the one asked for, or the least that float64 can resolve here
    rounds: int = 0
    quadprog_calls: int = 0
    scale: float = 0.0  # the widest box times the largest K_ii

    @classmethod
    def of_all(cls, parts: Sequence["Status"]) -> "Status":
        return cls(
            max(part.outcome for part in parts),
            max(part.violation for part in parts),
            max(part.tolerance for part in parts),
            sum(part.rounds for part in parts),
            sum(part.quadprog_calls for part in parts),
            max(part.scale for part in parts),
        )


@dataclass(frozen=True)
class Solution:
    beta: Floats
    gradient: Floats
    levels: tuple[float, ...]  # f at each group's free variables: minus its equality's multiplier
    objective: float
    status: Status
