"""A selection as a step of a model, which is made afresh from whatever rows the model is fitted
to."""

import hashlib
from collections import OrderedDict
from dataclasses import dataclass
from threading import Lock

import numpy as np

from svmstudio.engine.arrays import Ints, is_dense
from svmstudio.engine.parameters import SettingError
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.selection.procedure import select
from svmstudio.engine.selection.recipe import Recipe
from svmstudio.engine.steps import Stage, as_part

_KEPT = 64

# By the content of the rows, so that a result can never serve other rows than its own.
_known: OrderedDict[bytes, tuple[Ints, int]] = OrderedDict()
_lock = Lock()


def _key(samples: Samples, recipe: Recipe) -> bytes:
    x, settings = samples.x, (recipe.goal, recipe.values, sorted(recipe.preparation.items()))
    digest = hashlib.blake2b(repr((settings, samples.traits, x.shape)).encode())
    cells = (x,) if is_dense(x) else (x.data, x.indices, x.indptr)
    for part in (
        *cells,
        samples.y,
        samples.target,
        samples.groups,
        samples.categories,
        samples.ignored,
    ):
        digest.update(b"|" if part is None else np.ascontiguousarray(part).data)
        digest.update(b"|")
    return digest.digest()


def remember(samples: Samples, recipe: Recipe, ranked: Ints, size: int) -> tuple[Ints, int]:
    """A finished selection, which a slider on the model then need not wait for again."""
    key, found = (
        _key(samples, recipe),
        (ranked, size),
    )
    with _lock:
        _known[key] = found
        if len(_known) > _KEPT:
            _known.popitem(last=False)
    return found


@dataclass(frozen=True)
class SelectionStep:
    recipe: Recipe
    size: int | None = None  # if not the procedure's own choice
    by_eye: bool = False  # the size was chosen by looking at a run on these rows

    @property
    def label(self) -> str:
        return f"{'top ' + str(self.size) if self.size else 'features'} by {self.recipe.label}"

    def columns(self, samples: Samples) -> Stage[Ints]:
        if (samples.target is None) != (self.recipe.goal == Goal.CLASSIFY) or (
            samples.target is None and len(samples.classes) < 2
        ):
            raise SettingError(
                "These features are selected for another kind of model. Train on all features."
            )
        if (found := _known.get(_key(samples, self.recipe))) is None:
            made = yield from as_part(select(samples, self.recipe), 0, 1)
            found = remember(samples, self.recipe, made.ranked, made.curve.size)
        return found[0][: self.size or found[1]]
