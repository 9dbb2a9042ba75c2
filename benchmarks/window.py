"""The real window, with settings of its own."""

import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from svmstudio.jobs.warmup import exercise
from svmstudio.ui.app import application
from svmstudio.ui.folders import keep_in
from svmstudio.ui.selftest.driver import Driver
from svmstudio.ui.window import MainWindow


@cache
def start():
    exercise()
    folder = tempfile.TemporaryDirectory()
    keep_in(Path(folder.name))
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
