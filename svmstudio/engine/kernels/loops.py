"""Compiled loops that evaluate any kernel formula, a tile of rows at a time.

A formula is a NamedTuple of numbers with three methods, written so that they work on NumPy arrays
and on scalars alike: k(u, v) = finish(fold(… fold(start(), u₁, v₁) …, u_d, v_d)).
"""

from functools import cache
from typing import Any, Protocol

import numpy as np
from numba.extending import overload, register_jitable

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.native import JIT_OPTIONS, compiled

_TILE = 64
_Quad = tuple[float, float, float, float]


class Formula(Protocol):
    def start(self) -> float: ...
    def fold(self, total: Any, u: Any, v: Any) -> Any: ...
    def finish(self, total: Any) -> Any: ...


@cache
def _method(formula_class: type, name: str) -> Any:
    return register_jitable(**JIT_OPTIONS)(getattr(formula_class, name))


def _compiled_method(name: str) -> Any:
    """A function that compiled code calls in place of `formula.name(...)`."""

    def call(formula: Formula, *args: Any) -> Any:
        return getattr(formula, name)(*args)

    @overload(call, jit_options=JIT_OPTIONS)
    def choose(formula, *args):  # type: ignore[no-untyped-def]  # numba compares the signatures
        method = _method(formula.instance_class, name)
        return lambda formula, *args: method(formula, *args)

    return call


_start, _fold, _finish = map(_compiled_method, ("start", "fold", "finish"))


@compiled
def _aligned(lines: int) -> Floats:
    """Zeros that start on a cache line, since vector loads that straddle two are slow."""
    raw = np.zeros(lines * _TILE + 8)
    skip = (64 - np.int64(raw.ctypes.data) % 64) % 64 // 8
    return raw[skip : skip + lines * _TILE]


@compiled
def _quad(b: Floats, row: int, k: int) -> _Quad:
    return b[row, k], b[row, k + 1], b[row, k + 2], b[row, k + 3]


@compiled
def _fold_quad(formula: Formula, total: float, u: _Quad, v: _Quad) -> float:
    total = _fold(formula, _fold(formula, total, u[0], v[0]), u[1], v[1])
    return float(_fold(formula, _fold(formula, total, u[2], v[2]), u[3], v[3]))


@register_jitable(inline="always")  # type: ignore[untyped-decorator]
def _four_columns(formula: Formula, tile: Floats, b: Floats, four: Ints, values: Floats) -> None:
    """values[c · _TILE + t] = k(row t of the tile, b[four[c]]).

    Four columns and four features a pass keep the arithmetic units, not the loads, busy.
    Unsigned indices spare the test for negative ones, which would stop vectorisation.
    """
    d = b.shape[1]
    for t in range(4 * _TILE):
        values[t] = _start(formula)
    for k in range(0, d - 3, 4):
        v0, v1 = _quad(b, four[0], k), _quad(b, four[1], k)
        v2, v3 = _quad(b, four[2], k), _quad(b, four[3], k)
        for t in range(_TILE):
            at = k * _TILE + t
            u = (
                tile[np.uintp(at)],
                tile[np.uintp(at + _TILE)],
                tile[np.uintp(at + 2 * _TILE)],
                tile[np.uintp(at + 3 * _TILE)],
            )
            values[t] = _fold_quad(formula, values[t], u, v0)
            values[t + _TILE] = _fold_quad(formula, values[t + _TILE], u, v1)
            values[t + 2 * _TILE] = _fold_quad(formula, values[t + 2 * _TILE], u, v2)
            values[t + 3 * _TILE] = _fold_quad(formula, values[t + 3 * _TILE], u, v3)
    for k in range(d - d % 4, d):
        v = b[four[0], k], b[four[1], k], b[four[2], k], b[four[3], k]
        for t in range(_TILE):
            one = tile[np.uintp(k * _TILE + t)]
            for c in range(4):
                values[c * _TILE + t] = _fold(formula, values[c * _TILE + t], one, v[c])
    for t in range(4 * _TILE):
        values[t] = _finish(formula, values[t])


@compiled
def sweep(
    formula: Formula,
    a: Floats,
    rows: Ints,
    b: Floats,
    columns: Ints,
    weights: Floats,
    out: Floats,
    offset: int,
) -> None:
    """Evaluate k(a[rows[i]], b[columns[j]]) for all i and j.

    With no weights it is stored in out[j, offset + i]. Otherwise its weighted sum over j is
    stored in out[0, offset + i], and the matrix never exists.
    """
    d = a.shape[1]
    tile, values, sums = _aligned(d), _aligned(4), _aligned(1)
    four = np.empty(4, np.intp)
    for first in range(0, len(rows), _TILE):
        count = min(_TILE, len(rows) - first)
        for k in range(d):
            for t in range(count):
                tile[np.uintp(k * _TILE + t)] = a[np.uintp(rows[np.uintp(first + t)]), np.uintp(k)]
        for t in range(_TILE):
            sums[t] = 0.0
        for j in range(0, len(columns), 4):
            for c in range(4):
                four[c] = columns[min(j + c, len(columns) - 1)]
            _four_columns(formula, tile, b, four, values)
            for c in range(min(4, len(columns) - j)):
                if len(weights):
                    weight = weights[j + c]
                    for t in range(_TILE):
                        sums[t] += weight * values[c * _TILE + t]
                else:
                    for t in range(count):
                        out[j + c, np.uintp(offset + first + t)] = values[c * _TILE + t]
        if len(weights):
            for t in range(count):
                out[0, offset + first + t] = sums[t]


@compiled
def finished(formula: Formula, totals: Floats, out: Floats, gain: float, floor: float) -> None:
    """Kernel values from totals over the features. Rounding must not make a distance negative."""
    for k in range(len(totals)):
        out[k] = _finish(formula, gain * (totals[k] if totals[k] > floor else floor))


@compiled
def add_features(
    formula: Formula, features: Floats, which: Ints, sign: float, totals: Floats
) -> None:
    """For a formula that sums over features, each of which is a row here."""
    for j in which:
        values = features[j]
        for i in range(totals.shape[0]):
            line, own = totals[i], values[i]
            for k in range(len(line)):
                line[k] += sign * _fold(formula, 0.0, own, values[k])


@compiled
def changes_without(
    formula: Formula,
    features: Floats,
    starts: Ints,
    ends: Ints,
    first: Ints,
    second: Ints,
    weights: Floats,
    totals: Floats,
    gain: float,
    floor: float,
) -> Floats:
    """How much a weighted sum of kernel values, over pairs of rows, falls without each run of
    features."""
    changes, whole = np.empty(len(starts)), np.empty(len(totals))
    rest, values = np.empty(len(totals)), np.empty(len(totals))
    left, right = first.astype(np.uint32), second.astype(np.uint32)
    finished(formula, totals, whole, gain, floor)
    for at in range(len(starts)):
        for j in range(starts[at], ends[at]):
            line, before = features[j], totals if j == starts[at] else rest
            for k in range(len(rest)):
                rest[k] = before[k] - _fold(formula, 0.0, line[left[k]], line[right[k]])
        finished(formula, rest, values, gain, floor)
        for k in range(len(rest)):
            values[k] = whole[k] - values[k]
        changes[at] = np.dot(weights, values)
    return changes
