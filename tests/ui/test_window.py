import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor, QFileOpenEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox

from svmstudio.data.generators import GENERATORS
from svmstudio.engine.overlays import Role
from svmstudio.engine.solver import Outcome
from svmstudio.engine.steps import Progress
from svmstudio.project import analysis
from svmstudio.ui.files import recent_files
from svmstudio.ui.selftest.driver import Mouse, wait_until
from svmstudio.ui.theme import colours, theme


def colour_at(user, x, y):
    return user.canvas.viewport().grab().toImage().pixelColor(user.pixel(x, y).toPoint())


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_the_first_window_shows_a_fitted_model_in_pixels(user, mode):
    theme().use(mode)
    assert user.window.status.solver.text().startswith("Optimal")
    assert user.explore.readout.validated.figure.text() == f"{user.live.score.score.accuracy:.1%}"
    blue, orange = colour_at(user, -2, 2.1), colour_at(user, 1, -2.1)
    assert blue.blue() > blue.red() + 10
    assert orange.red() > orange.blue() + 10
    line = next(c for c in user.live.scene.picture.curves if c.role == Role.BOUNDARY).lines[0]
    spot, ink = line[len(line) // 2], QColor(colours().ink).lightness()
    assert abs(colour_at(user, *spot).lightness() - ink) < 90
    user.press(user.explore.legend.entries[Role.BOUNDARY])
    assert abs(colour_at(user, *spot).lightness() - ink) > 150


def test_too_few_points_get_hints(user):
    notice = user.canvas.notice
    user.press(user.explore.toolbar.buttons["clear"])
    assert "Click to add" in notice.text
    assert user.live.scene is None
    user.click(-1, 0)
    user.click(-1, 1)
    assert "All points are in class A" in notice.text
    user.pick_class(1)
    user.click(1, 0)
    user.settle()
    assert "Class B has only one point" in notice.text
    assert user.analysis.model.fit.status.outcome == Outcome.OPTIMAL
    assert "needs more points" in user.explore.readout.remark.text()


def test_the_cross_and_then_twin_svm_draws_the_x(user):
    user.example("cross")
    user.choose("variant", "Twin SVM")
    user.settle()
    planes = [c for c in user.live.scene.picture.curves if c.role == Role.PLANE]
    slopes = [np.polyfit(*plane.lines[0].T, 1)[0] for plane in planes]
    assert slopes == pytest.approx([0.65, -0.65], abs=0.08)
    assert user.analysis.results.training.accuracy > 0.95


@pytest.mark.parametrize("variant", ["C-SVM", "Twin SVM"])
def test_every_example_fits(user, variant):
    for key in GENERATORS:
        user.example(key)
        if GENERATORS[key].classes > 1:
            user.choose("variant", variant)
        user.settle()
        assert user.live.current
        assert user.live.score.converged


def test_only_what_applies_is_shown_and_each_variant_remembers(user):
    user.set("C", "2,5")
    assert user.control("degree") is None
    assert user.control("multi_class") is None
    user.choose("variant", "Twin SVM")
    assert user.control("C").box.text() == "0.01"
    assert user.control("gamma") is None
    user.choose("variant", "C-SVM")
    assert user.control("C").box.text() == "2.5"
    user.choose("class_weight", "Custom")
    user.type(user.control("weights").boxes[1], 4)
    user.settle()
    assert set(user.analysis.model.fit.duals[0].caps) == {2.5, 10}


@pytest.mark.parametrize(("text", "message"), [("-1", "above 0"), ("lots", "not a number")])
def test_a_bad_number_is_explained_and_changes_nothing(user, text, message):
    user.set("C", text)
    assert message in user.control("C").box.fault.text()
    assert user.control("C").box.text() == "1"
    assert user.editor.undo_label is None


def test_a_slider_drag_is_one_undo_step(user):
    slider, before = user.control("C").slider, user.editor.document
    Mouse(slider).drag(QPoint(20, 9), QPoint(slider.width() - 2, 9))
    user.settle()
    assert user.analysis.model.values["C"] == 1e4
    user.editor.undo()
    assert user.editor.document is before


def test_an_impossible_hard_margin_is_explained_and_marked(user):
    user.choose("kernel", "Linear")
    user.choose("margin", "Hard")
    user.settle()
    assert "No hard margin was found" in user.canvas.notice.text
    assert user.explore.legend.entries[Role.CLASH].isVisible()


def test_everything_follows_the_bias_line(user):
    bias = user.explore.details.bias
    at = [bias.strip.box.mapViewToScene(QPointF(x, 10)) for x in (0, -0.9)]
    Mouse(bias.strip.viewport()).drag(*at)
    user.settle()
    positive = user.analysis.model.at(user.data.x)[0] > -0.9
    false_alarms, hits = (positive[user.data.y == k].sum() for k in (0, 1))
    assert bias.matrix.confusion.counts[:, 1].tolist() == [false_alarms, hits]
    assert np.ravel(bias.roc.point.getData()) == pytest.approx([false_alarms / 100, hits / 100])
    assert user.live.scene.picture.arrows
    assert "Optimistic" in user.explore.readout.validated.title.text()
    user.example("circles")
    assert user.control("bias").box.currentText() == "As fitted"


def test_the_descent_plays_and_ends_on_its_result(user):
    user.example("imbalanced")
    user.settle()
    before, seen = user.analysis.results.training.balanced_accuracy, set()
    user.canvas.painted.connect(lambda: seen.update(user.analysis.model.rule.shifts.values()))
    user.press(user.explore.details.bias.play)
    wait_until(lambda: not user.explore.details.bias.playing)
    user.settle()
    assert len(seen) > 2
    assert user.analysis.model.values["bias"] == "descent"
    assert user.analysis.results.training.balanced_accuracy > before
    assert not user.live.score.optimistic


def test_a_slow_fit_runs_in_the_background_and_can_be_stopped_and_resumed(user, monkeypatch):
    real, threads = analysis.fit_model, set()

    def endless(*args, **more):
        first = next(progress for progress in real(*args, **more) if progress.preview).preview()
        while True:
            threads.add(threading.current_thread())
            yield Progress(0.3, lambda: first)

    status = user.window.status
    monkeypatch.setattr(analysis, "fit_model", endless)
    user.set("C", 1000)
    wait_until(lambda: status.solver.text().endswith(" s left"))
    user.press(status.stop)
    user.settle()
    assert status.solver.text().startswith("Stopped")
    assert "left" not in status.solver.text()
    assert user.explore.readout.training.figure.text() == "–"
    assert threading.main_thread() not in threads
    monkeypatch.undo()
    user.press(status.resume)
    user.settle()
    assert status.solver.text().startswith("Optimal")


def test_a_dropped_table_is_standardised_and_fitted(user, tmp_path):
    data, path = GENERATORS["circles"](), tmp_path / "trial.csv"
    rows = (f"{x + 50},{1000 * y},{k}" for (x, y), k in zip(data.x, data.y, strict=True))
    path.write_text("age,income,group\n" + "\n".join(rows))
    user.open(path)
    assert user.data.features == ("age", "income")
    assert user.live.score.score.accuracy > 0.95
    assert recent_files() == [path]


def test_a_bad_file_leaves_the_document_alone(user, tmp_path, monkeypatch):
    before, path = user.editor.document, tmp_path / "bad.csv"
    path.write_text("x,y,class\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user.window.commands["open"].trigger()
    user.settle()
    assert "bad.csv could not be opened. It has no rows" in user.canvas.notice.text
    assert user.editor.document is before


def test_unsaved_points_are_not_closed_without_asking(user, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Cancel)
    monkeypatch.setattr("svmstudio.ui.session.ask_where", lambda *_: tmp_path / "a.svmproj")
    user.click(-3, -2)
    assert not user.window.close()
    user.window.pages.saver.export(tmp_path / "no such folder" / "points.csv")
    user.settle()
    assert "could not be saved" in user.canvas.notice.text
    user.window.pages.saver.export(tmp_path / "points.csv")
    user.settle()
    user.window.session.save()
    user.settle()
    assert user.window.may_close()


def test_points_that_an_example_replaced_are_offered_for_saving(user, monkeypatch):
    asked = []
    monkeypatch.setattr(QMessageBox, "question", lambda *args: asked.append(args[2]))
    user.example("cross")
    assert user.window.may_close()
    user.click(-3, -2)
    user.example("moons")
    assert not user.window.may_close()
    assert "replaced" in asked[0]
    assert len(user.editor.replaced_work().data) == 201


def test_a_refresh_leaves_the_selection_in_a_number_box(user):
    box = user.control("C").box
    box.selectAll()
    user.explore.tell("anything")
    assert box.selectedText() == "1"


def test_two_columns_open_as_regression(user, tmp_path):
    (path := tmp_path / "curve.csv").write_text(
        "dose;effect\n" + "\n".join(f"{i};{i * i}" for i in range(30))
    )
    user.open(path)
    assert user.analysis.spec.variant == "svr"
    assert user.analysis.results.training.r2 > 0.95
    path.write_text("x,y,class\n0,0,a\n0,1,a\n2,0,b\n2,1,b")
    user.open(path)
    assert user.analysis.spec.variant == "svc"


def test_a_file_from_finder_is_passed_on(qapp, tmp_path):
    asked = []
    qapp.asked_to_open.connect(asked.append)
    qapp.sendEvent(qapp, QFileOpenEvent(str(tmp_path / "a b.svmproj")))
    assert asked == [tmp_path / "a b.svmproj"]
