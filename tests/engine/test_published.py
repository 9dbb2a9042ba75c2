"""Values from the SVM lecture, LIBSVM's FAQ and LIBSVM's practical guide."""

import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler

from svmstudio.estimators import SVC


def test_lecture_example():
    x = np.array([[3, 1], [3, -1], [6, 1], [6, -1], [1, 0], [-1, 0], [0, 1], [0, -1]])
    model = SVC(kernel="linear", C=np.inf).fit(x, [1] * 4 + [-1] * 4)
    assert model.coef_[0] == pytest.approx([1, 0], abs=1e-6)
    assert model.intercept_[0] == pytest.approx(-2, abs=1e-6)
    assert model.support_vectors_.tolist() == [[1, 0], [3, 1], [3, -1]]
    assert model.dual_coef_[0] == pytest.approx([-0.5, 0.25, 0.25], abs=1e-6)


def test_heart_scale(load):
    x, y = load("heart_scale")
    model = SVC(gamma=1 / 13).fit(x, y := y.astype(int))
    assert model.objective_[0] == pytest.approx(-100.8773, abs=1e-4)
    assert model.intercept_[0] == pytest.approx(-0.4246, abs=1e-3)
    assert len(model.support_) == 132
    assert np.count_nonzero(abs(model.dual_coef_) == 1) == 107
    assert np.count_nonzero(model.predict(x) == y) == 234


@pytest.mark.parametrize(
    ("scaled", "c", "gamma", "right"),
    [(False, 1, 0.25, 2677), (True, 1, 0.25, 3846), (True, 2, 2, 3875)],
)
def test_svmguide1(load, scaled, c, gamma, right):
    (x, y), (test, answers) = load("svmguide1_train"), load("svmguide1_test")
    if scaled:
        scaler = MinMaxScaler((-1, 1)).fit(x)
        x, test = scaler.transform(x), scaler.transform(test)
    predicted = SVC(C=c, gamma=gamma).fit(x, y).predict(test)
    assert abs(np.count_nonzero(predicted == answers) - right) <= 1
