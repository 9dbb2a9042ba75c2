import numpy as np
import pytest
from sklearn import svm
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.evaluation.cross_validation import cross_validate
from svmstudio.engine.rules import Dial
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from tests.awkward import samples_of


def test_equals_a_scikit_learn_pipeline_on_the_same_folds():
    data = GENERATORS["multi-class"](noise=0.9)
    x = data.x * [1, 1000]
    pipeline = make_pipeline(StandardScaler(), svm.SVC(tol=1e-9))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = confusion_matrix(data.y, cross_val_predict(pipeline, x, data.y, cv=folds))
    score = run(cross_validate(samples_of(x, data.y, plane=False), ModelSpec()))
    assert score.score.counts.tolist() == expected.tolist()
    assert not score.optimistic


@pytest.mark.parametrize("variant", ["svc", "twin"])
def test_noise_scores_a_half_with_ovp_on(variant):
    spec, scores = ModelSpec.of(variant, kernel="linear", bias="sweep"), []
    for seed in range(12):
        x = np.random.default_rng(seed).normal(size=(60, 2000))
        samples = samples_of(x, np.arange(60) % 2, plane=False)
        scores.append(run(cross_validate(samples, spec)).score.accuracy)
    assert 0.43 < np.mean(scores) < 0.57


def test_a_dragged_bias_is_marked_as_optimistic():
    spec = ModelSpec.of("svc", bias="manual", shifts={Dial(1, 0): 0.4})
    assert run(cross_validate(GENERATORS["moons"]().samples, spec)).optimistic


def test_small_classes_cost_no_folds_and_a_lone_row_is_never_tested():
    x = np.random.default_rng(0).normal(size=(14, 2))
    score = run(cross_validate(samples_of(x, [0] * 10 + [1] * 3 + [2]), ModelSpec()))
    assert score.folds == 5
    assert score.score.counts.sum(axis=1).tolist() == [10, 3, 0]
