"""The screens that only large problems reach, and the refusal of those that are too large."""

import numpy as np
import pytest
from scipy import sparse

from svmstudio.engine import capacity
from svmstudio.engine.kernels.gaussian import Gaussian
from svmstudio.engine.model import fit_model
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.samples import Samples
from svmstudio.engine.solver import FactorGram, KernelGram, Outcome, Problem, solve
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from tests.awkward import kernel_matrix


def violation(problem, beta, f):
    assert ((problem.lo <= beta) & (beta <= problem.hi)).all()
    falls, rises = np.where(beta > problem.lo, f, -np.inf), np.where(beta < problem.hi, f, np.inf)
    if not problem.totals:
        return max(falls.max(), -rises.min())
    for span, total in zip(problem.spans, problem.totals, strict=True):
        assert beta[span].sum() == pytest.approx(total, abs=1e-9 * abs(beta).sum())
    return max(falls[span].max() - rises[span].min() for span in problem.spans)


def problem_of(gram, signs, c, groups):
    """A C-SVM without or with its bias, or a ν-SVM. The positive rows come first."""
    box = np.minimum(c * signs, 0), np.maximum(c * signs, 0)
    if groups < 2:
        return Problem(gram, -signs, *box, (0.0,) * groups)
    positive = int((signs > 0).sum())
    half = 0.6 * c * min(positive, len(signs) - positive)
    return Problem(gram, 0 * signs, *box, (half, -half), (positive,))


def labelled(x, rng, share=0.5, noise=0.5):
    score = x @ rng.normal(size=x.shape[1])
    order = (score / score.std() + noise * rng.normal(size=len(score))).argsort()
    return x[order], np.where(np.arange(len(order)) < share * len(order), 1.0, -1.0)


@pytest.mark.parametrize("seed", range(36))
def test_single_precision_leaves_no_trace_in_the_answer(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(1500, d := rng.choice([2, 7, 40])))
    if seed % 4 == 1:
        x = x[rng.integers(60, size=len(x))]  # whose rounding errors all add up
    x[:3] *= 30 if seed % 4 == 2 else 1
    x, signs = labelled(x, rng)
    x += 1e6 * (seed % 4 == 3)
    kernel = Gaussian(10 ** rng.uniform(-1.5, 1) / d)
    problem = problem_of(KernelGram.of(kernel, x), signs, 10 ** rng.uniform(-2, 3), seed % 3)
    assert problem.gram.single is not None
    matrix, start = kernel_matrix(kernel, x, x), None
    for blur in (1e-3, 1e-5):  # cold, and then warm
        solution = run(solve(problem, start, blur=blur))
        f = matrix @ solution.beta + problem.p
        assert solution.status.outcome == Outcome.OPTIMAL
        assert violation(problem, solution.beta, f) <= 1e-6
        assert abs(solution.gradient - f).max() <= 10 * blur
        start = np.where(rng.random(len(x)) < 0.01, 0, solution.beta)


@pytest.mark.parametrize("groups", [0, 1, 2])
@pytest.mark.parametrize("width", [300, 3000])
def test_sparse_rows_are_solved_exactly(groups, width):
    rng = np.random.default_rng(groups)
    x, signs = labelled(
        sparse.random_array((6000, width), density=10 / width, rng=rng).tocsr(), rng
    )
    problem = problem_of(FactorGram.of(x), signs, 0.5, groups)
    beta = run(solve(problem)).beta
    assert violation(problem, beta, x @ (beta @ x) + problem.p) <= 1e-6


@pytest.mark.parametrize("groups", [0, 1, 2])
@pytest.mark.parametrize(("share", "noise"), [(0.5, 0.5), (0.0002, 0.1), (0.3, 0.0)])
def test_a_start_from_a_sample_needs_no_other_screen(groups, share, noise):
    rng = np.random.default_rng(groups)
    x, signs = labelled(rng.normal(size=(40_000, 5)), rng, share, noise)
    problem = problem_of(FactorGram.of(x), signs, 1.0, groups)
    solution = run(solve(problem))
    assert violation(problem, solution.beta, x @ (solution.beta @ x) + problem.p) <= 1e-6
    assert solution.status.rounds < 8


def test_a_fit_that_is_too_large_is_declined_with_what_would_work(monkeypatch):
    monkeypatch.setattr(capacity, "free_bytes", lambda: 1e9)
    rows = np.arange(50_000)
    samples = Samples(np.zeros((len(rows), 2)), rows % 100, rows)
    with pytest.raises(SettingError, match=r"4\.4 GB.*1\.0 GB is free.*10,000 rows.*the rest"):
        next(fit_model(samples, ModelSpec()))
    values = ModelSpec().resolved(samples.context)
    capacity.require_room(samples.take(rows[:10_000]), values)
    capacity.require_room(samples, values | {"multi_class": "ovr"})
