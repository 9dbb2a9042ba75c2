"""Compile the engine's loops at launch without holding up the window."""

import multiprocessing
import threading

import numpy as np

from svmstudio.data.generators import GENERATORS
from svmstudio.engine import native
from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.model import ModelSpec, fit_model
from svmstudio.engine.steps import run


def exercise() -> None:
    """Call every compiled loop once."""
    samples = GENERATORS["moons"](size=40).samples
    for kernel in KERNELS:
        model = run(fit_model(samples, ModelSpec.of("svc", kernel=kernel)))
        model.on_grid(np.arange(2.0), np.arange(2.0))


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
