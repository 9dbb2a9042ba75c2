import threading

import pytest

from svmstudio.ui.app import application
from svmstudio.ui.folders import keep_in
from svmstudio.ui.selftest.driver import Driver
from svmstudio.ui.window import MainWindow


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def user(qtbot, tmp_path, caplog):
    """Someone at a freshly opened window. Leaked threads and logged errors fail the test."""
    keep_in(tmp_path / "own")
    driver = Driver(MainWindow())
    driver.settle()
    yield driver
    driver.close()
    names = [thread.name for thread in threading.enumerate()]
    assert not [name for name in names if name.startswith("svmstudio") and "core" not in name]
    assert not caplog.get_records("call")
