"""Test points: rows that are shown and scored, but never fitted."""

from dataclasses import replace

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.engine.evaluation.protocols import held_out
from svmstudio.engine.parameters import Choice, Number, Option

_SHARE = Number(
    name="share",
    label="Share",
    help="The share of each class that is held out.",
    default=0.3,
    low=0.05,
    high=0.9,
    least=0.01,
    most=0.99,
)
TESTING = Choice(
    name="testing",
    label="Test points",
    help="Hollow points that the model never sees. If it does much worse on them than on the "
    "training points, it is overfitting. A point that you click in is a training point.",
    default="none",
    options=(
        Option("none", "None"),
        Option("share", "Held-out share", "Set some of the points aside.", (_SHARE,)),
        Option("fresh", "Fresh draws", "As many new points again, from the example's generator."),
        Option("file", "Test file", "The rows of a second table with the same columns."),
    ),
)


def without_tests(data: Dataset) -> Dataset:
    if not len(data.held):
        return data
    own = data.take((data.ids >= 0).nonzero()[0]) if (data.ids[:1] < 0).any() else data
    return replace(own, held=data.held[:0], excluded=data.excluded[data.excluded >= 0])


def holding_out(data: Dataset, share: float) -> Dataset:
    return replace(data, held=data.ids[held_out(data.y, data.groups, share, seed=0)])


def holding_last(data: Dataset, count: int, share: float) -> Dataset:
    """Hold out that share of the last rows, evenly over any run of them."""
    ids = data.ids[len(data) - count :]
    return replace(data, held=np.append(data.held, ids[ids * 0.6180339887 % 1 < share]))


def with_extra(data: Dataset, extra: Dataset) -> Dataset:
    """With test rows from outside: fresh draws, or a test file."""
    merged = {
        k: data.former.get(name, k) for k, name in extra.classes.items() if k not in data.classes
    }
    extra = replace(
        extra, y=np.array([merged.get(k, k) for k in range(max(extra.classes) + 1)])[extra.y]
    )
    extra = extra.take(np.isin(extra.y, list(data.classes)).nonzero()[0])
    ids = np.arange(-len(extra), 0)
    both = replace(
        data, x=extra.x, y=extra.y, ids=ids, response=extra.response, labels=extra.labels
    )
    return replace(both.followed_by(data), held=ids)
