"""Ways of splitting rows into training and test parts. None of them ever splits a group."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.engine.arrays import Ints, Mask
from svmstudio.engine.evaluation.folds import Split, stratified_folds
from svmstudio.engine.parameters import Choice, Number, Option, Parameter, SettingError, Values
from svmstudio.engine.samples import Samples

_MOST_LEFT_OUT = 2000  # fits for each model

_FOLDS = Number(
    name="folds",
    label="Folds",
    help="The rows are cut into this many parts, and each is tested once.",
    default=5,
    low=2,
    high=20,
    least=2,
    most=100,
    whole=True,
)
_REPEATS = Number(
    name="repeats",
    label="Repeats",
    help="Runs it again on other folds, which steadies the scores.",
    default=1,
    low=1,
    high=20,
    least=1,
    most=100,
    whole=True,
)
_SHARE = Number(
    name="share",
    label="Test share",
    help="The share of each class that is held out.",
    default=0.3,
    low=0.1,
    high=0.5,
    least=0.01,
    most=0.9,
)
SEED = Number(
    name="seed",
    label="Seed",
    help="The same seed always gives the same folds.",
    default=0,
    low=0,
    high=100,
    least=0,
    most=2**31,
    whole=True,
)


class ColumnChoice(Parameter):
    """A column of names or categories, by its name."""


GROUP = ColumnChoice(
    name="group", label="Column", help="Rows that share its value stay together.", default=None
)
PROTOCOL = Choice(
    name="protocol",
    label="Protocol",
    help="How rows are set aside for testing. In all of them, whatever is learned or tuned is "
    "learned or tuned on the training part alone.",
    default="folds",
    options=(
        Option(
            "double",
            "5 × 5 double cross-val.",
            "Five outer folds to score, and five inner folds in each to tune.",
            (_REPEATS,),
        ),
        Option(
            "folds",
            "Stratified k-fold",
            "Each fold has its share of every class.",
            (_FOLDS, _REPEATS),
        ),
        Option(
            "grouped",
            "Grouped k-fold",
            "All the rows of a patient are in one fold.",
            (GROUP, _FOLDS, _REPEATS),
        ),
        Option("loo", "Leave-one-out", "One row, or one group, at a time. For very small tables."),
        Option("holdout", "Hold-out", "One random split. For large tables.", (_SHARE,)),
        Option(
            "test",
            "Test file or points",
            "Train on all the training rows, and test on the test rows.",
        ),
    ),
)


@dataclass(frozen=True, eq=False)
class Splits:
    parts: list[Split]
    repeat: Ints  # of each part
    single_rows: bool = False  # the parts are too small for scores of their own

    @property
    def pooled(self) -> bool:
        return self.single_rows or len(self.parts) == 1

    @property
    def test_ratio(self) -> float:
        return float(np.mean([len(test) / len(training) for training, test in self.parts]))

    def first_repeat(self) -> "Splits":
        count = int(np.count_nonzero(self.repeat == 0))
        return replace(self, parts=self.parts[:count], repeat=self.repeat[:count])


def splits_for(samples: Samples, values: Values, seed: int, given: Split) -> Splits:
    """`given` is the table's own split. Its test rows take part only in the protocol for them."""
    kind, rows = values[PROTOCOL.name], given[0]
    y, groups = samples.y[rows], None if samples.groups is None else samples.groups[rows]
    if kind == "test":
        if not len(given[1]):
            raise SettingError("There are no test rows. Choose some under Test points in Data.")
        return Splits([given], np.zeros(1, np.intp))
    if kind == "loo":
        repeats = [_leaving_one_out(y, groups, seed)]
    elif kind == "holdout":
        held = held_out(y, groups, values["share"], seed)
        if not held.any():
            raise SettingError("There are too few rows to hold any out.")
        repeats = [[((~held).nonzero()[0], held.nonzero()[0])]]
    else:
        folds = int(values.get("folds", 5))
        repeats = [
            stratified_folds(y, seed + r, groups, folds) for r in range(int(values["repeats"]))
        ]
    parts = [(rows[training], rows[test]) for each in repeats for training, test in each]
    small = min(len(test) for _, test in parts) < max(3, len(np.unique(y))) and len(parts) > 1
    return Splits(
        parts, np.repeat(range(len(repeats)), list(map(len, repeats))), kind == "loo" or small
    )


def held_out(y: Ints, groups: Ints | None, share: float, seed: int) -> Mask:
    """Every class keeps a training row. A larger share holds out all that a smaller one does.

    A group is held out whole, and counts towards the class of its first row."""
    first, units = (slice(None),) * 2 if groups is None else np.unique(groups, True, True)[1:]
    own = y[first]
    order, held = np.random.default_rng(seed).permutation(len(own)), np.zeros(len(own), bool)
    for k in np.bincount(own).nonzero()[0]:
        members = order[own[order] == k]
        held[members[: min(round(share * len(members)), len(members) - 1)]] = True
    for k in np.bincount(y).nonzero()[0] if groups is not None else ():
        if held[units][y == k].all():
            held[units[y == k][0]] = False  # type: ignore[index]
    return held[units]


def _leaving_one_out(y: Ints, groups: Ints | None, seed: int) -> list[Split]:
    """Leaving a row out makes its class the rarer one, which scores 0% on balanced noise. So as
    many rows of each other class are dropped with it."""
    units, sizes = np.arange(len(y)) if groups is None else groups, np.bincount(y)
    if len(distinct := np.unique(units)) > _MOST_LEFT_OUT:
        raise SettingError(f"Leave-one-out is for up to {_MOST_LEFT_OUT:,} rows. Use k-fold.")
    random, parts = np.random.default_rng(seed), []
    for unit in distinct:
        kept = units != unit
        gone = np.bincount(y[~kept], minlength=len(sizes))
        if (gone[sizes > 0] < sizes[sizes > 0]).all():
            for k in sizes.nonzero()[0]:
                members = (kept & (y == k)).nonzero()[0]
                spare = min(
                    gone.max() - gone[k], (len(members) - 1) // (1 if groups is None else 2)
                )
                kept[random.choice(members, spare, replace=False)] = False
            parts.append((kept.nonzero()[0], (units == unit).nonzero()[0]))
    if not parts:
        raise SettingError("No row can be left out without losing its whole class.")
    return parts
