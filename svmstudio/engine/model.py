"""A model: selection, preparation, a variant and a bias shift. All fitting goes through here."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense
from svmstudio.engine.bias import Scored, needs_held_out, shift_bias
from svmstudio.engine.capacity import require_room
from svmstudio.engine.evaluation.folds import stratified_folds
from svmstudio.engine.kernels import KERNELS, Kernel, fit_kernel
from svmstudio.engine.kernels.formula import DotProductKernel
from svmstudio.engine.parameters import Context, SettingError, Values
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.rules import Rule
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.solver import TOLERANCE, Outcome
from svmstudio.engine.spec import BIAS_NAMES, MODEL, ModelSpec
from svmstudio.engine.steps import Stage, Steps, as_part, in_steps, then
from svmstudio.engine.variants import VARIANTS
from svmstudio.engine.variants.fit import Fit
from svmstudio.engine.variants.task import Task

_LARGEST_KERNEL = 1e100
_MOST_MADE_DENSE = 2e7  # cells


@dataclass(frozen=True, eq=False)
class Model:
    values: Values
    goal: Goal
    preparation: Preparation
    kernel: Kernel
    fit: Fit
    rule: Rule  # the fit's, with any bias shift
    features: tuple[object, ...] = ()  # as its spec has them
    held_out: Scored | None = None  # the inner out-of-fold scores, where OVP has needed them

    def at(self, x: Matrix) -> Floats:
        """The value of each surface, (m, n), before any bias shift."""
        return self.fit.surfaces.at(self.preparation.apply(x))

    def predict(self, values: Floats) -> NDArray[Any]:
        """Classes or numbers, from the values of the surfaces."""
        return values[0] if self.goal == Goal.REGRESS else self.rule.decide(values)[0]

    def values_at(self, x: Matrix) -> Stage[Floats]:
        """`at`, with pauses."""
        values = np.empty((len(self.fit.surfaces.b), x.shape[0]))

        def fill(part: slice) -> None:
            values[:, part] = self.at(x[part])

        yield from in_steps(fill, x.shape[0], self.fit.surfaces.cost)
        return values

    def training_values(self, samples: Samples) -> Stage[Floats]:
        """The values at the rows that it was fitted on, from the solver where it has them."""
        known = self.fit.known_values(len(samples.y))
        return (yield from self.values_at(samples.x)) if known is None else known

    def automatic(self, name: str) -> float | None:
        """The value that was learned for a parameter left automatic."""
        return self.kernel.setting(name)


def fit_model(
    samples: Samples,
    spec: ModelSpec,
    previous: Model | None = None,
    hold: bool = False,
    tolerance: float = TOLERANCE,
    shown: bool = False,
) -> Steps[Model]:
    """Fit, starting from `previous`, which changes only how long it takes.

    `hold` is for the middle of a gesture. With unchanged settings it keeps the previous
    preparation, automatic γ and out-of-fold scores, so that the warm start stays close.
    `shown` asks for the extras that only a picture needs.
    """
    if spec.goal == Goal.CLASSIFY and len(samples.classes) < 2:
        raise SettingError("A classifier needs at least two classes; got 1 class.")
    if previous is not None and previous.values[MODEL.name] != spec.variant:
        previous = None
    same = hold and previous and previous.values == spec.resolved(samples.context)
    held = previous if same else None
    narrowed = samples if held else (yield from selected(samples, spec))[0]
    preparation, task = task_for(narrowed, spec, held=held)
    start, kernel = previous.fit if previous else None, task.kernel
    task = replace(task, previous=start, tolerance=tolerance, rough=hold, shown=shown)
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.abs(kernel.diagonal(task.samples.x)).max() < _LARGEST_KERNEL:
            raise SettingError(
                "The kernel's values overflow on these data. Standardise the features, or lower γ "
                "or the degree."
            )
    model = yield from then(
        VARIANTS[spec.variant].fit(task),
        lambda fit: Model(
            task.values, spec.goal, preparation, kernel, fit, fit.rule, spec.features
        ),
    )
    if held and np.array_equal(held.rule.classes, model.rule.classes):
        model = replace(model, held_out=held.held_out)
    if not held and task.values.get("bias", "fitted") == "fitted":
        return model
    return (yield from with_bias(model, samples, spec))


def task_for(
    samples: Samples, spec: ModelSpec, context: Context | None = None, held: Model | None = None
) -> tuple[Preparation, Task]:
    """The rows prepared, with the kernel's automatic settings learned from them."""
    values = held.values if held else spec.resolved(context or samples.context)
    require_room(samples, values)
    preparation = (
        held.preparation if held else Preparation.learn(values, _narrowed(samples, spec.columns))
    )
    prepared = replace(samples, x=preparation.apply(samples.x))
    if not is_dense(prepared.x):
        _check_sparse(prepared.x, values)
    with np.errstate(over="ignore", invalid="ignore"):
        kernel = held.kernel if held else fit_kernel(values, prepared.x)
    return preparation, Task(prepared, preparation.sources, values, kernel)


def selected(samples: Samples, spec: ModelSpec) -> Stage[tuple[Samples, ModelSpec]]:
    """The same, with the selection made and no longer a step."""
    if spec.selector is None:
        return samples, spec
    return _narrowed(samples, (yield from spec.selector.columns(samples))), spec.selecting(None)


def _narrowed(samples: Samples, columns: Ints | tuple[int, ...] | None) -> Samples:
    if columns is None:
        return samples
    others = np.delete(np.arange(samples.x.shape[1]), columns)
    return replace(samples, ignored=np.union1d(samples.ignored, others))


def _check_sparse(x: Matrix, values: Values) -> None:
    kernel = KERNELS.get(values.get("kernel", ""))
    small = x.shape[0] * x.shape[1] <= _MOST_MADE_DENSE
    if not (kernel and (small or issubclass(kernel, DotProductKernel))):
        raise SettingError(
            "This model cannot work on a large sparse table. Use an SVM with a linear, "
            "polynomial, RBF or sigmoid kernel."
        )


def differs_only_in_bias(model: Model, samples: Samples, spec: ModelSpec) -> bool:
    values = spec.resolved(samples.context)
    names = (values.keys() | model.values.keys()) - BIAS_NAMES
    same = all(values.get(name) == model.values.get(name) for name in names)
    return same and model.features == spec.features


def with_bias(model: Model, samples: Samples, spec: ModelSpec) -> Stage[Model]:
    """The same fit with the bias that `spec` asks for. The samples are those it was fitted on."""
    values, rule = spec.resolved(samples.context), model.fit.rule
    kind, held_out = values.get("bias", "fitted"), model.held_out
    if kind == "manual":
        rule = rule.shifted(values["shifts"])
    elif kind != "fitted":
        if not needs_held_out(values):
            scored = Scored((yield from model.training_values(samples)), samples.y, samples.mass)
        else:
            scored = held_out = held_out or (yield from _inner_scores(samples, spec))
        rule = yield from shift_bias(rule, model.fit.surfaces.b, scored, values)
    return replace(model, values=values, rule=rule, held_out=held_out)


def _inner_scores(samples: Samples, spec: ModelSpec) -> Stage[Scored]:
    try:
        return (yield from out_of_fold(samples, spec.with_values(bias="fitted"))).scored
    except SettingError as error:
        raise SettingError(f"This OVP target is fitted by cross-validation. {error}") from error


@dataclass(frozen=True, eq=False)
class OutOfFold:
    rows: Ints
    scored: Scored
    predicted: NDArray[Any]
    confidence: Floats
    folds: int
    converged: bool


def out_of_fold(samples: Samples, spec: ModelSpec, seed: int = 0) -> Stage[OutOfFold]:
    """Each row as seen by a model that was fitted, from the start, without it."""
    folds = stratified_folds(samples.y, seed, samples.groups)
    values, predicted, confidence, converged = [], [], [], True
    for done, (train, test) in enumerate(folds):
        model = yield from as_part(fit_model(samples.take(train), spec), done, len(folds))
        converged &= not model.fit.status or model.fit.status.outcome != Outcome.NOT_CONVERGED
        values.append((yield from model.values_at(samples.x[test])))
        predicted.append(model.predict(values[-1]))
        confidence.append(
            model.rule.decide(values[-1])[1] if len(model.rule.classes) else values[-1][0]
        )
    rows = np.concatenate([test for _, test in folds])
    scored = Scored(np.hstack(values), samples.y[rows], samples.mass[rows])
    return OutOfFold(
        rows, scored, np.concatenate(predicted), np.concatenate(confidence), len(folds), converged
    )
