import numpy as np
import pytest
import quadprog
from scipy import sparse

from svmstudio.data.generators import GENERATORS
from svmstudio.engine import native
from svmstudio.engine.kernels.gaussian import Gaussian
from svmstudio.engine.model import fit_model
from svmstudio.engine.solver import FactorGram, KernelGram, MatrixGram, Outcome, Problem, solve
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from tests.awkward import awkward_problem, fitted, kernel_matrix, kkt_afresh, samples_of


@pytest.fixture(params=["compiled", "while compiling"])
def either_way(request):
    if request.param != "compiled":
        native.compiling.set()
    yield
    native.compiling.clear()


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("groups", [0, 1, 2])
@pytest.mark.parametrize("form", ["kernel", "factor", "sparse", "matrix"])
@pytest.mark.parametrize("warm", [False, True])
def test_equals_one_dense_quadprog_solve(groups, form, warm):
    rng, n = np.random.default_rng(groups), 60
    x = rng.normal(size=(n, 4 if form == "kernel" else 80))
    matrix = kernel_matrix(Gaussian(1.0), x, x) if form == "kernel" else x @ x.T
    gram = {
        "kernel": KernelGram.of(Gaussian(1.0), x),
        "factor": FactorGram.of(x),
        "sparse": FactorGram.of(sparse.csr_array(x)),
        "matrix": MatrixGram(matrix, np.arange(n)),
    }[form]
    p, lo, hi = 5 * rng.normal(size=n), -rng.random(n), rng.random(n)
    totals, splits = (1.5, -2.0)[:groups], (25,) if groups == 2 else ()
    members = [[], [np.ones(n)], [np.arange(n) < 25, np.arange(n) >= 25]][groups]
    constraints = np.vstack([*members, np.eye(n), -np.eye(n)]).T
    limits = np.concatenate([totals, lo, -hi])
    expected, objective, *_ = quadprog.solve_qp(matrix.copy(), -p, constraints, limits, groups)

    start = rng.normal(size=n) if warm else None
    solution = run(solve(Problem(gram, p, lo, hi, totals, splits), start, 1e-9))

    assert solution.status.outcome == Outcome.OPTIMAL
    assert solution.beta == pytest.approx(expected, abs=1e-6)
    assert solution.objective == pytest.approx(objective, rel=1e-9)


@pytest.mark.usefixtures("either_way")
def test_awkward_problems_converge_or_say_that_they_did_not(request):
    count, failed = request.config.getoption("--awkward"), 0
    for seed in range(count):
        samples, spec = awkward_problem(seed)
        model = run(fit_model(samples, spec))
        status = model.fit.status
        failed += status.outcome != Outcome.OPTIMAL
        assert (status.violation <= status.tolerance) == (status.outcome == Outcome.OPTIMAL), seed
        assert np.isfinite(model.at(samples.x)).all(), seed
        if spec.variant == "svc" and status.outcome == Outcome.OPTIMAL:
            violation, resolvable = kkt_afresh(model, samples)
            # The engine's gradient and this one may each be off by what float64 resolves.
            assert violation <= (1.01e-6 if resolvable <= 1e-6 else 3 * resolvable), seed
    print(f"{count - failed} of {count} reached the tolerance")
    assert failed <= 0.005 * count


@pytest.mark.parametrize(
    "values",
    [
        {"C": 1000.0},
        {"C": 30.0, "gamma": 40.0},  # more free multipliers than a quadprog block holds
        {"kernel": "linear", "C": 100.0},
        {"kernel": "poly", "C": 100.0},
    ],
)
def test_large_fits_meet_the_kkt_conditions(values):
    samples = GENERATORS["moons"](size=2500, noise=0.6).samples
    model = fitted(samples, **values)
    assert model.fit.status.quadprog_calls > 0
    assert kkt_afresh(model, samples)[0] <= 1e-6


def test_beyond_float64_says_so_and_offers_scaling():
    rng = np.random.default_rng(0)
    samples = samples_of(1e6 * rng.normal(size=(60, 2)), rng.integers(2, size=60))
    fit = fitted(samples, kernel="linear", C=1e6).fit
    assert fit.status.outcome == Outcome.NOT_CONVERGED
    assert "Standardise" in fit.notes[0]
    assert fitted(samples, kernel="linear", C=1e6, scaling="standard").fit.status.violation <= 1e-6


def test_previews_are_feasible_and_improve():
    samples = GENERATORS["moons"](size=4000, noise=0.6).samples
    steps = fit_model(samples, ModelSpec.of("svc", C=10.0))
    previews = [progress.preview() for progress in steps if progress.preview]
    assert len(previews) > 3
    assert {model.fit.status.outcome for model in previews} == {Outcome.STOPPED}
    assert max(abs(model.fit.duals[0].beta.sum()) for model in previews) < 1e-8
    final = fitted(samples, C=10.0).at(samples.x)
    first, last = (abs(previews[i].at(samples.x) - final).max() for i in (0, -1))
    assert last < 1e-2 < first


@pytest.mark.parametrize("seed", range(24))
def test_a_walk_of_warm_edits_equals_cold_fits(seed):
    rng = np.random.default_rng(seed)
    data = GENERATORS[["moons", "multi-class", "imbalanced"][seed % 3]](size=80, seed=seed)
    spec = ModelSpec.of(
        "twin" if seed % 4 == 3 else "svc", kernel=["rbf", "linear", "poly"][seed // 8]
    )
    probes, model = rng.uniform(-3, 3, size=(50, 2)), None
    for _ in range(40):
        rows = rng.choice(len(data), rng.integers(1, 4), replace=False)
        match rng.integers(7):
            case 0:
                data = data.with_rows(rng.normal(size=(3, 2)), int(data.y[rows[0]]))
            case 1:
                data = data.with_rows(data.x[rows], int(rng.choice(data.y)))  # duplicates
            case 2:
                data = data.without_rows(rows[:1])
            case 3:
                data = data.relabelled(rows, int(rng.choice(data.y)))
            case 4:
                spec = spec.with_values(C=10 ** rng.uniform(-3, 2))
            case 5:
                spec = spec.with_values(class_weight=str(rng.choice(["none", "balanced"])))
            case _:
                data = data.moved(rows, data.x[rows] + rng.normal(size=2))
        model = run(fit_model(data.samples, spec, model))
        assert model.at(probes) == pytest.approx(
            run(fit_model(data.samples, spec)).at(probes), abs=1e-4
        )


def test_a_warm_start_at_the_optimum_has_nothing_to_do():
    samples = GENERATORS["moons"](size=500).samples
    cold = fitted(samples)
    assert cold.fit.status.rounds > 0
    assert run(fit_model(samples, ModelSpec(), cold)).fit.status.rounds == 0
