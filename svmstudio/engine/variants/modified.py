"""The modified SVM: minimise ½ wᵀAw + C Σ ξ, where A penalises redundant features.

With A = LLᵀ it is the linear C-SVM on L⁻¹x. A diagonal A is held as a vector.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular

from svmstudio.engine.arrays import Floats
from svmstudio.engine.linalg import cholesky
from svmstudio.engine.overlays import Chart, Fact, HeatMap, Role, figure
from svmstudio.engine.parameters import (
    MOST_TYPED,
    Choice,
    Number,
    Option,
    PerFeature,
    SettingError,
    Trait,
)
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.steps import Stage, Steps, as_part, then
from svmstudio.engine.surfaces import Planes
from svmstudio.engine.variants import redundancy
from svmstudio.engine.variants.base import CLASS_WEIGHT, PENALTY, Variant
from svmstudio.engine.variants.c_svm import fit_c_svm
from svmstudio.engine.variants.fit import LEADING, Fit, Names
from svmstudio.engine.variants.margin import MULTI_CLASS, MarginFit
from svmstudio.engine.variants.task import Task

_MOST_FULL = 3000  # features
_REFITS = 60

_IMPORTANCE = Choice(
    name="importance",
    label="From",
    help="Where each feature's importance comes from.",
    default="t",
    options=(
        Option("t", "t statistic", "How well the feature alone tells the classes apart."),
        Option(
            "typed",
            "My own weights",
            "Type a weight for each feature.",
            (PerFeature(name="importances", label="Weight", help="Higher is freer.", default={}),),
        ),
    ),
)
_SOURCE = Choice(
    name="source",
    label="A matrix",
    help="How the penalty on each feature's weight is set. It is learned from the training rows.",
    default="correlation",
    options=(
        Option("correlation", "Correlation sum", "Features that resemble others pay more."),
        Option("full", "Full correlation", "Correlated features pay for having weights alike."),
        Option("information", "Mutual information", "Like the sum, but sees curved relations too."),
        Option("importance", "Importance", "Important features pay less.", (_IMPORTANCE,)),
        Option("learned", "Learned", "Refits until redundant weights are driven to zero."),
    ),
)
SIGMA = Number(
    name="sigma",
    label="σ",
    help="How strongly A acts. At 0 this is the plain SVM.",
    default=1.0,
    low=0,
    high=5,
    least=0,
    most=20,
    grid=(0, 0.25, 0.5, 1, 2, 5),
)
_CONTROL = Choice(
    name="control",
    label="Plain SVM",
    help="The plain SVM that is drawn for comparison. A larger A also acts like a smaller C, so "
    "the fair one has its C divided by the mean of A's diagonal.",
    default="matched",
    defaults={Trait.PLANE: "same"},  # with two features, the sums give an A that only rescales C
    options=(Option("matched", "At C / mean A"), Option("same", "At the same C")),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ModifiedFit(MarginFit):
    a: Floats  # (d,) or (d, d)

    @property
    def diagonal(self) -> Floats:
        return self.a if self.a.ndim == 1 else self.a.diagonal()

    def facts(self, names: Names, preparation: Preparation) -> Iterator[Fact]:
        yield from super().facts(names, preparation)
        yield Fact("Mean of A", figure(self.diagonal.mean()), "The mean of A's diagonal.")
        if self.a.ndim == 1 and np.ptp(self.a) < 1e-9 < abs(self.a[0] - 1):
            why = "A is the same for every feature, as it must be where there are only two."
            yield Fact("A acts only as", f"C / {figure(self.a[0])}", why)

    def charts(self) -> list[Chart]:
        fits = {"Without A": self.companions.get(Role.CONTROL), "With A": self}
        bars = self.weight_bars({name: fit.weights for name, fit in fits.items() if fit})
        shown = bars.features
        matrix = np.diag(self.a[shown]) if self.a.ndim == 1 else self.a[np.ix_(shown, shown)]
        which = f" These are the {LEADING} with the largest weights." * (len(self.a) > LEADING)
        return [
            HeatMap("A matrix", f"The penalty on the features' weights.{which}", shown, matrix),
            bars,
        ]


def _fit(task: Task) -> Steps[Fit]:
    if task.values[_SOURCE.name] == "learned":
        fit = yield from _learn(task)
    else:
        a = yield from _matrix(task)
        fit = yield from _fit_with(task, a)
    if not task.shown:
        return fit
    scale = fit.diagonal.mean() if task.values[_CONTROL.name] == "matched" else 1.0
    previous = task.previous.companions.get(Role.CONTROL) if task.previous else None
    plain = replace(task, values={**task.values, "C": task.values["C"] / scale}, previous=previous)
    return (yield from then(fit_c_svm(plain), lambda c: replace(fit, companions={Role.CONTROL: c})))


def _matrix(task: Task) -> Stage[Floats]:
    x, values, sigma = task.samples.x, task.values, float(task.values["sigma"])
    source, d = values[_SOURCE.name], x.shape[1]
    if source == "full":
        if d > _MOST_FULL:
            raise SettingError(
                f"The full matrix is limited to {_MOST_FULL:,} features, and there are {d:,}. "
                "Use the correlation sum."
            )
        z = redundancy.unit_columns(x)
        return np.asarray(np.eye(d) + sigma * (z.T @ z) ** 2)
    if source != "importance":
        sums = (
            redundancy.correlation_sums if source == "correlation" else redundancy.information_sums
        )
        return np.asarray(1 + sigma * np.maximum((yield from sums(x)), 0))
    if values[_IMPORTANCE.name] == "typed":
        if task.sources.max() >= MOST_TYPED:
            raise SettingError(f"Weights can be typed for up to {MOST_TYPED} features.")
        typed = np.array([values["importances"].get(j, 1.0) for j in task.sources])
        return np.asarray(typed**-sigma)
    return _inversely(redundancy.t_statistics(x, task.samples.y), sigma)


def _inversely(sizes: Floats, sigma: float) -> Floats:
    """A_jj ∝ (size + δ)^−σ, scaled so that the features keep their total variance."""
    freedom = (sizes / (sizes.max() or 1.0) + 1e-3) ** sigma
    return np.asarray(freedom.mean() / freedom)


def _learn(task: Task) -> Stage[ModifiedFit]:
    # In mid-gesture it carries on from the last A; at rest it starts from the plain SVM.
    a, refits = np.ones(task.samples.x.shape[1]), _REFITS
    if task.rough and isinstance(task.previous, ModifiedFit):
        a, refits = task.previous.diagonal, 2
    for done in range(refits):
        fit = yield from as_part(_fit_with(task, a), done, refits)
        before, a = a, _inversely(np.abs(fit.weights), task.values["sigma"])
        if np.abs(1 / a - 1 / before).max() <= 1e-3 / a.min():
            break
        task = replace(task, previous=fit)
    return fit


def _fit_with(task: Task, a: Floats) -> Steps[ModifiedFit]:
    lower = np.sqrt(a) if a.ndim == 1 else (yield from cholesky(a))

    def divided(rows: Floats, transposed: bool) -> Floats:
        if a.ndim == 1:
            return np.asarray(rows / lower)
        return np.ascontiguousarray(
            solve_triangular(lower, rows.T, lower=True, trans="T" if transposed else "N").T
        )

    def read(fit: MarginFit) -> ModifiedFit:
        assert isinstance(fit.surfaces, Planes)
        planes = Planes(divided(fit.surfaces.w, transposed=True), fit.surfaces.b)
        return ModifiedFit(planes, fit.rule, fit.duals, fit.notes, a=a)

    samples = replace(task.samples, x=divided(task.samples.x, transposed=False))
    return (yield from then(fit_c_svm(replace(task, samples=samples)), read))


MODIFIED = Variant(
    key="modified",
    label="Modified SVM",
    help="A linear SVM whose matrix A penalises redundant features.",
    parameters=(_SOURCE, SIGMA, PENALTY, _CONTROL, CLASS_WEIGHT, MULTI_CLASS),
    fit=_fit,
)
