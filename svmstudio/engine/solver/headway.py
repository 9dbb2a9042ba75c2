"""How far a solve has come, as a share of its likely time."""

import math
from time import perf_counter

import numpy as np

from svmstudio.engine.solver.iterate import Iterate

_EVERY = 0.05  # seconds
_TAIL = 0.35  # the usual share of the time that is spent after the gap has fallen below the sum


class Headway:
    """The violation hardly moves until most bounds are found, but the duality gap does."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance, self._due = tolerance, perf_counter() + _EVERY
        self._first = self._fraction = self._size = 0.0

    def of(self, state: Iterate) -> float:
        violation, problem = state.survey.violation, state.problem
        self._first = max(self._first, violation)
        if perf_counter() < self._due:
            return self._fraction
        self._due, gap = perf_counter() + _EVERY, 0.0
        for span, level in zip(problem.spans, state.survey.levels, strict=True):
            error, beta = state.f[span] - level, state.beta[span]
            gap += error @ (beta - np.where(error > 0, problem.lo[span], problem.hi[span]))
        size = float(np.abs(state.beta) @ np.maximum(np.abs(state.f), np.abs(problem.p)))
        self._size = size if state.parent is None else max(self._size, size)
        shares = [self._fraction]
        if gap > 0 and self._size > 0:
            gap /= self._size
            tail = min(max(-math.log10(gap) / 7, 0.0), 0.95)
            shares.append((1 - _TAIL) * (1 + gap) ** -0.7 + _TAIL * tail)
        if self._first > violation > self._tolerance:
            shares.append(math.log(self._first / violation, self._first / self._tolerance))
        self._fraction = max(shares)
        return self._fraction
