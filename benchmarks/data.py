"""Reading tables, beside pandas.read_csv with the right options; and a drop on the real window."""

import tempfile
from functools import cache, partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from PySide6.QtCore import QTimer

from benchmarks.timing import Result, timed
from benchmarks.window import opened
from svmstudio.data.importing import Choices, read
from svmstudio.data.source import Source
from svmstudio.engine.steps import run
from svmstudio.ui.selftest.driver import drop, wait_until

_FOLDER = tempfile.TemporaryDirectory()
TABLES = {
    "72x20000": (72, 20_000, {}),
    "20000x72-genes-in-rows": (72, 20_000, {"index_col": 0}),
    "1000000x20": (1_000_000, 20, {}),
    "200000x20-semicolons-gaps": (200_000, 20, {"sep": ";", "decimal": ","}),
}


@cache
def written(name):
    rows, columns, options = TABLES[name]
    random, path = np.random.default_rng(0), Path(_FOLDER.name) / f"{name}.csv"
    y, x = random.integers(2, size=rows), random.normal(size=(rows, columns))
    x[:, :10] += y[:, None]
    if "gaps" in name:
        x[random.random(x.shape) < 0.02] = np.nan
    frame, classes = pd.DataFrame(x.round(4)).add_prefix("gene"), np.array(["well", "ill"])[y]
    if "genes" in name:
        frame.index = [f"{k}_{i}" for i, k in enumerate(classes)]
        frame.T.to_csv(path, index_label="gene")
    else:
        frame.assign(diagnosis=classes).to_csv(path, index=False, na_rep="NA", **options)
    return path


def _baseline(name):
    return timed(partial(pd.read_csv, written(name), **TABLES[name][2]), budget=6)


def reading(name):
    def work():
        data = run(read(Source.of(written(name)), Choices())).result.data
        assert data.x.shape == TABLES[name][:2]

    written(name)
    return Result(timed(work, budget=6), "pandas.read_csv", _baseline(name))


def dropping(name):
    """Until the first picture of the new table, with the longest wait of a 2 ms timer."""
    path, ticks = written(name), []
    with opened() as user:
        timer = QTimer(interval=2)
        timer.timeout.connect(lambda: ticks.append(perf_counter()))
        timer.start()
        ticks.append(perf_counter())
        drop(user.window, path)
        wait_until(lambda: user.window.pages.files.dialog or not user.window.pages.files.task.busy)
        if dialog := user.window.pages.files.dialog:
            user.press(dialog.open_button)
        wait_until(lambda: user.live.scene and user.live.scene.analysis.data is user.data)
        user.canvas.viewport().repaint()
        seconds = perf_counter() - ticks[0]
        user.press(user.window.pages.rail.buttons["Data"])
        count = len(ticks)
        wait_until(lambda: len(ticks) > count + 100)
        sheet, frames = user.window.pages.data.sheet, []
        for share in np.linspace(0.05, 1, 20):
            began = perf_counter()
            for bar in (sheet.verticalScrollBar(), sheet.horizontalScrollBar()):
                bar.setValue(int(share * bar.maximum()))
            sheet.repaint()
            frames.append(perf_counter() - began)
    stalls = np.diff(ticks)
    remark = (
        f"longest stall {1000 * stalls[: count - 1].max():.0f} ms; opening Data "
        f"{1000 * stalls[count - 1 :].max():.0f} ms; "
        f"a scroll frame {1000 * np.median(frames):.0f} ms"
    )
    return Result(seconds, "pandas.read_csv alone", _baseline(name), remark)


def cases():
    for name in TABLES:
        yield f"read-{name}", partial(reading, name)
    for name in list(TABLES)[:3]:
        yield f"drop-{name}", partial(dropping, name)
