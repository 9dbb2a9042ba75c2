"""The engine as scikit-learn estimators.

They use scikit-learn's parameter names, signs and fitted attributes, and do not scale their input.
`kkt_violation_` is the violation that the solver reached; `tol` defaults to 1e-6.
"""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from svmstudio.engine.arrays import Floats, Matrix, is_dense
from svmstudio.engine.model import Model, ModelSpec, fit_model
from svmstudio.engine.native import serial_blas
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.rules import Votes
from svmstudio.engine.samples import Samples
from svmstudio.engine.solver import TOLERANCE, Outcome
from svmstudio.engine.steps import run
from svmstudio.engine.surfaces import Planes

__all__ = ["OVPSVC", "SVC", "TwinSVC"]

_INPUT: dict[str, Any] = {"accept_sparse": "csr", "dtype": np.float64, "order": "C"}
ClassWeight = str | Mapping[Any, float] | None


def _one_of(name: str, value: Any, *allowed: Any) -> Any:
    if value not in allowed:
        raise SettingError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}.")
    return value


def _matrix(x: Any) -> Matrix:
    return x if is_dense(x) else sparse.csr_array(x)


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    kernel: str
    degree: int
    gamma: float | str
    coef0: float
    tol: float
    class_weight: ClassWeight
    model_: Model

    def _spec(self) -> ModelSpec:
        raise NotImplementedError

    def _describe(self, samples: Samples) -> None:
        """Set the fitted attributes that are particular to the variant."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to X, (n, d), dense or sparse. Rows with a weight of zero are left out."""
        X, y = validate_data(self, X, y, **_INPUT)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        samples = Samples(_matrix(X), codes, np.arange(len(y)))
        if sample_weight is not None:
            weights = _check_sample_weight(
                sample_weight, X, dtype=np.float64, ensure_non_negative=True
            )
            samples = Samples(samples.x, codes, samples.ids, weights).take(weights.nonzero()[0])
        self.class_weight_ = np.ones(len(self.classes_))
        if self.class_weight is not None:
            self.class_weight_[samples.classes] = compute_class_weight(
                self.class_weight,
                classes=self.classes_[samples.classes],
                y=y[samples.ids],
                sample_weight=samples.weights,
            )
        gamma = self.gamma
        if isinstance(gamma, str):
            _one_of("gamma", gamma, "scale", "auto")
        if not self.tol > 0:
            raise SettingError(f"tol must be above 0; got {self.tol!r}.")
        spec = self._spec().with_values(
            kernel=self.kernel,
            degree=self.degree,
            gamma={"scale": None, "auto": 1 / X.shape[1]}[gamma]
            if isinstance(gamma, str)
            else gamma,
            coef0=self.coef0,
            scaling="none",
            class_weight="balanced" if self.class_weight == "balanced" else "custom",
            weights=dict(enumerate(self.class_weight_)),
        )
        self.model_ = run(fit_model(samples, spec, tolerance=self.tol))
        fit = self.model_.fit
        self.shape_fit_ = X.shape
        self.kkt_violation_ = fit.status.violation
        self.fit_status_ = int(fit.status.outcome == Outcome.NOT_CONVERGED)
        self.n_iter_ = np.array([dual.solution.status.rounds for dual in fit.duals])
        self.objective_ = np.array([dual.solution.objective for dual in fit.duals])
        support = fit.rows_where(lambda dual: dual.alpha > 0)
        support = support[samples.y[support].argsort(kind="stable")]
        self.support_ = samples.ids[support].astype(np.int32)
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.bincount(codes[self.support_], minlength=len(self.classes_))
        self._describe(samples)
        if self.fit_status_:
            message = f"The solver stopped at a KKT violation of {self.kkt_violation_:.1e}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        for note in fit.notes:
            warnings.warn(note, UserWarning, stacklevel=2)
        return self

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        with serial_blas():
            return self.model_.at(_matrix(validate_data(self, X, reset=False, **_INPUT)))

    def _class_scores(self, values: Floats) -> Floats:
        rule = self.model_.rule
        if len(self.classes_) == 2:
            dial = rule.dials[0]
            return rule.contest(values, dial)[0] + rule.shifts.get(dial, 0.0)
        scores = np.full((values.shape[1], len(self.classes_)), -np.inf)
        scores[:, rule.classes] = rule.class_scores(values).T
        return scores

    def decision_function(self, X: Any) -> Floats:
        """(n,), positive for `classes_[1]`; with more than two classes, (n, classes)."""
        return self._class_scores(self._values(X))

    def predict(self, X: Any) -> Any:
        values = self._values(X)
        return self.classes_[self.model_.rule.decide(values)[0]]

    def _weights(self) -> Floats:
        check_is_fitted(self)
        surfaces = self.model_.fit.surfaces
        if not isinstance(surfaces, Planes):
            raise AttributeError("coef_ is only available when using a linear kernel")
        return surfaces.w

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class SVC(_Classifier):
    """C-SVM. `C=float("inf")` asks for a hard margin, and `multi_class` is "ovo" or "ovr"."""

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = TOLERANCE,
        class_weight: ClassWeight = None,
        multi_class: str = "ovo",
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.class_weight = class_weight
        self.multi_class = multi_class
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties

    def _spec(self) -> ModelSpec:
        _one_of("decision_function_shape", self.decision_function_shape, "ovr", "ovo")
        margin = "hard" if np.inf == self.C else "soft"
        return ModelSpec.of("svc", C=self.C, margin=margin, multi_class=self.multi_class)

    @property
    def _by_pairs(self) -> bool:
        """scikit-learn's pairs favour the earlier class, unless there are only two classes."""
        return isinstance(self.model_.rule, Votes) and len(self.classes_) > 2

    def _describe(self, samples: Samples) -> None:
        fit, rule = self.model_.fit, self.model_.rule
        sign = -1.0 if self._by_pairs else 1.0
        self.shift_ = sign * np.array([rule.shifts.get(dial, 0.0) for dial in rule.dials])
        self.intercept_ = sign * fit.surfaces.b + self.shift_
        lines = len(self.classes_) - 1 if self._by_pairs else len(fit.duals)
        self.dual_coef_ = np.zeros((lines, len(self.support_)))
        column = np.zeros(self.shape_fit_[0], np.intp)
        column[self.support_] = np.arange(len(self.support_))
        for k, dual in enumerate(fit.duals):
            used = dual.solution.beta.nonzero()[0]
            beta, (later, earlier) = dual.solution.beta[used], dual.key
            # LIBSVM's layout: a row's coefficient against each other class, in order.
            line = np.where(beta > 0, earlier or 0, later - 1) if self._by_pairs else k
            self.dual_coef_[line, column[dual.ids[used]]] = sign * beta

    @property
    def coef_(self) -> Floats:
        return self._weights() * (-1.0 if self._by_pairs else 1.0)

    def decision_function(self, X: Any) -> Floats:
        """As scikit-learn's SVC, with `decision_function_shape="ovo"` giving each pair's value."""
        values, rule = self._values(X), self.model_.rule
        if self.decision_function_shape == "ovo" and self._by_pairs and isinstance(rule, Votes):
            return -rule.duels(values).T
        return self._class_scores(values)

    def predict(self, X: Any) -> Any:
        check_is_fitted(self)
        if self.break_ties and self._by_pairs:
            return self.classes_[self._class_scores(self._values(X)).argmax(axis=1)]
        return super().predict(X)


class OVPSVC(SVC):
    """C-SVM whose bias is then moved to lower the per-class training error.

    `method` is "sweep" or "descent". `shift_` is the move, and `intercept_` includes it.
    """

    def __init__(
        self,
        *,
        method: str = "sweep",
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = TOLERANCE,
        class_weight: ClassWeight = None,
        multi_class: str = "ovo",
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
    ) -> None:
        self.method = method
        super().__init__(
            C=C,
            kernel=kernel,
            degree=degree,
            gamma=gamma,
            coef0=coef0,
            tol=tol,
            class_weight=class_weight,
            multi_class=multi_class,
            decision_function_shape=decision_function_shape,
            break_ties=break_ties,
        )

    def _spec(self) -> ModelSpec:
        return super()._spec().with_values(bias=_one_of("method", self.method, "sweep", "descent"))


class TwinSVC(_Classifier):
    """Twin SVM: a surface for each class, and the nearest wins.

    `ridge` is λ. `penalties` is "proportional" (c = C · own rows / other rows), "equal" (c = C), or
    a mapping from class to c. `nearest` is "value" (|f|) or "distance" (|f| / ‖w‖).
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        ridge: float = 0.3,
        penalties: str | Mapping[Any, float] = "proportional",
        nearest: str = "value",
        tol: float = TOLERANCE,
        class_weight: ClassWeight = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.ridge = ridge
        self.penalties = penalties
        self.nearest = nearest
        self.tol = tol
        self.class_weight = class_weight

    def _spec(self) -> ModelSpec:
        spec = ModelSpec.of("twin", C=self.C, ridge=self.ridge, nearest=self.nearest)
        if isinstance(self.penalties, str):
            kind = _one_of("penalties", self.penalties, "proportional", "equal")
            return spec.with_values(penalties=kind)
        each = {k: self.penalties.get(name, self.C) for k, name in enumerate(self.classes_)}
        return spec.with_values(penalties="custom", c=each)

    def _describe(self, samples: Samples) -> None:
        self.intercept_ = self.model_.fit.surfaces.b

    @property
    def coef_(self) -> Floats:
        return self._weights()

    def plane_values(self, X: Any) -> Floats:
        """f_k(x) for each class, (n, classes)."""
        return self._values(X).T
