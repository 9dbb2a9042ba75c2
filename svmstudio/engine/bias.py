"""OVP, the Orthogonal Vertical Permutator: keep w, and move b to lower the per-class error."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.parameters import Choice, Number, Option, Parameter, Values
from svmstudio.engine.rules import Dial, Highest, Rule
from svmstudio.engine.steps import Progress, Stage

# Scores closer than this differ only by the solver's tolerance, so no threshold goes between them.
_TIE = 1e-5
_GAIN = 1e-12
_PASSES = 10

DESCENT = (
    Number(
        name="step_fraction",
        label="Step",
        help="The first step of the descent, as a fraction of the size of the bias.",
        default=0.25,
        low=0.01,
        high=1,
        log=True,
    ),
    Number(
        name="least_step",
        label="Least step",
        help="The first step is at least this long, so that a bias near zero can still move.",
        default=1.0,
        low=0.01,
        high=4,
        log=True,
    ),
)
SHIFTS = Parameter(name="shifts", label="Shift", help="The shift of each dial.", default={})
BIAS = Choice(
    name="bias",
    label="Bias",
    help="Moves the boundary without turning it. OVP looks for the shift with the fewest errors, "
    "counting each class equally however small it is.",
    default="fitted",
    options=(
        Option("fitted", "As fitted", "Leave the bias where the solver put it."),
        Option("sweep", "OVP, exact sweep", "Try every shift, and take the best."),
        Option(
            "descent", "OVP, stepwise", "Step downhill. It may stop short of the best.", DESCENT
        ),
        Option("manual", "By hand", "Drag the line in the bias strip.", (SHIFTS,)),
    ),
)


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """What one dial can do. Rows scoring above minus its shift go to its positive class."""

    scores: Floats  # rising
    labels: Ints
    errors: Floats  # errors[i]: the summed per-class error rates with the first i rows below
    classes: int  # how many rates that sum has

    @classmethod
    def of(cls, rule: Rule, dial: Dial, values: Floats, y: Ints) -> "Tradeoff":
        scores, rivals = rule.contest(values, dial)
        rows = np.arange(len(y))
        if dial.negative is not None:
            rows = rows[(y == dial.positive) | (y == dial.negative)]
        rows = rows[scores[rows].argsort()]
        labels = y[rows]
        share = 1 / np.bincount(labels)[labels]
        wrong_above, wrong_below = labels != dial.positive, labels != rivals[rows]
        steps = share * wrong_below - share * wrong_above
        errors = share @ wrong_above + np.append(0.0, steps.cumsum())
        return cls(scores[rows], labels, errors, round(share.sum()))

    def below(self, shift: float) -> int:
        return int(self.scores.searchsorted(-shift, side="right"))

    def error(self, shift: float) -> float:
        return float(self.errors[self.below(shift)])


def sweep(tradeoff: Tradeoff, shift: float) -> float:
    """The middle of the best gap between scores; among equals, the smallest move from `shift`."""
    scores = tradeoff.scores
    gaps = (np.diff(scores) > _TIE * min(1.0, scores[-1] - scores[0])).nonzero()[0]
    errors = tradeoff.errors[gaps + 1]
    if not len(gaps) or errors.min() > tradeoff.error(shift) + _GAIN:
        return shift
    best = gaps[errors <= errors.min() + _GAIN]
    if tradeoff.below(shift) - 1 in best:
        best = np.array([tradeoff.below(shift) - 1])
    middles = -(scores[best] + scores[best + 1]) / 2
    return float(middles[np.abs(middles - shift).argmin()])


def descent(tradeoff: Tradeoff, shift: float, bias: float, values: Values) -> list[float]:
    """The shifts that the stepwise descent visits. A step that fails both ways is halved."""
    path, share = [shift], 1.0
    while share > 2**-8:
        step = share * max(values["step_fraction"] * abs(bias + shift), values["least_step"])
        better = min(shift + step, shift - step, key=tradeoff.error)
        if tradeoff.error(better) < tradeoff.error(shift) - _GAIN:
            path.append(shift := better)
        else:
            share /= 2
    return path


def starting_bias(rule: Rule, dial: Dial, b: Floats) -> float:
    """The intercept that the dial moves. An offset between two surfaces starts from none."""
    return 0.0 if isinstance(rule, Highest) else float(b[rule.dials.index(dial)])


def per_class_error(rule: Rule, values: Floats, y: Ints) -> float:
    return float((rule.decide(values)[0] != y) @ (1 / np.bincount(y)[y]))


def shift_bias(rule: Rule, b: Floats, values: Floats, y: Ints, settings: Values) -> Stage[Rule]:
    """Apply OVP to an unshifted rule. The per-class error on these rows never rises."""

    def search(rule: Rule, dial: Dial) -> Rule:
        tradeoff, shift = Tradeoff.of(rule, dial, values, y), rule.shifts.get(dial, 0.0)
        if settings["bias"] == "sweep":
            shift = sweep(tradeoff, shift)
        else:
            shift = descent(tradeoff, shift, starting_bias(rule, dial, b), settings)[-1]
        return rule.shifted({**rule.shifts, dial: shift})

    if len(rule.dials) == 1:
        return search(rule, rule.dials[0])
    error: Callable[[Rule], float] = partial(per_class_error, values=values, y=y)
    current, lowest = rule, error(rule)
    for _ in range(_PASSES if isinstance(rule, Highest) else 1):
        for dial in rule.dials:
            current = search(current, dial)
            yield Progress()
        reached = error(current)
        if reached > lowest + _GAIN:
            return (yield from _harmless(rule, current.shifts, values, y))
        if reached > lowest - _GAIN:
            break
        lowest = reached
    return current


def _harmless(rule: Rule, shifts: dict[Dial, float], values: Floats, y: Ints) -> Stage[Rule]:
    """Shifts that help each pair can still upset the vote. Keep those that do not."""
    lowest = per_class_error(rule, values, y)
    for dial, shift in shifts.items():
        trial = rule.shifted({**rule.shifts, dial: shift})
        if (error := per_class_error(trial, values, y)) <= lowest + _GAIN:
            rule, lowest = trial, error
        yield Progress()
    return rule
