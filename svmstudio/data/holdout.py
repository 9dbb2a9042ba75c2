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
    ),
)


def without_tests(data: Dataset) -> Dataset:
    if not len(data.held):
        return data
    return replace(data.take((data.ids >= 0).nonzero()[0]), held=data.held[:0])


def holding_out(data: Dataset, share: float) -> Dataset:
    """Every class keeps a training row. A larger share holds out all that a smaller one does."""
    order = np.random.default_rng(0).permutation(len(data))
    members = (order[data.y[order] == k] for k in data.classes)
    rows = [own[: min(round(share * len(own)), len(own) - 1)] for own in members]
    return replace(data, held=np.sort(data.ids[np.concatenate(rows)]))


def holding_last(data: Dataset, count: int, share: float) -> Dataset:
    """Hold out that share of the last rows, evenly over any run of them."""
    ids = data.ids[len(data) - count :]
    return replace(data, held=np.append(data.held, ids[ids * 0.6180339887 % 1 < share]))


def with_draws(data: Dataset, extra: Dataset) -> Dataset:
    extra = extra.take(np.isin(extra.y, list(data.classes)).nonzero()[0])
    ids = np.arange(-len(extra), 0)
    x, y = np.concatenate([extra.x, data.x]), np.concatenate([extra.y, data.y])
    return replace(data, x=x, y=y, ids=np.concatenate([ids, data.ids]), held=ids)
