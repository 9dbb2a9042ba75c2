"""SVM-RFE, beside scikit-learn's RFE and beside the same procedure written with scikit-learn."""

from functools import partial
from time import perf_counter

import numpy as np
from joblib import Parallel, delayed
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.timing import Result, timed
from svmstudio.engine.evaluation.grid import usual_axes
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.selection.ground import schedule
from svmstudio.engine.selection.procedure import lay_ground, sampler_for, select
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.steps import run
from svmstudio.estimators import SVMRFE
from svmstudio.jobs import pool
from tests.shared import load


def standardised(name):
    x, labels = load(name)
    return StandardScaler().fit_transform(x), np.unique(labels, return_inverse=True)[1]


def one_at_a_time(name):
    x, y = standardised(name)
    ours, theirs = SVMRFE(1), RFE(SVC(kernel="linear"), n_features_to_select=1)
    ours.fit(x, y)
    return Result(timed(lambda: ours.fit(x, y)), "RFE(SVC)", timed(lambda: theirs.fit(x, y)))


def their_descent(x, y, split, settings, order=None):
    """The ranking, and the balanced accuracy at each size."""
    (training, test), sizes = split, schedule(x.shape[1])
    active, gone, scores = np.arange(x.shape[1]) if order is None else order, [], []
    for size, following in zip(sizes, [*sizes[1:], 0], strict=True):
        z = x[:, active] * (x.shape[1] / size) ** 0.5
        model = SVC(class_weight="balanced", **settings).fit(z[training], y[training])
        right = model.predict(z[test]) == y[test]
        scores.append((right[y[test] == 0].mean() + right[y[test] == 1].mean()) / 2)
        if order is None and model.kernel == "linear":
            active = active[np.argsort(-(model.coef_[0] ** 2))]
        elif order is None:
            vectors, beta = model.support_vectors_, model.dual_coef_[0]
            whole = squareform(pdist(vectors, "sqeuclidean"))
            rest = (whole - (v[:, None] - v) ** 2 for v in vectors.T)
            active = active[
                np.argsort([beta @ np.exp(-model.gamma * each) @ beta for each in rest])
            ]
        active, gone = active[:following], [*active[following:], *gone]
    return np.array(gone), np.array(scores)


def their_procedure(samples, recipe):
    """The pairs and the grid are ours, so that both do the same work."""
    ground, x, y = lay_ground(samples, recipe)[1], samples.x, samples.y
    grid = {a.name: a.values for a in usual_axes(ground.samples, ground.spec, recipe.searched)}
    model = SVC(kernel=recipe.values["kernel"], class_weight="balanced")
    search = GridSearchCV(model, grid, scoring="balanced_accuracy", n_jobs=-1, refit=False)
    settings = {"kernel": model.kernel, **search.fit(x, y).best_params_}
    sampler, sizes = sampler_for(ground, recipe), schedule(x.shape[1])
    splits = [sampler.draw(0, number) for number in range(recipe.resamples)]
    counts, ranks, each = np.zeros(x.shape[1]), np.zeros(x.shape[1]), Parallel(-1)
    for order, scores in each(delayed(their_descent)(x, y, split, settings) for split in splits):
        counts[order[: sizes[scores == scores.max()].min()]] += 1
        ranks[order] += np.arange(len(order))
    order = np.lexsort((ranks, -counts))
    each(delayed(their_descent)(x, y, split, settings, order) for split in splits)
    return order


def procedure(name, kernel, count):
    x, y = standardised(name)
    samples = Samples(x, y, np.arange(len(y)))
    small, recipe = (
        Recipe(Goal.CLASSIFY, {"kernel": kernel, "preset": "own", "resamples": m})
        for m in (4, count)
    )
    run(select(samples, small, pool.spread))
    their_procedure(samples, small)
    times = [perf_counter()]
    ours = run(select(samples, recipe, pool.spread)).order
    times.append(perf_counter())
    theirs = their_procedure(samples, recipe)
    seconds, baseline = np.diff([*times, perf_counter()])
    shared = len(set(ours[:5]) & set(theirs[:5]))
    return Result(seconds, "the same with SVC and joblib", baseline, f"{shared} of the top 5 agree")


def cases():
    for name in ("colon_alon", "srbct_khan", "sonar"):
        yield f"rfe-{name.partition('_')[0]}", partial(one_at_a_time, name)
    yield "procedure-colon-1000", partial(procedure, "colon_alon", "linear", 1000)
    yield "procedure-saheart-rbf-300", partial(procedure, "saheart", "rbf", 300)
