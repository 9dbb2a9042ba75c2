"""How a case is timed and reported."""

from statistics import median
from time import perf_counter
from typing import NamedTuple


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
