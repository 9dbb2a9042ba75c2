from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn import datasets, svm
from sklearn.feature_selection import RFE
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale

from svmstudio.data.dataset import Dataset
from svmstudio.engine.batch import in_turn
from svmstudio.engine.evaluation.cross_validation import cross_validate
from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.samples import Goal
from svmstudio.engine.selection import filters, stored
from svmstudio.engine.selection.elimination import descend
from svmstudio.engine.selection.ground import Ground, schedule
from svmstudio.engine.selection.procedure import Curve, select
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.selection.sampling import Sampler, coordinates
from svmstudio.engine.selection.step import SelectionStep
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.estimators import SVMRFE
from svmstudio.jobs import pool
from svmstudio.project.shortlist import shortlist
from tests.awkward import samples_of


def recipe(count, goal=Goal.CLASSIFY, **chosen):
    return Recipe(goal, {"preset": "own", "resamples": count, **chosen})


def planted(n, d, shifted, seed=0, by=1.0):
    x, y = np.random.default_rng(seed).normal(size=(n, d)), np.arange(n) % 2
    x[:, :shifted] += by * y[:, None]
    return samples_of(x, y, plane=False)


def headline(x, y, count, **chosen):
    data = Dataset(
        x, y, np.arange(len(y)), features=tuple(map(str, range(x.shape[1]))), plane=False
    )
    found = run(shortlist(data, recipe(count, **chosen), pool.spread))
    return found.records(None)[1].estimate("accuracy").value, found


def test_linear_rfe_on_colon_is_scikit_learns(load):
    x, y = load("colon_alon")
    expected = RFE(svm.SVC(kernel="linear", tol=1e-9), n_features_to_select=1).fit(x := scale(x), y)
    assert np.array_equal(SVMRFE(1).fit(x, y).ranking_, expected.ranking_)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(("kept", "step"), [(None, 1), (3, 4), (0.3, 0.2)])
def test_several_classes_and_regression_are_scikit_learns_too(kept, step, kind):
    x, y = datasets.load_wine(return_X_y=True)
    x = scale(x)
    for model, target in ((svm.SVC, y), (svm.SVR, x[:, 0] - x[:, 5] + np.sin(np.arange(178)))):
        expected = RFE(
            model(kernel="linear", C=0.1, tol=1e-9), n_features_to_select=kept, step=step
        ).fit(x, target)
        ours = SVMRFE(kept, step, 0.1).fit(kind(x), target)
        assert np.array_equal(ours.ranking_, expected.ranking_)
        assert ours.predict(kind(x)) == pytest.approx(expected.predict(x), abs=1e-3)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_kernel_rfe_is_a_brute_force_search_of_its_criterion(kernel, compiled, monkeypatch):
    monkeypatch.setattr(stored, "_MOST_STORED", 1e9 * compiled)
    x, y = datasets.make_classification(80, 9, n_informative=4, random_state=0)
    settings, active, gone = {"gamma": 0.1, "degree": 2, "coef0": 1.0}, list(range(9)), []
    while len(active) > 1:
        model = svm.SVC(kernel=kernel, tol=1e-9, **settings).fit(x[:, active], y)
        rests = (np.delete(model.support_vectors_, j, 1) for j in range(len(active)))
        beta, blocks = (
            model.dual_coef_[0],
            (pairwise_kernels(r, metric=kernel, filter_params=True, **settings) for r in rests),
        )
        gone.append(active.pop(np.argmax([beta @ block @ beta for block in blocks])))
    assert (
        SVMRFE(1, kernel=kernel, **settings).fit(x, y).ranking_.argsort().tolist()
        == active + gone[::-1]
    )


@pytest.mark.parametrize("variant", ["svc", "svr"])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "exponential"])
def test_both_ways_of_eliminating_agree_with_categories_and_rescaling(kernel, variant, monkeypatch):
    samples = planted(45, 60, 5)
    samples = (
        replace(samples, y=np.arange(45) % 3)
        if variant == "svc"
        else replace(samples, y=0 * samples.y, target=samples.x[:, 2])
    )
    sources = np.sort(np.random.default_rng(0).integers(50, size=60))
    ground = Ground(
        samples, sources, ModelSpec.of(variant, kernel=kernel, gamma=0.02, C=0.3, scaling="none")
    )
    job = ground, (np.arange(33), np.arange(33, 45)), schedule(ground.size, 0.7, 8)
    quick = run(descend(*job))
    monkeypatch.setattr(stored, "_MOST_STORED", 0)
    plain = run(descend(*job))
    assert np.array_equal(quick.order, plain.order)
    assert quick.values == pytest.approx(plain.values, abs=1e-3)


@pytest.mark.parametrize(
    "chosen",
    [*({"kernel": k} for k in KERNELS), {"method": "modified"}, {"method": "filter"}],
    ids=str,
)
def test_every_kernel_and_ranker_finds_a_plain_signal(chosen):
    assert run(select(planted(48, 4, 1, by=4), recipe(3, C=1.0, **chosen))).order[0] == 0


def test_a_kernel_finds_features_that_act_only_together():
    x = np.random.default_rng(0).normal(size=(200, 8))
    found = run(select(samples_of(x, x[:, 2] * x[:, 6] > 0, plane=False), recipe(10, kernel="rbf")))
    assert sorted(found.chosen()) == [2, 6]
    assert found.stability(2) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_planted_features_are_found(seed):
    found = run(select(planted(200, 1000, 10, seed), recipe(50), pool.spread))
    assert (found.order[:10] < 10).sum() >= 8


def test_noise_scores_a_half_though_its_own_curve_does_not():
    runs = [headline(*(lambda s: (s.x, s.y))(planted(60, 2000, 0, seed)), 20) for seed in range(5)]
    assert 0.4 < np.mean([accuracy for accuracy, _ in runs]) < 0.6
    assert min(found.selection.curve.means.max() for _, found in runs) > 0.9


def test_colons_error_is_the_honest_one(load):
    x, y = load("colon_alon")
    assert 0.10 < 1 - headline(x, np.unique(y, return_inverse=True)[1], 50)[0] < 0.25


def test_a_model_selects_again_inside_each_fold():
    scores = []
    for seed in range(5):
        spec = ModelSpec.of("svc", kernel="linear").selecting(SelectionStep(recipe(5, C=0.01), 20))
        found = run(cross_validate(planted(60, 1000, 0, seed), spec))
        scores.append(found.score.accuracy)
    assert 0.4 < np.mean(scores) < 0.6
    assert not found.optimistic


def test_kd_tree_samples_lie_closer_to_the_whole(load):
    x, y = load("saheart")
    samples = samples_of(x := scale(x), np.unique(y, return_inverse=True)[1], plane=False)
    distances = cdist(x, x)

    def energy(points):
        sampler = Sampler.of(samples, points, 2 / 3)
        draws = [sampler.draw(0, number)[0] for number in range(200)]
        assert {len(rows) for rows in draws} == {308}
        return [
            2 * distances[r].mean() - distances[np.ix_(r, r)].mean() - distances.mean()
            for r in draws
        ]

    assert stats.ttest_ind(energy(coordinates(x)), energy(None), alternative="less").pvalue < 1e-6


@pytest.mark.parametrize("points", [True, False])
def test_draws_are_fair_and_keep_groups_whole(points):
    samples = replace(planted(120, 3, 0), y=np.arange(120) // 3 % 2, groups=np.arange(120) // 3)
    sampler = Sampler.of(samples, samples.x if points else None, 2 / 3)
    draws = [sampler.draw(1, number) for number in range(400)]
    assert not any(set(samples.groups[a]) & set(samples.groups[b]) for a, b in draws)
    assert np.bincount(np.concatenate([a for a, _ in draws])) / 400 == pytest.approx(0.65, abs=0.09)


def test_any_number_of_workers_and_a_cancelled_run_give_the_same():
    samples = planted(40, 200, 3)
    here, there = (run(select(samples, recipe(40), spread)) for spread in (in_turn, pool.spread))
    assert np.array_equal(here.ranks, there.ranks)
    assert np.array_equal(here.curve.scores, there.curve.scores)
    part = next(
        p.preview() for p in select(samples, recipe(40)) if p.preview and p.preview().pairs >= 6
    )
    assert np.array_equal(part.order, run(select(samples, recipe(part.pairs))).order)


def test_the_size_is_the_shortest_within_one_corrected_standard_error():
    scores = np.array([0.80, 0.90, 0.86, 0.84, 0.6]) + np.array([[0.05], [-0.05]] * 50)
    curve = Curve(np.array([5, 4, 3, 2, 1]), scores, test_ratio=0.5)
    assert curve.errors[1] == pytest.approx(np.std(scores[:, 1], ddof=1) * 0.51**0.5)
    assert (curve.size, replace(curve, test_ratio=1.0).size) == (4, 3)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_filters_are_scipys(kind):
    samples, starts = planted(31, 20, 5), np.arange(21)
    x, y, three = samples.x, samples.y, np.arange(31) % 3
    target = x[:, 0] + x[:, 1]
    for own, expected in (
        (samples, stats.ttest_ind(x[y == 1], x[y == 0], equal_var=False)),
        (replace(samples, y=three), stats.f_oneway(*(x[three == k] for k in range(3)))),
        (replace(samples, target=target), stats.pearsonr(x, target[:, None], axis=0)),
    ):
        found = filters.tests_of(replace(own, x=kind(x)), starts)
        assert found.p == pytest.approx(expected.pvalue)
        assert np.array_equal(np.sign(found.statistics), np.sign(expected.statistic))
        assert found.q == pytest.approx(stats.false_discovery_control(expected.pvalue))
