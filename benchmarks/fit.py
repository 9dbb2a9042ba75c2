"""Cold fits through the estimators: ours to a KKT violation of 1e-6, others at their defaults."""

import subprocess
import sys
import warnings
from functools import partial

from sklearn import svm
from sklearn.datasets import make_classification, make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from benchmarks.timing import Result, combinations, timed
from svmstudio import estimators
from svmstudio.data.generators import GENERATORS
from svmstudio.engine.model import fit_model
from svmstudio.engine.samples import Goal
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.jobs.warmup import exercise
from tests.shared import load

LARGE = ("svmguide1_train", "svmguide1_test", "spambase", "banana", "magic", "letter", "a9a_train")


def compare(ours, theirs, x, y):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        baseline = timed(lambda: theirs.fit(x, y))
    seconds = timed(lambda: ours.fit(x, y))
    assert ours.kkt_violation_ <= 1e-6
    return Result(seconds, f"sklearn {type(theirs).__name__}", baseline)


def shared(name, **settings):
    x, y = load(name)
    x = x if name == "a9a_train" else scale(x)  # its columns are already 0 or 1
    return compare(estimators.SVC(**settings), svm.SVC(**settings), x, y)


def linear(rows):
    x, y = make_classification(rows, 20, n_informative=10, flip_y=0.05, random_state=0)
    return compare(estimators.SVC(kernel="linear"), svm.LinearSVC(loss="hinge"), scale(x), y)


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
    for name in ("spambase", "banana", "magic"):
        yield f"tight-{name}-C100", partial(shared, name, C=100)
    for name in ("spambase", "magic"):
        yield f"poly-{name}-C1", partial(shared, name, kernel="poly", coef0=1)
    for name in ("iris", "sonar", "wdbc", "vehicle"):
        yield f"small-{name}-C1", partial(shared, name)
    yield "linear-100000x20", partial(linear, 100_000)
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
