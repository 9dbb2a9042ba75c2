"""Large fits: their time, their memory, and their growth at ten times the size."""

import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np
from scipy import sparse
from sklearn import svm
from sklearn.datasets import dump_svmlight_file
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from benchmarks.timing import Result, made, timed
from svmstudio import estimators
from svmstudio.data.importing import Choices, read
from svmstudio.data.source import Source
from svmstudio.engine.steps import run
from svmstudio.jobs.warmup import exercise


def _megabytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000


def _measured(model, x, y):
    exercise()
    with warnings.catch_warnings(record=True) as notes:
        if sys.platform == "linux":
            Path("/proc/self/clear_refs").write_text("5")  # which resets the peak
            before = _megabytes("VmRSS")
        began = perf_counter()
        model.fit(x, y)
        seconds = perf_counter() - began
    assert model.kkt_violation_ <= 1e-6
    remark = " ".join(str(note.message) for note in notes)
    if sys.platform == "linux":
        peak = _megabytes("VmHWM")
        remark = f"peak {peak:.0f} MB, of which the fit adds {peak - before:.0f}. {remark}"
    return seconds, remark


def alone(model, x, y):
    """In a fresh process, so that its peak is the fit's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measured, model, x, y).result()


def linear(rows):
    x, y = made(rows, 20)
    ours = estimators.SVC(kernel="linear")
    remark = f"data {x.nbytes / 1e6:.0f} MB, {alone(ours, x, y)[1]}"
    return Result(
        timed(lambda: ours.fit(x, y), 5),
        "LinearSVC()",
        timed(lambda: svm.LinearSVC().fit(x, y), 5),
        remark,
    )


def documents(rows, words):
    """Word counts with Zipf's frequencies, weighted and normalised as text usually is."""
    random = np.random.default_rng(0)
    chances = 1 / np.arange(10, words + 10)
    cells = np.arange(rows).repeat(60), random.choice(words, 60 * rows, p=chances / chances.sum())
    x = sparse.csr_array((np.ones(60 * rows), cells), shape=(rows, words))
    x = normalize(x.multiply(np.log(2 + np.arange(words))).tocsr())
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    leaning = x @ random.normal(size=words)
    return x, (leaning + 0.3 * random.normal(size=rows) > np.median(leaning)).astype(int)


def sparse_linear(rows, words):
    with tempfile.TemporaryDirectory() as folder:
        dump_svmlight_file(
            *documents(rows, words), path := f"{folder}/text.libsvm", zero_based=False
        )
        data = run(read(Source.of(Path(path)), Choices())).result.data
    x, y, ours = data.x, data.y, estimators.SVC(kernel="linear")
    assert sparse.issparse(x)
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)

    def objective(model):
        w = np.ravel(model.coef_)
        return w @ w / 2 + np.maximum(1 - (2 * y - 1) * (x @ w + model.intercept_[0]), 0).sum()

    seconds = timed(lambda: ours.fit(x, y), 5)
    # LIBLINEAR penalises the bias, so it cannot come nearer than some small share.
    for tolerance in 10.0 ** -np.arange(1, 7):
        theirs = svm.LinearSVC(loss="hinge", tol=tolerance, max_iter=100_000, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            baseline = timed(partial(theirs.fit, x, y), 3)
        if (excess := objective(theirs) / objective(ours) - 1) < 1e-6:
            break
    remark = f"its objective is {excess:.0e} higher; {alone(ours, x, y)[1]}"
    return Result(seconds, f"LinearSVC(hinge, tol={tolerance:g})", baseline, remark)


def tenfold(kind, rows, columns):
    x, y = made(rows, columns)
    seconds, remark = alone(kind(), x, y)
    tenth = alone(kind(), x[::10].copy(), y[::10])[0]
    return Result(
        seconds, "a tenth of the rows", tenth, f"{seconds / tenth:.0f} times as long; {remark}"
    )


def cases():
    exercise()
    for rows in (100_000, 1_000_000):
        yield f"linear-{rows}x20", partial(linear, rows)
    for shape in ((10_000, 5000), (100_000, 50_000)):
        yield "sparse-{}x{}".format(*shape), partial(sparse_linear, *shape)
    yield "kernel-100000x10", partial(tenfold, estimators.SVC, 100_000, 10)
    yield "twin-20000x10", partial(tenfold, estimators.TwinSVC, 20_000, 10)
    yield "ls-20000x10", partial(tenfold, estimators.LSSVC, 20_000, 10)
