"""The settings of a feature selection."""

from dataclasses import dataclass, field, replace

from svmstudio.engine.arrays import Ints
from svmstudio.engine.evaluation.protocols import SEED
from svmstudio.engine.kernels import kernel_choice
from svmstudio.engine.parameters import Choice, Context, Number, Option, Parameter, Values, resolve
from svmstudio.engine.samples import Goal
from svmstudio.engine.selection.ground import schedule
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.variants.base import CLASS_WEIGHT, PENALTY
from svmstudio.engine.variants.modified import SIGMA

PRESETS = {"quick": 50, "standard": 300, "thorough": 1000}

_STEP = Number(
    name="step",
    label="Share",
    help="Of the remaining features, dropped at each step.",
    default=0.1,
    low=0.01,
    high=0.5,
    least=0.001,
    most=0.9,
)
_SCHEDULE = Choice(
    name="schedule",
    label="Drop",
    help="How many features leave between two fits.",
    default="usual",
    options=(
        Option("usual", "10%, then singly", "A tenth at each step down to 64, then one at a time."),
        Option("single", "One at a time", "The classic SVM-RFE. Slow on wide tables."),
        Option("share", "A share each step", "Quick and coarse.", (_STEP,)),
    ),
)
_KERNEL = replace(
    kernel_choice("linear"),
    help=(
        "Linear is the usual choice for genes. Another kernel can find features that act "
        "only together."
    ),
)
_C = replace(
    PENALTY, default=None, automatic="the value that five-fold cross-validation finds best"
)
_WEIGHTS = replace(CLASS_WEIGHT, default="balanced", options=CLASS_WEIGHT.options[:2])
_METHODS = (
    Option(
        "rfe",
        "SVM-RFE",
        "Fit an SVM, drop the features that it needs least, and repeat.",
        (_KERNEL, _SCHEDULE),
    ),
    Option(
        "modified",
        "Modified SVM-RFE",
        "The same, with redundant features penalised.",
        (SIGMA, _SCHEDULE),
    ),
    Option(
        "filter",
        "t-test or ANOVA",
        "Rank each feature by itself. An SVM only scores the lists.",
        (_KERNEL,),
    ),
)
_METHOD = Choice(
    name="method",
    label="Method",
    help="How the features are ranked on each resample.",
    default="rfe",
    options=_METHODS,
)
_SAMPLING = Choice(
    name="sampling",
    label="Sampling",
    help="How each resample's training rows are drawn. Groups are kept whole.",
    default="kd",
    options=(
        Option(
            "kd",
            "kd-tree",
            "Evenly from small cells of like rows, so each draw resembles the whole.",
        ),
        Option("random", "Stratified random", "At random within each class."),
    ),
)
_SHARE = Number(
    name="share",
    label="Training",
    help="The share of the rows that each resample trains on.",
    default=2 / 3,
    low=0.3,
    high=0.9,
    least=0.1,
    most=0.95,
)
_COUNT = Number(
    name="resamples",
    label="M",
    help="The number of training and test pairs.",
    default=100,
    low=10,
    high=5000,
    least=2,
    most=20_000,
    log=True,
    whole=True,
)
_PRESET = Choice(
    name="preset",
    label="Resamples",
    help="More resamples give a steadier list, and take longer.",
    default="standard",
    options=(
        *(Option(key, f"{key.title()}: {count:,}") for key, count in PRESETS.items()),
        Option("own", "My own number", "", (_COUNT,)),
    ),
)


def parameters(goal: Goal) -> tuple[Parameter, ...]:
    if goal == Goal.REGRESS:
        methods = _METHODS[0], replace(_METHODS[2], label="Correlation test")
        return replace(_METHOD, options=methods), _C, _PRESET, _SAMPLING, _SHARE, SEED
    return _METHOD, _C, _WEIGHTS, _PRESET, _SAMPLING, _SHARE, SEED


@dataclass(frozen=True)
class Recipe:
    goal: Goal
    chosen: Values = field(default_factory=dict)
    preparation: Values = field(default_factory=dict)

    @property
    def values(self) -> Values:
        return resolve(parameters(self.goal), self.chosen, Context())

    @property
    def resamples(self) -> int:
        return int(PRESETS.get(self.values["preset"]) or self.values["resamples"])

    @property
    def seed(self) -> int:
        return int(self.values["seed"])

    @property
    def label(self) -> str:
        values, method = self.values, parameters(self.goal)[0]
        assert isinstance(method, Choice)
        kernel = _KERNEL.option(values["kernel"]).label if values["method"] == "rfe" else ""
        return f"{kernel} {method.option(values['method']).label}".strip()

    @property
    def ranker(self) -> ModelSpec:
        """The SVM that ranks and scores, without the settings that are left to cross-validation."""
        values = self.values
        variant = (
            "svr"
            if self.goal == Goal.REGRESS
            else "modified"
            if values["method"] == "modified"
            else "svc"
        )
        own = {name: value for name, value in values.items() if value is not None}
        names = ModelSpec.of(variant, **own).resolved(Context()).keys() & own.keys()
        return ModelSpec.of(variant, **{name: own[name] for name in sorted(names)})

    @property
    def searched(self) -> list[str]:
        return [name for name in ("C", "gamma") if self.values.get(name, 0) is None]

    def sizes(self, features: int) -> Ints:
        values = self.values
        if values.get("schedule") == "share":
            return schedule(features, values["step"], 1)
        return (
            schedule(features, singly_from=features)
            if values.get("schedule") == "single"
            else schedule(features)
        )
