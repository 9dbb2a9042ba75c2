import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from svmstudio.data.bundled import BUNDLED
from svmstudio.data.table import Role
from svmstudio.engine import overlays
from svmstudio.engine.projection import Kind
from svmstudio.engine.steps import Progress
from svmstudio.ui import files
from svmstudio.ui.selftest.driver import LEFT, PLAIN, drop, wait_until

SHIFT = Qt.KeyboardModifier.ShiftModifier


def clinic(path, count=60, seed=0, stray=""):
    rng = np.random.default_rng(seed)
    lines = ["id;age;ldl;site;ward;outcome"]
    for i in range(count):
        ldl = (stray or "NA") if i == 4 else f"{rng.normal(3 + 3 * (i % 2)):.2f}".replace(".", ",")
        site, outcome = rng.choice(["north", "south", "east"]), ["well", "sick"][i % 2]
        lines.append(f"P{i};{rng.integers(30, 80)};{ldl};{site};{i % 3};{outcome}")
    path.write_text("\n".join(lines))
    return path


def test_a_clean_table_opens_without_a_question(user, tmp_path):
    assert user.open(clinic(tmp_path / "clinic.csv")) is None
    assert "60 rows, 4 features" in user.canvas.notice.text
    assert "“id”" in user.canvas.notice.text
    assert user.analysis.model.values["scaling"] == "standard"
    assert user.live.score.score.accuracy > 0.7
    assert not user.explore.toolbar.buttons["Add"].isVisible()


def test_the_dialog_points_out_a_stray_word_and_follows_every_change(user, tmp_path):
    dialog = user.open(clinic(tmp_path / "clinic.csv", stray="clotted"))
    assert "Line 6, “ldl”: “clotted”" in dialog.doubts.text
    assert dialog.grid.content.cell(4, 2).ink == "bad"
    user.click_cell(dialog.columns.grid, 3, 0)
    user.click_cell(dialog.columns.grid, 4, 0, SHIFT)
    for role, heading in ((Role.IGNORED, "ward\nIgnored"), (Role.CATEGORY, "ward\nCategory")):
        user.press(dialog.roles[role])
        user.settle()
        assert dialog.grid.content.heading(4) == heading
    user.type(dialog.options.marks, "clotted")
    user.settle()
    assert dialog.isVisible()
    assert not dialog.doubts.text
    user.pick(dialog.options.positive, "well")
    user.settle()
    user.press(dialog.open_button)
    user.settle()
    assert user.data.classes == {0: "sick", 1: "well"}
    assert set(user.data.levels) == {2, 3}
    user.window.commands["settings"].trigger()
    user.settle()
    user.pick((dialog := user.window.pages.files.dialog).options.target, "age")
    user.settle()
    user.press(dialog.open_button)
    user.settle()
    assert (user.analysis.spec.variant, user.data.features) == (
        "svr",
        ("ldl", "site", "ward", "outcome"),
    )


def test_a_layout_that_fails_can_be_mended_and_cancel_changes_nothing(user, tmp_path):
    before = user.editor.document
    (path := tmp_path / "t.csv").write_text("a,b,class\n1,2,p,9,9\n" + "3,4,q\n5,6,p\n" * 5)
    dialog = user.open(path)
    assert "Line 2 has 5 cells" in dialog.doubts.text
    assert not dialog.open_button.isEnabled()
    user.type(dialog.options.first, 3)
    user.settle()
    assert dialog.summary.text().startswith("10 rows")
    user.press(dialog.cancel)
    assert user.editor.document is before


def test_reading_can_be_cancelled(user, tmp_path, monkeypatch):
    def endless(*_):
        while True:
            yield Progress(0.4)

    before, status = user.editor.document, user.window.status
    monkeypatch.setattr(files, "read", endless)
    drop(user.window, tmp_path / "large.csv")
    wait_until(lambda: user.window.pages.files.task.fraction == 0.4)
    assert status.work.text().startswith("Reading large.csv")
    user.press(status.cancel)
    user.settle()
    assert user.editor.document is before
    assert not status.cancel.isVisible()


def test_a_paste_from_a_spreadsheet(user):
    QApplication.clipboard().setText(
        "a\tb\tc\tclass\n1\t2\t3\tp\n2\t1\t5\tq\n3\t3\t4\tp\n0\t1\t1\tq\n"
    )
    user.window.commands["paste"].trigger()
    user.settle()
    assert user.analysis.data.x.shape == (4, 3)


@pytest.mark.parametrize("table", BUNDLED, ids=lambda table: table.key)
def test_every_bundled_table_is_fitted_and_seen_in_every_view(user, table):
    user.table(table.label)
    assert user.live.score.converged
    for index, kind in enumerate(Kind):
        user.pick(user.explore.view.kind, user.explore.view.kind.itemText(index))
        user.settle()
        points, (across, up) = user.canvas.layers.points.x, user.canvas.box.viewRange()
        assert user.live.scene.projection.view.kind == kind
        assert across[0] < points[:, 0].min() < points[:, 0].max() < across[1]
        assert up[0] < points[:, 1].min() < points[:, 1].max() < up[1]


def test_training_on_the_two_shown_is_one_click_and_is_marked(user):
    user.table("Leukaemia")
    bars = user.explore.details.figures[0].view.bars.opts["height"]
    assert abs(bars[0]) == abs(user.analysis.model.fit.surfaces.w).max()
    user.pick(user.explore.view.kind, "Two features")
    user.settle()
    shown, wrong = user.live.scene.projection.view.columns, overlays.Role.WRONG
    assert "slice" in user.explore.caption.text()
    assert not len(user.analysis.results.marks[wrong])
    user.press(user.explore.view.narrow)
    user.settle()
    assert tuple(user.analysis.model.preparation.sources) == shown
    assert "whole model" in user.explore.caption.text()
    assert user.explore.readout.validated.title.text() == "Optimistic"
    user.press(user.explore.view.narrow)
    user.settle()
    assert user.explore.readout.validated.title.text() == "Cross-val."


def test_the_canvas_and_the_table_share_their_selection(user):
    user.table("Iris")
    points = user.canvas.layers.points.x
    user.drag(
        (points[:, 0].min() - 0.1, points[:, 1].min() - 0.1), (-1.5, points[:, 1].max() + 0.1)
    )
    page = user.go("Data")
    lit = [row for row in range(150) if page.sheet.content.cell(row, 1).ground == "chosen"]
    assert lit == list(range(50))
    user.click_cell(page.sheet, 70, 1)
    user.click_cell(page.sheet, 79, 1, SHIFT)
    assert user.explore.bench.selected.tolist() == list(range(70, 80))
    user.press(page.buttons["exclude rows"])
    user.click_cell(page.columns.grid, 2, 0)
    user.press(page.buttons["exclude columns"])
    user.settle()
    assert user.analysis.results.training.counts.sum() == 140
    assert user.analysis.model.preparation.sources.tolist() == [0, 2, 3]
    user.editor.undo()
    user.editor.undo()
    assert not user.editor.document.edited


def test_sorting_editing_and_copying(user, tmp_path):
    user.open(clinic(tmp_path / "clinic.csv"))
    page = user.go("Data")
    sheet, header = page.sheet, page.sheet.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(
            header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(2) + 20, 8)
        )
    oldest = user.data.x[:, 0].max()
    assert float(sheet.content.cell(0, 2).text) == oldest
    assert page.summary.histogram.bars.opts["height"].sum() == 60
    for text in ("many", "150"):
        user.click_cell(sheet, 0, 2)
        QTest.keyClick(sheet, Qt.Key.Key_F2)
        user.type(sheet.indexWidget(sheet.currentIndex()), text)
        wait_until(lambda: not sheet.indexWidget(sheet.currentIndex()))
        user.settle()
        QApplication.processEvents()
        assert ("not a usable number" in page.notice.text) == (text == "many")
    assert user.data.x[:, 0].max() == 150
    QTest.keyClick(sheet, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[1].split("\t")[2] == "150"
    user.editor.undo()
    assert user.data.x[:, 0].max() == oldest


def test_a_test_file_is_scored_and_never_fitted(user, tmp_path, monkeypatch):
    user.open(clinic(tmp_path / "train.csv"))
    before, path = user.analysis.results.values, clinic(tmp_path / "test.csv", 30, seed=2)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user.pick(user.control("testing").box, "Test file")
    user.settle()
    assert user.analysis.results.test.counts.sum() == 30
    assert user.analysis.results.values[:, 30:] == pytest.approx(before, abs=1e-5)
    assert not user.editor.document.edited


def test_a_model_that_does_not_suit_the_table_says_so(user):
    user.table("Iris")
    user.choose("variant", "ε-SVR")
    user.settle()
    assert "needs a target that is a number" in user.canvas.notice.text
    user.table("Diabetes")
    assert 0.4 < user.live.score.score.r2 < 0.55
    user.choose("variant", "C-SVM")
    user.settle()
    assert "this model needs classes" in user.canvas.notice.text
