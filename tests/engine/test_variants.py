"""Each variant against scikit-learn where it has one, and otherwise a dense textbook solve."""

import tracemalloc

import numpy as np
import pytest
import quadprog
from sklearn import datasets, svm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif
from sklearn.metrics import normalized_mutual_info_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from svmstudio import estimators
from svmstudio.data.generators import GENERATORS
from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.model import fit_model
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.rules import NONE
from svmstudio.engine.samples import Goal
from svmstudio.engine.solver import Outcome
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from tests.awkward import fitted, kernel_matrix, samples_of

CANCER = scale(datasets.load_breast_cancer().data), datasets.load_breast_cancer().target
WINE = scale(datasets.load_wine().data), datasets.load_wine().target
DIABETES = tuple(map(scale, datasets.load_diabetes(return_X_y=True)))


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(
    ("name", "settings", "data"),
    [
        ("NuSVC", {"nu": 0.2}, CANCER),
        ("NuSVC", {"nu": 0.5, "decision_function_shape": "ovo"}, WINE),
        ("SVR", {}, DIABETES),
        ("SVR", {"C": 5, "epsilon": 0.4}, DIABETES),
        ("NuSVR", {}, DIABETES),
        ("NuSVR", {"C": 5, "nu": 0.2}, DIABETES),
        ("OneClassSVM", {"nu": 0.1}, (WINE[0] / 3 + 1, None)),
        ("OneClassSVM", {}, (WINE[0] / 3 + 1, None)),
    ],
)
def test_agrees_with_scikit_learn(name, settings, data, kernel):
    x, y = data
    settings = {**settings, "kernel": kernel, "gamma": "auto"}
    ours = getattr(estimators, name)(**settings).fit(x, y)
    theirs = getattr(svm, name)(**settings, tol=1e-9).fit(x, y)
    method = "predict" if "SVR" in name else "decision_function"
    assert ours.kkt_violation_ <= 1e-6
    assert getattr(ours, method)(x) == pytest.approx(getattr(theirs, method)(x), abs=1e-4)
    assert ours.support_.tolist() == theirs.support_.tolist()
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-4)
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_, abs=2e-3)


def test_a_sigmoid_fit_is_called_a_local_optimum_and_matches_where_it_is_convex():
    settings = {"kernel": "sigmoid", "gamma": 0.005, "coef0": -1}
    ours, theirs = (
        estimators.SVC(**settings).fit(*CANCER),
        svm.SVC(**settings, tol=1e-9).fit(*CANCER),
    )
    assert ours.model_.fit.status.outcome == Outcome.LOCAL_OPTIMUM
    assert ours.decision_function(CANCER[0]) == pytest.approx(
        theirs.decision_function(CANCER[0]), abs=1e-4
    )


@pytest.mark.parametrize(
    "kernel", ["exponential", "anova", "fourier", "spline", "bspline", "rbf+poly"]
)
def test_other_kernels_agree_with_a_precomputed_matrix(kernel):
    x, y = datasets.make_moons(150, noise=0.3, random_state=0)
    ours = estimators.SVC(kernel=kernel, degree=2).fit(x, y)
    matrix = kernel_matrix(ours.model_.kernel, x, x)
    theirs = svm.SVC(kernel="precomputed", tol=1e-9).fit(matrix, y)
    assert ours.decision_function(x) == pytest.approx(theirs.decision_function(matrix), abs=1e-4)


def test_every_kernel_can_be_searched_over():
    x, y = datasets.make_circles(120, noise=0.1, factor=0.4, random_state=0)
    kernels = [*(key for key in KERNELS if key not in ("sum", "product")), "rbf+linear", "rbf*poly"]
    search = GridSearchCV(estimators.SVC(), {"kernel": kernels}, error_score="raise").fit(x, y)
    scores = dict(zip(kernels, search.cv_results_["mean_test_score"], strict=True))
    assert scores["linear"] < 0.7 < 0.95 < search.best_score_


def test_nu_is_held_to_what_is_feasible_and_a_vanishing_margin_is_explained():
    data = GENERATORS["imbalanced"]()
    assert fitted(data.samples, "nu-svc", nu=0.9).values["nu"] == pytest.approx(0.2)
    with pytest.raises(ValueError, match=r"at most 0\.2"):
        estimators.NuSVC().fit(data.x, data.y)
    with pytest.raises(SettingError, match=r"margin vanishes.*Raise ν"):
        fitted(GENERATORS["overlapping"]().samples, "nu-svc", kernel="linear", nu=0.02)


def ridge(matrix, targets, softness):
    """Suykens' bordered system."""
    n = len(targets)
    system = np.block(
        [[np.zeros((1, 1)), np.ones((1, n))], [np.ones((n, 1)), matrix + np.diag(softness)]]
    )
    b, *u = np.linalg.solve(system, np.append(0, targets))
    return matrix @ u + b


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "exponential"])
@pytest.mark.parametrize("d", [1, 10, 500])
def test_least_squares_variants_solve_their_systems(kernel, d):
    y = (np.arange(300) % 3 == 0).astype(int)
    x = np.random.default_rng(d).normal(size=(300, d)) + y[:, None]
    model = estimators.LSSVC(kernel=kernel, C=3, class_weight={1: 2}).fit(x, y)
    matrix = kernel_matrix(model.model_.kernel, x, x)
    assert model.decision_function(x) == pytest.approx(
        ridge(matrix, 2 * y - 1, 1 / (3 + 3 * y)), abs=1e-6
    )
    planes = estimators.TwinSVC(kernel=kernel, loss="squared").fit(x, y).plane_values(x)
    for k, c in enumerate([2, 0.5]):
        expected = ridge(matrix, np.where(y == k, 0, -1), 0.3 / np.where(y == k, 1, c))
        assert planes[:, k] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("source", ["correlation", "full", "information", "importance", "learned"])
def test_the_modified_svm_equals_a_dense_primal_solve(source):
    x, y = CANCER[0][::5, :8], CANCER[1][::5]
    model = estimators.ModifiedSVC(source=source, sigma=0.7).fit(x, y)
    (n, d), signs = x.shape, 2.0 * y - 1
    quadratic = 1e-9 * np.eye(d + 1 + n)
    quadratic[:d, :d] = np.diag(model.A_) if model.A_.ndim == 1 else model.A_
    margins = np.column_stack([signs[:, None] * x, signs, np.eye(n)])
    constraints = np.vstack([margins, np.eye(d + 1 + n)[d + 1 :]]).T
    linear = np.repeat([0.0, -1.0], [d + 1, n])
    solution = quadprog.solve_qp(quadratic, linear, constraints, np.repeat([1.0, 0.0], n))[0]
    assert np.append(model.coef_, model.intercept_) == pytest.approx(solution[: d + 1], abs=1e-4)
    plain = estimators.SVC(kernel="linear").fit(x, y)
    assert estimators.ModifiedSVC(source=source, sigma=0).fit(x, y).coef_ == pytest.approx(
        plain.coef_
    )


def test_each_a_matrix_follows_its_definition():
    x, y = CANCER[0][:125, :6], CANCER[1][:125]
    r = np.corrcoef(x.T)
    bins = x.argsort(axis=0).argsort(axis=0) // 25
    shared = [
        [normalized_mutual_info_score(a, b, average_method="geometric") for a in bins.T]
        for b in bins.T
    ]

    def a(source, **more):
        return estimators.ModifiedSVC(source=source, sigma=2, **more).fit(x, y).A_

    assert a("correlation") == pytest.approx(1 + 2 * (abs(r).sum(axis=0) - 1))
    assert a("full") == pytest.approx(np.eye(6) + 2 * r**2)
    assert a("information") == pytest.approx(1 + 2 * (np.sum(shared, axis=0) - 1), rel=0.05)
    assert a("importance").argsort().tolist() == (-f_classif(x, y)[0]).argsort().tolist()
    assert a("importance", importances=[1, 2, 1, 1, 1, 4]) == pytest.approx(
        [1, 1 / 4, 1, 1, 1, 1 / 16]
    )


def test_repeating_a_feature_changes_nothing_under_the_default_a():
    rng = np.random.default_rng(0)
    x = 10 * np.linalg.qr(scale(rng.normal(size=(100, 4))))[0]  # exactly uncorrelated
    y = x[:, 0] + x[:, 1] + rng.normal(size=100) > 0
    repeated = x[:, [0, 0, 0, 0, 0, 1, 2, 3]]

    def change(model):
        return abs(
            model.fit(x, y).decision_function(x)
            - model.fit(repeated, y).decision_function(repeated)
        )

    assert change(estimators.ModifiedSVC(C=0.05)).max() < 1e-6
    assert change(estimators.SVC(kernel="linear", C=0.05)).max() > 0.1


def test_the_learned_a_drives_redundant_weights_to_zero():
    def used(model):
        w = abs(model.fit(*CANCER).coef_)
        return np.sum(w > 0.02 * w.max())

    assert (
        used(estimators.ModifiedSVC(source="learned", C=0.05))
        <= 15
        < 25
        <= used(estimators.SVC(kernel="linear", C=0.05))
    )


def test_a_diagonal_a_never_holds_a_square_matrix():
    x = np.random.default_rng(0).normal(size=(40, 8000))
    tracemalloc.start()
    estimators.ModifiedSVC().fit(x, np.arange(40) % 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 8000**2 / 2


def test_the_apps_regression_is_indifferent_to_the_targets_units():
    data = GENERATORS["wave"]()
    samples = data.samples_for(Goal.REGRESS)
    large = data.moved(np.arange(200), data.x * [1, 500] + [0, 1e4]).samples_for(Goal.REGRESS)
    small, big = fitted(samples, "svr"), fitted(large, "svr")
    assert big.at(large.x) == pytest.approx(500 * small.at(samples.x) + 1e4, abs=0.01)
    assert big.fit.epsilon == pytest.approx(0.1 * large.target.std())


def test_the_nu_svr_tube_leaves_about_nu_outside():
    fit = fitted(GENERATORS["wave"]().samples_for(Goal.REGRESS), "nu-svr", nu=0.25).fit
    assert (
        np.mean(abs(fit.residuals) > fit.epsilon + 1e-5)
        <= 0.25
        <= np.mean(abs(fit.residuals) > fit.epsilon - 1e-5)
    )


@pytest.mark.parametrize("example", ["overlapping", "multi-class"])
@pytest.mark.parametrize(
    ("key", "peer"), [("lda", LinearDiscriminantAnalysis), ("knn", KNeighborsClassifier)]
)
def test_baselines_predict_as_scikit_learn_does(key, peer, example):
    data, new = GENERATORS[example](noise=0.8), GENERATORS[example](noise=0.8, seed=2)
    model = fitted(data.samples, key)
    assert (model.predict(model.at(new.x)) == peer().fit(data.x, data.y).predict(new.x)).all()


@pytest.mark.parametrize(
    ("key", "example"), [("perceptron", "separable"), ("mlp", "circles"), ("simca", "cross")]
)
def test_baselines_learn_what_they_should(key, example):
    model, new = fitted(GENERATORS[example]().samples, key), GENERATORS[example](seed=2)
    assert np.mean(model.predict(model.at(new.x)) == new.y) > 0.9


def test_simcas_limit_holds_its_share_and_rejects_strangers():
    rng = np.random.default_rng(0)
    y = np.arange(4000) % 2
    x = rng.normal(size=(4000, 5)) * [9, 5, 1, 1, 1] + 30 * y[:, None]
    model = fitted(samples_of(x[:2000], y[:2000]), "simca", components=2)
    assert np.mean(model.predict(model.at(x[2000:])) == NONE) == pytest.approx(0.05, abs=0.015)
    assert model.predict(model.at(np.full((1, 5), -50.0))) == NONE


def test_an_approximated_kernel_is_not_called_optimal(monkeypatch):
    monkeypatch.setattr("svmstudio.engine.variants.ridge._MOST_DIRECT", 100)
    monkeypatch.setattr("svmstudio.engine.kernels.factor._MOST_VALUES", 200 * 50)
    for variant in ("ls-svc", "twin"):
        fit = fitted(GENERATORS["moons"]().samples, variant, kernel="rbf", gamma=20).fit
        assert fit.status.outcome == Outcome.APPROXIMATE
        assert "approximated by 50 of the rows" in fit.notes[0]


def test_on_a_wide_table_the_charts_show_the_leading_features():
    spec = ModelSpec.of("modified", source="full")
    model = run(fit_model(samples_of(*CANCER), spec, shown=True))
    heat, bars = model.fit.charts()
    assert len(heat.features) == 12
    assert abs(model.fit.surfaces.w[0]).argmax() in heat.features
    assert heat.matrix == pytest.approx(
        np.eye(12) + np.corrcoef(CANCER[0][:, heat.features].T) ** 2
    )
    control = estimators.SVC(kernel="linear").fit(*CANCER).coef_[0]
    assert bars.series["Without A"] == pytest.approx(control[heat.features], abs=1e-5)
