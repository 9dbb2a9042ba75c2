"""LIBSVM's 11 x 10 grid with five folds, beside GridSearchCV on all cores. Both pools are warm."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.timing import Result, timed
from svmstudio.engine.evaluation.folds import stratified_folds
from svmstudio.engine.evaluation.grid import Axis
from svmstudio.engine.evaluation.tuning import Method, search
from svmstudio.engine.kernels.base import GAMMA
from svmstudio.engine.samples import Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.engine.variants.base import PENALTY
from svmstudio.jobs import pool
from tests.shared import load

CS, GAMMAS = tuple(2.0 ** np.arange(-5, 16, 2)), tuple(2.0 ** np.arange(-15, 4, 2))


def grid(name):
    x, labels = load(name)
    x, y = StandardScaler().fit_transform(x), np.unique(labels, return_inverse=True)[1]
    method = Method("accuracy", refine=False, axes=(Axis(PENALTY, CS), Axis(GAMMA, GAMMAS)))
    samples, spec = Samples(x, y, np.arange(len(y))), ModelSpec.of("svc", scaling="none")
    theirs = GridSearchCV(
        SVC(), {"C": CS, "gamma": GAMMAS}, cv=stratified_folds(y), n_jobs=-1, refit=False
    )
    GridSearchCV(make_pipeline(SVC()), {"svc__C": CS}, n_jobs=-1).fit(x[::5], y[::5])

    def ours():
        return run(search(samples, spec, method, spread=pool.spread))

    best = ours().best[1]
    seconds, baseline = timed(ours, 6), timed(lambda: theirs.fit(x, y), 6)
    return Result(
        seconds,
        "GridSearchCV(SVC, n_jobs=-1)",
        baseline,
        f"best {best:.4f} and {theirs.best_score_:.4f}",
    )


def cases():
    for name in ("sonar", "svmguide1_train", "vehicle", "wdbc", "vowel"):
        yield f"grid-{name.removesuffix('_train')}", partial(grid, name)
