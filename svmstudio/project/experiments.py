"""The stock of models to compare, and ready-made experiments that test published claims."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svmstudio.data.bundled import BUNDLED
from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.generators import GENERATORS
from svmstudio.data.importing import Choices, read
from svmstudio.data.source import Source
from svmstudio.engine.evaluation.trial import Entrant
from svmstudio.engine.evaluation.tuning import Method
from svmstudio.engine.samples import Goal
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Stage
from svmstudio.project.study import Study, Subject

_of = ModelSpec.of
STOCK = {
    "Linear SVM": _of("svc", kernel="linear"),
    "RBF SVM": _of("svc", kernel="rbf"),
    "Polynomial SVM": _of("svc", kernel="poly"),
    "RBF SVM with OVP": _of("svc", kernel="rbf", bias="sweep"),
    "RBF ν-SVM": _of("nu-svc", kernel="rbf"),
    "RBF LS-SVM": _of("ls-svc", kernel="rbf"),
    "Modified SVM": _of("modified"),
    "Linear Twin SVM": _of("twin", kernel="linear"),
    "RBF Twin SVM": _of("twin", kernel="rbf"),
    "Linear LS-Twin": _of("ls-twin", kernel="linear"),
    "LDA": _of("lda"),
    "Nearest neighbours": _of("knn"),
    "Neural network": _of("mlp"),
    "Perceptron": _of("perceptron"),
    "SIMCA": _of("simca"),
    "Linear ε-SVR": _of("svr", kernel="linear"),
    "RBF ε-SVR": _of("svr", kernel="rbf"),
    "Polynomial ε-SVR": _of("svr", kernel="poly"),
    "RBF ν-SVR": _of("nu-svr", kernel="rbf"),
}


def stock_for(goal: Goal) -> dict[str, ModelSpec]:
    return {name: spec for name, spec in STOCK.items() if spec.goal == goal}


def _read(source: Source, target: str | None, positive: str = "") -> Stage[Dataset]:
    """With a positive class, all the others become one."""
    reading = yield from read(source, Choices(target=target))
    if reading.result is None:
        raise DataError(reading.problem)
    data = reading.result.data
    if not positive:
        return data
    k = next(k for k, name in data.classes.items() if name == positive)
    return replace(data, y=(data.y == k).astype(np.intp), classes={0: "other", 1: positive})


def bundled(key: str, positive: str = "") -> Subject:
    table = next(each for each in BUNDLED if each.key == key)
    name = f"{table.label}, {positive} or not" if positive else table.label
    return Subject(name, load=partial(_read, table.source, table.target, positive))


def _draw(key: str, values: dict[str, Any]) -> Stage[Dataset]:
    yield from ()
    return GENERATORS[key](**values)


def _shape(name: str, key: str, **values: Any) -> Subject:
    return Subject(name, load=partial(_draw, key, values))


@dataclass(frozen=True)
class Experiment:
    help: str
    study: Study


def _tuned(*names: str) -> tuple[Entrant, ...]:
    return tuple(Entrant(name, STOCK[name], tune=True) for name in names)


_TWINS = _tuned("Linear SVM", "Linear Twin SVM", "RBF SVM", "RBF Twin SVM")
_DOUBLE = {"protocol": "double", "repeats": 1}
EXPERIMENTS = (
    Experiment(
        "Does Twin SVM rank a rare class better than the SVM does?",
        Study(
            (_shape("Imbalanced", "imbalanced"), *(bundled("glass", kind) for kind in "356")),
            _TWINS,
            _DOUBLE,
            Method("auc", refine=False),
            title="Twin SVM on imbalanced data",
            headline="auc",
        ),
    ),
    Experiment(
        "Is Twin SVM more accurate with several classes, class by class?",
        Study(
            tuple(map(bundled, ("iris", "wine", "glass"))),
            _TWINS,
            _DOUBLE,
            Method(refine=False),
            title="Twin SVM on several classes",
            headline="classes",
        ),
    ),
    Experiment(
        "Does the A matrix help, once C is tuned for each σ? At σ = 0 it is the plain SVM.",
        Study(
            (bundled("sonar"),),
            tuple(
                Entrant(f"σ = {sigma:g}", _of("modified", sigma=sigma).searching("C"))
                for sigma in (0, 0.25, 0.5, 1, 2, 5)
            ),
            {**_DOUBLE, "repeats": 3},
            Method("accuracy", refine=False),
            title="The modified SVM over σ",
            headline="accuracy",
        ),
    ),
    Experiment(
        "Does shifting the bias lower the per-class error, with even classes and with uneven ones?",
        Study(
            tuple(
                _shape(f"{key.title()}, {ratio} : 1", key, imbalance=ratio, noise=0.6, size=300)
                for key in ("circles", "spirals")
                for ratio in (1, 8)
            ),
            _tuned("RBF SVM", "RBF SVM with OVP"),
            _DOUBLE,
            Method(refine=False),
            title="OVP on circles and spirals",
        ),
    ),
)
