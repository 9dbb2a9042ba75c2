"""From a mouse move to the repainted boundary, in the real window at 1280 x 720.

The baseline refits scikit-learn's SVC and evaluates it on a 256 x 256 grid, and paints nothing.
"""

from functools import cache, partial
from time import perf_counter

import numpy as np
from PySide6.QtCore import QPointF
from sklearn.svm import SVC

from benchmarks.timing import Result, combinations, timed
from benchmarks.window import opened, start
from svmstudio.engine.kernels.base import grid_points
from svmstudio.engine.samples import Goal
from svmstudio.engine.variants import VARIANTS
from svmstudio.project.document import Document
from svmstudio.ui.selftest.driver import Driver, Mouse, wait_until
from svmstudio.ui.window import MainWindow

MOVES = 120
BASELINE = "sklearn SVC refit + grid"


def points(size, variant="svc", **settings):
    example = "wave" if VARIANTS[variant].goal == Goal.REGRESS else "moons"
    document = Document().with_example(example, size=size, noise=0.4)
    return document.with_settings(variant=variant, **settings)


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
        before, began = driver.editor.document, perf_counter()
        shown.clear()
        mouse.move(position)
        if driver.editor.document is not before:
            wait_until(lambda: any(shown) or driver.live.problem)
            assert not driver.live.problem, driver.live.problem
            times.append(perf_counter() - began)
    mouse.release(path[-1])
    assert len(times) > MOVES // 2
    return times


def drag_point(driver):
    """The point nearest the middle, round a circle that crosses the boundary."""
    row = np.square(driver.data.x - driver.data.x.mean(axis=0)).sum(axis=1).argmin()
    began, angles = driver.pixel(*driver.data.x[row]), np.linspace(0, 2 * np.pi, MOVES)
    path = [began + QPointF(60 * np.sin(a), 60 - 60 * np.cos(a)) for a in angles]
    return follow(driver, driver.mouse(), path)


def drag_slider(name, driver):
    slider = driver.control(name).slider
    began = 7 + (slider.width() - 14) * slider.value() / slider.maximum()
    offsets = np.concatenate([np.arange(30), np.arange(30, -30, -1), np.arange(-30, 0)])
    return follow(driver, Mouse(slider), [QPointF(began + offset, 9) for offset in offsets])


def drag_bias(driver):
    strip = driver.explore.details.bias.strip
    middle = strip.box.sceneBoundingRect().center()
    return follow(
        driver, Mouse(strip.viewport()), [middle + QPointF(i - 60, 0) for i in range(MOVES)]
    )


def frames(move, document):
    with opened(document) as driver:
        times = move(driver)
    return float(np.median(times)), f"95th percentile {1000 * np.percentile(times, 95):.0f} ms"


def gesture(move, size, **settings):
    seconds, remark = frames(move, points(size, **settings))
    return Result(seconds, BASELINE, refit_and_grid(size), remark)


@cache
def usual_drag():
    """The best of three, which is the hardest to be compared with."""
    return min(frames(drag_point, points(1000))[0] for _ in range(3))


def beside_the_usual(document):
    seconds, remark = frames(drag_point, document)
    remark = f"{seconds / usual_drag():.1f} times as long, {remark}"
    return Result(seconds, "our RBF C-SVM", usual_drag(), remark)


def stop(size, **settings):
    """The worst of several clicks on Stop, at different moments of a slow fit."""
    times = []
    for wait in (0.0, 0.1, 0.2, 0.3, 0.45):
        driver = Driver(MainWindow(points(size, **settings)))
        button = driver.window.status.stop
        wait_until(button.isVisible)
        wait_until(partial(lambda end: perf_counter() > end, perf_counter() + wait))
        began = perf_counter()
        driver.press(button)
        wait_until(partial(lambda live: live.stopped, driver.live), seconds=10)
        times.append(perf_counter() - began)
        driver.close()
    return Result(max(times), "the 250 ms allowed", 0.25)


def cases():
    start()
    yield "drag-rbf-2000", partial(gesture, drag_point, 2000)
    yield "drag-rbf-10000", partial(gesture, drag_point, 10_000)
    yield "drag-twin-rbf-2000", partial(gesture, drag_point, 2000, variant="twin", kernel="rbf")
    yield "drag-twin-linear-2000", partial(gesture, drag_point, 2000, variant="twin")
    yield "drag-ovp-2000", partial(gesture, drag_point, 2000, bias="sweep")
    yield "slider-C-2000", partial(gesture, partial(drag_slider, "C"), 2000)
    yield "slider-gamma-2000", partial(gesture, partial(drag_slider, "gamma"), 2000)
    yield "bias-line-2000", partial(gesture, drag_bias, 2000)
    yield "stop-rbf-100000", partial(stop, 100_000, C=100.0, gamma=10.0)
    yield "stop-twin-20000", partial(stop, 20_000, variant="twin", kernel="rbf", gamma=30.0)
    for variant, kernel in combinations():
        document = points(1000, variant, kernel=kernel)
        yield f"each-{variant}-{kernel or 'own'}-1000", partial(beside_the_usual, document)
    for source in ("full", "information", "importance", "learned"):
        document = points(1000, "modified", source=source)
        yield f"each-modified-{source}-1000", partial(beside_the_usual, document)
    four = points(1000).pinned().with_settings(variant="nu-svc").pinned()
    four = four.with_settings(variant="twin").pinned().with_settings(variant="ls-svc")
    yield "four-panes-1000", partial(beside_the_usual, four)
