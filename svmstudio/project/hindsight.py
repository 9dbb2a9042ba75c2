"""Marks the choices of columns that a run of feature selection may have prompted."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.project.document import Document


def marked(before: Document, after: Document, studied: Iterable[Dataset]) -> Document:
    """An edit's outcome, given the data that selections have been run on."""
    data, models = after.data, after.models
    seen = [d.ids[d.training_rows] for d in studied if d.features == data.features]
    if not len(data.ignored):
        models = tuple(replace(model, pruned=False) if model.pruned else model for model in models)
    elif seen and len(np.setdiff1d(data.ignored, before.data.ignored)):
        models = tuple(replace(model, pruned=True) for model in models)
    if any(np.isin(data.held, ids).any() for ids in seen):
        models = tuple(m.having_seen_tests() if m.by_eye and not m.saw_tests else m for m in models)
    same = all(new is old for new, old in zip(models, after.models, strict=True))
    return after if same else replace(after, models=models)
