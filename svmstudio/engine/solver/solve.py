"""The solver's outer loop: screen when far from the optimum, then let quadprog finish."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from svmstudio.engine import native
from svmstudio.engine.arrays import Floats, Ints, is_dense, no_rows
from svmstudio.engine.solver.coordinates import coordinate_screen
from svmstudio.engine.solver.face import face_step
from svmstudio.engine.solver.finish import MOST_FREE, choose_block, solve_block
from svmstudio.engine.solver.gram import FactorGram
from svmstudio.engine.solver.headway import Headway
from svmstudio.engine.solver.iterate import EPSILON, Iterate, Rounds, feasible
from svmstudio.engine.solver.newton import DIRECT, newton_screen
from svmstudio.engine.solver.problem import TOLERANCE, Outcome, Problem, Solution, Status
from svmstudio.engine.solver.single import sharpen
from svmstudio.engine.solver.smo import smo_screen
from svmstudio.engine.steps import Progress, Steps

_PATIENCE = 8  # finish rounds before a screen is tried
_WARM = _PATIENCE - 2  # of those, the ones that a warm start of SMO is spared
_SCREENED = 1e-3  # the violation at which most bounds have been found
_WORTH_SINGLE = 3e7  # multiply-adds in the whole matrix
_STALLED = 30  # rounds without progress before giving up
_LOOSEST = 1e-2  # however little float64 resolves, a larger violation is not called optimal


def solve(
    problem: Problem, start: Floats | None = None, tolerance: float = TOLERANCE, blur: float = 1e-5
) -> Steps[Solution]:
    """Solve to a KKT violation of `tolerance`, from any start, feasible or not.

    `blur` is the error allowed in the gradient of rows that are far from any violation.
    """
    solver, headway = _Solver(problem, tolerance), Headway(tolerance)
    for state in solver.rounds_from(start, blur):
        yield Progress(headway.of(state), partial(solver.solution, state, Outcome.STOPPED))
    if solver.state.survey.violation > solver.tolerance:
        return solver.solution(solver.state, Outcome.NOT_CONVERGED)
    best = Outcome.OPTIMAL if problem.gram.definite else Outcome.LOCAL_OPTIMUM
    return solver.solution(solver.state, best)


def quadprog_rounds(problem: Problem) -> Iterator[tuple[Ints, Solution]]:
    """The same solver from β = 0 without its screens: each round's block, and where that led."""
    solver = _Solver(problem, TOLERANCE, screens=False)
    told = 0
    for state in solver.rounds_from(None):
        if solver.rounds > told:
            told = solver.rounds
            yield solver.block, solver.solution(state, Outcome.STOPPED)


class _Solver:
    def __init__(self, problem: Problem, tolerance: float, screens: bool = True) -> None:
        self.problem, self.screens, self.block = problem, screens, no_rows()
        self.asked = self.tolerance = tolerance
        self.state = Iterate(problem, np.zeros(len(problem.p)), problem.p)
        self.largest = float(np.abs(problem.gram.diagonal).max())
        self.rounds = self.calls = self.screened = 0

    def rounds_from(self, start: Floats | None, blur: float = 0.0) -> Rounds:
        problem, single = self.problem, self._is_worth_single and self.problem.gram.single
        if single:
            self.state = Iterate(replace(problem, gram=single[0]), self.state.beta, problem.p)
        state = self.state
        if start is not None or any(problem.totals):
            yield from state.reset(self._tidy(state.beta if start is None else start))
        if start is not None and state.objective > 0 and not any(problem.totals):
            start = None  # worse than β = 0
            yield from state.reset(np.zeros(len(problem.p)))
        if single:
            widest = (problem.hi - problem.lo).max()  # no finer than the rounding that it magnifies
            yield from self._smo(state, max(self.tolerance, 50 * single[1] * widest))
            yield from sharpen(state, problem.gram, single[1], blur, self._rounds)
            self.state = state
        elif start is None:
            yield from self._rounds(state, _PATIENCE)
        else:  # SMO continues from a warm start, so it is tried sooner than Newton, which does not
            yield from self._rounds(state, 0 if isinstance(problem.gram, FactorGram) else _WARM)

    @cached_property
    def _is_worth_single(self) -> bool:
        """Not if the problem is small, or if a multiplier could magnify the error."""
        problem = self.problem
        large = len(problem.p) * problem.gram.cost > _WORTH_SINGLE
        if not (single := large and self._may_screen() and problem.gram.single):
            return False
        widest = (problem.hi - problem.lo).max()
        return bool(single[1] * widest < 3e-3 and np.abs(problem.p).max() < 1e9)

    def _rounds(self, state: Iterate, since_screen: int = _WARM) -> Rounds:
        self.state, n = state, len(self.problem.p)
        best, least, stalled = math.inf, math.inf, 0
        while self.rounds < 400 + n // 2 and stalled < _STALLED:
            if (yield from self._converged()):
                return
            self.rounds += 1
            crowded = np.count_nonzero(state.free) > MOST_FREE
            if (crowded or since_screen >= _PATIENCE) and self._may_screen():
                yield from self._screen()
                since_screen = 0
            if np.count_nonzero(state.free) > MOST_FREE and state.survey.violation > self.tolerance:
                yield from face_step(state)
            yield from self._finish()
            since_screen += 1
            objective, violation = state.objective, state.survey.violation
            progressed = objective < best - 1e-13 * abs(objective) or violation < 0.9 * least
            best, least = min(best, objective), min(least, violation)
            stalled = 0 if progressed else stalled + 1
            yield state
        yield from state.reset(state.beta)

    def _may_screen(self) -> bool:
        return self.screens and (
            len(self.problem.p) > native.SMALL or not native.compiling.is_set()
        )

    def _screen(self) -> Rounds:
        state, gram = self.state, self.state.problem.gram
        self.screened += 1
        if isinstance(gram, FactorGram):
            by_coordinates = not is_dense(gram.z) and gram.z.shape[1] > DIRECT
            if self.screened == by_coordinates:
                yield from coordinate_screen(state, gram.z, self.tolerance / 2)
                return
            if self.screened == 1 + by_coordinates:
                yield from newton_screen(state, gram.z)
                return
        single = self.rounds == 1 and self._is_worth_single and gram.single
        if not single:
            yield from self._smo(state, self.tolerance / 2)
            return
        rough = replace(state.problem, gram=single[0])
        screened = Iterate(rough, state.beta.copy(), state.f, state.parent)
        yield from self._smo(screened, self.tolerance / 2)
        if single[1] * screened.travelled < 0.01 * self.tolerance:
            state.shift(np.arange(len(state.f)), screened.beta, screened.f - state.f)
        else:
            yield from state.move(np.arange(len(state.f)), screened.beta)

    def _smo(self, state: Iterate, target: float) -> Rounds:
        """Finds the bounds. If that leaves too many free variables for quadprog, it carries on
        towards the target for about as long as a Newton step over them would take."""
        pairs = yield from smo_screen(state, max(_SCREENED, self.tolerance), 30 * len(state.f))
        free = np.count_nonzero(state.free)
        if pairs > 0 and free > MOST_FREE:
            yield from smo_screen(state, target, int(free * (20 + free / 50)))

    def _finish(self) -> Rounds:
        """One quadprog call, and the repair of what its rounding did to the sums."""
        state = self.state
        self.block = rows = choose_block(state)
        if not len(rows):
            return
        self.calls += 1
        values = solve_block(state, rows)
        beta = state.beta.copy()
        if values is not None:
            beta[rows] = values
        beta = self._tidy(beta, state.f)
        changed = (beta != state.beta).nonzero()[0]
        yield from state.move(changed, beta[changed])

    def _tidy(self, beta: Floats, gradient: Floats | None = None) -> Floats:
        """A feasible β. An equality can leave a variable a rounding error off its bound, where it
        would pass for a free one and decide the bias, so that is put on the bound."""
        problem = self.state.problem
        beta = feasible(problem, beta, gradient)
        size = np.abs(beta)
        near = min(
            EPSILON * (100 * size.max() + size.sum()), 1e-3 * self.asked / (self.largest or 1)
        )
        for bound in (problem.lo, problem.hi):
            np.copyto(beta, bound, where=np.abs(beta - bound) <= near)
        return beta

    def _converged(self) -> Generator[Iterate, None, bool]:
        """Whether the tolerance is met, on a gradient that rounding cannot have led astray."""
        state = self.state
        self.tolerance = self._resolvable()
        if state.survey.violation > self.tolerance:
            return False
        drift = EPSILON * self.largest * state.travelled
        if state.survey.violation + drift > self.tolerance or drift > 1e-3 * self.tolerance:
            yield from state.reset(state.beta)
        return state.survey.violation <= self.tolerance

    def _resolvable(self) -> float:
        """The tolerance, raised to 1e-15 · maxᵢ Σⱼ |K_ij βⱼ| where that is larger.

        The maximum is taken over a few likely rows, which can only make the test stricter.
        """
        size, gram = np.abs(self.state.beta), self.state.problem.gram
        if EPSILON * self.largest * size.sum() <= self.asked:
            return self.asked
        rows = np.union1d(size.argsort()[-16:], np.abs(gram.diagonal).argsort()[-16:])
        support = size.nonzero()[0]
        noise = EPSILON * float((np.abs(gram.block(rows, support)) @ size[support]).max())
        return max(self.asked, min(noise, _LOOSEST))

    def solution(self, state: Iterate, outcome: Outcome) -> Solution:
        beta, f = state.unrestricted()
        survey = state.survey
        scale = self.largest * float((self.problem.hi - self.problem.lo).max())
        status = Status(outcome, survey.violation, self.tolerance, self.rounds, self.calls, scale)
        return Solution(
            beta, f, tuple(survey.levels), 0.5 * float(beta @ (f + self.problem.p)), status
        )
