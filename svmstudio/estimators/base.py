"""What all estimators share: checking input, fitting through the engine, common attributes."""

import re
import warnings
from dataclasses import dataclass, replace
from typing import Any, TypeVar, dataclass_transform

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense
from svmstudio.engine.kernels.base import gamma_for
from svmstudio.engine.kernels.combined import SIDES
from svmstudio.engine.model import fit_model
from svmstudio.engine.native import serial_blas
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.samples import Samples
from svmstudio.engine.solver import TOLERANCE, Outcome
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.engine.surfaces import Planes

T = TypeVar("T")


@dataclass_transform(kw_only_default=True)
def parameters(cls: type[T]) -> type[T]:
    """Write the `__init__` that scikit-learn expects from the class's annotations."""
    return dataclass(kw_only=True, eq=False, repr=False)(cls)


def one_of(name: str, value: Any, *allowed: Any) -> Any:
    if value not in allowed:
        raise SettingError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}.")
    return value


@parameters
class KernelParameters:
    kernel: str = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0

    def _kernel_values(self, x: Matrix, dropped: bool) -> dict[str, Any]:
        """In "rbf+linear" or "rbf*poly", both sides share degree, gamma and coef0."""
        gamma: Any = self.gamma
        if isinstance(gamma, str):
            gamma = None if one_of("gamma", gamma, "scale", "auto") == "scale" else 1 / x.shape[1]
        if gamma is None and dropped and self.kernel in ("rbf", "poly", "sigmoid"):
            gamma = gamma_for({"gamma": None}, x)  # as scikit-learn: rows of no weight count too
        shared = dict.fromkeys(("degree", "harmonics", "order"), self.degree)
        shared |= {"gamma": gamma, "coef0": self.coef0}  # type: ignore[dict-item]
        if not (pair := re.fullmatch(r"(\w+) *([+*]) *(\w+)", str(self.kernel))):
            return {"kernel": self.kernel, **shared}
        values: dict[str, Any] = {"kernel": "sum" if pair[2] == "+" else "product"}
        for side, kernel in zip(SIDES, (pair[1], pair[3]), strict=True):
            values |= {f"{side}.{name}": v for name, v in {"kernel": kernel, **shared}.items()}
        return values


@parameters
class Estimator(BaseEstimator):  # type: ignore[misc]
    tol: float = TOLERANCE

    def _spec(self, samples: Samples) -> ModelSpec:
        raise NotImplementedError

    def _checked(self, *data: Any, **options: Any) -> Any:
        if _is_plain(*data) and not hasattr(self, "feature_names_in_"):
            if len(data) == 2:
                self.n_features_in_ = data[0].shape[1]
                return np.ascontiguousarray(data[0]), data[1]
            if data[0].shape[1] == getattr(self, "n_features_in_", None):
                return np.ascontiguousarray(data[0])
        formats = self.__sklearn_tags__().input_tags.sparse and "csr"
        return validate_data(
            self, *data, accept_sparse=formats, dtype=np.float64, order="C", **options
        )

    def _samples(self, X: Any, y: Ints, weights: Any, target: Floats | None = None) -> Samples:
        """Without the rows that have no weight."""
        samples = Samples(_matrix(X), y, np.arange(len(y)), target=target)
        if weights is None:
            return samples
        weights = _check_sample_weight(weights, X, dtype=np.float64, ensure_non_negative=True)
        return replace(samples, weights=weights).take(weights.nonzero()[0])

    def _fit(self, X: Any, samples: Samples, **values: Any) -> None:
        if not (isinstance(self.tol, float | int) and self.tol > 0):
            raise SettingError(f"tol must be above 0; got {self.tol!r}.")
        if isinstance(self, KernelParameters):
            values |= self._kernel_values(_matrix(X), dropped=len(samples.y) < X.shape[0])
        spec = self._spec(samples).with_values(scaling="none", **values)
        self.model_ = run(fit_model(samples, spec, tolerance=self.tol))
        fit = self.model_.fit
        assert fit.status is not None
        self.shape_fit_ = X.shape
        self.kkt_violation_ = fit.status.violation
        self.fit_status_ = int(fit.status.outcome == Outcome.NOT_CONVERGED)
        self.n_iter_: Any = np.array([dual.status.rounds for dual in fit.duals])
        self.objective_ = np.array([dual.objective for dual in fit.duals])
        self.intercept_ = fit.surfaces.b
        support = fit.support[samples.y[fit.support].argsort(kind="stable")]
        self.support_ = samples.ids[support].astype(np.int32)
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.bincount(samples.y[support], minlength=samples.y.max() + 1)
        if self.fit_status_:
            message = f"The solver stopped at a KKT violation of {self.kkt_violation_:.1e}."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        for note in fit.notes:
            warnings.warn(note, UserWarning, stacklevel=3)

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        with serial_blas():
            return self.model_.at(_matrix(self._checked(X, reset=False)))

    @property
    def coef_(self) -> Floats:
        check_is_fitted(self)
        surfaces = self.model_.fit.surfaces
        if not isinstance(surfaces, Planes):
            raise AttributeError("coef_ is only available when using a linear kernel")
        return surfaces.w

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = isinstance(self, KernelParameters)
        return tags


def _is_plain(x: Any, y: Any = ...) -> bool:
    """Arrays that need none of scikit-learn's checks, which take longer than a small fit."""
    if not (type(x) is np.ndarray and x.dtype == np.float64 and x.ndim == 2 and x.size):
        return False
    targets = type(y) is np.ndarray and y.shape == (len(x),) and y.dtype.kind in "iufU"
    known = y is ... or (targets and (y.dtype.kind != "f" or np.isfinite(y).all()))
    return bool(known and np.isfinite(x).all())


def _matrix(x: Any) -> Matrix:
    return x if is_dense(x) else sparse.csr_array(x)
