from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from svmstudio.data.dataset import Dataset
from svmstudio.data.generators import GENERATORS
from svmstudio.engine.batch import in_turn
from svmstudio.engine.evaluation.grid import Axis
from svmstudio.engine.evaluation.learning import learning_curves
from svmstudio.engine.evaluation.measures import roc_of
from svmstudio.engine.evaluation.protocols import PROTOCOL
from svmstudio.engine.evaluation.record import predictive_values
from svmstudio.engine.evaluation.reliability import Reliability
from svmstudio.engine.evaluation.significance import compare, permutation_test
from svmstudio.engine.evaluation.trial import Entrant, learn
from svmstudio.engine.evaluation.tuning import Method
from svmstudio.engine.parameters import resolve
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.engine.variants.base import PENALTY
from svmstudio.jobs import pool
from svmstudio.project.document import Document
from svmstudio.project.findings import difference_sentence, flags, paper_table, results_table
from svmstudio.project.study import Study, Subject, conduct

RBF, LINEAR = Entrant("RBF", ModelSpec()), Entrant("Linear", ModelSpec.of("svc", kernel="linear"))
QUICK = Method(refine=False, folds=3, axes=(Axis(PENALTY, (0.01, 10.0)),))


def conducted(data, *entrants, spread=in_turn, seed=0, **protocol):
    subjects = (Subject("d", data, origin=1),)
    return run(
        conduct(Study(subjects, entrants, resolve([PROTOCOL], protocol), QUICK, seed), spread)
    )


def noise(seed, n=30, d=60):
    x = np.random.default_rng(seed).normal(size=(n, d))
    names, who = tuple(map(str, range(d))), np.array([f"p{i // 3}" for i in range(n)], object)
    return Dataset(
        x, np.arange(n) % 2, np.arange(n), features=names, plane=False, labels={"who": who}
    )


@pytest.mark.parametrize("protocol", [option.key for option in PROTOCOL.options])
def test_noise_scores_a_half_with_tuning_ovp_and_the_a_matrix(protocol):
    entrant, scores = (
        Entrant("", ModelSpec.of("modified", source="importance", bias="sweep"), True),
        [],
    )
    for seed in range(30 if protocol in ("holdout", "test") else 10):
        data = noise(seed)
        data = replace(data, held=data.ids[-10:]) if protocol == "test" else data
        (part,) = conducted(data, entrant, protocol=protocol, group="who").parts
        scores.append(part.records[0].estimate("accuracy").value)
    assert 0.4 < np.mean(scores) < 0.6


def test_a_patients_copies_do_not_give_the_class_away():
    data = noise(0, 90, 40)
    patients = np.arange(90) // 3
    data = replace(data, x=data.x[patients] + 0.01 * data.x, y=patients % 2)

    def accuracy(data, **protocol):
        return conducted(data, RBF, **protocol).parts[0].records[0].estimate("accuracy").value

    assert accuracy(data) > 0.9
    assert accuracy(data, protocol="grouped", group="who") < 0.7
    for protocol in ("folds", "double", "loo", "holdout"):
        assert accuracy(replace(data, group="who"), protocol=protocol) < 0.7


@pytest.mark.parametrize("example", ["imbalanced", "multi-class"])
def test_measures_are_scikit_learns(example):
    data = GENERATORS[example](noise=1.0)
    record = conducted(data, LINEAR, repeats=2).parts[0].records[0]
    one = {"labels": [1], "average": "macro", "zero_division": 0}
    theirs = {
        ("accuracy", None): metrics.accuracy_score,
        ("balanced", None): metrics.balanced_accuracy_score,
        ("mcc", None): metrics.matthews_corrcoef,
        ("sensitivity", 1): lambda y, p: metrics.recall_score(y, p, **one),
        ("specificity", 1): lambda y, p: metrics.recall_score(y != 1, p != 1),
        ("precision", 1): lambda y, p: metrics.precision_score(y, p, **one),
        ("f1", 1): lambda y, p: metrics.f1_score(y, p, **one),
        ("f1", None): lambda y, p: metrics.f1_score(y, p, average="macro"),
    }
    for key, measure in theirs.items():
        expected = [measure(data.y[unit.rows], unit.predicted) for unit in record.units]
        assert record.estimate(*key)[:2] == pytest.approx(
            (np.mean(expected), np.std(expected, ddof=1))
        ), key
    areas = [metrics.roc_auc_score(data.y[u.rows] == 1, u.scores[1]) for u in record.units]
    assert record.values("auc", 1) == pytest.approx(areas)
    positive, scores = data.y[record.once.rows] == 1, record.once.scores[1]
    recall, precision = roc_of(scores, positive).precision_recall(positive.mean())
    expected = metrics.precision_recall_curve(positive, scores)
    assert (precision, recall) == (pytest.approx(expected[0][:-1]), pytest.approx(expected[1][:-1]))


def test_regression_measures():
    data = GENERATORS["wave"]()
    record = conducted(data, Entrant("", ModelSpec("svr"))).parts[0].records[0]
    true, predicted = data.x[record.once.rows, 1], record.once.predicted
    assert record.estimate("q2").value == pytest.approx(metrics.r2_score(true, predicted))
    assert record.estimate("mae").value == pytest.approx(
        metrics.mean_absolute_error(true, predicted)
    )


def test_intervals_on_a_test_set_cover_the_truth():
    covered = {"accuracy": [], "balanced": [], "auc": [], "mcc": []}
    big = Document().with_example("overlapping", size=6000).data
    held = np.random.default_rng(0).permutation(6000)[200:]

    def record(rows):
        data = replace(big, held=np.sort(held), excluded=np.setdiff1d(held, rows))
        return conducted(data, LINEAR, protocol="test").parts[0].records[0]

    truth = record(held)
    for rows in held.reshape(-1, 100):
        own = record(rows)
        for key, hits in covered.items():
            low, high = own.estimate(key, 1).interval
            hits.append(low <= truth.estimate(key, 1).value <= high and high - low < 0.45)
    assert all(np.mean(hits) > 0.87 for hits in covered.values()), covered
    right = int((own.once.predicted == big.y[own.once.rows]).sum())
    assert own.estimate("accuracy").interval == pytest.approx(
        stats.binomtest(right, 100).proportion_ci(method="wilson")
    )


def test_predictive_values():
    assert predictive_values(0.9, 0.8, 0.1) == pytest.approx((9 / 27, 72 / 73))


def test_the_corrected_t_test_and_mcnemars():
    data = GENERATORS["moons"](noise=0.6)
    found = conducted(data, RBF, LINEAR, repeats=3)
    a, b, _ = found.parts[0].records
    plain = stats.ttest_rel(a.values("balanced"), b.values("balanced")).statistic
    expected = 2 * stats.t.sf(abs(plain) / (1 + 15 / 4) ** 0.5, 14)
    assert compare(a, b, "balanced", None).p == pytest.approx(expected)
    assert "RBF is ahead of the majority class" in difference_sentence(found, found.parts[0], 2, 0)
    a, b, _ = conducted(data, RBF, LINEAR, protocol="holdout").parts[0].records
    right = [record.once.predicted == data.y[record.once.rows] for record in (a, b)]
    expected = stats.binomtest(int((right[0] > right[1]).sum()), int((right[0] != right[1]).sum()))
    assert compare(a, b, "balanced", None).p == pytest.approx(expected.pvalue)


def test_the_permutation_test_tells_signal_from_noise():
    def p(data):
        given, protocol = (data.training_rows, data.test_rows), {"protocol": "folds", "folds": 3}
        return run(
            permutation_test(data.samples, given, RBF, protocol, QUICK, "balanced", 0, 19, in_turn)
        ).p

    assert p(GENERATORS["moons"](size=60)) == 0.05
    assert 0.3 < np.mean([p(noise(seed)) for seed in range(8)]) < 0.8


def test_reliability_is_isotonic_and_neither_contradicts_the_label_nor_is_certain():
    rng = np.random.default_rng(0)
    distances = rng.uniform(0, 3, 500)
    right = rng.random(500) < 0.3 + 0.3 * distances
    ours, plain = (
        Reliability.learn(distances, right, 2).at(distances),
        IsotonicRegression().fit_transform(distances, right),
    )
    assert ours == pytest.approx(np.clip(plain, 0.5, ours.max()))
    assert 0.95 < ours.max() < 1


def test_the_learning_curve_ends_on_the_runs_own_score():
    (part,) = conducted(GENERATORS["spirals"](), RBF).parts
    curves = run(learning_curves(part.samples, part.splits.parts, [RBF], QUICK, 0, in_turn))
    assert curves.sizes.tolist() == [24, 48, 80, 120, 160]
    assert curves.scores[0, -1, :, 1] == pytest.approx(part.records[0].values("balanced"))


def test_what_is_wrong_is_flagged_and_small_classes_are_named():
    data = GENERATORS["imbalanced"]().with_new_class().with_new_class()
    data = data.with_rows(np.ones((3, 2)), 2).with_rows(np.zeros((1, 2)), 3)
    lazy, picked = ModelSpec.of("svc", C=1e-6), replace(ModelSpec(), columns=(0,))
    found = conducted(
        data,
        *(
            Entrant(str(i), s)
            for i, s in enumerate((lazy, picked, ModelSpec("simca"), ModelSpec()))
        ),
    )
    (part,) = found.parts
    words = [[word for word, _ in flags(found, part, at)] for at in range(4)]
    assert (words[0], words[1][0], words[2], words[3]) == (
        ["one class only"],
        "optimistic",
        ["failed"],
        [],
    )
    assert part.small_classes() == [
        "Too small to be in every fold: “C”.",
        "Never tested, for want of rows: “D”.",
    ]
    assert "optimistic" in paper_table(found, "accuracy").rows[0][2].aside


def test_worker_processes_give_the_same_numbers():
    data, entrants = GENERATORS["multi-class"](noise=0.9), (replace(RBF, tune=True), LINEAR)
    here, there, other = (
        conducted(data, *entrants, spread=spread, seed=seed)
        for spread, seed in ((in_turn, 0), (pool.spread, 0), (pool.spread, 1))
    )
    tables = [
        [row[:10] for row in results_table(r, r.parts[0], None, None).rows]
        for r in (here, there, other)
    ]
    assert str(tables[0]) == str(tables[1]) != str(tables[2])


def test_tuning_is_remembered_until_the_data_are_replaced():
    document = Document().with_example("moons")
    document = document.with_model(document.model.with_tuned(C=7.0)).with_settings(C=8.0)
    assert (document.model.hindsight, document.model.saw_tests) == (
        "the settings were tuned",
        False,
    )
    assert not document.with_testing(testing="fresh").model.saw_tests
    assert document.with_testing(testing="share").model.saw_tests
    assert "C" not in document.with_example("circles").model.chosen


def test_on_other_data_only_the_same_settings_are_searched():
    entrant = Entrant("", ModelSpec.of("modified", sigma=2.0).with_tuned(C=5.0))
    subjects, protocol = (Subject("other", noise(0)),), resolve([PROTOCOL], {"folds": 2})
    found = run(conduct(Study(subjects, (entrant,), protocol, Method(refine=False)), in_turn))
    assert [list(trial.chosen) for trial in found.parts[0].records[0].trials.values()] == [
        ["C"]
    ] * 2


def test_no_tuned_value_survives_into_a_fold():
    def learned(value):
        spec = ModelSpec("svr").with_tuned(C=value, gamma=value, epsilon=value)
        samples = GENERATORS["wave"](size=30).samples_for(spec.goal)
        return run(learn(samples, Entrant("", spec), Method(refine=False, folds=2), 0))[1]

    assert learned(0.01) == learned(5.0)
    assert set(learned(1.0)) == {"C", "gamma", "epsilon"}


def test_a_class_that_most_folds_lack_still_counts_in_full():
    data = GENERATORS["separable"]().with_new_class()
    data = data.with_rows(data.x[:2], 2)
    record = conducted(data, LINEAR).parts[0].records[0]
    assert record.estimate("balanced").value == pytest.approx(2 / 3, abs=0.01)


def test_groups_widen_intervals_and_are_shuffled_as_blocks():
    data = noise(0, 90, 5)
    patients = np.arange(90) // 3
    y = np.append(1, patients[1:] % 2)
    x = data.x[patients] + 0.8 * (patients % 2)[:, None] + 1e-6 * data.x  # copies would be grouped
    data = replace(data, x=x, y=y, held=data.ids[45:])
    plain, grouped = (
        conducted(replace(data, group=group), LINEAR, protocol="test").parts[0]
        for group in (None, "who")
    )
    widths = [np.ptp(part.records[0].estimate("accuracy").interval) for part in (plain, grouped)]
    assert widths[1] > 1.4 * widths[0]
    found = run(
        permutation_test(
            grouped.samples,
            grouped.given,
            LINEAR,
            {"protocol": "test"},
            QUICK,
            "accuracy",
            0,
            19,
            in_turn,
        )
    )
    assert found.chance.mean() < 0.6 < found.observed
