"""Compile the engine's loops at launch without holding up the window."""

import multiprocessing
import threading

from svmstudio.data.generators import GENERATORS
from svmstudio.engine import native
from svmstudio.engine.kernels import SINGLE
from svmstudio.engine.model import fit_model
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run


def exercise() -> None:
    """Call every compiled loop once."""
    samples = GENERATORS["moons"](size=40).samples
    for kernel in SINGLE:
        run(fit_model(samples, ModelSpec.of("svc", kernel=kernel.key)))


def warm_up() -> None:
    """Fill numba's disk cache from another process, since compiling holds the GIL for seconds."""

    def work() -> None:
        try:
            process = multiprocessing.get_context("spawn").Process(target=exercise, daemon=True)
            process.start()
            process.join()
        finally:
            native.compiling.clear()
        if process.exitcode == 0:
            exercise()

    native.compiling.set()
    threading.Thread(target=work, name="svmstudio-warm-up", daemon=True).start()
