from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    StandardScaler,
)
from sklearn.svm import SVC

from svmstudio.engine.evaluation.folds import stratified_folds
from svmstudio.engine.model import out_of_fold
from svmstudio.engine.parameters import SettingError, Trait, resolve
from svmstudio.engine.preparation import PREPARATION, Preparation
from svmstudio.engine.samples import Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.engine.variants import VARIANTS
from tests.awkward import fitted


def mixed(seed, n=120):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2
    x = np.column_stack([rng.lognormal(y, size=(3, n)).T, rng.choice(4, n, p=[0.1, 0.2, 0.6, 0.1])])
    x[rng.random(x.shape) < 0.1] = np.nan
    return Samples(x, y, np.arange(n), categories=np.array([3]))


def reference(imputing="mean", scaling="standard", transform="none"):
    scaler = {"standard": StandardScaler(), "range": MinMaxScaler((-1, 1)), "none": None}[scaling]
    logged = FunctionTransformer(np.log10) if transform == "log" else None
    numbers = make_pipeline(SimpleImputer(strategy=imputing), logged, scaler)
    coder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    kinds = make_pipeline(SimpleImputer(strategy="most_frequent"), coder)
    return make_column_transformer((numbers, [0, 1, 2]), (kinds, [3]))


@pytest.mark.parametrize("transform", ["none", "log"])
@pytest.mark.parametrize("scaling", ["standard", "range", "none"])
@pytest.mark.parametrize("imputing", ["mean", "median"])
def test_new_rows_are_prepared_as_scikit_learn_does(imputing, scaling, transform):
    values = {"imputing": imputing, "scaling": scaling, "transform": transform}
    training, new = mixed(0), mixed(1).x
    new[0, 3] = 9  # a category that was never seen
    ours = Preparation.learn(resolve(PREPARATION, values), training).apply(new)
    assert ours == pytest.approx(reference(**values).fit(training.x).transform(new))


def test_every_fold_learns_its_own_preparation():
    samples = mixed(2)
    held = run(out_of_fold(samples, ModelSpec.of("svc", gamma=0.3)))
    pipeline = make_pipeline(reference(), SVC(gamma=0.3, tol=1e-9))
    expected = [
        pipeline.fit(samples.x[train], samples.y[train]).decision_function(samples.x[test])
        for train, test in stratified_folds(samples.y)
    ]
    assert held.scored.values[0] == pytest.approx(np.concatenate(expected), abs=1e-5)


def test_an_excluded_column_changes_nothing():
    samples = replace(mixed(3), ignored=np.array([1]))
    other = samples.x.copy()
    other[:, 1] = samples.y
    assert np.array_equal(
        fitted(samples).at(samples.x), fitted(replace(samples, x=other)).at(other)
    )


def thin():
    x = sparse.random_array((60, 300), density=0.05, format="csr", rng=0)
    y = np.arange(60) % 2
    return Samples(x, y, np.arange(60), traits=Trait.SPARSE | Trait.VAST, target=y * 1.0)


def test_a_sparse_table_is_scaled_without_being_filled_in():
    samples = thin()
    prepared = fitted(samples).preparation.apply(samples.x)
    assert prepared.nnz == samples.x.nnz
    assert prepared.toarray() == pytest.approx(MaxAbsScaler().fit_transform(samples.x.toarray()))


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_fits_a_sparse_table_as_if_dense_or_says_that_it_cannot(variant):
    samples = thin()
    if not any(parameter.name == "kernel" for parameter in VARIANTS[variant].parameters):
        with pytest.raises(SettingError, match="sparse"):
            fitted(samples, variant)
        return
    full = replace(samples, x=samples.x.toarray())
    values = [fitted(each, variant, scaling="none").at(each.x) for each in (samples, full)]
    assert values[0] == pytest.approx(values[1], abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_grouped_folds_never_split_a_group_and_always_train_on_every_class(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(rng.integers(8, 30), size=90)
    y = rng.choice(3, 30, p=[0.45, 0.45, 0.1])[groups] if seed % 2 else rng.integers(3, size=90)
    folds = stratified_folds(y, seed, groups)
    assert len(folds) > 1
    for train, test in folds:
        assert not set(groups[train]) & set(groups[test])
        assert set(y[train]) == set(y)
