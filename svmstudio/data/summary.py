"""How a file is read, as `svmstudio inspect` prints it."""

from typing import Any

import numpy as np

from svmstudio.data.assembly import is_blank
from svmstudio.data.dataset import DataError
from svmstudio.data.importing import Reading
from svmstudio.data.table import Role
from svmstudio.engine.arrays import Floats, Ints, Matrix, is_dense

_MOST_STRAYS = 100


def gaps_and_means(x: Matrix) -> tuple[Ints, Floats]:
    if is_dense(x):
        gaps, sums = np.isnan(x).sum(axis=0), np.nansum(x, axis=0)
    else:
        gaps = np.bincount(x.indices[np.isnan(x.data)], minlength=x.shape[1])
        sums = np.bincount(x.indices, np.nan_to_num(x.data), x.shape[1])
    return gaps, sums / np.where(gaps < x.shape[0], x.shape[0] - gaps, np.nan)


def summary(reading: Reading) -> dict[str, Any]:
    if reading.result is None:
        raise DataError(reading.problem)
    table, (data, columns, strays, _) = reading.table, reading.result
    features: list[dict[str, Any]] = []
    for at, (gaps, mean) in enumerate(zip(*gaps_and_means(data.x), strict=True)):
        kind = "category" if at in data.levels else "number"
        features.append({"name": data.features[at], "type": kind, "missing": int(gaps)})
        if kind == "number":
            features[-1]["mean"] = None if np.isnan(mean) else float(f"{mean:.12g}")
    for row, column in list(zip(*strays, strict=True))[:_MOST_STRAYS]:
        if column != reading.plan.target:
            cell = {table.unit.lower(): int(table.lines[row]), "text": table.cell(row, column)}
            features[columns.index(column)].setdefault("not_numbers", []).append(cell)
    unused = reading.plan.having(Role.IDENTIFIER, Role.GROUP, Role.IGNORED)
    classed = data.target and data.response is None
    return {
        "rows": len(data),
        "target": data.target or None,
        "classes": {data.classes[k]: n for k, n in data.counts.items()} if classed else None,
        "ignored": [
            *table.annotations,
            *(table.titles[c] for c in unused if not is_blank(table, c)),
        ],
        "features": features,
    }
