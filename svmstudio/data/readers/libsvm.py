"""LIBSVM and SVMlight: a label, then index:value pairs."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from svmstudio.data.dataset import DataError
from svmstudio.data.numbers import LARGEST, written
from svmstudio.data.readers.grid import table_of
from svmstudio.data.source import Text
from svmstudio.data.table import Layout, Role, Table, check_size
from svmstudio.data.words import quoted
from svmstudio.engine.steps import Stage

_LINE = re.compile(r"\s*([^\s:;]+\s+)?(qid:\d+\s+)?\d+:[-+.\w]+(\s+\d+:|\s*(#|$))")
_BLOCK = 1 << 17  # the parser holds the interpreter throughout


def recognises(head: list[str]) -> bool:
    lines = [line for line in head if ":" in line and not line.startswith("#")]
    others = [line for line in head if ":" not in line and len(line.split()) > 1 and line[0] != "#"]
    return 2 * sum(bool(_LINE.match(line)) for line in lines) > len(lines) + 2 * len(others)


def read(text: Text, given: Layout) -> Stage[Table]:
    if text.size > 4e8:  # it could hold too many values: count before keeping any
        pairs = 0
        for _, block in text.blocks(32 * _BLOCK):
            check_size(0, 0, pairs := pairs + block.count(":"))
            yield text.progress(0)
    parts, labels, queries = [], [], list[str]()
    for line, block in text.blocks(_BLOCK):
        try:
            x, y, query = _parsed(block)
        except (ValueError, OverflowError) as error:
            raise _located(block, line) from error
        check_size(0, x.shape[1])
        parts.append(x)
        labels += [",".join(map(written, each)) for each in y]
        queries += map(str, query)
        yield text.progress(line)
    width = max(part.shape[1] for part in parts)
    for part in parts:
        part.resize(part.shape[0], width)
    x = sparse.csr_array(sparse.vstack(parts, format="csr"))
    first = int(x.indices.min(initial=1) > 0)  # indices count from 1, unless one is 0
    table = Table.of_numbers([f"Feature {j}" for j in range(first, width)], x[:, first:])
    columns = {"label": labels} | ({"qid": queries} if len(queries) == len(labels) else {})
    target, group = width - first, {width - first + 1: Role.GROUP} if len(columns) > 1 else {}
    table = table.beside(_labels(columns))
    return replace(
        table, target=target, roles={**table.roles, **group}, zeros=True, described=len(columns)
    )


def _labels(columns: dict[str, list[str]]) -> Table:
    table = table_of(list(columns), list(columns.values()))
    several = np.array(["," in label for label in columns["label"]])
    table.values[several, 0] = np.nan  # a set of labels, and no decimal comma
    return replace(table, roles={0: Role.CATEGORY} if several.any() else {})


def _parsed(block: str) -> Any:
    from sklearn.datasets import load_svmlight_file

    found = load_svmlight_file(
        io.BytesIO(block.encode()), zero_based=True, multilabel=True, query_id=True
    )
    if (np.abs(found[0].data) > LARGEST).any():
        raise OverflowError
    return found


def _located(block: str, first: int) -> DataError:
    for line, text in enumerate(block.split("\n"), first):
        try:
            _parsed(text)
        except (ValueError, OverflowError):
            return DataError(
                f"Line {line}, {quoted(text)}, should be a numeric label, then index:value pairs "
                "with rising indices and finite values."
            )
    return DataError("Only some of its lines have a qid.")
