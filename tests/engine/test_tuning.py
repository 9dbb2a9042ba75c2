from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets, svm
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmstudio.engine.evaluation import lines
from svmstudio.engine.evaluation.folds import stratified_folds
from svmstudio.engine.evaluation.grid import Axis, tunable, usual_axes
from svmstudio.engine.evaluation.trial import Entrant, learn, trial
from svmstudio.engine.evaluation.tuning import Method, search
from svmstudio.engine.kernels.base import GAMMA
from svmstudio.engine.samples import Goal
from svmstudio.engine.solver import path
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.engine.variants import VARIANTS
from svmstudio.engine.variants.base import PENALTY
from tests.awkward import samples_of

CS, GAMMAS = (0.1, 1.0, 10.0, 100.0), (0.01, 0.1, 1.0)
AXES = Axis(PENALTY, CS), Axis(GAMMA, GAMMAS)


def table(classes=3, seed=0, n=150):
    x, y = (
        datasets.make_classification(
            n, 6, n_informative=4, n_classes=classes, weights=[0.6], flip_y=0.05, random_state=seed
        )
        if classes == 2
        else datasets.make_classification(n, 6, n_informative=4, n_classes=3, random_state=seed)
    )
    return samples_of(x * np.arange(1, 7) ** 3, y, plane=False)


def theirs(model, scoring, folds):
    name = type(model).__name__.lower()
    grid = {f"{name}__C": CS, f"{name}__gamma": GAMMAS}
    return GridSearchCV(make_pipeline(StandardScaler(), model), grid, scoring=scoring, cv=folds)


def fold_scores(fitted):
    return np.array([fitted.cv_results_[f"split{k}_test_score"] for k in range(5)]).reshape(5, 4, 3)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("classes", "aim", "scoring", "weights"),
    [
        (3, "accuracy", "accuracy", None),
        (2, "balanced", "balanced_accuracy", {0: 1, 1: 2.1}),
        (2, "auc", "roc_auc", None),
    ],
)
def test_fold_scores_and_the_choice_are_grid_search_cvs(
    classes, aim, scoring, weights, compiled, monkeypatch
):
    monkeypatch.setattr(lines, "_MOST_STORED", 1e9 * compiled)
    samples, spec = (
        table(classes),
        ModelSpec.of("svc", class_weight="custom", weights=weights or {}),
    )
    ours = run(search(samples, spec, Method(aim, refine=False, axes=AXES)))
    model = svm.SVC(tol=1e-9, class_weight=weights)
    expected = theirs(model, scoring, stratified_folds(samples.y)).fit(samples.x, samples.y)
    assert ours.scores == pytest.approx(fold_scores(expected), abs=1e-9)
    assert {f"svc__{name}": v for name, v in ours.best[0].items()} == expected.best_params_


def test_both_solvers_agree_where_no_multiplier_is_free(monkeypatch):
    """Balanced weights and a small C put them all on their bounds, and leave the bias a range."""
    job = table(2), ModelSpec.of("svc", class_weight="balanced"), Method(refine=False, axes=AXES)
    compiled = run(search(*job)).scores
    monkeypatch.setattr(lines, "_MOST_STORED", 0)
    assert compiled == pytest.approx(run(search(*job)).scores)


def test_regression_scores_are_grid_search_cvs():
    samples = table()
    target = samples.x[:, 0] + np.sin(samples.x[:, 1] / 8)
    samples = replace(samples, y=0 * samples.y, target=target)
    ours = run(
        search(samples, ModelSpec.of("svr", target_scaling="none"), Method(refine=False, axes=AXES))
    )
    expected = theirs(svm.SVR(tol=1e-9), "neg_root_mean_squared_error", stratified_folds(samples.y))
    assert ours.scores == pytest.approx(fold_scores(expected.fit(samples.x, target)), abs=1e-4)


def test_double_cross_validation_is_grid_search_cv_inside_each_fold():
    samples, method = table(seed=1), Method("accuracy", refine=False, axes=AXES)
    for training, test in stratified_folds(samples.y):
        ours = run(trial(samples, (training, test), Entrant("", ModelSpec(), True), method, 0))
        x, y = samples.x[training], samples.y[training]
        expected = theirs(svm.SVC(tol=1e-9), "accuracy", stratified_folds(y)).fit(x, y)
        assert list(ours.chosen.values()) == list(expected.best_params_.values())
        assert np.array_equal(ours.predicted, expected.predict(samples.x[test]))


@pytest.mark.parametrize("patience", [60, 0])
@pytest.mark.parametrize("seed", range(25))
def test_every_problem_on_a_path_meets_the_kkt_conditions(seed, patience, monkeypatch):
    """The identity in the further columns makes the values there show β itself."""
    monkeypatch.setattr(path, "_PATIENCE", patience)  # with none, quadprog solves them all
    if not patience:
        monkeypatch.setattr(path, "_follow", lambda *arguments: arguments[4])
    rng = np.random.default_rng(seed)
    n = int(rng.integers(4, 120))
    x = rng.normal(size=(n, rng.integers(1, 9))).round(rng.integers(3))  # with repeats
    signs = np.append([1.0, -1], np.sign(x[2:, 0] + rng.normal(size=n - 2) + 0.01))
    kernel = pairwise_kernels(x, metric=["linear", "rbf", "poly"][seed % 3])
    ends, penalties = signs * rng.uniform(0.5, 2, n), 4.0 ** np.arange(-3, 6)
    block = np.hstack([kernel, np.eye(n), np.zeros((n, 1))])
    values, failed = run(path.along_penalties(block, -signs, ends, penalties, 1e-6))
    assert not len(failed)
    for penalty, line in zip(penalties, values, strict=True):
        b, near = line[-1], 1e-9 * penalty
        share = (beta := line[n:-1] - b) / ends
        lead = signs * (kernel @ beta + b)
        assert abs(beta.sum()) < 100 * near
        assert -near < share.min() <= share.max() < penalty + near
        assert (lead[share > near] < 1 + 1e-4).all()
        assert (lead[share < penalty - near] > 1 - 1e-4).all()


@pytest.mark.parametrize("variant", [key for key, v in VARIANTS.items() if v.goal != Goal.ENCLOSE])
def test_every_variant_with_something_to_tune_can_be_tuned(variant):
    samples, spec = table(2, n=50), ModelSpec(variant)
    if spec.goal == Goal.REGRESS:
        samples = replace(samples, y=0 * samples.y, target=samples.x[:, 0])
    axes = [Axis(a.parameter, a.values[2:4]) for a in usual_axes(samples, spec)]
    assert (
        bool(axes) == (variant not in ("lda", "perceptron")) == bool(tunable(spec, samples.context))
    )
    if axes:
        found = run(search(samples, spec, Method(axes=tuple(axes), folds=2, refine=False)))
        assert np.isfinite(found.scores).all()


def test_the_usual_grid_follows_the_scale_of_the_data():
    samples, spec = table(), ModelSpec.of("svc", scaling="none")
    plain, large = (usual_axes(replace(samples, x=samples.x * k), spec)[1] for k in (1, 1024))
    assert np.divide(plain.values, large.values) == pytest.approx(1024**2)


def test_the_finer_pass_surrounds_the_best_cell_and_never_does_worse():
    found = run(search(table(), ModelSpec(), Method()))
    coarse = replace(found, fine=None).best
    assert found.fine.settings((2, 2)) == pytest.approx(coarse[0])
    assert found.fine.means[2, 2] == pytest.approx(coarse[1])
    assert found.best[1] >= coarse[1]


@pytest.mark.parametrize(
    "spec",
    [
        ModelSpec.of("svc", bias="sweep", target="sensitivity"),
        ModelSpec.of("modified", bias="sweep", imputing="median"),
    ],
)
def test_nothing_about_a_test_fold_changes_what_is_learned_for_it(spec):
    samples = table(2, n=60)
    samples.x[::7, 2] = np.nan
    split, method = stratified_folds(samples.y)[0], Method(refine=False, axes=AXES[:1])
    x, y, (probe, *altered) = samples.x.copy(), samples.y.copy(), split[1]
    x[altered], y[split[1]] = 1e6, 1 - y[split[1]]
    entrant = Entrant("", spec, tune=True)
    before, after = (
        run(trial(s, split, entrant, method, 0)) for s in (samples, replace(samples, x=x, y=y))
    )
    assert (before.chosen, before.support) == (after.chosen, after.support)
    assert before.scores[1, 0] == after.scores[1, 0]
    model, _ = run(learn(samples.take(split[0]), entrant, method, 0))
    assert before.predicted[0] == model.predict(model.at(x[[probe]]))[0]
