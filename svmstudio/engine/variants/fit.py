"""A fitted variant, in scaled units. It describes itself, so no view needs to know it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Mask
from svmstudio.engine.overlays import Bars, Chart, Fact, Level, Role, figure
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.rules import Rule
from svmstudio.engine.solver import Outcome, Status
from svmstudio.engine.surfaces import Planes, Surfaces
from svmstudio.engine.variants.dual import Dual

Names: TypeAlias = Mapping[int, str]
LEADING = 12  # features in a chart


@dataclass(frozen=True, eq=False)
class Fit:
    surfaces: Surfaces
    rule: Rule
    duals: list[Dual] = field(default_factory=list)  # one for each surface, or none
    notes: tuple[str, ...] = ()  # conditions that the user should know of, with their remedies
    unit: float = 1.0  # a confidence that counts as high
    # Other models whose boundaries are drawn beside this one's.
    companions: Mapping[Role, "Fit"] = field(default_factory=dict)

    @cached_property
    def status(self) -> Status | None:
        """None for a baseline, which the solver has no part in."""
        return Status.of_all([dual.status for dual in self.duals]) if self.duals else None

    @property
    def sparse(self) -> bool:
        """Whether only some rows are support vectors."""
        return bool(self.duals) and self.duals[0].caps[0] < np.inf

    def known_values(self, n: int) -> Floats | None:
        """The surfaces at all n training rows, if the solver has already computed them."""
        if not self.status or self.status.outcome == Outcome.STOPPED or len(self.duals[0].rows) < n:
            return None
        values = np.empty((len(self.duals), n))
        for line, dual in zip(values, self.duals, strict=True):
            line[dual.rows] = dual.values
        return values

    def rows_where(self, test: Callable[[Dual], Mask]) -> Ints:
        """The training rows that pass the test in any sub-problem."""
        return np.bincount(np.concatenate([d.rows[test(d)] for d in self.duals])).nonzero()[0]

    @cached_property
    def support(self) -> Ints:
        return self.rows_where(lambda dual: dual.beta != 0)

    def marks(self) -> dict[Role, Ints]:
        if not self.sparse:
            return {}
        bounded = self.rows_where(lambda dual: dual.alpha >= dual.caps)
        free = np.setdiff1d(self.support, bounded, assume_unique=True)
        return {Role.FREE: free, Role.BOUNDED: bounded}

    def levels(self, values: Floats) -> Iterator[Level]:
        """The curves that are particular to it, from its surfaces over a grid."""
        return iter(())

    @property
    def weights(self) -> Floats:
        """Of a linear model's inputs. With several surfaces, the size over all of them."""
        assert isinstance(self.surfaces, Planes)
        w = self.surfaces.w
        return np.asarray(w[0] if len(w) == 1 else np.linalg.norm(w, axis=0))

    def charts(self) -> list[Chart]:
        """In a plane, the picture already shows the weights."""
        linear = isinstance(self.surfaces, Planes) and self.surfaces.w.shape[1] > 2
        return [self.weight_bars({"Weight": self.weights})] if linear else []

    def weight_bars(self, series: dict[str, Floats]) -> Bars:
        sizes = np.abs(list(series.values())).max(axis=0)
        shown = (
            np.argsort(-sizes, kind="stable")[:LEADING] if len(sizes) > 2 else np.arange(len(sizes))
        )
        help_ = "Each feature's weight, after scaling."
        help_ += " Its size over all the boundaries." * (len(self.surfaces.b) > 1)
        help_ += f" The {LEADING} largest of {len(sizes):,}." * (len(sizes) > LEADING)
        return Bars("Weights", help_, shown, {name: w[shown] for name, w in series.items()})

    def facts(self, names: Names, preparation: Preparation) -> Iterator[Fact]:
        count = len(self.surfaces.b)
        if count == 1 and (self.duals or isinstance(self.surfaces, Planes)):
            yield from self.plane_facts(0, preparation)
        elif count <= 3:
            for k, dual in enumerate(self.duals):
                key = dual.key
                title = names[key.positive] if key.negative is None else key.title(names)
                yield from self.plane_facts(k, preparation, f", {title}")
        if self.sparse:
            yield Fact(
                "Support vectors",
                f"{len(self.support):,} ({len(Fit.marks(self)[Role.FREE]):,} free)",
                "The points with a multiplier above zero. Free ones lie exactly on the margin.",
            )

    def row_facts(self, row: int, values: Floats, names: Names) -> Iterator[Fact]:
        """About one training row, at which the surfaces have these values."""
        return iter(())

    def plane_facts(self, k: int, preparation: Preparation, suffix: str = "") -> Iterator[Fact]:
        """w and b of surface k, in the user's units, where they exist."""
        b = self.surfaces.b[k]
        if isinstance(self.surfaces, Planes):
            w = self.surfaces.w[k] / preparation.spread
            b -= w @ preparation.centre
            scales = np.abs(self.surfaces.w[k]).max() / preparation.spread
            if len(w) > 2:  # they have a chart
                return
            shown = ", ".join(map(figure, w, scales))
            x = "x" if preparation.linear else "log x"
            text = f"({shown})" if len(w) > 1 else shown
            yield Fact(f"w{suffix}", text, f"The weights in f(x) = w·{x} + b.")
        yield Fact(f"b{suffix}", figure(b), "The bias as fitted, before any shift.")
