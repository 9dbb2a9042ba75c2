"""Whole tasks, as each kind of user does them."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog
from scipy.stats import friedmanchisquare

from svmstudio.engine.evaluation.folds import stratified_folds
from svmstudio.ui.figures.render import Size, image_of
from svmstudio.ui.selftest.driver import LEFT, PLAIN
from tests.ui.test_evaluate import ran, tick
from tests.ui.test_features import panel, quick_run


def patients(path, gap, seed=0, count=120):
    ill = np.arange(count) % 3 == 0
    x = np.random.default_rng(seed).normal(size=(count, 4)) + gap * ill[:, None]
    frame = pd.DataFrame(x.round(3), columns=[*"abcd"]).assign(outcome=np.where(ill, "ill", "well"))
    frame.to_csv(path, index=False, sep=";", decimal=",")
    return path


def test_a_lecturer_exports_two_models_in_one_figure(user):
    user.press(user.explore.model.pin)
    user.choose("variant", "Twin SVM")
    user.settle()
    user.window.commands["figure"].trigger()
    which, panes = user.window.exports.dialog.which, user.explore.panes
    assert which.currentText() == "All models, side by side"
    assert which.findText("Canvas 2: Twin SVM · Linear") > 0
    image = image_of(panes, Size(dpi=96))
    for share in (0.25, 0.75):  # each half has its coloured regions
        x = int(share * image.width())
        assert sum(image.pixelColor(x, y).saturation() > 10 for y in range(image.height())) > 150
    user.window.exports.dialog.reject()
    assert all(pane.title.close_button.isVisible() for pane in panes.panes)


def test_a_clinician_loses_no_patient_to_a_goal_that_is_already_met(user, tmp_path):
    user.open(patients(tmp_path / "clinic.csv", gap=4))
    user.choose("bias", "OVP: meet a goal")
    user.choose("target", "Sensitivity")
    user.choose("positive", "ill")
    user.settle()
    readout = user.explore.readout
    assert readout.heading.text().endswith("SENSITIVITY")
    assert float(readout.validated.figure.text().rstrip("%")) > 97
    assert readout.details.rows[0][:2] == ["Specificity", "100.0%"]
    user.window.commands["clear"].trigger()
    assert user.editor.document.model.chosen.get("bias", "fitted") == "fitted"


def test_auto_tune_stops_when_its_answer_could_not_be_used(user):
    tuner = user.window.pages.tuner
    tuner.start()
    user.editor.apply("Kernel", user.editor.document.with_settings(kernel="poly"))
    assert not tuner.task.busy


def test_a_biologist_predicts_with_the_selection_and_reports_it(user, tmp_path, monkeypatch):
    monkeypatch.setattr("svmstudio.ui.figures.exports.ask_where", lambda *a: tmp_path / a[2])
    user.open(table := panel(tmp_path / "panel.csv"))
    quick_run(user)
    page = user.go("Predict")
    user.open(table)
    assert "uses 9 features" in page.about.text()
    user.press(page.buttons["selected"])
    user.settle()
    assert "uses 2 features" in page.about.text()
    user.window.commands["html"].trigger()
    user.settle()
    section = (tmp_path / "report.html").read_text("utf-8").partition("Predictions for panel")[2]
    assert dict(page.predictions.metrics)["Accuracy"] in section


def test_a_chemists_repeated_compounds_share_a_fold(user, tmp_path):
    x = np.random.default_rng(0).normal(size=(60, 4)).round(3).repeat(2, axis=0)
    dose = np.random.default_rng(1).normal(size=60).repeat(2) + np.tile([0, 0.01], 60)
    pd.DataFrame(x, columns=[*"abcd"]).assign(target=dose).to_csv(
        path := tmp_path / "c.csv", index=False
    )
    user.open(path)
    user.set("C", 1000)
    user.set("gamma", 5)
    user.settle()
    assert user.analysis.results.training.r2 > 0.9
    assert user.live.score.score.r2 < 0.1  # the targets are noise
    for training, test in stratified_folds(user.data.y, groups=user.data.groups):
        assert not set(training // 2) & set(test // 2)


def test_a_researcher_adds_five_files_at_once_and_copies_a_fair_table(user, tmp_path, monkeypatch):
    names = [str(patients(tmp_path / f"site {k}.csv", 0.6, k, 45)) for k in range(5)]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
    page = user.go("Evaluate")
    user.press(page.setup.add)
    user.settle()
    tables, first = page.setup.tables, page.setup.tables.lines[0]
    for ticked in (False, True, False):  # on the box itself
        QTest.mouseClick(
            tables.viewport(), LEFT, PLAIN, tables.visualItemRect(first).topLeft() + QPoint(10, 12)
        )
        QApplication.processEvents()
        assert (len(page.setup.study().subjects) == 6) == ticked
    tick(page.setup.models, "RBF LS-SVM")
    done = ran(user, page)
    assert [entrant.tuned for entrant in done.study.entrants] == [False, True, True, True]
    page.results.paper.copy()
    heading, *rows, caption = QApplication.clipboard().text().splitlines()
    assert heading.count("not tuned") == 1
    assert [row.split("\t")[0] for row in rows[:5]] == [f"site {k}" for k in range(5)]
    assert caption.startswith("Balanced accuracy: 5 × 5 double")
    scores = np.array([[r.estimate("balanced").value for r in p.records[:-1]] for p in done.parts])
    stated = float(caption.rpartition("= ")[2].rstrip(")."))
    assert stated == pytest.approx(friedmanchisquare(*scores.round(10).T).pvalue, abs=0.006)
    assert "<b>" in QApplication.clipboard().mimeData().html()
