import numpy as np
import pytest

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.overlays import Role
from tests.awkward import fitted


@pytest.mark.parametrize("generate", GENERATORS.values(), ids=GENERATORS)
def test_size_imbalance_seed_and_noise(generate):
    data = generate(size=600, imbalance=3, seed=4)
    assert len(data) == 600
    assert data.counts[0] == (3 * data.counts[1] or 600)
    assert not np.array_equal(data.x, generate(1, size=600, imbalance=3, seed=4).x)
    assert np.array_equal(data.x, generate(size=600, imbalance=3, seed=4).x)
    assert not np.array_equal(data.x, generate(size=600, imbalance=3, seed=5).x)
    assert not np.array_equal(data.x, generate(size=600, imbalance=3, seed=4, noise=0.9).x)
    assert np.bincount(generate(size=10, imbalance=1000).y).min() >= 2


def test_separable_is_separable_at_any_noise():
    for seed in range(10):
        model = fitted(
            GENERATORS["separable"](noise=1, seed=seed).samples, kernel="linear", margin="hard"
        )
        assert not len(model.fit.marks()[Role.CLASH])
