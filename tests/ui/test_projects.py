import logging
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QApplication, QPushButton

from svmstudio.engine.steps import run
from svmstudio.project.project import Project
from svmstudio.project.storage.codec import Encoder
from svmstudio.project.storage.files import load
from svmstudio.ui.faults import Faults
from svmstudio.ui.selftest.driver import Driver, wait_until
from svmstudio.ui.window import MainWindow
from tests.ui.test_features import panel, quick_run


@pytest.fixture
def saving(tmp_path, monkeypatch):
    for module in ("session", "predict", "figures.exports"):
        monkeypatch.setattr(f"svmstudio.ui.{module}.ask_where", lambda *a: tmp_path / a[2])


def contents(project):
    encoder = Encoder()
    return encoder.encode(project), encoder.objects, [a.tobytes() for a in encoder.arrays]


def test_a_project_comes_back_whole_and_is_reported(user, tmp_path, saving):
    (table := panel(tmp_path / "panel.csv")).write_text(
        table.read_text().replace("ldl", "<b>x</b>")
    )
    user.open(table)
    quick_run(user)
    assert user.window.isWindowModified()
    before = user.window.pages.project()
    user.window.commands["save"].trigger()
    user.settle()
    assert not user.window.isWindowModified()
    path = tmp_path / "panel.svmproj"
    assert contents(run(load(path, Project))) == contents(before)
    user.go("Explore")
    user.table("Sonar")
    user.open(path)
    assert (len(user.data), len(user.window.pages.features.runs)) == (90, 1)
    assert user.window.pages.current is user.window.pages.features
    user.window.commands["html"].trigger()
    user.settle()
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x" in html
    assert "<b>x" not in html
    command = [sys.executable, "-m", "svmstudio", "run", path, "-o", tmp_path / "again.pdf"]
    subprocess.run(command, check=True)
    assert (tmp_path / "again.pdf").read_bytes().startswith(b"%PDF")


def test_a_dropped_table_is_predicted(user, tmp_path):
    user.open(table := panel(tmp_path / "panel.csv"))
    page = user.go("Predict")
    user.open(table)
    assert len(page.predictions) == 90
    assert page.predictions.metrics


def test_drawn_points_are_recovered_after_a_crash(user):
    user.click(-3, -2)
    recovery = user.window.recovery
    wait_until(recovery.path.exists)
    recovery._timer.stop()
    recovery._lock.unlock()  # as the death of its process would
    again = Driver(MainWindow())
    buttons = again.window.pages.banner.findChildren(QPushButton)
    again.press(next(button for button in buttons if button.text() == "Recover"))
    again.settle()
    assert (again.data.x == user.data.x).all()
    assert again.window.isWindowModified()
    again.close()


def test_an_unexpected_error_is_shown_and_can_be_copied(user):
    banner, before = user.window.pages.banner, user.editor.document
    faults = Faults(banner)
    faults.handle(logging.makeLogRecord({"msg": "ZeroDivisionError: oops"}))
    wait_until(banner.isVisible)
    user.press(next(b for b in banner.findChildren(QPushButton) if b.text() == "Copy details"))
    assert "ZeroDivisionError: oops" in QApplication.clipboard().text()
    assert user.editor.document is before
