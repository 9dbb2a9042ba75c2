"""Cold fits through the estimators: ours to a KKT violation of 1e-6, others at their defaults."""

import warnings
from functools import partial

from sklearn import svm
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from benchmarks.timing import Result, timed
from svmstudio import estimators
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
