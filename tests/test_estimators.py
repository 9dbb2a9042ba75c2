import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets, svm
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmstudio import estimators
from svmstudio.estimators import OVPSVC, SVC, TwinSVC
from tests.awkward import kernel_matrix, kkt_afresh, samples_of


def bundled(name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return scale(x), y


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "digits"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(("c", "weight"), [(0.1, None), (1, "balanced"), (10, {1: 0.5})])
def test_agrees_with_scikit_learn(name, kernel, c, weight):
    x, y = (part[:600] for part in bundled(name))
    settings = {"kernel": kernel, "C": c, "class_weight": weight, "decision_function_shape": "ovo"}
    ours, theirs = SVC(**settings).fit(x, y), svm.SVC(**settings, tol=1e-9).fit(x, y)
    assert ours.kkt_violation_ <= 1e-6
    if (name, kernel, c) == ("breast_cancer", "linear", 10):
        # LIBSVM keeps kernel values in float32, which here puts its own answer 1.3e-4 out.
        assert kkt_afresh(ours.model_, samples_of(x, y))[0] < 1e-10
    else:
        assert abs(ours.decision_function(x) - theirs.decision_function(x)).max() < 1e-4
    assert (ours.predict(x) == theirs.predict(x)).all()


@pytest.mark.parametrize("name", ["svmguide1_train", "banana", "spambase", "vehicle", "sonar"])
@pytest.mark.parametrize("c", [1, 10])
def test_agrees_with_scikit_learn_on_the_shared_sets(load, name, c):
    x, y = load(name)
    x, settings = scale(x), {"C": c, "decision_function_shape": "ovo"}
    ours, theirs = SVC(**settings).fit(x, y), svm.SVC(**settings, tol=1e-9).fit(x, y)
    assert abs(ours.decision_function(x) - theirs.decision_function(x)).max() < 1e-4


@pytest.mark.parametrize("c", [100, 10_000])
def test_at_a_large_c_the_objective_is_at_least_as_low(c):
    x, y = datasets.make_moons(500, noise=0.3, random_state=0)
    ours, theirs = SVC(C=c).fit(x, y), svm.SVC(C=c, tol=1e-9).fit(x, y)

    def objective(model):
        beta, vectors = model.dual_coef_[0], model.support_vectors_
        return (
            beta @ kernel_matrix(ours.model_.kernel, vectors, vectors) @ beta / 2 - abs(beta).sum()
        )

    assert ours.objective_[0] == pytest.approx(objective(ours), rel=1e-9)
    assert objective(ours) <= objective(theirs) * (1 - 1e-12)


@pytest.mark.parametrize("name", ["breast_cancer", "wine"])
def test_fitted_attributes_are_scikit_learns(name):
    x, y = bundled(name)
    y, weights = np.array(["c", "a", "b"])[y], np.random.default_rng(0).uniform(0.5, 2, len(y))
    ours = SVC(kernel="linear").fit(x, y, weights)
    theirs = svm.SVC(kernel="linear", tol=1e-9).fit(x, y, weights)
    for attribute in ("classes_", "support_", "n_support_", "support_vectors_", "class_weight_"):
        assert np.array_equal(getattr(ours, attribute), getattr(theirs, attribute)), attribute
    for attribute in ("dual_coef_", "coef_", "intercept_"):
        assert getattr(ours, attribute) == pytest.approx(getattr(theirs, attribute), abs=1e-4)
    assert ours.decision_function(x) == pytest.approx(theirs.decision_function(x), abs=1e-4)


def test_one_against_the_rest():
    x, y = bundled("wine")
    expected = OneVsRestClassifier(svm.SVC(tol=1e-9)).fit(x, y).decision_function(x)
    assert SVC(multi_class="ovr").fit(x, y).decision_function(x) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("estimator", [SVC, TwinSVC])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("d", [20, 400])
def test_sparse_input_gives_the_dense_answer(estimator, kernel, d):
    x = sparse.random_array((200, d), density=0.2, rng=0)
    y = np.arange(200) % 2
    expected = estimator(kernel=kernel).fit(x.toarray(), y).decision_function(x.toarray())
    assert estimator(kernel=kernel).fit(x, y).decision_function(x) == pytest.approx(
        expected, abs=1e-5
    )


def test_ovp_changes_only_the_intercept():
    x, y = datasets.make_classification(300, 5, weights=[0.9], class_sep=1.0, random_state=1)
    plain, shifted = SVC(kernel="linear").fit(x, y), OVPSVC(kernel="linear").fit(x, y)
    assert abs(plain.coef_).max() > 0.1
    assert shifted.shift_[0] > 0.1
    assert shifted.coef_ == pytest.approx(plain.coef_)
    assert shifted.intercept_ == pytest.approx(plain.intercept_ + shifted.shift_)
    assert shifted.decision_function(x) == pytest.approx(x @ shifted.coef_[0] + shifted.intercept_)


def test_an_impossible_hard_margin_warns():
    with pytest.warns(UserWarning, match="No hard margin was found"):
        SVC(kernel="linear", C=np.inf).fit([[0], [1], [2]], [0, 1, 0])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"C": 0}, "C must be above 0; got 0"),
        ({"kernel": "rfb"}, "kernel must be one of 'linear', .*; got 'rfb'"),
        ({"gamma": "wide"}, "gamma must be one of 'scale', 'auto'"),
        ({"kernel": "poly", "degree": 2.5}, "degree must be a whole number"),
        ({"kernel": "poly", "gamma": 1e200}, "overflow"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        SVC(**settings).fit([[0.0], [1.0]], [0, 1])


def exemptions(estimator):
    reason = 'As in scikit-learn\'s SVC, gamma="scale" counts each row once whatever its weight.'
    if isinstance(estimator, estimators.ModifiedSVC):
        reason = "A is learned from the rows as they are, whatever their weight."
    exempt = {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }
    if isinstance(estimator, OVPSVC):
        exempt["check_class_weight_classifiers"] = (
            "OVP evens out the classes whatever their weight."
        )
    return exempt


@parametrize_with_checks(
    [
        *(getattr(estimators, name)() for name in estimators.__all__ if name != "FromSettings"),
        TwinSVC(loss="squared"),
    ],
    expected_failed_checks=exemptions,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [SVC, OVPSVC, TwinSVC])
def test_a_weight_is_a_repeat(estimator):
    x, y = datasets.make_moons(80, noise=0.4, random_state=0)
    weights = np.random.default_rng(0).integers(4, size=80)
    weighted = estimator(gamma=1).fit(x, y, weights)
    repeated = estimator(gamma=1).fit(x.repeat(weights, axis=0), y.repeat(weights))
    assert weighted.decision_function(x) == pytest.approx(repeated.decision_function(x), abs=1e-4)


def test_zero_weights_and_balanced_classes_as_in_scikit_learn():
    x, y = datasets.make_moons((150, 60), noise=0.3, random_state=0)
    weights = (1 + 4 * y) * (x[:, 0] < 1.5)
    ours, theirs = SVC().fit(x, y, weights), svm.SVC(tol=1e-9).fit(x, y, weights)
    assert ours.decision_function(x) == pytest.approx(theirs.decision_function(x), abs=1e-4)
    ours = SVC(class_weight="balanced").fit(x, y, 1 + 4 * y)
    theirs = svm.SVC(class_weight="balanced", tol=1e-9).fit(x, y, 1 + 4 * y)
    assert ours.decision_function(x) == pytest.approx(theirs.decision_function(x), abs=1e-4)


def test_points_on_the_one_class_boundary_are_not_outliers():
    x, _ = datasets.make_moons(300, noise=0.3, random_state=0)
    assert np.mean(estimators.OneClassSVM(nu=0.01, gamma=5).fit_predict(x) == -1) <= 0.01


def test_a_target_of_tiny_numbers_is_still_fitted():
    x, _ = datasets.make_moons(100, noise=0.3, random_state=0)
    assert (
        estimators.SVR(C=1e-7, epsilon=1e-8).fit(x, 1e-7 * x[:, 0]).score(x, 1e-7 * x[:, 0]) > 0.95
    )


def test_nu_svc_on_unscaled_features():
    x, y = datasets.load_breast_cancer(return_X_y=True)
    assert estimators.NuSVC(kernel="linear", nu=0.05).fit(x, y).score(x, y) > 0.97
