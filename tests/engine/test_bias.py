import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.bias import Tradeoff, descent, sweep
from svmstudio.engine.evaluation.roc import Roc
from svmstudio.engine.rules import Votes
from tests.awkward import fitted


def tradeoff(scores, labels):
    rule = Votes(np.array([0, 1]))
    return Tradeoff.of(rule, rule.dials[0], np.array([scores], float), np.array(labels))


def test_the_sweep_takes_the_middle_of_the_best_gap():
    assert sweep(tradeoff([-5, -4, -3, -1, 2], [0, 0, 0, 1, 1]), 0.0) == 2.0


def test_among_equal_gaps_it_moves_least():
    scores, labels = [-6, -4, 1, 3], [0, 1, 0, 1]
    assert sweep(tradeoff(scores, labels), 0.0) == -2.0
    assert sweep(tradeoff(scores, labels), 3.0) == 5.0


@pytest.mark.parametrize("seed", range(30))
def test_against_trying_every_threshold(seed):
    rng = np.random.default_rng(seed)
    y = (np.arange(40) < rng.integers(2, 20)).astype(int)
    scores = np.round(rng.normal(size=40) + y - 1, 1)  # with ties
    score = lambda shift: balanced_accuracy_score(y, scores + shift > 0)  # noqa: E731
    curve = tradeoff(scores, y)
    assert score(sweep(curve, 0.0)) == pytest.approx(max(score(-t) for t in scores))
    path = descent(curve, 0.0, -1.0, {"step_fraction": 0.1, "least_step": 0.2})
    assert (np.diff([score(shift) for shift in path]) > 0).all()
    assert Roc.of(curve.scores, curve.labels == 1).area == pytest.approx(roc_auc_score(y, scores))


@pytest.mark.parametrize("bias", ["sweep", "descent"])
@pytest.mark.parametrize(
    "values", [{"variant": "svc"}, {"variant": "svc", "multi_class": "ovr"}, {"variant": "twin"}]
)
def test_ovp_keeps_w_and_never_raises_the_per_class_error(bias, values):
    gains = []
    for seed, generator in enumerate([*GENERATORS.values(), *[GENERATORS["multi-class"]] * 20]):
        data = generator(size=120, noise=0.9, imbalance=1 + seed % 6, seed=seed)
        model = fitted(data.samples, **values, kernel=["linear", "rbf"][seed % 2], bias=bias)
        scores = model.at(data.x)
        before, after = (
            balanced_accuracy_score(data.y, rule.decide(scores)[0])
            for rule in (model.fit.rule, model.rule)
        )
        gains.append(after - before)
    assert min(gains) >= -1e-12
    assert np.mean(gains) > 0.02
