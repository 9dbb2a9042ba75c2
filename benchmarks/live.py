"""From a mouse move to the repainted boundary, in the real window at 1280 x 720.

The baseline refits scikit-learn's SVC and evaluates it on a 256 x 256 grid, and paints nothing.
"""

import sys
import tempfile
from functools import cache, partial
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPointF, QSettings
from sklearn.svm import SVC

from benchmarks.timing import Result, timed
from svmstudio.engine.kernels.base import grid_points
from svmstudio.jobs.warmup import exercise
from svmstudio.project.document import Document
from svmstudio.ui.app import application
from svmstudio.ui.window import MainWindow
from tests.driver import Driver, Mouse, wait_until

MOVES = 120
BASELINE = "sklearn SVC refit + grid"


def points(size):
    return Document().with_example("moons", size=size, noise=0.4)


@cache
def refit_and_grid(size):
    data = points(size).data
    grid = grid_points(*np.linspace(data.x.min(axis=0), data.x.max(axis=0), 256).T)
    return timed(lambda: SVC().fit(data.x, data.y).decision_function(grid))


def follow(driver, mouse, path):
    """The time from each move until the screen shows the finished fit that it asked for."""
    times, shown = [], []
    driver.canvas.painted.connect(lambda: shown.append(driver.live.current))
    mouse.press(path[0])
    for position in path[1:]:
        before, start = driver.editor.document, perf_counter()
        shown.clear()
        mouse.move(position)
        if driver.editor.document is not before:
            wait_until(lambda: any(shown))
            times.append(perf_counter() - start)
    mouse.release(path[-1])
    assert len(times) > MOVES // 2
    return times


def drag_point(driver):
    """A free support vector, round a circle that crosses the boundary."""
    dual = driver.analysis.model.fit.duals[0]
    row = dual.rows[((dual.alpha > 0) & (dual.alpha < dual.caps)).argmax()]
    start, angles = driver.pixel(*driver.data.x[row]), np.linspace(0, 2 * np.pi, MOVES)
    path = [start + QPointF(80 * np.sin(a), 80 - 80 * np.cos(a)) for a in angles]
    return follow(driver, driver.mouse(), path)


def drag_slider(name, driver):
    slider = driver.control(name).slider
    start = 7 + (slider.width() - 14) * slider.value() / slider.maximum()
    offsets = np.concatenate([np.arange(30), np.arange(30, -30, -1), np.arange(-30, 0)])
    return follow(driver, Mouse(slider), [QPointF(start + offset, 9) for offset in offsets])


def drag_bias(driver):
    strip = driver.explore.bias.strip
    middle = strip.box.sceneBoundingRect().center()
    return follow(
        driver, Mouse(strip.viewport()), [middle + QPointF(i - 60, 0) for i in range(MOVES)]
    )


def gesture(move, size, **settings):
    driver = Driver(MainWindow(points(size).with_settings(**settings)))
    driver.settle()
    times = move(driver)
    driver.close()
    remark = f"95th percentile {1000 * np.percentile(times, 95):.0f} ms"
    return Result(float(np.median(times)), BASELINE, refit_and_grid(size), remark)


def stop(size, **settings):
    """The worst of several clicks on Stop, at different moments of a slow fit."""
    times = []
    for wait in (0.0, 0.1, 0.2, 0.3, 0.45):
        driver = Driver(MainWindow(points(size).with_settings(**settings)))
        button = driver.window.status.stop
        wait_until(button.isVisible)
        wait_until(partial(lambda end: perf_counter() > end, perf_counter() + wait))
        start = perf_counter()
        driver.press(button)
        wait_until(partial(lambda live: live.stopped, driver.live), seconds=10)
        times.append(perf_counter() - start)
        driver.close()
    return Result(max(times), "the 250 ms allowed", 0.25)


def cases():
    exercise()
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        app = application()
        print(f"Window system: {app.platformName()}", file=sys.stderr)
        yield "drag-rbf-2000", partial(gesture, drag_point, 2000)
        yield "drag-rbf-10000", partial(gesture, drag_point, 10_000)
        yield "drag-twin-rbf-2000", partial(gesture, drag_point, 2000, variant="twin", kernel="rbf")
        yield "drag-twin-linear-2000", partial(gesture, drag_point, 2000, variant="twin")
        yield "drag-ovp-2000", partial(gesture, drag_point, 2000, bias="sweep")
        yield "slider-C-2000", partial(gesture, partial(drag_slider, "C"), 2000)
        yield "slider-gamma-2000", partial(gesture, partial(drag_slider, "gamma"), 2000)
        yield "bias-line-2000", partial(gesture, drag_bias, 2000)
        yield "stop-rbf-50000", partial(stop, 50_000, C=100.0, gamma=10.0)
        yield "stop-twin-20000", partial(stop, 20_000, variant="twin", kernel="rbf", gamma=30.0)
