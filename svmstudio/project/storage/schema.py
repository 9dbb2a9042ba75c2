"""The types that files may hold. Their names and fields are the format: docs/files.md lists them,
and a change to any needs a new version, with a migration from the old one."""

from dataclasses import fields, is_dataclass
from itertools import chain
from typing import Any

import numpy as np

from svmstudio.data import table
from svmstudio.data.dataset import Dataset
from svmstudio.data.importing import Choices
from svmstudio.data.source import Source
from svmstudio.engine import rules, surfaces
from svmstudio.engine.arrays import is_dense
from svmstudio.engine.evaluation.grid import Axis
from svmstudio.engine.evaluation.learning import LearningCurves
from svmstudio.engine.evaluation.protocols import Splits
from svmstudio.engine.evaluation.record import Record
from svmstudio.engine.evaluation.reliability import Reliability
from svmstudio.engine.evaluation.significance import Permutations
from svmstudio.engine.evaluation.trial import Entrant, Trial
from svmstudio.engine.evaluation.tuning import Method, Search
from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.novelty import Novelty
from svmstudio.engine.parameters import Number, Trait
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.projection import Kind, View
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.selection.elimination import Descent
from svmstudio.engine.selection.filters import Tests
from svmstudio.engine.selection.ground import Ground
from svmstudio.engine.selection.outer import Fold
from svmstudio.engine.selection.procedure import Curve, Selection
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.selection.sampling import Sampler
from svmstudio.engine.selection.step import SelectionStep
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.variants.baselines import Neighbours, Network
from svmstudio.engine.variants.simca import Subspaces
from svmstudio.project.document import MOST_MODELS, Document, Example
from svmstudio.project.predictor import Predictor
from svmstudio.project.project import Project, Tuning
from svmstudio.project.shortlist import Shortlist
from svmstudio.project.study import Part, Run, Study, Subject

_DOCUMENT = Project, Document, Dataset, Example, Source, Choices, table.Layout, View, ModelSpec
_RUNS = (
    Run,
    Study,
    Subject,
    Entrant,
    Part,
    Record,
    Samples,
    Splits,
    Trial,
    LearningCurves,
    Permutations,
)
_TUNING = Tuning, Method, Search, Axis, Number
_SELECTION = (
    Shortlist,
    Recipe,
    SelectionStep,
    Ground,
    Tests,
    Sampler,
    Selection,
    Curve,
    Fold,
    Descent,
)
_MODEL = Predictor, Preparation, Reliability, Novelty
_SURFACES = surfaces.Planes, surfaces.Expansions, Neighbours, Network, Subspaces
_RULES = rules.Dial, rules.Votes, rules.Highest, rules.Nearest, rules.NearestWithin, rules.Enclosure

TYPES: dict[str, Any] = {
    "Origin": object,
    **{
        cls.__name__: cls
        for cls in (*_DOCUMENT, *_RUNS, *_TUNING, *_SELECTION, *_MODEL, *_SURFACES, *_RULES)
    },
    **{f"{key} kernel": cls for key, cls in KERNELS.items()},
}
ENUMS: dict[str, Any] = {"Goal": Goal, "Trait": Trait, "Kind": Kind, "Role": table.Role}
_ONLY = {
    Number: ("name", "label", "help", "default", "low", "high", "least", "most", "log", "whole"),
    Subject: ("name", "data", "origin"),
}


def fields_of(cls: Any) -> tuple[str, ...]:
    own = (
        tuple(field.name for field in fields(cls))
        if is_dataclass(cls)
        else getattr(cls, "_fields", ())
    )
    return _ONLY.get(cls, own)


def checked(value: Any) -> Any:
    """Compiled loops trust the shapes that they are given, so a file's are checked here."""
    if not _sound(value):
        raise ValueError(f"a {type(value).__name__} whose parts do not agree")
    return value


def _sound(value: Any) -> bool:
    if isinstance(value, Dataset):
        rows: Any = [
            value.y,
            value.ids,
            *value.labels.values(),
            *[value.response] * (value.response is not None),
        ]
        shaped = value.x.shape == (len(value.y), len(value.features)) and value.x.dtype == float
        coded = (
            _within(value.x[:, j], len(names))
            for j, names in value.levels.items()
            if is_dense(value.x)
        )
        known = (
            set(np.flatnonzero(np.bincount(np.clip(value.y, 0, 10**6)))) <= set(value.classes)
            and value.y.min(initial=0) >= 0
        )
        names = chain(value.features, value.classes.values(), *value.levels.values())
        return (
            shaped
            and known
            and all(len(each) == len(value.y) for each in rows)
            and all(coded)
            and value.ignored.dtype.kind == "i"
            and all(isinstance(name, str) for name in names)
            and _within(value.ignored, len(value.features))
        )
    if isinstance(value, Document):
        context = value.data.context
        return 0 <= value.active < len(value.models) <= MOST_MODELS and all(
            m.resolved(context) for m in value.models
        )
    if isinstance(value, surfaces.Expansions):
        return bool(value.weights.shape == (value.vectors.shape[0], len(value.b)))
    if isinstance(value, Predictor):
        own, inputs = value.surfaces, len(value.preparation.sources)
        wide = not isinstance(own, surfaces.Expansions) or own.vectors.shape[1] == inputs
        near = value.novelty.rows.shape[1] == inputs
        if isinstance(value.rule, rules.Votes) and len(own.b) > max(len(value.rule.dials), 1):
            return False
        wide &= isinstance(value.goal, Goal)
        return wide and near and _within(value.preparation.sources, len(value.template.features))
    return True


def _within(numbers: Any, count: int) -> bool:
    return not ((numbers < 0) | (numbers >= count)).any()
