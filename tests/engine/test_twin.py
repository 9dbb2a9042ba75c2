import numpy as np
import pytest
import quadprog

from svmstudio.data.generators import GENERATORS
from svmstudio.estimators import TwinSVC
from tests.awkward import fitted, kernel_matrix


def dense_twin(features, y, k, c, ridge):
    """One quadprog call on the textbook dual, with the bias as a column of ones."""
    design = np.column_stack([features, np.ones(len(y))])
    own, others = design[y == k], design[y != k]
    penalty = np.diag([ridge] * features.shape[1] + [0])
    solved = np.linalg.solve(own.T @ own + penalty, others.T)
    m = len(others)
    constraints, limits = np.hstack([np.eye(m), -np.eye(m)]), np.repeat([0, -c], m).astype(float)
    alpha = quadprog.solve_qp(others @ solved + 1e-9 * np.eye(m), np.ones(m), constraints, limits)[
        0
    ]
    return -design @ solved @ alpha


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "exponential", "spline", "rbf*linear"])
@pytest.mark.parametrize(("classes", "d"), [(2, 2), (3, 4), (2, 120)])
@pytest.mark.parametrize("c", [0.01, 1.0])
def test_planes_equal_one_dense_solve(kernel, classes, d, c):
    rng = np.random.default_rng(d)
    y = np.arange(70) % (classes + 1) % classes  # unequal sizes
    x = rng.normal(size=(70, d)) + y[:, None]
    model = TwinSVC(kernel=kernel, C=c, coef0=1).fit(x, y)
    values, vectors = np.linalg.eigh(kernel_matrix(model.model_.kernel, x, x))
    features = vectors * np.sqrt(np.maximum(values, 0))
    for k in range(classes):
        expected = dense_twin(features, y, k, c * np.sum(y == k) / np.sum(y != k), 0.3)
        assert model.plane_values(x)[:, k] == pytest.approx(expected, abs=1e-5)
        w = np.linalg.lstsq(features, expected - model.intercept_[k], rcond=1e-6)[0]
        assert model.model_.fit.duals[k].norm == pytest.approx(np.linalg.norm(w), rel=1e-2)
    assert (model.predict(x) == abs(model.plane_values(x)).argmin(axis=1)).all()


def test_each_penalty_can_be_set_and_distance_is_an_option():
    data = GENERATORS["multi-class"](size=80)
    model = TwinSVC(kernel="linear", penalties={2: 5.0}, nearest="distance").fit(data.x, data.y)
    values = model.plane_values(data.x)
    assert values[:, 2] == pytest.approx(dense_twin(data.x, data.y, 2, 5.0, 0.3), abs=1e-5)
    distances = abs(values) / np.linalg.norm(model.coef_, axis=1)
    assert (model.predict(data.x) == distances.argmin(axis=1)).all()


def test_planes_move_with_the_data():
    data, far = GENERATORS["cross"](), np.array([1e5, -3e4])
    here, there = (TwinSVC(kernel="linear").fit(x, data.y) for x in (data.x, data.x + far))
    assert there.plane_values(data.x + far) == pytest.approx(here.plane_values(data.x), abs=1e-6)


def test_class_weights_favour_the_class_without_counting_sizes_twice():
    data = GENERATORS["imbalanced"](size=400)

    def claimed(weights):
        return (
            TwinSVC(kernel="linear", class_weight=weights).fit(data.x, data.y).predict(data.x).sum()
        )

    assert claimed({0: 0.1}) > claimed(None) > claimed({1: 0.01})
    assert claimed("balanced") == pytest.approx(claimed(None), abs=8)


def test_the_default_draws_the_cross_where_a_linear_svm_cannot():
    def accuracy(variant, seed):
        data = GENERATORS["cross"](seed=seed)
        model = fitted(data.samples, variant, kernel="linear")
        return np.mean(model.rule.decide(model.at(data.x))[0] == data.y)

    assert min(accuracy("twin", seed) for seed in range(10)) > 0.95
    assert 0.65 < np.mean([accuracy("svc", seed) for seed in range(10)]) < 0.75
