"""Every model in the real window, side by side, and with test points."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from sklearn.metrics import r2_score

from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.overlays import Role
from svmstudio.engine.variants import VARIANTS
from svmstudio.ui.selftest.driver import LEFT, Mouse


def roles(user):
    return {role for role, entry in user.explore.legend.entries.items() if entry.isVisible()}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_model_follows_a_drag_and_is_cross_validated(user, variant):
    user.choose("variant", variant.label)
    user.drag(user.data.x[0], (1, 1))
    user.settle()
    assert user.analysis.data.x[0] == pytest.approx([1, 1])
    assert user.explore.readout.validated.figure.text() == user.live.score.score.headline
    assert any(curve.lines for curve in user.live.scene.picture.curves)
    assert not user.explore.details.placeholder.isVisible()
    assert not user.window.grab().isNull()  # paints every view


def test_every_kernel_can_be_chosen_and_each_side_of_a_pair_has_its_own_settings(user):
    for kernel in KERNELS.values():
        user.choose("kernel", kernel.label)
        user.settle()
        assert user.analysis.model.kernel.key == kernel.key
    user.choose("second.kernel", "Exponential RBF")
    user.set("first.gamma", 2)
    user.settle()
    kernel = user.analysis.model.kernel
    assert kernel.first.gamma == 2
    assert float(user.control("second.gamma").box.text()) == pytest.approx(
        kernel.second.gamma, rel=1e-3
    )


def test_regression_draws_its_curve_tube_and_support_vectors(user):
    user.example("wave")
    user.set("epsilon", 0.4)
    user.settle()
    assert roles(user) == {Role.CURVE, Role.TUBE, Role.FREE, Role.BOUNDED}
    low, high, curve = (each.lines[0] for each in user.live.scene.picture.curves)
    x, y = user.data.x.T
    assert high[:, 1] - low[:, 1] == pytest.approx(2 * 0.4 * y.std())
    predicted = np.interp(x, *curve.T)
    outside = abs(y - predicted) > 0.4 * y.std() + 1e-3
    assert user.analysis.results.marks[Role.BOUNDED].tolist() == np.flatnonzero(outside).tolist()
    assert user.explore.readout.training.figure.text() == f"{r2_score(y, predicted):.3f}"
    user.example("moons")
    assert user.control("variant").box.currentText() == "C-SVM"


def test_one_class_marks_at_most_nu_as_outliers(user):
    user.example("clouds")
    user.settle()
    user.click(3, -1.5)
    user.settle()
    outliers = user.analysis.results.marks[Role.OUTLIER]
    assert 200 in outliers
    assert 12 <= len(outliers) <= 20


def test_the_a_matrix_the_weights_and_the_plain_boundary_follow_sigma(user):
    user.example("overlapping")
    user.choose("variant", "Modified SVM")
    user.set("sigma", 3)
    user.settle()
    heat, bars = (figure.view for figure in user.explore.details.figures)
    r = abs(np.corrcoef(user.data.x.T)[0, 1])
    assert heat.isVisible()
    assert heat.chart.matrix == pytest.approx((1 + 3 * r) * np.eye(2))
    assert bars.bars.opts["height"][2:] == pytest.approx(user.analysis.model.fit.surfaces.w[0])
    assert Role.CONTROL in roles(user)
    user.press(user.explore.details.bias_tab)
    assert user.explore.details.bias.strip.isVisible()


def test_the_nu_slider_stops_at_what_is_feasible(user):
    user.example("imbalanced")
    user.choose("variant", "ν-SVM")
    user.settle()
    slider = user.control("nu").slider
    Mouse(slider).drag(QPoint(20, 9), QPoint(slider.width() + 50, 9))
    user.settle()
    assert user.control("nu").box.text() == "0.2"
    assert user.live.current
    user.choose("kernel", "Linear")
    user.set("nu", 0.01)
    user.settle()
    assert "Raise ν" in user.canvas.notice.text


def test_a_sensitivity_target_shows_the_scores_that_it_was_fitted_on(user):
    user.example("imbalanced")
    user.choose("bias", "OVP: meet a goal")
    user.choose("target", "Sensitivity")
    user.settle()
    bias = user.explore.details.bias
    assert bias.source.currentText() == "Cross-validated scores"
    assert bias.matrix.confusion.per_class[1] >= 0.9
    assert "optimistic" in bias.figures[2].caption.text()
    assert not user.live.score.optimistic


def test_up_to_four_models_follow_each_edit_on_linked_canvases(user):
    for label in ("Twin SVM", "ν-SVM", "LDA"):
        user.press(user.explore.model.pin)
        user.choose("variant", label)
    assert not user.explore.model.pin.isEnabled()
    user.settle()
    user.click(-3, -1.8)
    user.tool("Pan")
    user.mouse().drag(QPointF(100, 60), QPointF(140, 60))
    user.settle()
    shown, panes = user.window.models.shown, user.explore.panes.panes
    assert [live.analysis.spec.variant for live in shown] == ["svc", "twin", "nu-svc", "lda"]
    for live in shown:
        assert len(live.analysis.data) == 201
        assert live.scene.picture.window == pytest.approx(shown[0].scene.picture.window, abs=0.05)
    QTest.mouseClick(panes[1].title, LEFT)
    assert user.control("variant").box.currentText() == "Twin SVM"
    user.press(panes[0].title.close_button)
    user.settle()
    assert [live.analysis.spec.variant for live in user.window.models.shown] == [
        "twin",
        "nu-svc",
        "lda",
    ]
    assert user.analysis.spec.variant == "twin"


@pytest.mark.parametrize(("kind", "count"), [("Held-out share", 60), ("Fresh draws", 200)])
def test_test_points_reveal_overfitting_and_never_touch_the_model(user, kind, count):
    user.example("overlapping")
    user.choose("testing", kind)
    user.set("gamma", 200)
    user.set("C", 100)
    user.settle()
    data, before = user.data, user.analysis
    assert len(data.test_rows) == count
    assert not user.editor.document.edited
    assert before.results.training.accuracy > before.results.test.accuracy + 0.1
    assert user.explore.readout.test.figure.text() == before.results.test.headline
    user.control("gamma").automatic.click()
    user.settle()
    before = user.analysis
    user.explore.bench.edit("Move", data.moved(data.test_rows, 50 + data.x[data.test_rows]))
    user.settle()
    assert user.analysis.model.at(data.x) == pytest.approx(before.model.at(data.x), abs=1e-6)
    user.choose("testing", "None")
    assert (len(user.data), len(user.data.test_rows)) == (200, 0)


def test_a_comparison_survives_a_detour_to_regression_and_unbalanced_classes(user):
    user.press(user.explore.model.pin)
    user.choose("variant", "ν-SVM")
    user.example("wave")
    user.example("imbalanced")
    user.settle()
    titles = [pane.title.name.text() for pane in user.explore.panes.panes]
    assert titles == ["C-SVM · Gaussian RBF", "ν-SVM · Gaussian RBF"]


def test_sprayed_points_are_held_out_at_the_chosen_share(user):
    user.press(user.explore.toolbar.buttons["clear"])
    user.choose("testing", "Held-out share")
    user.tool("Spray")
    user.mouse().drag(user.pixel(-2, 0), user.pixel(2, 0), steps=50)
    assert len(user.data.test_rows) / len(user.data) == pytest.approx(0.3, abs=0.04)
