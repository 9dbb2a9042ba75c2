from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.decomposition import PCA

from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.overlays import Window
from svmstudio.engine.picture import Detail, draw
from svmstudio.engine.projection import Kind, Naming, View, project
from svmstudio.engine.samples import Goal
from svmstudio.engine.variants import VARIANTS
from tests.awkward import fitted, samples_of

X, Y = load_wine(return_X_y=True)
NAMES = Naming([f"f{j}" for j in range(13)], {0: "a", 1: "b", 2: "c"}, "t")
CLASSIFIERS = [key for key, v in VARIANTS.items() if v.goal == Goal.CLASSIFY and key != "simca"]


def seen(samples, model, view):
    projection = project(
        model, samples, np.arange(len(samples.y)), model.at(samples.x), view, NAMES
    )
    assert draw(projection.model, Window(-1, 1, -1, 1), Detail(16, 1e9)).curves
    return projection


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_pair_of_features_is_a_slice_through_the_means(kernel):
    samples = samples_of(X, Y, plane=False)
    model = fitted(samples, kernel=kernel)
    projection = seen(samples, model, View(Kind.FEATURES, (9, 2)))
    at = np.tile(X.mean(axis=0), (len(X), 1))
    at[:, [9, 2]] = X[:, [9, 2]]
    assert np.array_equal(projection.points, X[:, [9, 2]])
    assert projection.model.at(projection.points) == pytest.approx(model.at(at), abs=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "anova"])
def test_components_are_scikit_learns(kernel):
    samples = samples_of(np.log(X) + 3, Y, plane=False)
    model, pca = fitted(samples, kernel=kernel, scaling="none"), PCA(2).fit(samples.x)
    projection = seen(samples, model, View(Kind.COMPONENTS))
    assert projection.points == pytest.approx(pca.transform(samples.x), abs=5e-3)
    back = pca.inverse_transform(projection.points)
    assert projection.model.at(projection.points) == pytest.approx(model.at(back), abs=0.02)
    assert f"{pca.explained_variance_ratio_[0]:.0%}" in projection.titles[0]


@pytest.mark.parametrize("bias", ["fitted", "sweep"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("variant", CLASSIFIERS)
def test_the_models_own_view_has_an_exact_boundary(variant, classes, bias):
    samples = samples_of(X[:, [1, 2, 3, 4]], np.minimum(Y, classes - 1), plane=False)
    model = fitted(samples, variant, bias=bias)
    projection = seen(samples, model, View(Kind.MODEL, subject=1))
    values = model.at(samples.x)
    real, clear = model.predict(values), model.rule.decide(values)[1] > 1e-9
    shown = projection.model.predict(projection.model.at(projection.points))
    assert 0 < (real == 1).sum() < len(real)
    assert np.array_equal((shown == 1)[clear], (real == 1)[clear])


def test_the_direction_across_a_linear_model_is_at_right_angles_to_it():
    samples = samples_of(X, Y > 0, plane=False)
    model = fitted(samples, kernel="linear")
    z, w = model.preparation.apply(X), model.fit.surfaces.w[0]
    expected = PCA(1).fit_transform(z - np.outer(z @ w, w) / (w @ w))[:, 0]
    assert seen(samples, model, View()).points[:, 1] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("kind", Kind)
def test_regression_always_has_its_target_upwards(kind):
    x, target = load_diabetes(return_X_y=True)
    samples = replace(samples_of(x, np.zeros(len(x)), plane=False), target=target)
    model = fitted(samples, "svr")
    projection = seen(samples, model, View(kind))
    assert np.array_equal(projection.points[:, 1], target)
    if kind == Kind.MODEL:
        assert projection.model.at(projection.points[:, :1]) == pytest.approx(model.at(x))
