"""Exhibits that fit the same points many times over: with every kernel, or along one setting."""

from dataclasses import replace

import numpy as np

from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.picture import Detail
from svmstudio.engine.projection import View
from svmstudio.engine.steps import Stage, as_part
from svmstudio.project.analysis import analyse
from svmstudio.project.lessons.exhibit import Exhibit, Gallery, Graph, Maker, Series, numbers_of
from svmstudio.project.scene import Scene, scene_of, window_around

_TILE = Detail(96, 2e7)
_AXES = {"gamma": ("γ", np.logspace(-2, 3, 21)), "degree": ("Degree", np.arange(1.0, 11))}


def _gallery(scene: Scene, knobs: Values, last: Exhibit | None) -> Stage[Exhibit]:
    data, spec = scene.analysis.data, scene.analysis.spec.with_values(kernel=None)
    if last and last.memo == (data, spec):
        return last
    tiles, scores = {}, {}
    for done, (key, kernel) in enumerate(KERNELS.items()):
        found = yield from as_part(
            analyse(data, spec.with_values(kernel=key), False, None), done, len(KERNELS)
        )
        scores[key] = numbers_of(found).get("test", np.nan)
        tiles[key] = (
            f"{kernel.label}  {scores[key]:.0%}",
            scene_of(found, View(), window_around(data.x), _TILE, None),
        )
    best = max(scores, key=scores.__getitem__)
    numbers = {f"with_{key}": score for key, score in scores.items()}
    numbers |= {"best": KERNELS[best].label, "best_test": scores[best]}
    return Exhibit(numbers, views=(Gallery("kernel", tiles),), memo=(data, spec))


def _overfitting(scene: Scene, knobs: Values, last: Exhibit | None) -> Stage[Exhibit]:
    data, now = scene.analysis.data, numbers_of(scene.analysis)
    name = "degree" if now["kernel"] == "poly" else "gamma"
    if now.get(name) is None:
        raise SettingError("This kernel has no γ. Choose the Gaussian RBF, or the polynomial.")
    (label, values), spec = _AXES[name], scene.analysis.spec.with_values(**{name: None})
    if last and last.memo == (data, spec):
        return replace(last, views=(last.views[0]._replace(at=now[name]),))
    errors, found = np.empty((2, len(values))), None
    for done, value in enumerate(values):
        found = yield from as_part(
            analyse(data, spec.with_values(**{name: value}), False, found), done, len(values)
        )
        scores = numbers_of(found)
        errors[:, done] = 1 - scores["training"], 1 - scores.get("test", np.nan)
    series = [
        Series("Training", values, 100 * errors[0], "muted", dots=True),
        Series("Test", values, 100 * errors[1], "accent", dots=True),
    ]
    graph = Graph(
        f"Error as {label.lower()} grows",
        label,
        "Error, %",
        series,
        now[name],
        (name == "gamma", False),
        (0, 55),
        name == "degree",
    )
    numbers = {"best": values[errors[1].argmin()], "best_test": 1 - errors[1].min()}
    return Exhibit(numbers, views=(graph,), memo=(data, spec))


GALLERY, OVERFITTING = Maker(_gallery), Maker(_overfitting)
