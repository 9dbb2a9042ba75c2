"""Any model of the app, by the settings that Copy as Python writes."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from svmstudio.engine.arrays import is_dense
from svmstudio.engine.model import fit_model
from svmstudio.engine.rules import NONE, Dial
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.spec import MODEL, ModelSpec
from svmstudio.engine.steps import run


class FromSettings(BaseEstimator):  # type: ignore[misc]
    """Classes are numbered from 0, and −1 is an outlier or "none of these"."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings

    def _matrix(self, X: Any, reset: bool) -> Any:
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C", reset=reset)
        return X if is_dense(X) else sparse.csr_array(X)

    def fit(self, X: Any, y: Any = None) -> Self:
        x, values = self._matrix(X, reset=True), {**self.settings, "scaling": "none"}
        if "shifts" in values:
            values["shifts"] = {Dial(*dial): shift for dial, shift in values["shifts"].items()}
        spec, rows = ModelSpec.of(values.pop(MODEL.name), **values), np.arange(x.shape[0])
        classes = np.asarray(y, np.intp) if spec.goal == Goal.CLASSIFY else 0 * rows
        target = np.asarray(y, float) if spec.goal == Goal.REGRESS else None
        self.model_ = run(fit_model(Samples(x, classes, rows, target=target), spec))
        return self

    def predict(self, X: Any) -> Any:
        check_is_fitted(self)
        found = self.model_.predict(self.model_.at(self._matrix(X, reset=False)))
        return np.where(found == NONE, -1, 1) if self.model_.goal == Goal.ENCLOSE else found
