"""What the user has chosen for a model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from svmstudio.engine.arrays import Ints
from svmstudio.engine.bias import BIAS, needs_held_out
from svmstudio.engine.parameters import (
    Choice,
    Context,
    Number,
    Option,
    Parameter,
    Values,
    applicable,
    resolve,
)
from svmstudio.engine.preparation import PREPARATION
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.steps import Stage
from svmstudio.engine.variants import VARIANTS

MODEL = Choice(
    name="variant",
    label="Model",
    help="The kind of model. Each one remembers its own settings.",
    default="svc",
    options=tuple(
        Option(
            v.key,
            v.label,
            v.help,
            (*v.parameters, *PREPARATION, *[BIAS] * (v.goal == Goal.CLASSIFY)),
            v.group or v.goal.value,
        )
        for v in VARIANTS.values()
    ),
)


def _names(parameter: Parameter) -> Iterator[str]:
    yield parameter.name
    for option in parameter.options if isinstance(parameter, Choice) else ():
        for child in option.parameters:
            yield from _names(child)


BIAS_NAMES = frozenset(_names(BIAS))
_TUNED, _SAW_TESTS = "tuned", "saw_tests"  # kept among a variant's settings
_SHARED = frozenset(parameter.name for parameter in PREPARATION)


class Selector(Protocol):
    """A step that chooses the features, from the rows that the model is fitted to."""

    @property
    def label(self) -> str: ...
    @property
    def by_eye(self) -> bool: ...
    def columns(self, samples: Samples) -> Stage[Ints]: ...


@dataclass(frozen=True)
class ModelSpec:
    """Anything not chosen takes its default."""

    variant: str = MODEL.default
    settings: Mapping[str, Values] = field(default_factory=dict)  # by variant, the latest last
    preparation: Values = field(default_factory=dict)  # the same for every variant
    columns: tuple[int, ...] | None = None  # the only ones that it uses, picked by eye
    selector: Selector | None = None
    pruned: bool = False  # columns of the table were excluded after a selection had been seen

    @classmethod
    def of(cls, variant: str, **values: Any) -> "ModelSpec":
        return cls(variant).with_values(**values)

    @property
    def goal(self) -> Goal:
        return VARIANTS[self.variant].goal

    @property
    def chosen(self) -> Values:
        return {MODEL.name: self.variant, **self.preparation, **self.settings.get(self.variant, {})}

    @property
    def tuned(self) -> tuple[str, ...]:
        """The settings that were searched for on these rows. Nudging them does not undo that."""
        return tuple(self.chosen.get(_TUNED, ()))

    def with_tuned(self, **values: float) -> "ModelSpec":
        return self.with_values(**values).searching(*values, *self.tuned)

    def untuned(self) -> "ModelSpec":
        """With the tuned settings back at their defaults."""
        own = self.settings.get(self.variant, {})
        kept = {name: v for name, v in own.items() if name not in (_TUNED, *self.tuned)}
        return replace(self, settings={**self.settings, self.variant: kept})

    def searching(self, *names: str) -> "ModelSpec":
        """With these settings left to a search."""
        return self.with_values(**{_TUNED: tuple(dict.fromkeys(names))})

    @property
    def hindsight(self) -> str:
        """What was chosen with all the training rows in view."""
        return " and ".join(
            filter(None, ["the settings were tuned" * bool(self.tuned), self.by_eye])
        )

    @property
    def saw_tests(self) -> bool:
        """Whether rows that are now test rows were in view then."""
        return bool(self.hindsight and self.chosen.get(_SAW_TESTS))

    def having_seen_tests(self) -> "ModelSpec":
        """For every variant that has made such a choice, since any of them can be gone back to."""
        made = (key for key in VARIANTS if replace(self, variant=key).hindsight)
        marked = {key: {**self.settings.get(key, {}), _SAW_TESTS: True} for key in made}
        return replace(self, settings={**self.settings, **marked}) if marked else self

    @property
    def by_eye(self) -> str:
        """The part of that which cannot be chosen again inside a fold."""
        dragged = self.chosen.get("bias") == "manual" and self.chosen.get("shifts")
        cut = self.selector and self.selector.by_eye
        choices = (
            ("the bias was dragged", dragged),
            ("the features were picked", self.columns),
            ("the cut was moved", cut),
            ("columns were excluded after a selection", self.pruned),
        )
        return " and ".join(text for text, made in choices if made)

    def resolved(self, context: Context) -> dict[str, Any]:
        """The checked value of every setting that applies."""
        return resolve([MODEL], self.chosen, context)

    def with_values(self, **values: Any) -> "ModelSpec":
        variant = values.pop(MODEL.name, self.variant)
        shared = {**self.preparation, **{name: values.pop(name) for name in _SHARED & {*values}}}
        own = {**self.settings.get(variant, {}), **values}
        others = {key: v for key, v in self.settings.items() if key != variant}
        return replace(self, variant=variant, settings={**others, variant: own}, preparation=shared)

    def selecting(self, selector: Selector | None) -> "ModelSpec":
        return replace(self, selector=selector, columns=None)

    @property
    def features(self) -> tuple[object, ...]:
        """What decides which features it uses."""
        return self.columns, self.selector, self.pruned

    def aiming_at(self, goal: Goal) -> "ModelSpec":
        """Switched, if need be, to the variant last used for this goal, or else the usual one."""
        keys = self.variant, *reversed(list(self.settings)), *VARIANTS
        return self.with_values(variant=next(key for key in keys if VARIANTS[key].goal == goal))

    def with_defaults(self) -> "ModelSpec":
        return ModelSpec(self.variant, {**self.settings, self.variant: {}}, pruned=self.pruned)

    def for_other_data(self, keep_goal: bool = True) -> "ModelSpec":
        """Without what belongs to particular rows, classes or columns, such as tuned settings.
        A cost or a sensitivity is about one class, and goes too unless it is kept."""

        def general(values: Values) -> Values:
            own = {"positive", _TUNED, _SAW_TESTS, *values.get(_TUNED, ())}
            if not keep_goal and needs_held_out(values):
                own |= BIAS_NAMES
            return {
                name: v
                for name, v in values.items()
                if name not in own
                if not (isinstance(v, Mapping) or (name, v) == ("bias", "manual"))
            }

        return ModelSpec(self.variant, {key: general(v) for key, v in self.settings.items()})

    def summary(self, context: Context) -> str:
        """The variant, its kernel, and whatever else differs from the defaults."""
        words = []
        for parameter, value in applicable([MODEL], self.chosen, context):
            usual = parameter.name not in self.chosen or value == parameter.usual(context)
            if isinstance(parameter, Choice) and (
                not usual or parameter.name in ("variant", "kernel")
            ):
                words.append(parameter.option(value).label)
            elif isinstance(parameter, Number) and not usual:
                words.append(f"{parameter.label} {float(f'{value:.3g}'):g}")
        words += [f"{len(self.columns)} of the features"] if self.columns else []
        words += [self.selector.label] if self.selector else []
        return " · ".join(words)
