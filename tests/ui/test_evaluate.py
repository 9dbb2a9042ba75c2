from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from svmstudio.engine.evaluation.grid import Axis
from svmstudio.engine.variants.base import PENALTY
from svmstudio.project.experiments import EXPERIMENTS
from svmstudio.ui.selftest.driver import LEFT, PLAIN, wait_until


def tick(tree, name, column=0):
    item = next(item for item in tree.lines if item.text(0).startswith(name))
    tree.scrollToItem(item)
    box = tree.visualRect(tree.indexFromItem(item, column))
    QTest.mouseClick(tree.viewport(), LEFT, PLAIN, box.topLeft() + QPoint(32, 8))
    QApplication.processEvents()


def texts(table, column):
    names = [name for name, _ in table.findings.headings]
    return [table.findings.rows[row][names.index(column)].text for row in table.order]


def ran(user, page):
    user.press(page.run)
    user.settle()
    return page.runs.history[-1]


def test_tick_run_and_look_at_everything(user):
    user.table("Sonar")
    page = user.go("Evaluate")
    results, protocol = page.results, page.setup.form.control("protocol").box
    assert protocol.currentText().startswith("5 × 5")
    for name in ("Linear SVM", "RBF SVM"):
        tick(page.setup.models, name, 1)
    assert page.setup.form.control("protocol").box.currentText() == "Stratified k-fold"
    tick(page.setup.models, "Linear Twin")
    assert page.setup.study().entrants[-1].tuned
    tick(page.setup.models, "Linear Twin", 1)
    (part,) = ran(user, page).parts
    assert texts(results.table, "Model")[-2:] == ["Linear Twin SVM", "Majority class"]
    assert texts(results.table, "Accuracy")[-1] == "53.4%"
    assert results.positive.currentText() == "mine"
    assert np.array_equal(
        part.records[0].confusion(part.records[0].once)[:, :2], user.live.score.score.counts
    )
    QTest.keyClicks(results.prevalence, "2")
    assert 2 < float(texts(results.table, "PPV")[0][:-1]) < 20
    header = results.table.horizontalHeader()
    QTest.mouseClick(
        header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(1) + 20, 8)
    )
    assert (column := texts(results.table, "Accuracy")) == sorted(column, reverse=True)
    user.click_cell(results.table, results.table.order.index(1), 0)
    user.press(results.tabs.buttons["Confusion"])
    QTest.mouseClick(
        results.matrix.matrix, LEFT, PLAIN, results.matrix.matrix.cell(1, 0).center().toPoint()
    )
    once = part.records[1].once
    assert set(user.explore.bench.selected) == set(
        once.rows[(user.data.y[once.rows] == 1) & (once.predicted == 0)]
    )
    user.press(results.tabs.buttons["Reliability"])
    assert "reliability of 90%" in results.reliability.text.text()
    user.press(results.tabs.buttons["Learning curve"])
    user.press(results.learning.start)
    user.settle()
    assert results.learning.chart.isVisible()
    user.press(results.tabs.buttons["Is it real?"])
    assert "corrected resampled t-test" in results.significance.difference.text()
    user.press(results.significance.start)
    user.settle()
    assert "0 of 99 shuffles" in results.significance.chance.text()


def test_auto_tune_marks_the_canvas_score_and_evaluate_tunes_again(user):
    user.example("spirals")
    user.settle()
    before = user.live.score.score.accuracy
    user.press(user.explore.model.tune)
    user.settle()
    assert user.live.score.score.accuracy > before + 0.05
    assert user.explore.readout.validated.title.text() == "Optimistic"
    user.choose("testing", "Held-out share")
    user.settle()
    assert user.explore.readout.test.title.text() == "Test, seen"
    page = user.go("Evaluate")
    tick(page.setup.models, "Canvas", 1)  # which cannot be unticked
    record = ran(user, page).parts[0].records[0]
    assert all(set(trial.chosen) == {"C", "gamma"} for trial in record.trials.values())
    assert not set(record.once.rows) & set(user.data.test_rows)


def test_a_click_on_the_map_sets_the_model(user):
    page = user.go("Evaluate")
    user.press(page.tabs.buttons["Tune"])
    tune, before = page.tune, user.editor.document
    user.press(tune.start)
    user.settle()
    assert user.editor.document is before
    QTest.mouseClick(tune.coarse, LEFT, PLAIN, tune.coarse.cell(6, 2).center().toPoint())
    user.settle()
    search = tune.coarse.search
    assert {name: user.analysis.model.values[name] for name in ("C", "gamma")} == search.settings(
        (6, 2)
    )
    assert user.live.score.optimistic
    assert user.live.score.score.balanced_accuracy == pytest.approx(search.means[6, 2])
    user.pick(tune.model.form.control("kernel").box, "Linear")
    assert not tune.coarse.isVisible()
    user.pick(tune.form.control("C.own").box, "My own")
    user.type(tune.form.control("C.to").box, 4)
    user.press(tune.start)
    user.settle()
    assert tune.coarse.search.axes[0].values == pytest.approx([1 / 64, 1 / 16, 1 / 4, 1, 4])


def test_cancel_keeps_what_has_finished_and_the_canvas_stays_live(user):
    page = user.go("Evaluate")
    user.type(page.setup.form.control("repeats").box, 100)
    user.press(page.run)
    wait_until(
        lambda: (
            page.runs.history[0].parts and len(page.runs.history[0].parts[0].records[2].trials) > 1
        )
    )
    user.go("Explore")
    user.click(0, 2)
    wait_until(lambda: user.live.current)
    assert page.runs.task.busy
    user.press(user.window.status.cancel)
    user.settle()
    user.go("Evaluate")
    assert "of 500 done" in page.results.table.findings.rows[2][0].aside
    assert float(texts(page.results.table, "Accuracy")[2][:-1]) > 85
    assert "as they were" in page.notice.text


def test_several_data_sets_give_a_papers_table_and_a_rerun_the_same(user, tmp_path, monkeypatch):
    (path := tmp_path / "mine.csv").write_text(
        "a,b,c,class\n"
        + "".join(f"{i % 7}.5,{i % 2 + i % 3},{i % 5},{'pq'[i % 2]}\n" for i in range(40))
    )
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
    page, before = user.go("Evaluate"), user.editor.document
    user.press(page.setup.add)
    user.settle()
    tick(page.setup.tables, "Iris")
    ran(user, page)
    assert user.editor.document is before
    assert texts(page.results.paper, "Data set") == ["Moons", "mine", "Iris", "Mean rank"]
    page.results.paper.copy()
    first = QApplication.clipboard().text()
    path.unlink()
    user.press(page.rerun)
    user.settle()
    page.results.paper.copy()
    assert (page.history.count(), QApplication.clipboard().text()) == (2, first)
    user.pick(page.results.data, "Iris")
    assert page.results.positive.currentText() == "Class average"


def test_regression(user):
    user.table("Diabetes")
    page = user.go("Evaluate")
    for name in ("Linear ε", "RBF ε"):
        tick(page.setup.models, name)
    user.pick(page.setup.form.control("protocol").box, "Hold-out")
    ran(user, page)
    assert page.results.tabs.page is page.results.residuals
    assert " to " in page.results.table.findings.rows[0][3].aside
    assert float(texts(page.results.table, "Q²")[0]) > 0.3


def test_a_protocol_that_cannot_be_followed_says_why(user):
    page = user.go("Evaluate")
    for protocol, message in (
        ("Test file or points", "no test rows"),
        ("Grouped k-fold", "no column to group by"),
    ):
        user.pick(page.setup.form.control("protocol").box, protocol)
        ran(user, page)
        assert message in page.results.notes.text()


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda each: each.study.title)
def test_every_experiment_runs_on_a_small_grid(user, experiment):
    page, study = user.go("Evaluate"), experiment.study
    assert study.title in [action.text() for action in page.experiments.menu().actions()]
    method = replace(study.method, folds=2, axes=(Axis(PENALTY, (1.0,)),))
    page.start(
        replace(study, method=method, protocol={"protocol": "folds", "folds": 2, "repeats": 1})
    )
    user.settle()
    parts = page.runs.history[0].parts
    assert len(parts) == len(study.subjects)
    assert all(part.records and all(record.complete for record in part.records) for part in parts)
