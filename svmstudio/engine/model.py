"""A model: scaling, then a variant, then a bias shift. Everything that fits goes through here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmstudio.engine.arrays import Floats, Matrix
from svmstudio.engine.bias import BIAS, shift_bias
from svmstudio.engine.kernels import Kernel, fit_kernel
from svmstudio.engine.parameters import Choice, Option, SettingError, Values, resolve
from svmstudio.engine.rules import Rule
from svmstudio.engine.samples import Samples
from svmstudio.engine.scaling import SCALING, Scaling
from svmstudio.engine.solver import TOLERANCE
from svmstudio.engine.steps import Stage, Steps, in_steps, then
from svmstudio.engine.variants import VARIANTS
from svmstudio.engine.variants.base import Fit, Task

MODEL = Choice(
    name="variant",
    label="Model",
    help="The kind of support vector machine. Each one remembers its own settings.",
    default="svc",
    options=tuple(
        Option(v.key, v.label, v.help, (*v.parameters, SCALING, BIAS)) for v in VARIANTS.values()
    ),
)
_BIAS_NAMES = {BIAS.name} | {p.name for option in BIAS.options for p in option.parameters}
_LARGEST_KERNEL = 1e100


@dataclass(frozen=True)
class ModelSpec:
    """What the user has chosen. Anything not chosen takes its default."""

    variant: str = MODEL.default
    settings: Mapping[str, Values] = field(default_factory=dict)  # by variant

    @classmethod
    def of(cls, variant: str, **values: Any) -> "ModelSpec":
        return cls(variant, {variant: values})

    @property
    def chosen(self) -> Values:
        return {MODEL.name: self.variant, **self.settings.get(self.variant, {})}

    def with_values(self, **values: Any) -> "ModelSpec":
        variant = values.pop(MODEL.name, self.variant)
        own = {**self.settings.get(variant, {}), **values}
        return ModelSpec(variant, {**self.settings, variant: own})

    def without_class_settings(self) -> "ModelSpec":
        """Without the values that are keyed by class, such as weights and a dragged bias."""

        def general(values: Values) -> Values:
            kept = {name: v for name, v in values.items() if not isinstance(v, Mapping)}
            return {name: v for name, v in kept.items() if (name, v) != (BIAS.name, "manual")}

        return ModelSpec(self.variant, {key: general(v) for key, v in self.settings.items()})


@dataclass(frozen=True, eq=False)
class Model:
    values: Values
    scaling: Scaling
    kernel: Kernel
    fit: Fit
    rule: Rule  # the fit's, with any bias shift

    def at(self, x: Matrix) -> Floats:
        """The value of each surface, (m, n), before any bias shift."""
        return self.fit.surfaces.at(self.scaling.apply(x))

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        centre, spread = self.scaling.centre, self.scaling.spread
        return self.fit.surfaces.on_grid((xs - centre[0]) / spread[0], (ys - centre[1]) / spread[1])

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
) -> Steps[Model]:
    """Fit, starting from `previous`, which changes only how long it takes.

    With `hold` and unchanged settings, the previous scaling and automatic γ are kept, so that
    the warm start stays close during a gesture.
    """
    values = resolve([MODEL], spec.chosen, samples.plane)
    if len(samples.classes) < 2:
        raise SettingError("A classifier needs at least two classes; got 1 class.")
    held = previous if hold and previous and previous.values == values else None
    scaling = held.scaling if held else Scaling.learn(values["scaling"], samples.x)
    scaled = replace(samples, x=scaling.apply(samples.x)) if scaling.active else samples
    with np.errstate(over="ignore", invalid="ignore"):
        kernel = held.kernel if held else fit_kernel(values, scaled.x)
        largest = float(np.abs(kernel.diagonal(scaled.x)).max())
    if not largest < _LARGEST_KERNEL:
        raise SettingError(
            "The kernel's values overflow on these data. Standardise the features, or lower γ or "
            "the degree."
        )
    related = previous is not None and previous.values[MODEL.name] == spec.variant
    warm = {dual.key: dual for dual in previous.fit.duals} if previous and related else {}
    task = Task(scaled, values, kernel, largest, warm, tolerance, rough=hold)
    model = yield from then(
        VARIANTS[spec.variant].fit(task), lambda fit: Model(values, scaling, kernel, fit, fit.rule)
    )
    return (yield from with_bias(model, samples, values))


def differs_only_in_bias(model: Model, values: Values) -> bool:
    names = (values.keys() | model.values.keys()) - _BIAS_NAMES
    return all(values.get(name) == model.values.get(name) for name in names)


def with_bias(model: Model, samples: Samples, values: Values) -> Stage[Model]:
    """The same fit with the bias that `values` ask for. The samples are those it was fitted on."""
    rule = model.fit.rule
    if values["bias"] == "manual":
        rule = rule.shifted(values["shifts"])
    elif values["bias"] != "fitted":
        scores = yield from model.training_values(samples)
        rule = yield from shift_bias(rule, model.fit.surfaces.b, scores, samples.y, values)
    return replace(model, values=values, rule=rule)
