"""Cold fits through the estimators: ours to a KKT violation of 1e-6, others at their defaults."""

import subprocess
import sys
import warnings
from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn import svm
from sklearn.datasets import make_classification, make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from benchmarks.timing import Result, combinations, made, timed
from svmstudio import estimators
from svmstudio.data.generators import GENERATORS
from svmstudio.engine.model import fit_model
from svmstudio.engine.samples import Goal
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.jobs.warmup import exercise
from tests.shared import load

LARGE = ("svmguide1_train", "svmguide1_test", "spambase", "banana", "magic", "letter", "a9a_train")


# Rows, columns, classes and C, spread over the range that the goals name.
MADE = (
    (2000, 2, 2, 1000), (2000, 20, 2, 1), (2000, 200, 2, 10), (3000, 50, 5, 1), (5000, 10, 2, 100),
    (5000, 100, 2, 0.1), (8000, 30, 10, 10), (10_000, 5, 3, 1000), (10_000, 200, 2, 1),
    (20_000, 2, 2, 0.1), (20_000, 20, 2, 10), (50_000, 8, 2, 1),
)  # fmt: skip
TINY = (
    (20, 2, 2),
    (100, 5, 2),
    (100, 2000, 2),
    (300, 10, 3),
    (500, 20, 2),
    (900, 2, 2),
    (900, 30, 10),
)


def compare(ours, theirs, x, y):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        baseline = timed(lambda: theirs.fit(x, y))
    seconds = timed(lambda: ours.fit(x, y))
    assert ours.kkt_violation_ <= 1e-6
    return Result(seconds, f"sklearn {type(theirs).__name__}", baseline)


def with_onedal(x, y, **settings):
    result = compare(estimators.SVC(**settings), svm.SVC(**settings), x, y)
    if len(y) < 1000 or not find_spec("sklearnex"):
        return result
    from sklearnex.svm import SVC

    seconds = timed(lambda: SVC(**settings).fit(x, y))
    return result._replace(
        remark=f"oneDAL {1000 * seconds:.1f} ms, {seconds / result.seconds:.1f}x"
    )


def shared(name, **settings):
    x, y = load(name)
    x = x if name == "a9a_train" else scale(x)  # its columns are already 0 or 1
    return with_onedal(x, np.unique(y, return_inverse=True)[1], **settings)


def synthetic(rows, columns, classes, c=1):
    return with_onedal(*made(rows, columns, classes), C=c)


def prediction(rows, columns, classes, new):
    x, y = made(rows + new, columns, classes)
    ours, theirs = (kind().fit(x[:rows], y[:rows]) for kind in (estimators.SVC, svm.SVC))
    assert (ours.predict(x[:1000]) == theirs.predict(x[:1000])).mean() > 0.99
    return Result(
        timed(lambda: ours.predict(x[rows:])),
        "SVC.predict",
        timed(lambda: theirs.predict(x[rows:])),
    )


def other(name, **settings):
    if "SVR" in name:
        x, y = map(scale, make_friedman1(10_000, noise=1.0, random_state=0))
    else:
        x, y = make_classification(10_000, 10, n_informative=6, flip_y=0.05, random_state=0)
    return compare(
        getattr(estimators, name)(**settings), getattr(svm, name)(**settings), scale(x), y
    )


def cold(variant, kernel):
    """On the canvas's points, beside the nearest thing that scikit-learn has."""
    spec = ModelSpec.of(variant, kernel=kernel)
    data = GENERATORS["wave" if spec.goal == Goal.REGRESS else "moons"](size=2000, noise=0.4)
    samples = data.samples_for(spec.goal)
    peer = {Goal.REGRESS: svm.SVR(), Goal.ENCLOSE: svm.OneClassSVM(nu=0.1)}.get(
        spec.goal, svm.SVC()
    )
    baseline = timed(
        lambda: peer.fit(samples.x, samples.y if samples.target is None else samples.target), 0.2
    )
    seconds = timed(lambda: run(fit_model(samples, spec)), 0.5)
    return Result(seconds, f"sklearn {type(peer).__name__}, RBF", baseline)


PEAK = """
from svmstudio.estimators import ModifiedSVC
from tests.shared import load
x, y = load("prostate_singh")
ModifiedSVC().fit((x - x.mean(axis=0)) / (x.std(axis=0) + 1e-12), y)
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def wide():
    x, y = load("prostate_singh")
    result = compare(estimators.ModifiedSVC(), svm.SVC(kernel="linear"), scale(x), y)
    if sys.platform != "linux":
        return result
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK]))
    return result._replace(remark=f"a whole process peaks at {peak / 1000:.0f} MB")


def cases():
    exercise()
    for name in LARGE:
        for c in (1, 10):
            yield f"rbf-{name}-C{c}", partial(shared, name, C=c)
    for shape in MADE:
        yield "rbf-{}x{}-k{}-C{}".format(*shape), partial(synthetic, *shape)
    for name in ("spambase", "banana", "magic"):
        yield f"tight-{name}-C100", partial(shared, name, C=100)
    for name in ("spambase", "magic"):
        yield f"poly-{name}-C1", partial(shared, name, kernel="poly", coef0=1)
    for name in ("iris", "sonar", "wdbc", "vehicle"):
        yield f"small-{name}-C1", partial(shared, name)
    for shape in TINY:
        yield "small-{}x{}-k{}".format(*shape), partial(synthetic, *shape)
    for shape in (
        (500, 10, 2, 1000),
        (5000, 2, 2, 20_000),
        (5000, 20, 2, 20_000),
        (5000, 200, 2, 5000),
        (5000, 16, 10, 20_000),
    ):
        yield "predict-{}x{}-k{}-on-{}".format(*shape), partial(prediction, *shape)
    for name, settings in (
        ("SVR", {}),
        ("NuSVR", {}),
        ("NuSVC", {}),
        ("OneClassSVM", {}),
        ("NuSVC", {"nu": 0.25}),
        ("OneClassSVM", {"nu": 0.1}),
    ):
        yield (
            "-".join(["large", name, *(f"{k}{v}" for k, v in settings.items()), "10000"]),
            partial(other, name, **settings),
        )
    yield "modified-prostate_singh", wide
    for variant, kernel in combinations():
        yield f"each-{variant}-{kernel or 'own'}-2000", partial(cold, variant, kernel)
