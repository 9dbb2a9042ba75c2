"""MATLAB files up to version 7: a matrix, and vectors that go with its rows."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import DataError
from svmstudio.data.numbers import LARGEST
from svmstudio.data.readers.grid import table_of
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Note, Table, check_size
from svmstudio.data.words import CLASS_NAME, listed
from svmstudio.engine.steps import Progress, Stage

SIGNATURES = (b"MATLAB ",)
_MOST_BYTES = 2_000_000_000
_TARGET = re.compile(rf"y(_?(train|test|val|tr|te))?|t|{CLASS_NAME.pattern}", re.I)


def _variables(file: Any) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    shapes = [shape for _, shape, kind in whosmat(file) if kind != "sparse"]
    check_size(0, 0, sum(int(np.prod(shape, dtype=float)) for shape in shapes))
    return {name: value for name, value in loadmat(file).items() if not name.startswith("__")}


def _load(source: Source) -> Stage[dict[str, Any]]:
    """In another process, since a damaged file can crash SciPy's reader."""
    file = yield from source.whole(_MOST_BYTES)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as reader:
        future = reader.submit(_variables, file)
        while not wait([future], 0.05).done:
            yield Progress()
    try:
        return future.result()
    except (DataError, MemoryError):
        raise
    except NotImplementedError as error:
        raise DataError("It is a version 7.3 file. In MATLAB, save it with -v7.") from error
    except Exception as error:
        raise DataError("This MATLAB file is damaged.") from error


def read(source: Source, given: Layout) -> Stage[Table]:
    found = yield from _load(source)
    for value in list(found.values()):
        if value.dtype.names and value.size == 1:  # a structure
            found |= {field: value.flat[0][field] for field in value.dtype.names}
    matrices = {n: v for n, v in found.items() if v.dtype.kind in "biuf" and v.ndim == 2 and v.size}
    if not matrices:
        raise DataError("It holds no matrix of numbers.")
    wide = {
        n: v for n, v in matrices.items() if min(v.shape) > 1 and not _one_hot(n, v)
    } or matrices
    name = (
        given.sheet
        if given.sheet in wide
        else max(wide, key=lambda n: (_part(n) in ("", "train"), np.prod(wide[n].shape)))
    )
    x: Any = matrices[name]
    thin = bool(sparse.issparse(x))
    vectors = {
        n: texts
        for n, v in found.items()
        if n != name and _part(n) in ("", _part(name)) and (texts := _texts(n, v))
    }
    target = min(
        vectors,
        key=lambda n: (not _TARGET.fullmatch(n), len(vectors[n]) != x.shape[0]),
        default=None,
    )
    if target and x.shape[0] != len(vectors[target]) == x.shape[1]:
        x = x.T
    check_size(x.shape[0], x.shape[1], x.nnz if thin else None)
    x = sparse.csr_array(x, dtype=float) if thin else np.array(x, float, order="C")
    cells = x.data if thin else x
    beyond = np.abs(cells) > LARGEST
    cells[beyond] = np.nan
    table = Table.of_numbers([f"{name}{j + 1}" for j in range(x.shape[1])], x)
    if beyond.any():
        table = table.noting(Note(f"{beyond.sum():,} infinite values count as missing.", True))
    if own := {n: texts for n, texts in vectors.items() if len(texts) == len(table)}:
        at = len(table.names) + list(own).index(target) if target in own else None
        table = table.beside(table_of(list(own), list(own.values())))
        table = replace(table, target=at, described=len(own))
    if others := [n for n in wide if n != name]:
        table = table.noting(
            Note(f"This is the matrix {name}. It also has {listed(others)}.", True)
        )
    return replace(table, sheets=tuple(wide), layout=Layout(sheet=name))


def _part(name: str) -> str:
    return found[0] if (found := re.search("train|test|val", name.lower())) else ""


def _one_hot(name: str, value: Any) -> bool:
    """Whether it is a target with a column, or a row, for each class."""
    if not (
        _TARGET.fullmatch(name) and isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
    ):
        return False
    return (
        value.ndim == 2
        and min(value.shape) > 1
        and bool(((value > 0).sum(np.argmin(value.shape)) == 1).all())
    )


def _texts(name: str, value: Any) -> list[str]:
    """A vector's entries, whether numbers, rows of characters or cells."""
    if hasattr(value, "toarray") and min(value.shape) == 1:
        value = value.toarray()
    if _one_hot(name, value):
        value = 1 + value.argmax(np.argmin(value.shape))
    if (
        sparse.issparse(value)
        or value.dtype.names
        or value.size < 2
        or value.size != max(value.shape)
    ):
        return []
    entries = (np.ravel(entry) for entry in value.flat)
    return [str(entry[0]) if entry.size == 1 else "" for entry in entries]
