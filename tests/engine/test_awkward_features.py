import numpy as np
import pytest
from scipy import stats

from svmstudio.engine.samples import Samples
from svmstudio.engine.selection import filters
from svmstudio.estimators import SVMRFE


def test_a_patient_counts_once_in_the_t_test():
    rng, patient = np.random.default_rng(0), np.arange(120) // 6
    x = rng.normal(size=(20, 5))[patient] + 0.1 * rng.normal(size=(120, 5))
    found = filters.tests_of(Samples(x, patient % 2, np.arange(120), groups=patient), np.arange(6))
    means = x.reshape(20, 6, 5).mean(axis=1)
    assert found.p == pytest.approx(stats.ttest_ind(means[::2], means[1::2], equal_var=False)[1])


@pytest.mark.parametrize("kernel", ["sigmoid", "rbf", "fourier"])
def test_a_constant_feature_goes_first(kernel):
    x = np.random.default_rng(0).normal(size=(80, 9))
    x[:, 4] = 0
    assert SVMRFE(1, kernel=kernel).fit(x, x[:, 0] > 0).ranking_[4] == 9
