import numpy as np
import pytest

from svmstudio.engine import linalg
from svmstudio.engine.steps import run


@pytest.mark.parametrize("at_once", [100, 1000])
def test_pieces_give_what_one_call_gives(at_once, monkeypatch):
    monkeypatch.setattr(linalg, "_AT_ONCE", at_once)
    monkeypatch.setattr(linalg, "WORK_PER_STEP", 2e4 * at_once)
    rows = np.random.default_rng(0).normal(size=(600, 450))
    matrix = run(linalg.cross_product(rows))
    lower = run(linalg.cholesky(matrix))
    np.testing.assert_allclose(matrix, rows.T @ rows, atol=1e-10)
    np.testing.assert_allclose(lower, np.linalg.cholesky(matrix), atol=1e-10)
    np.testing.assert_allclose(run(linalg.inverse(lower)) @ lower, np.eye(450), atol=1e-10)
