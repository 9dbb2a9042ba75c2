"""From the start of the process until the screen shows the window, and then the first boundary.

The bundle is timed if `dev.py package` has built one, and otherwise the source.
"""

import os
import signal
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
from PySide6.QtGui import QGuiApplication

from benchmarks.timing import Result
from benchmarks.window import start

BUNDLE = Path(__file__).parents[1] / "build" / "bundle" / "svmstudio" / "svmstudio"
COMMAND = [BUNDLE] if BUNDLE.exists() else [sys.executable, "-m", "svmstudio"]


def across_the_canvas():
    image = QGuiApplication.primaryScreen().grabWindow(0, 420, 420, 480, 1).toImage()
    return np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3].astype(int)


def once():
    """With nothing compiled, and no settings."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        own = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), folder)
        times, began = [], perf_counter()
        process = subprocess.Popen(COMMAND, env=os.environ | own, start_new_session=True)
        for shown in (
            lambda line: line.mean() > 200,
            lambda line: (np.ptp(line, axis=1) > 8).mean() > 0.6,
        ):
            while not shown(across_the_canvas()):
                assert perf_counter() - began < 30
                sleep(0.01)
            times.append(perf_counter() - began)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        sleep(0.5)
    return times


@cache
def medians():
    return np.median([once() for _ in range(5)], axis=0)


def case(which, aim):
    return Result(
        float(medians()[which]),
        f"the {aim} s aimed for",
        aim,
        "bundle" if BUNDLE.exists() else "source",
    )


def cases():
    if start()[0].platformName() == "xcb":
        yield "launch-window", partial(case, 0, 1.0)
        yield "launch-first-boundary", partial(case, 1, 2.0)
