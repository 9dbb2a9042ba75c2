"""The classifiers."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from svmstudio.engine.arrays import Floats
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.rules import Votes
from svmstudio.engine.samples import Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.variants.base import NU
from svmstudio.engine.variants.modified import ModifiedFit
from svmstudio.engine.variants.nu_svm import largest_nu
from svmstudio.estimators.base import Estimator, KernelParameters, one_of, parameters


@parameters
class _Weighted:
    C: float = 1.0
    class_weight: str | Mapping[Any, float] | None = None


@parameters
class _Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to X, (n, d). Rows with a weight of zero are left out."""
        X, y = self._checked(X, y)
        if y.dtype.kind not in "iuU" and (y.dtype.kind != "f" or (y % 1).any()):
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        samples, asked = self._samples(X, codes, sample_weight), getattr(self, "class_weight", None)
        if len(samples.classes) < len(self.classes_):
            raise SettingError(
                "Every row of some class has a weight of zero. Leave that class out."
            )
        self.class_weight_ = np.ones(len(self.classes_))
        if asked is not None:
            self.class_weight_ = compute_class_weight(
                asked, classes=self.classes_, y=y[samples.ids]
            )
        if not (self.class_weight_ > 0).all():
            raise SettingError(f"class_weight must be above 0 for every class; got {asked!r}.")
        kind = "balanced" if asked == "balanced" else "custom"
        self._fit(X, samples, class_weight=kind, weights=dict(enumerate(self.class_weight_)))
        return self

    def _class_scores(self, values: Floats) -> Floats:
        rule = self.model_.rule
        if len(self.classes_) == 2:
            dial = rule.dials[0]
            return rule.contest(values, dial)[0] + rule.shifts.get(dial, 0.0)
        return rule.class_scores(values).T

    def decision_function(self, X: Any) -> Floats:
        """(n,), positive for `classes_[1]`; with more than two classes, (n, classes)."""
        return self._class_scores(self._values(X))

    def predict(self, X: Any) -> Any:
        values = self._values(X)
        return self.classes_[self.model_.predict(values)]


@parameters
class _MarginClassifier(_Classifier):
    multi_class: str = "ovo"
    decision_function_shape: str = "ovr"
    break_ties: bool = False

    @property
    def _sign(self) -> float:
        """scikit-learn's pairs favour the earlier class, unless there are only two classes."""
        return -1.0 if isinstance(self.model_.rule, Votes) and len(self.classes_) > 2 else 1.0

    def _fit(self, X: Any, samples: Samples, **values: Any) -> None:
        one_of("decision_function_shape", self.decision_function_shape, "ovr", "ovo")
        super()._fit(X, samples, multi_class=self.multi_class, **values)
        fit, rule, sign = self.model_.fit, self.model_.rule, self._sign
        self.shift_ = sign * np.array([rule.shifts.get(dial, 0.0) for dial in rule.dials])
        self.intercept_ = sign * fit.surfaces.b + self.shift_
        lines = len(self.classes_) - 1 if sign < 0 else len(fit.duals)
        self.dual_coef_ = np.zeros((lines, len(self.support_)))
        column = np.zeros(X.shape[0], np.intp)
        column[self.support_] = np.arange(len(self.support_))
        for k, dual in enumerate(fit.duals):
            used, (later, earlier) = dual.beta.nonzero()[0], dual.key
            # LIBSVM's layout: a row's coefficient against each other class, in order.
            line = np.where(dual.signs[used] > 0, earlier or 0, later - 1) if sign < 0 else k
            self.dual_coef_[line, column[dual.ids[used]]] = sign * dual.beta[used]

    @property
    def coef_(self) -> Floats:
        return super().coef_ * self._sign

    def decision_function(self, X: Any) -> Floats:
        """As scikit-learn's SVC, with `decision_function_shape="ovo"` giving each pair's value."""
        values, rule = self._values(X), self.model_.rule
        if self.decision_function_shape == "ovo" and self._sign < 0 and isinstance(rule, Votes):
            return -rule.duels(values).T
        return self._class_scores(values)

    def predict(self, X: Any) -> Any:
        if not self.break_ties:
            return super().predict(X)
        scores = self._class_scores(self._values(X))
        return self.classes_[
            scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)
        ]


@parameters
class SVC(_Weighted, KernelParameters, _MarginClassifier):
    """C-SVM. `C=float("inf")` asks for a hard margin, and `multi_class` is "ovo" or "ovr"."""

    def _spec(self, samples: Samples) -> ModelSpec:
        return ModelSpec.of("svc", C=self.C, margin="hard" if np.inf == self.C else "soft")


@parameters
class OVPSVC(SVC):
    """C-SVM whose bias is then moved. `shift_` is the move, and `intercept_` includes it.

    `method` is "sweep" or "descent". `target` is "balanced" (the per-class error), "plain", "cost"
    (with `cost_ratio`) or "sensitivity" (with `sensitivity`; sweep only). The last two are about
    `pos_label`, by default the last class, and are fitted on inner out-of-fold scores.
    """

    method: str = "sweep"
    target: str = "balanced"
    cost_ratio: float = 5.0
    sensitivity: float = 0.9
    pos_label: Any = None

    def _spec(self, samples: Samples) -> ModelSpec:
        labels = self.classes_.tolist()
        if (self.method, self.target) == ("descent", "sensitivity"):
            raise SettingError('target="sensitivity" needs method="sweep".')
        positive = (
            labels[-1] if self.pos_label is None else one_of("pos_label", self.pos_label, *labels)
        )
        return (
            super()
            ._spec(samples)
            .with_values(
                bias=one_of("method", self.method, "sweep", "descent"),
                target=self.target,
                descent_target=self.target,
                cost_ratio=self.cost_ratio,
                sensitivity=self.sensitivity,
                positive=labels.index(positive),
            )
        )


@parameters
class NuSVC(KernelParameters, _MarginClassifier):
    """ν-SVM."""

    nu: float = 0.5

    def _spec(self, samples: Samples) -> ModelSpec:
        most = largest_nu({"multi_class": self.multi_class}, samples.context)
        NU.check(self.nu)
        if self.nu > most:
            raise SettingError(
                f"nu is infeasible: these classes allow at most {most:.4g}; got {self.nu}."
            )
        return ModelSpec.of("nu-svc", nu=self.nu)


@parameters
class LSSVC(_Weighted, KernelParameters, _MarginClassifier):
    """Suykens' least-squares SVM."""

    def _spec(self, samples: Samples) -> ModelSpec:
        return ModelSpec.of("ls-svc", C=self.C)


@parameters
class ModifiedSVC(_Weighted, _MarginClassifier):
    """The linear SVM with ½ wᵀAw for its penalty. `A_` is A, or its diagonal if that is all.

    `source` is "correlation", "full", "information", "importance" or "learned". `importances` is a
    weight for each feature, in place of its t statistic.
    """

    source: str = "correlation"
    sigma: float = 1.0
    importances: Any = None

    def _spec(self, samples: Samples) -> ModelSpec:
        spec = ModelSpec.of("modified", C=self.C, source=self.source, sigma=self.sigma)
        if self.importances is None:
            return spec
        one_of("With importances, source", self.source, "importance")
        if len(self.importances) != (d := samples.x.shape[1]):
            raise SettingError(f"importances must have {d} values; got {len(self.importances)}.")
        return spec.with_values(importance="typed", importances=dict(enumerate(self.importances)))

    def _fit(self, X: Any, samples: Samples, **values: Any) -> None:
        super()._fit(X, samples, **values)
        assert isinstance(self.model_.fit, ModifiedFit)
        self.A_ = self.model_.fit.a


@parameters
class TwinSVC(_Weighted, KernelParameters, _Classifier):
    """Twin SVM: a surface for each class, and the nearest wins. `loss="squared"` is LS-Twin.

    `ridge` is λ. `penalties` is "proportional" (c = C · own rows / other rows), "equal" (c = C), or
    a mapping from class to c. `nearest` is "value" (|f|) or "distance" (|f| / ‖w‖).
    """

    loss: str = "hinge"
    ridge: float = 0.3
    penalties: str | Mapping[Any, float] = "proportional"
    nearest: str = "value"

    def _spec(self, samples: Samples) -> ModelSpec:
        variant = "twin" if one_of("loss", self.loss, "hinge", "squared") == "hinge" else "ls-twin"
        spec = ModelSpec.of(variant, C=self.C, ridge=self.ridge, nearest=self.nearest)
        if not isinstance(self.penalties, Mapping):
            return spec.with_values(
                penalties=one_of("penalties", self.penalties, "proportional", "equal")
            )
        for name in self.penalties:
            one_of("Each key of penalties", name, *self.classes_.tolist())
        each = {k: self.penalties.get(name, self.C) for k, name in enumerate(self.classes_)}
        return spec.with_values(penalties="custom", c=each)

    def plane_values(self, X: Any) -> Floats:
        """f_k(x) for each class, (n, classes)."""
        return self._values(X).T
