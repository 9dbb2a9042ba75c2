"""The exhibit of a leak: features of pure noise, selected before the folds or inside them."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.engine.arrays import Ints
from svmstudio.engine.model import out_of_fold
from svmstudio.engine.parameters import Choice, Number, Option, Values
from svmstudio.engine.picture import QUICK
from svmstudio.engine.projection import Kind, View
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.steps import Stage, as_part, run
from svmstudio.engine.variants.redundancy import t_statistics
from svmstudio.project.analysis import analyse
from svmstudio.project.lessons.exhibit import Exhibit, Graph, Maker, Series
from svmstudio.project.scene import Scene, scene_of

_ROWS, _COLUMNS, _TABLES = 60, 2000, 12
_KEPT = Number(
    name="kept",
    label="Keep",
    help="How many columns are kept, of those whose classes differ most.",
    default=2,
    low=2,
    high=200,
    least=2,
    most=_COLUMNS,
    log=True,
    whole=True,
)
_NEW = Choice(
    name="new_rows",
    label="New rows",
    help="More of the same noise, which had no part in choosing the columns.",
    default="none",
    options=(Option("none", "None"), Option("some", "Shown hollow")),
)


@cache
def noise(seed: int = 0, new_rows: int = 0) -> Dataset:
    """Two classes that have nothing to do with any column. Any new rows are test rows."""
    ids = np.arange(_ROWS + new_rows)
    x = np.random.default_rng(seed).normal(size=(len(ids), _COLUMNS))
    names = tuple(f"noise {j + 1}" for j in range(_COLUMNS))
    return Dataset(x, ids % 2, ids, {0: "Healthy", 1: "Ill"}, names, plane=False, held=ids[_ROWS:])


@dataclass(frozen=True)
class _Strongest:
    size: int
    label = "t-test"
    by_eye = False

    def columns(self, samples: Samples) -> Stage[Ints]:
        yield from ()
        return np.argsort(-np.abs(t_statistics(samples.x, samples.y)))[: self.size]


def _leak(scene: Scene, knobs: Values, last: Exhibit | None) -> Stage[Exhibit]:
    inside = scene.analysis.spec.selecting(selector := _Strongest(int(knobs[_KEPT.name])))
    data = noise(0, 200 * (knobs[_NEW.name] == "some"))
    fitted = yield from as_part(analyse(data, inside, False, None), 0, _TABLES)
    shown = scene_of(fitted, View(Kind.MODEL), None, QUICK, None)
    if last and last.memo == inside:
        return replace(last, scene=shown)
    scores = np.empty((2, _TABLES))
    for seed in range(_TABLES):
        samples = noise(seed).training_samples(Goal.CLASSIFY)
        picked = replace(samples, x=samples.x[:, run(selector.columns(samples))])
        for way, work in enumerate(((picked, inside.selecting(None)), (samples, inside))):
            held = yield from as_part(out_of_fold(*work), seed, _TABLES)
            scores[way, seed] = (held.predicted == held.scored.y).mean()
    tables = np.arange(1.0, _TABLES + 1)
    series = [
        Series("", tables[[0, -1]], np.full(2, 50.0), "faint"),
        Series("Selected first", tables, 100 * scores[0], "bad", dots=True),
        Series("Inside each fold", tables, 100 * scores[1], "good", dots=True),
    ]
    graph = Graph(
        "Cross-validated", "Table of noise", "Accuracy, %", series, span=(0, 100), whole=True
    )
    return Exhibit(
        {"leaked": scores[0].mean(), "honest": scores[1].mean()}, shown, (graph,), inside
    )


LEAK = Maker(_leak, (_KEPT, _NEW))
