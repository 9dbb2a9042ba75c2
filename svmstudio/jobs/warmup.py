"""Compile the engine's loops at launch without holding up the window."""

import multiprocessing
import signal
import threading
from collections.abc import Callable

import numpy as np

from svmstudio.data.generators import GENERATORS
from svmstudio.engine import native
from svmstudio.engine.evaluation.tuning import Method, search
from svmstudio.engine.kernels import SINGLE
from svmstudio.engine.model import fit_model
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.selection.procedure import select
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run

first_launch = threading.Event()  # set while the loops are being compiled, and not just loaded


def exercise() -> None:
    """Call every compiled loop once."""
    samples = GENERATORS["moons"](size=40).samples
    for kernel in SINGLE:
        run(fit_model(samples, ModelSpec.of("svc", kernel=kernel.key)))
    rows = np.random.default_rng(0).normal(size=(1300, 30))  # enough for single precision
    run(fit_model(Samples(rows, (rows[:, 0] > 0) * 1, np.arange(len(rows))), ModelSpec()))


def exercise_searches() -> None:
    samples = GENERATORS["moons"](size=40).samples
    for kernel in ("rbf", "exponential"):
        run(search(samples, ModelSpec.of("svc", kernel=kernel), Method(refine=False)))
    for kernel in ("linear", "rbf"):
        run(select(samples, Recipe(Goal.CLASSIFY, {"kernel": kernel, "preset": "quick"})))


def _elsewhere(work: Callable[[], None]) -> bool:
    """Damaged machine code in the cache crashes that process and not ours, and is then dropped."""
    for _ in range(2):
        process = multiprocessing.get_context("spawn").Process(target=work, daemon=True)
        process.start()
        process.join()
        if process.exitcode in (0, -signal.SIGTERM):  # which is how it ends when the app does
            return process.exitcode == 0
        native.forget_compiled()
    return False


def warm_up() -> None:
    """Fill numba's disk cache from another process, since compiling holds the GIL for seconds."""

    def work() -> None:
        try:
            compiled = _elsewhere(exercise)
        finally:
            native.compiling.clear()
        if compiled:
            exercise()
            _elsewhere(exercise_searches)
        slow.cancel()
        first_launch.clear()

    slow = threading.Timer(8, first_launch.set)  # loading a full cache takes less
    slow.daemon = True
    slow.start()
    native.compiling.set()
    threading.Thread(target=work, name="svmstudio-warm-up", daemon=True).start()
