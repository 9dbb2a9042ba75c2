import numpy as np
import pytest

from svmstudio.data.dataset import Dataset
from svmstudio.data.generators import GENERATORS
from svmstudio.engine.overlays import Role
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.project.analysis import analyse

LECTURE = (
    Dataset()
    .with_rows(np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1]]), 0)
    .with_rows(np.array([[3.0, 1], [3, -1], [6, 1], [6, -1]]), 1)
)


def texts(facts):
    return {fact.label: fact.text for fact in facts}


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_w_and_b_are_in_the_users_units(scaling):
    spec = ModelSpec.of("svc", kernel="linear", margin="hard", scaling=scaling)
    facts = texts(run(analyse(LECTURE, spec, False, None)).facts())
    assert (facts["w"], facts["b"], facts["Support vectors"]) == ("(1, 0)", "−2", "3 (3 free)")


def test_a_points_multiplier_slack_and_distance():
    analysis = run(analyse(LECTURE, ModelSpec.of("svc", kernel="linear", C=10.0), False, None))
    near, far = texts(analysis.row_facts(0)), texts(analysis.row_facts(6))
    assert (near["Multiplier α"], near["Slack ξ"], near["Signed distance"]) == (
        "0.5 (free)",
        "0",
        "−1",
    )
    assert (far["Multiplier α"], far["Signed distance"]) == ("0", "4")
    assert texts(analysis.facts())["Margin width"] == "2"


def test_marks_follow_from_the_decision_values():
    data = GENERATORS["overlapping"]()
    analysis = run(analyse(data, ModelSpec(), False, None))
    lead, marks = analysis.model.at(data.x)[0] * (2 * data.y - 1), analysis.results.marks
    for role, expected in {
        Role.FREE: abs(lead - 1) < 1e-5,
        Role.BOUNDED: lead < 1 - 1e-5,
        Role.INSIDE: (lead > 0) & (lead < 1 - 1e-4),
        Role.WRONG: lead < 0,
    }.items():
        assert marks[role].tolist() == np.flatnonzero(expected).tolist() != [], role


def test_automatic_gamma_is_held_during_a_gesture_only():
    data, spec = GENERATORS["moons"](), ModelSpec()
    before = run(analyse(data, spec, False, None))
    moved = data.moved(np.array([0]), np.array([[30.0, 30.0]]))
    during = run(analyse(moved, spec, True, before))
    after = run(analyse(moved, spec, False, during))
    assert during.model.kernel == before.model.kernel
    assert after.model.kernel.gamma == pytest.approx(1 / (2 * moved.x.var()))


def test_a_change_of_bias_reuses_the_fit():
    data = GENERATORS["imbalanced"]()
    plain = run(analyse(data, ModelSpec(), False, None))
    shifted = run(analyse(data, ModelSpec.of("svc", bias="sweep"), False, plain))
    assert shifted.model.fit is plain.model.fit
    assert shifted.results.training.balanced_accuracy > plain.results.training.balanced_accuracy
