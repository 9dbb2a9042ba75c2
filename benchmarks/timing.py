"""How a case is timed and reported."""

from statistics import median
from time import perf_counter
from typing import NamedTuple

from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.variants import VARIANTS


class Result(NamedTuple):
    seconds: float
    baseline: str
    baseline_seconds: float
    remark: str = ""

    def __str__(self):
        ours, theirs = 1000 * self.seconds, 1000 * self.baseline_seconds
        return (
            f"{ours:9.1f} ms {theirs:9.1f} ms {theirs / ours:7.1f}x  {self.baseline}  {self.remark}"
        )


def timed(work, budget=2.0):
    """The median time of up to seven runs, or of as many as fit the budget in seconds."""
    times = []
    while len(times) < 7 and sum(times) < budget:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def combinations():
    """Each variant with each kernel, or with None if it has no choice of kernel."""
    for key, variant in VARIANTS.items():
        has_kernel = any(parameter.name == "kernel" for parameter in variant.parameters)
        yield from ((key, kernel) for kernel in (KERNELS if has_kernel else [None]))
