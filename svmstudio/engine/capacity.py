"""Declines a job that the machine has no memory for, before it starts."""

from svmstudio.engine.arrays import is_dense
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.samples import Samples

_UNASKED = 2e8  # bytes for which the system is not consulted
_VECTORS = 12  # numbers that a sub-problem keeps for each of its rows
_WORKING = 20  # and those that the solver needs while it runs
_FACTORED = ("ls-svc", "twin", "ls-twin")


def free_bytes() -> float:
    import psutil  # seldom needed, so launching does not wait for it

    return float(psutil.virtual_memory().available)


def bytes_needed(samples: Samples, values: Values) -> float:
    """Beyond the table itself. It grows in step with the rows."""
    (n, d), k, x = samples.x.shape, len(samples.classes), samples.x
    cells = n * d if is_dense(x) else 1.5 * x.nnz
    copies = 2.0  # prepared, and as support vectors
    if values["variant"] in _FACTORED and values["kernel"] == "linear" and d <= n:
        cells, copies = n * d, 5.0
    surfaces = k * (k - 1) / 2 if values.get("multi_class") == "ovo" else k
    return float(8 * (copies * cells + n * (_WORKING + _VECTORS * k + 2 * surfaces)))


def require_room(samples: Samples, values: Values, at_once: int = 1) -> None:
    """For one fit, or for one in each of several processes that hold a copy of the rows."""
    needed = bytes_needed(samples, values) * (1 if at_once == 1 else 1.5 * at_once)
    if needed <= _UNASKED or needed <= (free := free_bytes()):
        return
    remedies = [f"at most {int(float(f'{0.9 * len(samples.y) * free / needed:.2g}')):,} rows"]
    for change, remedy in (
        ({"multi_class": "ovr"}, "Classes set to One against the rest"),
        ({"variant": "svc"}, "the C-SVM"),
    ):
        if needed * bytes_needed(samples, {**values, **change}) <= free * bytes_needed(
            samples, values
        ):
            remedies.append(remedy)
    raise SettingError(
        f"This needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
        f"It would work with {', or with '.join(remedies)}."
    )
