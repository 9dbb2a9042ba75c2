"""OVP, the Orthogonal Vertical Permutator: keep w, and move b to meet a target."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.parameters import Choice, ClassChoice, Number, Option, Parameter, Values
from svmstudio.engine.rules import Dial, Highest, Rule
from svmstudio.engine.steps import Progress, Stage

# Scores closer than this differ only by the solver's tolerance, so no threshold goes between them.
_TIE = 1e-5
_GAIN = 1e-12
_PASSES = 10

_POSITIVE = ClassChoice(
    name="positive", label="Positive", help="The class that must not be missed.", default=None
)
_COST_RATIO = Number(
    name="cost_ratio",
    label="Cost ratio",
    help="How many false alarms one missed positive is worth.",
    default=5.0,
    low=0.01,
    high=100,
    log=True,
)
_SENSITIVITY = Number(
    name="sensitivity",
    label="At least",
    help="The share of new positives that should be found.",
    default=0.9,
    low=0.5,
    high=1,
    least=0.01,
    most=1,
)
TARGET = Choice(
    name="target",
    label="Goal",
    help="What the shift aims for. A cost or a sensitivity is fitted on cross-validated scores, "
    "since training scores would promise too much.",
    default="balanced",
    options=(
        Option("balanced", "Per-class error", "Every class counts the same, however small."),
        Option("plain", "Plain error", "Every point counts the same."),
        Option("cost", "Cost of errors", "A miss has its own price.", (_POSITIVE, _COST_RATIO)),
        Option("sensitivity", "Sensitivity", "Find enough positives.", (_POSITIVE, _SENSITIVITY)),
    ),
)
DESCENT = (
    replace(TARGET, options=TARGET.options[:3], name="descent_target"),
    Number(
        name="step_fraction",
        label="Step share",
        help="The first step of the descent, as a fraction of the size of the bias.",
        default=0.25,
        low=0.01,
        high=1,
        log=True,
    ),
    Number(
        name="least_step",
        label="Least step",
        help="The first step is at least this long, so that a bias near zero can still move. "
        "It shrinks in proportion where the scores spread by less than 1.",
        default=1.0,
        low=0.01,
        high=4,
        log=True,
    ),
)
_SHIFTS = Parameter(name="shifts", label="Shift", help="The shift of each dial.", default={})
BIAS = Choice(
    name="bias",
    label="Bias",
    help="Moves the boundary without turning it. OVP, the Orthogonal Vertical Permutator, "
    "looks for the shift that best meets a goal, such as 90% sensitivity.",
    default="fitted",
    options=(
        Option("fitted", "As fitted", "Leave the bias where the fit put it."),
        Option(
            "sweep",
            "OVP: meet a goal",
            "Take the best of all shifts for a goal: few errors, a low cost, or a sensitivity "
            "such as 90%.",
            (TARGET,),
        ),
        Option(
            "descent", "OVP: stepwise", "Step downhill. It may stop short of the best.", DESCENT
        ),
        Option("manual", "By hand", "Drag the line in the bias strip.", (_SHIFTS,)),
    ),
)


def target_of(settings: Values) -> Option:
    return TARGET.option(settings.get("target") or settings.get("descent_target", TARGET.default))


def needs_held_out(settings: Values) -> bool:
    return target_of(settings).key in ("cost", "sensitivity")


@dataclass(frozen=True, eq=False)
class Scored:
    """The values of a model's surfaces at rows whose classes are known."""

    values: Floats
    y: Ints
    mass: Floats

    def costs(self, settings: Values) -> Floats:
        """What an error on each row costs under the target."""
        match target_of(settings).key:
            case "plain":
                return self.mass
            case "cost":
                return self.mass * np.where(
                    self.y == settings["positive"], settings["cost_ratio"], 1
                )
        return self.mass / np.bincount(self.y, self.mass)[self.y]


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """What one dial can do. Rows scoring above minus its shift go to its positive class."""

    scores: Floats  # rising
    labels: Ints
    errors: Floats  # errors[i]: the share of all costs incurred with the first i rows below

    @classmethod
    def of(cls, rule: Rule, dial: Dial, scored: Scored, settings: Values) -> "Tradeoff":
        scores, rivals = rule.contest(scored.values, dial)
        y, rows = scored.y, np.arange(len(scored.y))
        if dial.negative is not None:
            rows = rows[(y == dial.positive) | (y == dial.negative)]
        rows = rows[scores[rows].argsort()]
        labels, share = y[rows], scored.costs(settings)[rows]
        share /= share.sum()
        wrong_above, wrong_below = labels != dial.positive, labels != rivals[rows]
        steps = share * wrong_below - share * wrong_above
        return cls(scores[rows], labels, share @ wrong_above + np.append(0.0, steps.cumsum()))

    def below(self, shift: float) -> int:
        return int(self.scores.searchsorted(-shift, side="right"))

    def error(self, shift: float) -> float:
        return max(0.0, float(self.errors[self.below(shift)]))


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
    least = values["least_step"] * min(1.0, float(tradeoff.scores.std()))
    while share > 2**-8:
        step = share * max(values["step_fraction"] * abs(bias + shift), least)
        better = min(shift + step, shift - step, key=tradeoff.error)
        among = 0 < tradeoff.below(better) < len(tradeoff.scores)  # beyond them all is a plateau
        if among and tradeoff.error(better) < tradeoff.error(shift) - _GAIN:
            path.append(shift := better)
        else:
            share /= 2
    return path


def starting_bias(rule: Rule, dial: Dial, b: Floats) -> float:
    """The intercept that the dial moves. An offset between two surfaces starts from none."""
    return 0.0 if isinstance(rule, Highest) else float(b[rule.dials.index(dial)])


def shift_bias(rule: Rule, b: Floats, scored: Scored, settings: Values) -> Stage[Rule]:
    """Apply OVP to an unshifted rule. The target's error on these rows never rises."""
    if target_of(settings).key == "sensitivity":
        return _sensitive(rule, scored, settings["positive"], settings["sensitivity"])
    costs = scored.costs(settings)

    def error(rule: Rule) -> float:
        return float((rule.decide(scored.values)[0] != scored.y) @ costs / costs.sum())

    def search(rule: Rule, dial: Dial) -> Rule:
        tradeoff, shift = Tradeoff.of(rule, dial, scored, settings), rule.shifts.get(dial, 0.0)
        if not len(tradeoff.scores):
            return rule
        if settings["bias"] == "sweep":
            shift = sweep(tradeoff, shift)
        else:
            shift = descent(tradeoff, shift, starting_bias(rule, dial, b), settings)[-1]
        return rule.shifted({**rule.shifts, dial: shift})

    lowest = error(rule)
    for _ in range(_PASSES if isinstance(rule, Highest) and len(rule.dials) > 1 else 1):
        before, trial = lowest, rule
        for dial in rule.dials:
            trial = search(trial, dial)
            yield Progress()
        if (reached := error(trial)) <= lowest + _GAIN:
            rule, lowest = trial, reached
        else:  # shifts that help each pair can still upset the vote: keep those that do not
            for dial, shift in trial.shifts.items():
                single = rule.shifted({**rule.shifts, dial: shift})
                if (reached := error(single)) <= lowest + _GAIN:
                    rule, lowest = single, reached
                yield Progress()
        if lowest > before - _GAIN:
            break
    return rule


def _sensitive(rule: Rule, scored: Scored, positive: int, wanted: float) -> Rule:
    """The least shift towards the class that finds the wanted share of its rows.

    A new positive falls below the i-th lowest of n with chance i / (n + 1), which is what the
    Weibull quantile allows for. Any more positives that cost no false alarm are taken too.
    """
    every = rule.lead(scored.values, positive)
    leads, others = np.sort(every[scored.y == positive]), every[scored.y != positive]
    if not len(leads):
        return rule
    missed = 1 - wanted
    threshold = min(
        np.quantile(leads, missed, method="weibull"), leads[int(missed * len(leads) + 1e-9)]
    )
    if len(cleared := others[others < threshold - _TIE]):
        first = leads[leads > cleared.max() + 2 * _TIE].min(initial=np.inf)
        threshold = min(
            threshold, _TIE + (first + cleared.max()) / 2 if first < threshold else np.inf
        )
    return rule.shifted(
        {d: way * float(_TIE - threshold) for d, way in rule.leaning(positive).items()}
    )
