import threading

import pytest
from PySide6.QtCore import QSettings, QStandardPaths

from svmstudio.ui.app import application
from svmstudio.ui.window import MainWindow
from tests.driver import Driver


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def user(qtbot, tmp_path, caplog, monkeypatch):
    """Someone at a freshly opened window. Leaked threads and logged errors fail the test."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "own"))
    driver = Driver(MainWindow())
    driver.settle()
    yield driver
    driver.close()
    names = [thread.name for thread in threading.enumerate()]
    assert not [name for name in names if name.startswith("svmstudio") and "core" not in name]
    assert not caplog.get_records("call")
