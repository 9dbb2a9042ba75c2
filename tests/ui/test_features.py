import csv

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from svmstudio.engine.selection import step
from svmstudio.ui.features import workspace
from svmstudio.ui.selftest.driver import Mouse, wait_until


def panel(path):
    """Two markers that matter, a near-copy of the first, a category, and noise."""
    rng = np.random.default_rng(0)
    y = np.arange(90) % 2
    x = rng.normal(size=(90, 8)) + 2.2 * y[:, None] * (np.arange(8) < 2)
    x[:, 7] = x[:, 0] + 0.35 * rng.normal(size=90)
    rows = (
        ",".join([*map("{:.3f}".format, x[i]), rng.choice(list("nse")), ["well", "ill"][y[i]]])
        for i in range(90)
    )
    path.write_text("=crp,ldl,a,b,c,d,e,copy,site,outcome\n" + "\n".join(rows))
    return path


def quick_run(user):
    page = user.go("Features")
    user.pick(page.form.control("preset").box, "Quick: 50")
    user.press(page.run)
    user.settle()
    return page, page.results


def test_run_look_move_the_cut_and_export(user, tmp_path, monkeypatch):
    user.open(panel(tmp_path / "panel.csv"))
    page, results = quick_run(user)
    wait_until(lambda: "will take" in page.estimate.text())
    assert {name for name, _, chosen in results.overview.bars.bars if chosen} == {"=crp", "ldl"}
    assert all(row[2].value > 0.8 for row in results.table.findings.rows[:3])
    assert "Stability of the top 2" in results.stability.text()
    for tab in ("Heat map", "Sampling", "Near-copies", "Runs", "Ranking"):
        user.press(results.tabs.buttons[tab])
        assert not results.tabs.page.grab().isNull()
    assert [results.copies.grid.content.cell(0, side).text for side in (0, 1)] == ["=crp", "copy"]
    QTest.keyClicks(results.ranking.search, "SIT")
    assert (results.ranking.grid.content.rows, results.ranking.grid.content.cell(0, 0).text) == (
        1,
        "site",
    )
    user.press(results.tabs.buttons["Overview"])
    chart = results.overview.chart
    at = chart.box.mapViewToScene(QPointF(np.log10(5), np.mean(chart.box.viewRange()[1])))
    Mouse(chart.viewport()).drag(at, at)
    assert results.size_.value() == 5
    assert "optimistic" in results.table.findings.rows[1][0].aside
    monkeypatch.setattr(workspace, "ask_where", lambda *_: tmp_path / "list.csv")
    user.press(results.export)
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["Chosen"] for row in rows] == ["yes"] * 5 + ["no"] * 4
    assert "'=crp" in [row["Feature"] for row in rows]
    user.press(results.use)
    user.settle()
    assert user.explore.isVisible()
    assert "the cut was moved" in user.live.score.optimistic


def test_the_canvas_and_evaluate_select_again_in_each_fold(user, tmp_path, monkeypatch):
    x = np.random.default_rng(1).normal(size=(60, 500)).round(3)
    header = ",".join(f"m{j}" for j in range(500))
    (path := tmp_path / "noise.csv").write_text(
        f"{header},class\n"
        + "".join(",".join(map(str, row)) + f",{'ab'[i % 2]}\n" for i, row in enumerate(x))
    )
    user.open(path)
    page, results = quick_run(user)
    monkeypatch.setattr(step, "select", None)  # the run has already made each fold's selection
    user.press(results.use)
    user.settle()
    assert user.analysis.model.preparation.sources.tolist() == sorted(
        page.runs[0][1].selection.chosen()
    )
    assert user.analysis.results.training.accuracy > 0.9
    assert user.live.score.score.accuracy < 0.7
    assert not user.live.score.optimistic
    evaluate = user.go("Evaluate")
    user.press(evaluate.run)
    user.settle()
    assert evaluate.runs.history[0].parts[0].records[0].estimate("accuracy").value == pytest.approx(
        user.live.score.score.accuracy
    )
    user.go("Features")
    user.press(results.top_two)
    user.settle()
    assert "whole model" in user.explore.caption.text()
    user.press(user.explore.view.narrow)
    user.settle()
    assert len(user.analysis.model.preparation.sources) == 500


def test_cancel_keeps_the_resamples_and_gives_no_score(user):
    user.table("Leukaemia")
    page = user.go("Features")
    user.pick(page.form.control("preset").box, "Thorough: 1,000")
    user.press(page.run)
    wait_until(lambda: page.runs)
    user.press(page.run)
    user.settle()
    assert 0 < page.runs[0][1].selection.pairs < 1000
    assert page.results.overview.bars.bars[0][1] > 0.2
    assert {entry.text for row in page.results.table.findings.rows for entry in row[2:]} == {"–"}


@pytest.mark.parametrize(
    ("table", "best"),
    [("Diabetes", {"bmi", "s5"}), ("Iris", {"petal length (cm)", "petal width (cm)"})],
)
def test_regression_and_several_classes(user, table, best):
    user.table(table)
    _, results = quick_run(user)
    assert {name for name, *_ in results.overview.bars.bars[:2]} == best
    assert results.found.validated
    for tab in results.tabs.buttons.values():
        user.press(tab)
        assert not results.tabs.page.grab().isNull()


def test_drawn_points_get_a_hint(user):
    page = user.go("Features")
    assert "is for tables" in page.hint.text()
    assert not page.run.isEnabled()


def test_columns_that_are_excluded_after_a_run_mark_every_score(user, tmp_path):
    def exclude(columns, out):
        data = user.data.excluding_columns(np.array(columns), out)
        user.editor.apply("Exclude", user.editor.document.with_data(data))
        user.settle()

    user.open(panel(tmp_path / "panel.csv"))
    exclude([2], True)
    assert not user.live.score.optimistic
    quick_run(user)
    exclude([3, 4], True)
    assert "excluded" in user.live.score.optimistic
    _, results = quick_run(user)
    assert results.table.findings.rows[0][0].aside == "optimistic"
    exclude([2, 3, 4], False)
    assert not user.live.score.optimistic
    user.editor.apply("Hold out", user.editor.document.with_testing(testing="share"))
    user.explore.view._train_on((0, 1))
    assert user.editor.document.model.saw_tests
