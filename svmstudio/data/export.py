"""Writes the rows and columns that are in use, as CSV or for LIBSVM."""

import csv
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.numbers import written
from svmstudio.data.table import MOST_CELLS
from svmstudio.data.words import as_text, counted, listed
from svmstudio.engine.arrays import Ints, Matrix, dense
from svmstudio.engine.parameters import SettingError, Trait, resolve
from svmstudio.engine.preparation import IMPUTING, PREPARATION, Preparation
from svmstudio.engine.samples import Goal
from svmstudio.engine.steps import Progress, Stage

_STEP = 20_000  # cells


@contextmanager
def replacing(path: Path, encoding: str | None = None) -> Iterator[IO[Any]]:
    """Write through a temporary file, so that a failure leaves an existing file whole. Without an
    encoding, it is binary."""
    partial = path.with_name(f".{path.name}.part")
    try:
        with (
            partial.open("w", encoding=encoding, newline="")
            if encoding
            else partial.open("wb") as file
        ):
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise DataError(f"{error.strerror}.") from error
    finally:
        with suppress(OSError):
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


def write_csv(data: Dataset, path: Path) -> Stage[list[str]]:
    with replacing(path, "utf-8-sig") as file:
        return (yield from csv_rows(data, file))


def csv_rows(data: Dataset, file: IO[str]) -> Stage[list[str]]:
    rows, notes = _own_rows(data)
    used = np.delete(np.arange(len(data.features)), data.ignored).tolist()
    if len(rows) * len(used) > MOST_CELLS:
        raise DataError("With all its zeros it would be too large. Export it for LIBSVM.")
    levels = {at: [*map(as_text, data.levels[j])] for at, j in enumerate(used) if j in data.levels}
    classes = {k: as_text(name) for k, name in data.classes.items()}
    target = [data.target or "class"] * bool(data.target or len(classes) > 1)
    writer, step = csv.writer(file), max(1, _STEP // max(len(used), 1))
    writer.writerow(map(as_text, (*data.labels, *(data.features[j] for j in used), *target)))
    for start in range(0, len(rows), step):
        some = rows[start : start + step]
        for row, values in zip(some, dense(data.x[some][:, used]).tolist(), strict=True):
            cells = list(map(written, values))
            for at, names in levels.items():
                cells[at] = cells[at] and names[int(values[at])]
            last = classes[data.y[row]] if data.response is None else written(data.response[row])
            labels = (as_text(texts[row]) for texts in data.labels.values())
            writer.writerow([*labels, *cells, *[last] * len(target)])
        yield Progress(start / len(rows))
    return notes


def plain_preparation(data: Dataset, imputing: str) -> Preparation:
    """Gaps filled and categories coded, but nothing scaled."""
    if not len(data.training_rows):
        raise DataError("There are no training rows.")
    try:
        values = resolve(PREPARATION, {"scaling": "none", "imputing": imputing})
        return Preparation.learn(values, data.training_samples(Goal.ENCLOSE))
    except SettingError as error:
        raise DataError(str(error)) from error


def class_labels(data: Dataset) -> dict[int, int]:
    """LIBSVM's are whole numbers: the names if they are such, and otherwise counted from 1."""
    whole = all(re.fullmatch(r"-?[1-9]\d{0,8}|0", name) for name in data.classes.values())
    return {k: int(name) if whole else k + 1 for k, name in data.classes.items()}


def sparse_pairs(x: Matrix, numbers: Ints) -> Iterator[list[str]]:
    """For each row, index:value for what is not zero. `numbers` count the columns from 0."""
    x = sparse.csr_array(x).sorted_indices()
    cells = zip(numbers[x.indices].tolist(), x.data.tolist(), strict=True)
    pairs = [f"{j + 1}:{written(value)}" for j, value in cells]
    return (pairs[first:end] for first, end in pairwise(x.indptr))


def write_libsvm(data: Dataset, path: Path, imputing: str = IMPUTING.default) -> Stage[list[str]]:
    (rows, notes), preparation = _own_rows(data), plain_preparation(data, imputing)
    notes += ["Missing values were filled in."] * (Trait.GAPS in data.traits)
    notes += ["Categories became 0/1 columns."] * bool(data.levels)
    labels, named = data.response, class_labels(data)
    if labels is None:
        labels = np.array([named.get(k, 0) for k in range(max(named) + 1)], float)[data.y]
        key = [f"{named[k]} is {name}" for k, name in data.classes.items() if name != str(named[k])]
        notes += [f"Label {listed(key, 26)}."] * (len(key) > 1)
    step, numbers = (
        max(1, _STEP * len(data) // max(data.x.size, 1)),
        np.arange(len(preparation.sources)),
    )
    with replacing(path, "ascii") as file:
        for start in range(0, len(rows), step):
            some = rows[start : start + step]
            for label, pairs in zip(
                labels[some], sparse_pairs(preparation.apply(data.x[some]), numbers), strict=True
            ):
                file.write(" ".join([written(label), *pairs]) + "\n")
            yield Progress(start / len(rows))
    return notes
