"""The real window, with settings of its own."""

import sys
import tempfile
from contextlib import contextmanager
from functools import cache

from PySide6.QtCore import QSettings, QStandardPaths

from svmstudio.jobs.warmup import exercise
from svmstudio.ui.app import application
from svmstudio.ui.window import MainWindow
from tests.driver import Driver


@cache
def start():
    exercise()
    folder = tempfile.TemporaryDirectory()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder.name)
    QStandardPaths.setTestModeEnabled(True)
    app = application()
    print(f"Window system: {app.platformName()}", file=sys.stderr)
    return app, folder


@contextmanager
def opened(document=None):
    start()
    driver = Driver(MainWindow(document))
    driver.settle()
    yield driver
    driver.close()
