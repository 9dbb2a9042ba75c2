"""Drives the real window through every part of the app, to find whatever an installer left out."""

import faulthandler
import logging
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import Qt, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.solver import Outcome
from svmstudio.engine.variants import VARIANTS
from svmstudio.jobs import pool
from svmstudio.project.lessons.lesson import lessons
from svmstudio.ui.app import application
from svmstudio.ui.folders import keep_in
from svmstudio.ui.selftest.driver import Driver, answering
from svmstudio.ui.selftest.specimens import FEATURES, ROWS, write_all
from svmstudio.ui.window import MainWindow

_PATIENCE = 300  # seconds at one stop, after which it counts as a hang
_STARTS = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<", "html": b"<", "xlsx": b"PK"}


def _expect(holds: object, what: str) -> None:
    if not holds:
        raise AssertionError(f"Expected {what}.")


def _fitted(user: Driver, what: str) -> None:
    user.settle()
    _expect(user.live.current and user.live.score, f"a scored fit of {what}. {user.live.problem}")
    status = user.analysis.model.fit.status
    _expect(status is None or status.outcome <= Outcome.LOCAL_OPTIMUM, f"an optimal fit of {what}")


def _written(user: Driver, path: Path, act: Callable[[], object]) -> None:
    with answering(path):
        act()
    user.settle()
    _expect(path.exists() and path.stat().st_size > 100, f"{path.name} to be written")
    _expect(path.read_bytes().startswith(_STARTS.get(path.suffix[1:], b"")), f"a real {path.name}")


def drawing(user: Driver, folder: Path) -> None:
    user.window.commands["clear"].trigger()
    for k, side in enumerate((-1, 1)):
        user.pick_class(k)
        for y in (-1, 0, 1):
            user.click(side, y)
    user.drag((1, 0), (0.5, 0))
    _fitted(user, "the drawn points")
    _expect(user.analysis.results.predicted.tolist() == [0] * 3 + [1] * 3, "six points, all right")
    user.canvas.viewport().repaint()
    image = user.canvas.grab().toImage()
    sides = (
        image.pixelColor((user.pixel(x, 0.5) * image.devicePixelRatio()).toPoint()) for x in (-1, 1)
    )
    _expect(next(sides).blueF() > next(sides).blueF(), "the two regions in their colours")


def each_variant(user: Driver, folder: Path) -> None:
    user.example("moons")
    for variant in VARIANTS.values():
        user.choose("variant", variant.label)
        _fitted(user, variant.label)
    user.choose("variant", VARIANTS["svc"].label)
    for kernel in KERNELS.values():
        user.choose("kernel", kernel.label)
        _fitted(user, kernel.label)
    user.press(user.explore.model.reset)


def each_reader(user: Driver, folder: Path) -> None:
    for path in reversed(write_all(folder)):
        if dialog := user.open(path):
            user.press(dialog.open_button)
        _fitted(user, path.name)
        data = user.data
        _expect(user.editor.document.title == path.name, f"{path.name} to be open")
        _expect(
            (len(data), data.width, len(data.classes)) == (ROWS, FEATURES, 2), f"all of {path.name}"
        )
    _expect(not user.go("Data").grab().isNull(), "the sheet")


def evaluation(user: Driver, folder: Path) -> None:
    page = user.go("Evaluate")
    user.press(page.run)
    user.settle()
    _expect(
        page.runs.history[0].parts[0].records[0].estimate("accuracy").value > 0.8, "a good score"
    )
    for tab in page.results.tabs.buttons.values():
        tab.click()


def selection(user: Driver, folder: Path) -> None:
    page = user.go("Features")
    user.pick(page.form.control("preset").box, "Quick: 50")
    user.press(page.run)
    user.settle()
    _expect(page.runs[0][1].selection.chosen()[0] == 0, "the one real feature to come first")
    for tab in page.results.tabs.buttons.values():
        tab.click()
    _written(user, folder / "ranking.csv", page.results.export.click)


def saving_and_reopening(user: Driver, folder: Path) -> None:
    before = user.analysis.results.values
    _written(user, folder / "work.svmproj", user.window.commands["save"].trigger)
    user.go("Explore")
    user.table("Iris")
    with answering(folder):
        user.open(folder / "work.svmproj")
    _expect(np.allclose(user.analysis.results.values, before, atol=1e-4), "the same model again")
    _expect(len(user.window.pages.features.runs) == 1, "the selection to be there")


def each_export(user: Driver, folder: Path) -> None:
    commands = user.window.commands
    user.go("Explore")
    for suffix in ("csv", "libsvm", "html", "pdf"):
        _written(user, folder / f"export.{suffix}", commands[suffix].trigger)
    commands["figure"].trigger()
    dialog = user.window.exports.dialog
    assert dialog is not None
    for suffix in ("png", "pdf", "svg"):
        _written(user, folder / f"figure.{suffix}", dialog.buttons[suffix].click)
    dialog.reject()
    page = user.go("Predict")
    _written(user, folder / "svm.model", page.buttons["libsvm"].click)
    user.press(page.buttons["python"])
    user.settle()
    _expect(".fit(" in QApplication.clipboard().text(), "a script")
    _written(user, folder / "saved.svmmodel", page.buttons["save"].click)
    user.open(folder / "saved.svmmodel")
    user.open(folder / "plain.csv")
    _expect(page.opened and len(page.predictions) == ROWS, "predictions from the saved model")
    for suffix in ("csv", "xlsx"):
        _written(user, folder / f"predictions.{suffix}", page.buttons[suffix].click)


def lessons_and_help(user: Driver, folder: Path) -> None:
    learn = user.go("Learn")
    for number, lesson in enumerate(lessons()):
        learn.room.open(number)
        user.press(learn.script.show_me)
        user.settle()
        _expect(learn.room.found, f"the first finding of “{lesson.title}”")
    helper = user.window.help
    for name in ("help", "about"):
        user.window.commands[name].trigger()
    assert helper.manual is not None
    assert helper.box is not None
    _expect(helper.manual.browser.toPlainText().startswith("Lessons"), "the manual")
    _expect("GNU" in helper.box.text.toPlainText(), "the licence")
    helper.box.close()
    helper.manual.close()


STOPS = (
    drawing,
    each_variant,
    each_reader,
    evaluation,
    selection,
    saving_and_reopening,
    each_export,
    lessons_and_help,
)


class _Errors(logging.Handler):
    """Errors in slots and threads, which would otherwise only be printed."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.seen = False
        logging.getLogger("svmstudio").addHandler(self)
        sys.excepthook = lambda _, error, __: self.add(error)
        threading.excepthook = lambda failed: self.add(failed.exc_value)

    def add(self, error: BaseException | None) -> None:
        self.seen = True
        traceback.print_exception(error)

    def emit(self, record: logging.LogRecord) -> None:
        self.seen = True
        print(self.format(record), file=sys.stderr)


def _pass_on(kind: object, context: object, message: str) -> None:
    if not message.startswith("This plugin does not support"):  # said often when offscreen
        print(message, file=sys.stderr)


def self_test() -> int:
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    faulthandler.enable()  # Qt may not survive a fault in painting
    qInstallMessageHandler(_pass_on)
    application()
    errors = _Errors()
    with tempfile.TemporaryDirectory(suffix=" é", ignore_cleanup_errors=True) as name:
        keep_in(folder := Path(name))
        user = Driver(MainWindow())
        for stop in STOPS:
            began = perf_counter()
            faulthandler.dump_traceback_later(_PATIENCE, exit=True, file=2)
            try:
                user.settle()
                stop(user, folder)
            except Exception as error:
                errors.add(error)
            print(
                f"{'FAILED' if errors.seen else 'ok':6} {stop.__name__.replace('_', ' ')} "
                f"({perf_counter() - began:.1f} s)",
                flush=True,
            )
            if errors.seen:
                break
        user.close()
        pool.shut_down()
    faulthandler.cancel_dump_traceback_later()
    print("The self-test", "failed." if errors.seen else "passed.")
    return int(errors.seen)
