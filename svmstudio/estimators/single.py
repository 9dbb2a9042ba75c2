"""Estimators with a single surface and no classes: regression and outlier detection."""

from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin, RegressorMixin

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.rules import NONE
from svmstudio.engine.samples import Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.estimators.base import Estimator, KernelParameters, parameters


@parameters
class _Single(KernelParameters, Estimator):
    def _fit_single(self, X: Any, weights: Any, target: Floats | None) -> Self:
        self._fit(X, self._samples(X, np.zeros(X.shape[0], np.intp), weights, target))
        (dual,) = self.model_.fit.duals
        self.dual_coef_ = np.bincount(dual.ids, dual.beta)[None, self.support_]
        self.n_iter_ = int(self.n_iter_[0])
        return self


@parameters
class _Regressor(RegressorMixin, _Single):  # type: ignore[misc]
    C: float = 1.0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._checked(X, y, y_numeric=True)
        return self._fit_single(X, sample_weight, y.astype(np.float64))

    def predict(self, X: Any) -> Floats:
        return np.asarray(self._values(X)[0])


@parameters
class SVR(_Regressor):
    """ε-SVR."""

    epsilon: float = 0.1

    def _spec(self, samples: Samples) -> ModelSpec:
        return ModelSpec.of("svr", C=self.C, epsilon=self.epsilon, target_scaling="none")


@parameters
class NuSVR(_Regressor):
    """ν-SVR."""

    nu: float = 0.5

    def _spec(self, samples: Samples) -> ModelSpec:
        return ModelSpec.of("nu-svr", C=self.C, nu=self.nu, target_scaling="none")


@parameters
class OneClassSVM(OutlierMixin, _Single):  # type: ignore[misc]
    """One-class SVM. It predicts 1 inside and −1 for an outlier."""

    nu: float = 0.5

    def _spec(self, samples: Samples) -> ModelSpec:
        return ModelSpec.of("one-class", nu=self.nu)

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        self._fit_single(self._checked(X), sample_weight, None)
        self.offset_ = -self.intercept_
        return self

    def decision_function(self, X: Any) -> Floats:
        return np.asarray(self._values(X)[0])

    def score_samples(self, X: Any) -> Floats:
        return np.asarray(self.decision_function(X) + self.offset_)

    def predict(self, X: Any) -> Ints:
        values = self._values(X)
        return np.where(self.model_.predict(values) == NONE, -1, 1)
