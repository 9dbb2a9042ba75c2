"""Recursive feature elimination."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from svmstudio.engine.arrays import Floats, Mask
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.selection.elimination import ranking
from svmstudio.engine.selection.ground import Ground
from svmstudio.engine.solver import TOLERANCE
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.estimators.base import Estimator, KernelParameters
from svmstudio.estimators.classifiers import SVC
from svmstudio.estimators.single import SVR


class SVMRFE(SelectorMixin, KernelParameters, Estimator):  # type: ignore[misc]
    """SVM-RFE with any kernel. Unless `regress` says, only a target with fractions is regressed."""

    def __init__(
        self,
        n_features_to_select: int | float | None = None,
        step: int | float = 1,
        C: float = 1.0,
        kernel: str = "linear",
        *,
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = TOLERANCE,
        regress: bool | None = None,
    ) -> None:
        self.regress = regress
        self.n_features_to_select, self.step, self.C = n_features_to_select, step, C
        self.kernel, self.degree, self.gamma, self.coef0, self.tol = (
            kernel,
            degree,
            gamma,
            coef0,
            tol,
        )

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._checked(X, y)
        width, regress = X.shape[1], type_of_target(y, raise_unknown=True) == "continuous"
        regress = regress if self.regress is None else self.regress
        wanted = width // 2 or 1 if self.n_features_to_select is None else self.n_features_to_select
        kept, step = (
            min(_count(*each, width), width)
            for each in (("n_features_to_select", wanted), ("step", self.step))
        )
        codes = np.zeros(len(y), np.intp) if regress else np.unique(y, return_inverse=True)[1]
        if not regress and not codes.any():
            raise SettingError("A classifier needs at least two classes; got 1 class.")
        samples = self._samples(X, codes, None, y.astype(float) if regress else None)
        values = self._kernel_values(samples.x, dropped=False) | {"C": self.C, "scaling": "none"}
        spec = ModelSpec.of("svr" if regress else "svc", **values, target_scaling="none")
        follows = isinstance(self.gamma, str) and self.kernel != "linear"  # γ follows the width
        sizes = np.append(np.arange(width, kept, -step), kept)
        ground = Ground(samples, np.arange(width), spec, follows, self.tol)
        order = run(ranking(ground, sizes))
        self.ranking_ = np.empty(width, int)
        self.ranking_[order] = 1 + sizes[::-1].searchsorted(np.arange(width), side="right")
        self.support_, self.n_features_ = self.ranking_ == 1, kept
        own = {
            name: v
            for name, v in self.get_params().items()
            if name not in ("n_features_to_select", "step", "regress")
        }
        self.estimator_ = (SVR if regress else SVC)(**own).fit(X[:, self.support_], y)
        if not regress:
            self.classes_ = self.estimator_.classes_
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return np.asarray(self.support_)

    def _kept(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._checked(X, reset=False)[:, self.support_]

    def predict(self, X: Any) -> Any:
        kept = self._kept(X)
        return self.estimator_.predict(kept)

    @available_if(lambda self: not isinstance(getattr(self, "estimator_", None), SVR))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        kept = self._kept(X)
        return np.asarray(self.estimator_.decision_function(kept))

    def score(self, X: Any, y: Any) -> float:
        kept = self._kept(X)
        return float(self.estimator_.score(kept, y))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _count(name: str, value: Any, width: int) -> int:
    if isinstance(value, Integral) and int(value) >= 1:
        return int(value)
    if isinstance(value, Real) and 0 < float(value) <= 1:
        return max(1, int(float(value) * width))
    raise SettingError(f"{name} must be a whole number above 0, or a share; got {value!r}.")
