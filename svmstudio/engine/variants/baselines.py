"""Classifiers from scikit-learn, to compare the SVMs with. It is imported when first needed."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from svmstudio.engine.arrays import Floats, Ints, Matrix
from svmstudio.engine.parameters import Number, Parameter, SettingError, powers_of_four
from svmstudio.engine.rules import Highest, Votes
from svmstudio.engine.steps import WORK_PER_STEP, Progress, Steps
from svmstudio.engine.surfaces import Planes, Pointwise
from svmstudio.engine.variants.base import Variant
from svmstudio.engine.variants.fit import Fit
from svmstudio.engine.variants.task import Task

GROUP = "Baselines"
_MLP_STEPS = 200


def _count(name: str, label: str, help_: str, default: int, high: int, *grid: int) -> Number:
    return Number(
        name=name,
        label=label,
        help=help_,
        default=default,
        low=1,
        high=high,
        least=1,
        most=1000,
        whole=True,
        grid=grid,
    )


def _linear(model: Any) -> Fit:
    planes = Planes(model.coef_, model.intercept_)
    rule = Votes(model.classes_) if len(model.classes_) == 2 else Highest(model.classes_)
    return Fit(planes, rule)


@dataclass(frozen=True, eq=False)
class Neighbours(Pointwise):
    """Each class's share of the k nearest rows."""

    rows: Floats
    y: Ints
    k: int
    b: Floats
    cost: float

    @cached_property
    def _index(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(self.k).fit(self.rows, self.y)

    def at(self, x: Matrix) -> Floats:
        return np.asarray(self._index.predict_proba(x).T)


@dataclass(frozen=True, eq=False)
class Network(Pointwise):
    """Each class's probability, by one layer of tanh units."""

    weights: tuple[Floats, ...]
    offsets: tuple[Floats, ...]
    b: Floats
    cost: float

    def at(self, x: Matrix) -> Floats:
        scores = np.tanh(x @ self.weights[0] + self.offsets[0]) @ self.weights[1] + self.offsets[1]
        if len(self.b) == 2:  # which have one output between them
            scores = np.pad(scores, ((0, 0), (1, 0)))
        return np.asarray(softmax(scores, axis=1).T)


def _quiet() -> None:
    """These models stop after a set number of passes by design."""
    warnings.filterwarnings("ignore", module=r"sklearn\.(neural_network|linear_model)\.")


def _lda(task: Task) -> Steps[Fit]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    x, y = task.samples.x, task.samples.y
    if not any(np.ptp(x[y == k], axis=0).any() for k in task.samples.classes):
        raise SettingError("LDA needs some spread within a class. Add more points.")
    yield Progress()
    with np.errstate(invalid="ignore"):  # only its explained variance, when all means coincide
        return _linear(LinearDiscriminantAnalysis().fit(x, y))


def _perceptron(task: Task) -> Steps[Fit]:
    from sklearn.linear_model import Perceptron

    _quiet()
    yield Progress()
    model = Perceptron(max_iter=int(task.values["passes"]), random_state=0)
    return _linear(model.fit(task.samples.x, task.samples.y))


def _neighbours(task: Task) -> Steps[Fit]:
    x, y = task.samples.x, task.samples.y
    k = min(int(task.values["neighbours"]), len(y))
    yield Progress()
    cost = 6000 * (k + 5) if x.shape[1] <= 15 else x.size
    classes = task.samples.classes
    return Fit(Neighbours(x, y, k, np.zeros(len(classes)), cost), Highest(classes), unit=0.5)


def _mlp(task: Task) -> Steps[Fit]:
    from sklearn.neural_network import MLPClassifier

    x, y, hidden = task.samples.x, task.samples.y, int(task.values["hidden"])
    cost = hidden * (x.shape[1] + len(task.samples.classes) + 200)
    turn = int(np.clip(WORK_PER_STEP / (3 * cost * len(y)), 5, 50))
    model = MLPClassifier(
        hidden,
        "tanh",
        solver="lbfgs",
        alpha=task.values["decay"],
        max_iter=turn,
        warm_start=True,
        random_state=0,
    )
    _quiet()
    for done in range(0, _MLP_STEPS, turn):
        yield Progress(done / _MLP_STEPS)
        if model.fit(x, y).n_iter_ < turn:
            break
    layers = tuple(model.coefs_), tuple(model.intercepts_)
    return Fit(
        Network(*layers, np.zeros(len(model.classes_)), cost), Highest(model.classes_), unit=0.5
    )


def _baseline(
    key: str, label: str, help_: str, fit: Callable[[Task], Steps[Fit]], *own: Parameter
) -> Variant:
    return Variant(key, label, help_, own, fit, group=GROUP)


BASELINES = (
    _baseline("lda", "LDA", "Linear discriminant analysis: classes as bells of one shape.", _lda),
    _baseline(
        "perceptron",
        "Perceptron",
        "Finds some line that separates the classes, but not the widest margin.",
        _perceptron,
        _count("passes", "Passes", "The most times that it goes through the points.", 50, 200),
    ),
    _baseline(
        "knn",
        "k nearest neighbours",
        "The nearest training points vote.",
        _neighbours,
        _count(
            "neighbours",
            "k",
            "How many neighbours vote. More give a smoother boundary.",
            5,
            50,
            1,
            3,
            5,
            9,
            15,
            25,
        ),
    ),
    _baseline(
        "mlp",
        "Neural network",
        "A multi-layer perceptron (MLP) with one hidden layer.",
        _mlp,
        _count("hidden", "Units", "Hidden units. More allow a more intricate boundary.", 10, 50),
        Number(
            name="decay",
            label="Decay",
            help="The penalty on the network's weights. More gives a smoother boundary.",
            default=0.1,
            low=1e-4,
            high=100,
            log=True,
            grid=powers_of_four(-3, 2),
        ),
    ),
)
