"""Decision rules: from the values of a model's surfaces, (m, points), to classes.

A rule has dials, each a bias that can be shifted. Raising one favours its positive class.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from svmstudio.engine.arrays import Floats, Ints

NONE = -1  # the prediction "none of these", or an outlier


class Dial(NamedTuple):
    positive: int
    negative: int | None  # None stands for all other classes

    def title(self, names: Mapping[int, str]) -> str:
        other = "the rest" if self.negative is None else names[self.negative]
        return f"{names[self.positive]} vs {other}"


@dataclass(frozen=True, eq=False)
class Rule(ABC):
    classes: Ints
    shifts: dict[Dial, float] = field(default_factory=dict, kw_only=True)

    @cached_property
    def dials(self) -> list[Dial]:
        return [Dial(int(b), int(a)) for a, b in combinations(self.classes, 2)]

    def shifted(self, shifts: dict[Dial, float]) -> Self:
        return replace(self, shifts={d: s for d, s in shifts.items() if s and d in self.dials})

    @abstractmethod
    def decide(self, values: Floats) -> tuple[Ints, Floats]:
        """Each point's class, and a confidence that falls continuously to 0 at the boundary."""

    @property
    def outcomes(self) -> Ints:
        """Everything that `decide` can answer."""
        return self.classes

    def leaning(self, k: int) -> dict[Dial, float]:
        """The dials that bear on class k, each with the direction that favours it."""
        return {dial: 1.0 if dial.positive == k else -1.0 for dial in self.dials if k in dial}

    def lead(self, values: Floats, k: int) -> Floats:
        """How far class k is ahead in its closest contest, before any shift."""
        leads = [way * self.contest(values, dial)[0] for dial, way in self.leaning(k).items()]
        return np.asarray(np.minimum.reduce(leads))

    @abstractmethod
    def contest(self, values: Floats, dial: Dial) -> tuple[Floats, Ints]:
        """Scores without the dial's own shift, and the class that wins where they are too low."""

    @abstractmethod
    def class_scores(self, values: Floats) -> Floats:
        """(classes, points): the highest is the predicted class, ties between votes apart."""


@dataclass(frozen=True, eq=False)
class Votes(Rule):
    """One-vs-one: a surface for each dial, positive for the later class. Ties go to the earlier."""

    def duels(self, values: Floats) -> Floats:
        if not self.shifts:
            return values
        return np.add(values, [[self.shifts.get(dial, 0.0)] for dial in self.dials])

    def _tally(self, values: Floats) -> tuple[Ints, Floats]:
        """For each class, its votes and the narrowest of its duels."""
        votes = np.zeros((len(self.classes), values.shape[1]), np.int16)
        narrowest = np.full(votes.shape, np.inf)
        for (a, b), duel in zip(
            combinations(range(len(votes)), 2), self.duels(values), strict=True
        ):
            won, size = duel > 0, np.abs(duel)
            votes[b] += won
            votes[a] += ~won
            np.minimum(narrowest[a], size, out=narrowest[a])
            np.minimum(narrowest[b], size, out=narrowest[b])
        return votes, narrowest  # type: ignore[return-value]

    def decide(self, values: Floats) -> tuple[Ints, Floats]:
        if len(values) == 1:
            duel = self.duels(values)[0]
            return np.where(duel > 0, self.classes[1], self.classes[0]), np.abs(duel)
        votes, narrowest = self._tally(values)
        winner = votes.argmax(axis=0)
        return self.classes[winner], narrowest[winner, np.arange(len(winner))]

    def contest(self, values: Floats, dial: Dial) -> tuple[Floats, Ints]:
        return values[self.dials.index(dial)], np.full(values.shape[1], dial.negative)

    def class_scores(self, values: Floats) -> Floats:
        """Votes, plus the summed duels squeezed into ±1/3, as scikit-learn has it."""
        sums = np.zeros((len(self.classes), values.shape[1]))
        for (a, b), duel in zip(combinations(range(len(sums)), 2), self.duels(values), strict=True):
            sums[b] += duel
            sums[a] -= duel
        return np.asarray(self._tally(values)[0] + sums / (3 * (np.abs(sums) + 1)))


@dataclass(frozen=True, eq=False)
class Highest(Rule):
    """A surface for each class, and the highest merit wins. Two classes share one dial."""

    @cached_property
    def dials(self) -> list[Dial]:
        if len(self.classes) == 2:
            return [Dial(int(self.classes[1]), int(self.classes[0]))]
        return [Dial(int(k), None) for k in self.classes]

    def merits(self, values: Floats) -> Floats:
        return values.copy()

    def class_scores(self, values: Floats) -> Floats:
        scores = self.merits(values)
        for dial, shift in self.shifts.items():
            scores[self.classes.searchsorted(dial.positive)] += shift
        return scores

    def _ranked(self, scores: Floats) -> tuple[Ints, Floats, Floats]:
        winner = np.full(scores.shape[1], self.classes[0])
        best, second = scores[0], np.full(scores.shape[1], -np.inf)
        for k, score in zip(self.classes[1:], scores[1:], strict=True):
            winner[score > best] = k
            best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
        return winner, best, second

    def decide(self, values: Floats) -> tuple[Ints, Floats]:
        winner, best, second = self._ranked(self.class_scores(values))
        return winner, best - second

    def contest(self, values: Floats, dial: Dial) -> tuple[Floats, Ints]:
        scores, k = self.class_scores(values), self.classes.searchsorted(dial.positive)
        own = scores[k] - self.shifts.get(dial, 0.0)
        scores[k] = -np.inf
        rival, best, _ = self._ranked(scores)
        return own - best, rival


@dataclass(frozen=True, eq=False)
class Nearest(Highest):
    """The class whose surface is nearest wins: the smallest |f_k| / unit_k."""

    units: Floats

    def merits(self, values: Floats) -> Floats:
        return np.abs(values) / -self.units[:, None]


@dataclass(frozen=True, eq=False)
class NearestWithin(Nearest):
    """The same, but a point beyond every class's limit belongs to none."""

    limits: Floats

    @property
    def outcomes(self) -> Ints:
        return np.append(self.classes, NONE)

    def decide(self, values: Floats) -> tuple[Ints, Floats]:
        winner, confidence = super().decide(values)
        room = (self.limits[:, None] - values).max(axis=0)
        return np.where(room < 0, NONE, winner), np.where(
            room < 0, -room, np.minimum(confidence, room)
        )


@dataclass(frozen=True, eq=False)
class Enclosure(Votes):
    """One class, number 0, where the only surface is not negative. It has no dials."""

    @property
    def outcomes(self) -> Ints:
        return np.array([0, NONE])

    def decide(self, values: Floats) -> tuple[Ints, Floats]:
        return np.where(values[0] >= 0, 0, NONE), np.abs(values[0])
