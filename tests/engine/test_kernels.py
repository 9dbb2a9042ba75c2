import numpy as np
import pytest
from scipy import sparse

from svmstudio.engine.kernels import KERNELS, fit_kernel, kernel_choice
from svmstudio.engine.kernels.base import grid_points
from svmstudio.engine.kernels.factor import factorise, positive_part
from svmstudio.engine.kernels.gaussian import Gaussian
from svmstudio.engine.kernels.loops import finished
from svmstudio.engine.parameters import resolve
from svmstudio.engine.steps import run
from tests.awkward import kernel_matrix


def default_kernel(key, x):
    return fit_kernel(resolve([kernel_choice(key)], {}), x)


@pytest.mark.parametrize("key", KERNELS)
@pytest.mark.parametrize("d", [1, 2, 7, 60, 300])
def test_every_route_gives_the_textbook_values(key, d):
    rng = np.random.default_rng(d)
    a, b, weights = rng.normal(size=(150, d)), rng.normal(size=(37, d)), rng.normal(size=(37, 3))
    kernel, rows, columns = default_kernel(key, a), rng.permutation(150), np.arange(37)
    expected = kernel_matrix(kernel, a[rows], b)
    close = lambda value: pytest.approx(value, rel=1e-9, abs=1e-10)  # noqa: E731
    for left, right in (
        (a, b),
        (sparse.csr_array(a), sparse.csr_array(b)),
        (sparse.csr_array(a), b),
    ):
        assert kernel.block(left, rows, right, columns) == close(expected)
        assert kernel.product(left, rows, right, columns, weights) == close(expected @ weights)
        assert kernel.product(left, rows, right, columns, weights[:, 0]) == close(
            expected @ weights[:, 0]
        )
        assert kernel.diagonal(right) == close(kernel_matrix(kernel, b, b).diagonal())


@pytest.mark.parametrize("key", KERNELS)
def test_the_grid_shortcut_equals_point_by_point(key):
    rng = np.random.default_rng(0)
    vectors, weights = rng.normal(size=(30, 2)), rng.normal(size=(30, 2))
    weights[:10, 1] = 0
    xs, ys, kernel = np.linspace(-3, 4, 41), np.linspace(-4, 2, 23), default_kernel(key, vectors)
    expected = kernel_matrix(kernel, grid_points(xs, ys), vectors) @ weights
    assert (
        pytest.approx(expected, abs=1e-9)
        == kernel.on_grid(xs, ys, vectors, weights).reshape(2, -1).T
    )


def test_the_compiled_exponential_is_accurate_over_its_range():
    x = np.sqrt(np.linspace(0, 200, 5000))[:, None]
    squares, values = x[:, 0] ** 2, np.empty(len(x))
    finished(Gaussian(1.0).formula, squares, values, 1.0, 0.0)
    assert values == pytest.approx(np.exp(-squares), rel=2e-15, abs=0)
    # The Gaussian's own loop rounds its exponent once more, as multiplying by γ would.
    own = Gaussian(1.0).block(x, np.arange(1), x, np.arange(len(x)))[0]
    assert (abs(own / np.exp(-squares) - 1) <= 2.3e-16 * (3 + squares)).all()


@pytest.mark.parametrize(("gamma", "low_rank"), [(0.2, True), (200.0, False)])
def test_the_factor_reproduces_the_kernel(gamma, low_rank):
    x, kernel = np.random.default_rng(0).normal(size=(500, 2)), Gaussian(gamma)
    factor = run(factorise(kernel, x))
    assert abs(factor.features @ factor.features.T - kernel_matrix(kernel, x, x)).max() < 1e-9
    assert (len(factor.pivots) < 200) == low_rank
    assert factor.residual == 0


def test_a_capped_factor_reports_what_it_leaves_out():
    factor = run(
        factorise(Gaussian(20.0), np.random.default_rng(0).normal(size=(500, 2)), limit=50)
    )
    assert factor.features.shape == (500, 50)
    assert factor.residual == pytest.approx(1 - (factor.features**2).sum() / 500)


@pytest.mark.parametrize("key", [key for key in KERNELS if key != "sigmoid"])
@pytest.mark.parametrize("d", [1, 2, 60])
def test_positive_semi_definite_and_neither_huge_nor_vanishing(key, d):
    rng, rows = np.random.default_rng(d), np.arange(120)
    x = rng.normal(size=(120, d))
    kernel = default_kernel(key, x[:60])
    x[-10:] *= 3  # beyond the range that it was fitted on
    matrix = kernel.block(x, rows, x, rows)
    values = np.linalg.eigvalsh(matrix)
    assert values[0] > -1e-10 * values[-1]
    assert np.median(matrix.diagonal()) < 1e4
    assert np.mean(abs(matrix[:60, 60:110])) > 0.01 * np.median(matrix.diagonal())


@pytest.mark.parametrize("order", [0, 1, 2, 3])
def test_b_splines_of_every_order(order):
    x, rows = np.random.default_rng(0).normal(size=(50, 3)), np.arange(50)
    kernel = fit_kernel({"kernel": "bspline", "order": order, "gamma": 0.8}, x)
    assert kernel.block(x, rows, x, rows) == pytest.approx(kernel_matrix(kernel, x, x), abs=1e-12)


def test_an_indefinite_kernel_contributes_its_positive_part():
    x = np.random.default_rng(0).normal(size=(200, 2))
    kernel = default_kernel("sigmoid", x)
    values, vectors = np.linalg.eigh(matrix := kernel_matrix(kernel, x, x))
    factor = run(positive_part(kernel, x))
    assert values[0] < -1
    assert factor.features @ factor.features.T == pytest.approx(
        vectors * values.clip(0) @ vectors.T, abs=1e-6
    )
    assert matrix @ factor.expansion(np.eye(factor.features.shape[1])) == pytest.approx(
        factor.features, abs=1e-6
    )
