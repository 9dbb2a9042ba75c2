"""From a table's columns to a model's inputs. All of it is learned from the training rows alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Mask, Matrix, dense, is_dense
from svmstudio.engine.parameters import Choice, Option, SettingError, Trait, Values
from svmstudio.engine.samples import Samples

_MOST_CELLS = 4e8  # once categories are coded

IMPUTING = Choice(
    name="imputing",
    label="Missing",
    help="What fills a missing number. A missing category gets the commonest one.",
    default="mean",
    needs=Trait.GAPS,
    options=(
        Option("mean", "Fill with the mean", "The mean of the column's training rows."),
        Option("median", "Fill with the median", "Better where a column has extreme values."),
        Option("zero", "Fill with zero", "For counts, where missing means none."),
    ),
)
CODING = Choice(
    name="coding",
    label="Categories",
    help="How a column of categories becomes numbers.",
    default="indicators",
    needs=Trait.CATEGORIES,
    options=(
        Option("indicators", "A 0/1 column each", "For categories that have no order."),
        Option("ranks", "Numbered in order", "For grades whose names sort in their true order."),
    ),
)
TRANSFORM = Choice(
    name="transform",
    label="Transform",
    help="A logarithm suits concentrations and expression levels, which span orders of magnitude.",
    default="none",
    needs=Trait.TABLE,
    options=(
        Option("none", "None", "Leave the numbers alone."),
        Option("log", "Logarithm", "log₁₀ x, or ±log₁₀(1 + |x|) in a column that reaches zero."),
    ),
)
SCALING = Choice(
    name="scaling",
    label="Scaling",
    help="An SVM measures distances, so a column with large numbers drowns the others unless "
    "they are scaled.",
    default="standard",
    # Standardising would let the rarest columns of a sparse table outweigh all others.
    defaults={Trait.PLANE: "none", Trait.SPARSE: "range"},
    options=(
        Option("none", "None", "Use the numbers as they are."),
        Option("standard", "Standardise", "Give each column mean 0 and standard deviation 1."),
        Option("range", "Range −1 to 1", "Fit each column's training rows between −1 and 1."),
    ),
)
PREPARATION = (IMPUTING, CODING, TRANSFORM, SCALING)


def centre_and_spread(kind: str, x: Matrix) -> tuple[Floats, Floats]:
    """Sparse columns are only divided, so that their zeros stay zeros."""
    zeros = np.zeros(x.shape[1])
    if kind == "none":
        return zeros, zeros + 1
    low, high = dense(x.min(axis=0)), dense(x.max(axis=0))
    if is_dense(x) and kind == "range":
        centre, spread = (low + high) / 2, (high - low) / 2
    elif is_dense(x):
        centre, spread = x.mean(axis=0), x.std(axis=0)
    elif kind == "range":
        centre, spread = zeros, np.maximum(high, -low)
    else:
        centre, spread = zeros, np.abs(x.power(2).mean(axis=0) - x.mean(axis=0) ** 2) ** 0.5
    return centre, np.where(high > low, spread, 1.0)


@dataclass(frozen=True, eq=False)
class Preparation:
    """Each array has an entry for each input. The steps apply in the order of the fields."""

    sources: Ints  # the column that the input comes from
    fills: Floats
    levels: Floats  # the category that a 0/1 input stands for; NaN for a number
    floors: Floats  # above 0: log₁₀ of at least this; 0: ±log₁₀(1 + |x|); NaN: no logarithm
    centre: Floats
    spread: Floats

    @classmethod
    def identity(cls, width: int) -> "Preparation":
        zeros, none = np.zeros(width), np.full(width, np.nan)
        return cls(np.arange(width), zeros, none, none, zeros, zeros + 1)

    @classmethod
    def learn(cls, values: Values, samples: Samples) -> "Preparation":
        x = samples.x
        learned = _coding(values, samples, _fills(values[IMPUTING.name], x))
        numbers = np.isnan(learned.levels)
        if values[TRANSFORM.name] == "log":
            least = dense(learned.apply(x).min(axis=0)) if is_dense(x) else learned.centre
            measured = ~np.isin(learned.sources, samples.categories)
            # A new value may lie below any seen in training, but not by orders of magnitude.
            floors = np.where(measured, np.maximum(least, 0) / 10, np.nan)
            learned = replace(learned, floors=floors)
        if values[SCALING.name] == "none":
            return learned
        centre, spread = centre_and_spread(values[SCALING.name], learned.apply(x))
        return replace(learned, centre=centre * numbers, spread=np.where(numbers, spread, 1.0))

    @cached_property
    def _steps(self) -> tuple[bool, bool, bool]:
        """Whether it codes, takes logarithms, and scales."""
        scales = self.centre.any() or (self.spread != 1).any()
        return not np.isnan(self.levels).all(), not np.isnan(self.floors).all(), bool(scales)

    @property
    def linear(self) -> bool:
        return not self._steps[1]

    def apply(self, x: Matrix) -> Matrix:
        if not np.array_equal(self.sources, np.arange(x.shape[1])):
            x = x[:, self.sources]
        if is_dense(x):
            return np.ascontiguousarray(self.converted(x, slice(None)))
        data = self.converted(x.data, x.indices)
        return x if data is x.data else type(x)((data, x.indices, x.indptr), shape=x.shape)

    def converted(self, cells: Floats, inputs: Any) -> Floats:
        """`inputs` indexes the arrays so that they broadcast against the cells."""
        codes, logs, scales = self._steps
        if (gaps := np.isnan(cells)).any():
            cells = np.where(gaps, self.fills[inputs], cells)
        if codes:
            cells = np.where(np.isnan(self.levels[inputs]), cells, cells == self.levels[inputs])
        if logs:
            floors = self.floors[inputs]
            logged = np.log10(np.where(floors > 0, np.maximum(cells, floors), 1 + np.abs(cells)))
            cells = np.where(
                floors > 0, logged, np.where(floors == 0, np.sign(cells) * logged, cells)
            )
        if scales:
            cells = np.subtract(cells, self.centre[inputs], order="C")
            cells /= self.spread[inputs]
        return cells

    def only(self, inputs: Sequence[int]) -> "Preparation":
        """For a table that has just these inputs' columns."""
        at = list(inputs)
        kept = self.fills, self.levels, self.floors, self.centre, self.spread
        return Preparation(np.arange(len(at)), *(array[at] for array in kept))

    def name(self, j: int, features: Sequence[str], levels: Mapping[int, Sequence[str]]) -> str:
        column, level = int(self.sources[j]), self.levels[j]
        return features[column] + ("" if np.isnan(level) else f" = {levels[column][int(level)]}")


def _fills(kind: str, x: Matrix) -> Floats:
    """Zero in a sparse table, and in a column that has no value at all."""
    if kind == "zero" or not is_dense(x):
        return np.zeros(x.shape[1])
    fills: Floats = x.mean(axis=0) if kind == "mean" else np.median(x, axis=0)
    if (gappy := np.isnan(fills)).any():
        known: Mask = gappy & ~np.isnan(x).all(axis=0)
        fills[gappy] = 0
        fills[known] = (np.nanmean if kind == "mean" else np.nanmedian)(x[:, known], axis=0)
    return fills


def _coding(values: Values, samples: Samples, fills: Floats) -> Preparation:
    """The inputs that the columns give, before any logarithm or scaling."""
    x, copies = samples.x, np.ones(len(fills), np.intp)
    copies[samples.ignored] = 0
    coded = {}
    for column in samples.categories[copies[samples.categories] > 0]:
        codes = dense(x[:, [column]])
        sizes = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=1)
        fills[column] = sizes.argmax()
        if values[CODING.name] == "indicators":
            seen = sizes.nonzero()[0]
            # One input tells two categories apart. Category 0 is a sparse table's zero.
            coded[column] = seen[1:] if len(seen) == 2 else seen[(seen > 0) | is_dense(x)]
            copies[column] = len(coded[column])
    sources = np.repeat(np.arange(len(fills)), copies)
    if not len(sources):
        raise SettingError(
            "No feature is left. Include a column in Data, or train on all features."
        )
    if coded and is_dense(x) and len(x) * len(sources) > _MOST_CELLS:
        raise SettingError(
            f"The categories would need {len(sources):,} columns. Exclude the column that has "
            "most of them, or number them in order."
        )
    plain = Preparation.identity(len(sources))
    levels = plain.levels.copy()
    for column, seen in coded.items():
        levels[sources == column] = seen
    return replace(plain, sources=sources, fills=fills[sources], levels=levels)
