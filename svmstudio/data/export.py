"""Writes the rows and columns that are in use, as CSV or for LIBSVM."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.numbers import written
from svmstudio.data.table import MOST_CELLS
from svmstudio.data.words import as_text, counted, listed
from svmstudio.engine.arrays import Ints, dense
from svmstudio.engine.parameters import SettingError, Trait, resolve
from svmstudio.engine.preparation import PREPARATION, Preparation
from svmstudio.engine.samples import Goal
from svmstudio.engine.steps import Progress, Steps

_STEP = 20_000  # cells


@contextmanager
def replacing(path: Path, encoding: str) -> Iterator[IO[str]]:
    """Write through a temporary file, so that a failure leaves an existing file whole."""
    partial = path.with_name(f".{path.name}.part")
    try:
        with partial.open("w", encoding=encoding, newline="") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise DataError(f"{error.strerror}.") from error
    finally:
        if partial.exists():
            partial.unlink()


def _own_rows(data: Dataset) -> tuple[Ints, list[str]]:
    """And a note for each kind of thing that is left out."""
    own = data.ids >= 0
    notes = [] if own.all() else ["The extra test rows were left out."]
    excluded = int(own[data.excluded_rows].sum()), len(data.ignored)
    own[data.excluded_rows] = False
    if parts := [
        counted(n, noun) for n, noun in zip(excluded, ("row", "column"), strict=True) if n
    ]:
        notes.append(f"Excluded, and so left out: {' and '.join(parts)}.")
    return own.nonzero()[0], notes


def write_csv(data: Dataset, path: Path) -> Steps[list[str]]:
    rows, notes = _own_rows(data)
    used = np.delete(np.arange(len(data.features)), data.ignored).tolist()
    if len(rows) * len(used) > MOST_CELLS:
        raise DataError("With all its zeros it would be too large. Export it for LIBSVM.")
    levels = {at: [*map(as_text, data.levels[j])] for at, j in enumerate(used) if j in data.levels}
    classes = {k: as_text(name) for k, name in data.classes.items()}
    target = [data.target or "class"] * bool(data.target or len(classes) > 1)
    step = max(1, _STEP // max(len(used), 1))
    with replacing(path, "utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, (*data.labels, *(data.features[j] for j in used), *target)))
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            for row, values in zip(some, dense(data.x[some][:, used]).tolist(), strict=True):
                cells = list(map(written, values))
                for at, names in levels.items():
                    cells[at] = cells[at] and names[int(values[at])]
                last = (
                    classes[data.y[row]] if data.response is None else written(data.response[row])
                )
                labels = (as_text(texts[row]) for texts in data.labels.values())
                writer.writerow([*labels, *cells, *[last] * len(target)])
            yield Progress(start / len(rows))
    return notes


def write_libsvm(data: Dataset, path: Path) -> Steps[list[str]]:
    """The format has only numbers, so gaps are filled and categories coded. Nothing is scaled."""
    rows, notes = _own_rows(data)
    if not len(data.training_rows):
        raise DataError("There are no training rows.")
    try:
        values = resolve(PREPARATION, {"scaling": "none"})
        preparation = Preparation.learn(values, data.training_samples(Goal.ENCLOSE))
    except SettingError as error:
        raise DataError(str(error)) from error
    notes += ["Missing values were filled in."] * (Trait.GAPS in data.traits)
    notes += ["Categories became 0/1 columns."] * bool(data.levels)
    labels: Any = data.numeric_target
    if labels is None:
        labels = data.y + 1
        key = (f"{k + 1} is {name}" for k, name in data.classes.items())
        notes += [f"Label {listed(key, 26)}."] * (len(data.classes) > 1)
    step = max(1, _STEP * len(data) // max(data.x.size, 1))
    with replacing(path, "ascii") as file:
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            x = sparse.csr_array(preparation.apply(data.x[some])).sorted_indices()
            pairs = [
                f"{j + 1}:{written(v)}"
                for j, v in zip(x.indices.tolist(), x.data.tolist(), strict=True)
            ]
            for label, first, end in zip(labels[some], x.indptr, x.indptr[1:], strict=False):
                file.write(" ".join([written(label), *pairs[first:end]]) + "\n")
            yield Progress(start / len(rows))
    return notes
