"""Test points: rows that are shown and scored, but never fitted."""

from dataclasses import replace

import numpy as np

from svmstudio.data.dataset import Dataset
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
    """Every class keeps a training row. A larger share holds out all that a smaller one does.

    A group is held out whole, and counts towards the class of its first row."""
    units = np.arange(len(data)) if data.groups is None else data.groups
    y = data.y if data.groups is None else data.y[np.unique(units, return_index=True)[1]]
    order = np.random.default_rng(0).permutation(len(y))
    members = (order[y[order] == k] for k in data.classes)
    held = np.zeros(len(y), bool)
    for own in members:
        held[own[: max(min(round(share * len(own)), len(own) - 1), 0)]] = True
    return replace(data, held=data.ids[held[units]])


def holding_last(data: Dataset, count: int, share: float) -> Dataset:
    """Hold out that share of the last rows, evenly over any run of them."""
    ids = data.ids[len(data) - count :]
    return replace(data, held=np.append(data.held, ids[ids * 0.6180339887 % 1 < share]))


def with_extra(data: Dataset, extra: Dataset) -> Dataset:
    """With test rows from outside: fresh draws, or a test file."""
    extra = extra.take(np.isin(extra.y, list(data.classes)).nonzero()[0])
    ids = np.arange(-len(extra), 0)
    both = replace(
        data, x=extra.x, y=extra.y, ids=ids, response=extra.response, labels=extra.labels
    )
    return replace(both.followed_by(data), held=ids)
