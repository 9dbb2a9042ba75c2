import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, recall_score, roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.bias import Scored, Tradeoff, descent, sweep
from svmstudio.engine.evaluation.roc import Roc
from svmstudio.engine.rules import Votes
from svmstudio.engine.samples import Goal
from svmstudio.engine.variants import VARIANTS
from svmstudio.estimators import OVPSVC, SVC
from tests.awkward import fitted

CLASSIFIERS = [key for key, variant in VARIANTS.items() if variant.goal == Goal.CLASSIFY]


def tradeoff(scores, labels):
    rule = Votes(np.array([0, 1]))
    return Tradeoff.of(
        rule,
        rule.dials[0],
        Scored(np.array([scores], float), np.array(labels), np.ones(len(labels))),
        {},
    )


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
    "values", [{"multi_class": "ovr"}, *({"variant": key} for key in CLASSIFIERS)], ids=str
)
def test_ovp_keeps_w_and_never_raises_the_per_class_error(bias, values):
    gains = []
    for seed, generator in enumerate(
        [*(g for g in GENERATORS.values() if g.classes > 1), *[GENERATORS["multi-class"]] * 10]
    ):
        data = generator(size=120, noise=0.9, imbalance=1 + seed % 6, seed=seed)
        kernel = "rbf" if seed % 2 or values == {"variant": "nu-svc"} else "linear"
        model = fitted(data.samples, **values, kernel=kernel, bias=bias, nu=0.95)
        scores = model.at(data.x)
        before, after = (
            recall_score(data.y, rule.decide(scores)[0], labels=rule.classes, average="macro")
            for rule in (model.fit.rule, model.rule)
        )
        gains.append(after - before)
    assert min(gains) >= -1e-12
    assert np.mean(gains) > 0.005


@pytest.mark.parametrize(
    ("name", "positive"),
    [
        ("sonar", "Mine"),
        ("heart_statlog", "present"),
        ("colon_alon", "tumor"),
        ("pima", "tested_positive"),
    ],
)
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_sensitivity_target_holds_on_new_rows(load, name, positive, kernel):
    x, y = load(name)
    ovp = OVPSVC(kernel=kernel, target="sensitivity", sensitivity=0.9, pos_label=positive)
    model, found = make_pipeline(StandardScaler(), ovp), []
    for train, test in RepeatedStratifiedKFold(n_repeats=5, random_state=0).split(x, y):
        found.extend(
            model.fit(x[train], y[train]).predict(x[test][y[test] == positive]) == positive
        )
    print(f"{name} {kernel}: {np.mean(found):.1%}")
    assert 0.85 <= np.mean(found) <= 0.95


@pytest.mark.parametrize("variant", ["svc", "twin", "knn"])
@pytest.mark.parametrize("positive", [0, 2])
def test_a_sensitivity_target_with_several_classes(variant, positive):
    train, new = (GENERATORS["multi-class"](size=1200, noise=1.0, seed=seed) for seed in (1, 2))
    model = fitted(
        train.samples,
        variant,
        bias="sweep",
        target="sensitivity",
        sensitivity=0.95,
        positive=positive,
    )
    assert np.mean(model.predict(model.at(new.x[new.y == positive])) == positive) >= 0.91


def test_the_cost_target_is_best_on_out_of_fold_scores_and_plain_error_on_training_ones():
    data = GENERATORS["imbalanced"](size=400, noise=0.6)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(SVC(), data.x, data.y, cv=folds, method="decision_function")
    training = SVC().fit(data.x, data.y).decision_function(data.x)
    for target, ratio, scores in (("cost", 7, held_out), ("plain", 1, training)):
        (shift,) = OVPSVC(target=target, cost_ratio=7).fit(data.x, data.y).shift_
        wrong = (scores > np.append(-shift, scores)[:, None]) != data.y
        costs = wrong @ np.where(data.y, ratio, 1)
        assert costs[0] == costs.min()
