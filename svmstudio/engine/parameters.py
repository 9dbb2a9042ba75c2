"""Parameters, declared once. Controls, defaults and validation all derive from these."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from numbers import Real
from typing import Any, NamedTuple, Self, TypeAlias

Values: TypeAlias = Mapping[str, Any]


class SettingError(ValueError):
    """The settings cannot work on these data. The message gives the cause and the remedy."""


class Trait(Flag):
    NONE = 0
    PLANE = auto()  # points in a plane, whose axes share one unit
    TABLE = auto()  # any other data of the user's
    GAPS = auto()
    CATEGORIES = auto()
    SPARSE = auto()
    VAST = auto()  # so wide that a kernel gains nothing, or so long that it would take minutes


class Context(NamedTuple):
    """What parameters may depend on in the data."""

    traits: Trait = Trait.NONE
    sizes: Mapping[int, float] = {}  # of the classes that have rows


NO_DATA = Context()
MOST_TYPED = 100  # features that can each be given a number by hand


def powers_of_four(first: int, last: int) -> tuple[float, ...]:
    return tuple(4.0**k for k in range(first, last + 1))


@dataclass(frozen=True, kw_only=True)
class Parameter:
    name: str
    label: str
    help: str
    default: Any
    defaults: Mapping[Trait, Any] = field(default_factory=dict)  # for particular kinds of data
    # It is shown only for data that have this trait, and this many classes.
    needs: Trait = Trait.NONE
    min_classes: int = 0

    def check(self, value: Any) -> None:
        """Raise SettingError unless the value is allowed."""

    def usual(self, context: Context) -> Any:
        special = (value for trait, value in self.defaults.items() if trait in context.traits)
        return next(special, self.default)

    def adapted(self, chosen: Values, context: Context) -> tuple[Self, Any]:
        """The parameter as it applies to these data, and its value."""
        return self, chosen.get(self.name, self.usual(context))

    def _refuse(self, value: Any, allowed: str) -> SettingError:
        return SettingError(f"{self.name} must be {allowed}; got {value!r}.")


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    """A slider from `low` to `high`. Any finite value from `least` to `most` may be typed."""

    low: float
    high: float
    least: float = -math.inf
    most: float = math.inf
    log: bool = False  # also means that the value must be above zero
    whole: bool = False
    automatic: str = ""  # what None stands for, where it is allowed
    # What a search tries: as they are, times the automatic value, or over the kernel's size.
    grid: tuple[float, ...] = ()
    against_kernel: bool = False
    grid_rank: int = 2  # the two lowest are searched unless others are asked for

    def check(self, value: Any) -> None:
        if value is None and self.automatic:
            return
        if not isinstance(value, Real) or not math.isfinite(value):
            raise self._refuse(value, "a finite number")
        number = float(value)
        if self.log and number <= 0:
            raise self._refuse(value, "above 0")
        if number < self.least:
            raise self._refuse(value, f"at least {self.least:g}")
        if number > self.most:
            raise self._refuse(value, f"at most {self.most:g}")
        if self.whole and not number.is_integer():
            raise self._refuse(value, "a whole number")

    def aside(self, value: float) -> str:
        """The value in another convention, to show beside it."""
        return ""


@dataclass(frozen=True, kw_only=True)
class PerClass(Parameter):
    """A positive number for each class, as a mapping from its number. Missing ones are 1."""

    @property
    def each(self) -> Number:
        return Number(**vars(self), low=1, high=1, most=1e12, log=True)

    def check(self, value: Any) -> None:
        for number in value.values():
            self.each.check(number)


class PerFeature(PerClass):
    """The same for each feature, by its position."""


class ClassChoice(Parameter):
    """One of the classes, by its number. By default the last."""

    def adapted(self, chosen: Values, context: Context) -> tuple[Self, Any]:
        value = chosen.get(self.name)
        return self, value if value in context.sizes else max(context.sizes, default=None)


@dataclass(frozen=True)
class Option:
    key: Any
    label: str
    help: str = ""
    parameters: tuple[Parameter, ...] = ()  # those that apply only with this option
    group: str = ""  # the heading that it is listed under


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: tuple[Option, ...]

    def option(self, key: Any) -> Option:
        for option in self.options:
            if option.key == key:
                return option
        raise self._refuse(key, "one of " + ", ".join(repr(o.key) for o in self.options))

    def check(self, value: Any) -> None:
        self.option(value)


def applicable(
    parameters: Sequence[Parameter], chosen: Values, context: Context = NO_DATA
) -> Iterator[tuple[Parameter, Any]]:
    """Each parameter that applies under the chosen values, with its value."""
    for parameter in parameters:
        parameter, value = parameter.adapted(chosen, context)
        yield parameter, value
        if isinstance(parameter, Choice):
            yield from applicable(parameter.option(value).parameters, chosen, context)


def resolve(
    parameters: Sequence[Parameter], chosen: Values, context: Context = NO_DATA
) -> dict[str, Any]:
    """The checked value of every parameter that applies."""
    values = {}
    for parameter, value in applicable(parameters, chosen, context):
        parameter.check(value)
        values[parameter.name] = value
    return values
