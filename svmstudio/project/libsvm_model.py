"""A model in LIBSVM's format, with the range file that makes svm-scale prepare its input."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.export import class_labels, plain_preparation, replacing, sparse_pairs
from svmstudio.data.numbers import written
from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.model import Model
from svmstudio.engine.parameters import Values
from svmstudio.engine.rules import Votes
from svmstudio.engine.samples import Goal
from svmstudio.engine.steps import Stage
from svmstudio.project.predictor import Fitted

_TYPES = {
    "svc": "c_svc",
    "nu-svc": "nu_svc",
    "svr": "epsilon_svr",
    "nu-svr": "nu_svr",
    "one-class": "one_class",
}
_KERNELS = {"linear": "linear", "poly": "polynomial", "rbf": "rbf", "sigmoid": "sigmoid"}


def obstacle(values: Values, classes: int) -> str:
    if values["variant"] not in _TYPES:
        return "LIBSVM has only the C-SVM, the ν-SVM, SVR and the one-class SVM."
    if values["kernel"] not in _KERNELS:
        return "LIBSVM has only the linear, polynomial, RBF and sigmoid kernels."
    if classes > 2 and values.get("multi_class") == "ovr":
        return "LIBSVM sets classes one against one."
    if values["transform"] != "none" or values["coding"] != "indicators":
        return "svm-scale cannot take logarithms, or number categories in order."
    return ""


def write_libsvm_model(fitted: Fitted, path: Path) -> Stage[Path]:
    """Its features are numbered as File > Export for LIBSVM numbers them."""
    model, data = (yield from fitted.with_model()), fitted.data
    if why := obstacle(model.values, len(model.rule.classes)):
        raise DataError(why)
    numbers, preparation = _numbers(model, data), model.preparation
    with (
        replacing(path.with_name(f"{path.stem}.range"), "ascii") as ranges,
        replacing(path, "ascii") as file,
    ):
        ranges.write("x\n-1 1\n")
        for j, centre, spread in zip(numbers, preparation.centre, preparation.spread, strict=True):
            ranges.write(f"{j + 1} {written(centre - spread)} {written(centre + spread)}\n")
        file.writelines(f"{line}\n" for line in _lines(model, data, numbers))
    return path


def _numbers(model: Model, data: Dataset) -> Ints:
    own, plain = model.preparation, plain_preparation(data, model.values["imputing"])
    known = {
        (j, str(level)): at
        for at, (j, level) in enumerate(zip(plain.sources.tolist(), plain.levels, strict=True))
    }
    return np.array(
        [known[j, str(level)] for j, level in zip(own.sources.tolist(), own.levels, strict=True)]
    )


def _lines(model: Model, data: Dataset, numbers: Ints) -> Iterator[str]:
    fit, rule, samples = model.fit, model.rule, data.training_samples(model.goal)
    support = fit.support[samples.y[fit.support].argsort(kind="stable")]
    yield f"svm_type {_TYPES[model.values['variant']]}"
    yield f"kernel_type {_KERNELS[model.values['kernel']]}"
    for name in ("degree", "gamma", "coef0"):
        if (value := model.kernel.setting(name)) is not None:
            yield f"{name} {written(value)}"
    yield f"nr_class {max(len(rule.classes), 2)}"
    yield f"total_sv {len(support)}"
    if model.goal == Goal.CLASSIFY:
        assert isinstance(rule, Votes)
        # Its pairs are positive for the earlier class, and ours for the later.
        shifts = [rule.shifts.get(dial, 0.0) for dial in rule.dials]
        yield "rho " + " ".join(map(written, fit.surfaces.b + shifts))
        yield "label " + " ".join(str(class_labels(data)[k]) for k in rule.classes)
        yield "nr_sv " + " ".join(
            str(np.count_nonzero(samples.y[support] == k)) for k in rule.classes
        )
        coefficients = _by_opponent(model, len(samples.y))
    else:
        yield f"rho {written(-fit.surfaces.b[0])}"
        coefficients = np.zeros((len(samples.y), 1))
        np.add.at(coefficients[:, 0], fit.duals[0].rows, fit.duals[0].beta)
    yield "SV"
    vectors = sparse_pairs(model.preparation.apply(samples.x[support]), numbers)
    for own, pairs in zip(coefficients[support], vectors, strict=True):
        yield " ".join([*map(written, own), *pairs])


def _by_opponent(model: Model, rows: int) -> Floats:
    """Each row's coefficient against each of the other classes, in their order."""
    classes = model.rule.classes
    coefficients = np.zeros((rows, len(classes) - 1))
    for dual in model.fit.duals:
        later, earlier = classes.searchsorted(np.array(dual.key))
        coefficients[dual.rows, np.where(dual.signs > 0, earlier, later - 1)] = -dual.beta
    return coefficients
