"""How a case is timed and reported."""

from statistics import median
from time import perf_counter
from typing import NamedTuple

from sklearn.datasets import make_classification
from sklearn.preprocessing import scale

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
    """The median time of seven runs, of more if they are very short, or of as many as fit the
    budget in seconds."""
    times = []
    while (len(times) < 7 or sum(times) < 0.1) and sum(times) < budget:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def made(rows, columns, classes=2):
    """Standardised clusters, two a class where there is room, with 3% of the labels at random."""
    telling = min(columns, max(4, columns // 3), 30)
    x, y = make_classification(
        rows,
        columns,
        n_informative=telling,
        n_redundant=min(columns - telling, columns // 5),
        n_classes=classes,
        n_clusters_per_class=2 if 2**telling >= 2 * classes else 1,
        flip_y=0.03,
        random_state=rows + columns,
    )
    return scale(x), y


def combinations():
    """Each variant with each kernel, or with None if it has no choice of kernel."""
    for key, variant in VARIANTS.items():
        has_kernel = any(parameter.name == "kernel" for parameter in variant.parameters)
        yield from ((key, kernel) for kernel in (KERNELS if has_kernel else [None]))
