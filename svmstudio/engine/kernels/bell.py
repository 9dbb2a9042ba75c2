"""The Gaussian kernel's own loops, in single or double precision: most fits spend their time here.

Values are 2^(gain · ‖u − v‖²), with a negative gain.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from svmstudio.engine.arrays import Floats, Ints, Reals
from svmstudio.engine.kernels.lanes import BYTES, each, load, store, two_to, width
from svmstudio.engine.native import compiled

_PANEL = 1 << 17  # bytes of rows that stay in the processor's cache while all columns pass
_RUN = 48  # terms that are summed in the rows' precision before they join a float64 total


@compiled
def aligned(size: int, like: Reals) -> Reals:
    """Zeros that start on a cache line, since loads that straddle two are slow."""
    raw = np.zeros(size + width(like), like.dtype)
    skip = (BYTES - np.int64(raw.ctypes.data) % BYTES) % BYTES // raw.itemsize
    return raw[skip : skip + size]


@compiled
def tiled(x: Reals, rows: Ints) -> Reals:
    """(tiles, features, lanes), so that one load gives a feature of many rows."""
    lanes, d = width(x), x.shape[1]
    count = -(-len(rows) // lanes)
    tiles = aligned(count * d * lanes, x).reshape((count, d, lanes))
    for i in range(len(rows)):
        tile, lane, row = np.uintp(i // lanes), np.uintp(i % lanes), np.uintp(rows[i])
        for k in range(d):
            tiles[tile, k, lane] = x[row, k]
    return tiles


@register_jitable  # type: ignore[untyped-decorator]
def _farther(total: Any, u: Any, v: float) -> Any:
    return total + (u - v) * (u - v)


@compiled
def bell_line(tiles: Reals, i: int, gain: float, out: Reals, start: int) -> None:
    """The kernel between row i of the tiles and all of them."""
    lanes, d = width(tiles), tiles.shape[1]
    own, lane = np.uintp(i // lanes), np.uintp(i % lanes)
    for tile in range(len(tiles)):
        total = each(tiles, 0.0)
        for k in range(d):
            total = _farther(total, load(tiles, (tile * d + k) * lanes), tiles[own, k, lane])
        store(out, start + tile * lanes, total * gain)
    for at in range(start, start + len(tiles) * lanes, lanes):
        store(out, at, two_to(load(out, at)))


@compiled
def _six_lines(tiles: Reals, b: Reals, six: Ints, out: Reals) -> None:
    """Six columns a pass fill the registers, and keep the arithmetic units, not the loads, busy."""
    lanes, d, size = width(tiles), tiles.shape[1], len(out) // 6
    c0, c1, c2 = np.uintp(six[0]), np.uintp(six[1]), np.uintp(six[2])
    c3, c4, c5 = np.uintp(six[3]), np.uintp(six[4]), np.uintp(six[5])
    for tile in range(len(tiles)):
        t0 = t1 = t2 = t3 = t4 = t5 = each(tiles, 0.0)
        for k in range(d):
            u = load(tiles, (tile * d + k) * lanes)
            t0, t1 = _farther(t0, u, b[c0, k]), _farther(t1, u, b[c1, k])
            t2, t3 = _farther(t2, u, b[c2, k]), _farther(t3, u, b[c3, k])
            t4, t5 = _farther(t4, u, b[c4, k]), _farther(t5, u, b[c5, k])
        at = tile * lanes
        store(out, at, t0)
        store(out, at + size, t1)
        store(out, at + 2 * size, t2)
        store(out, at + 3 * size, t3)
        store(out, at + 4 * size, t4)
        store(out, at + 5 * size, t5)


@compiled
def bell_sweep(
    gain: float,
    a: Reals,
    rows: Ints,
    b: Reals,
    columns: Ints,
    weights: Floats,
    out: Reals,
    offset: int,
) -> None:
    """`loops.sweep`. A matrix has the precision of the rows, and a weighted sum is float64."""
    lanes, six, w = width(a), np.empty(6, np.intp), np.zeros(6, a.dtype)
    size = lanes * max(1, min(_PANEL // (BYTES * a.shape[1]), 2048 // BYTES))
    squares, values = aligned(6 * size, a), aligned(size, a)
    for first in range(0, len(rows), size):
        count, tiles = min(size, len(rows) - first), tiled(a, rows[first : first + size])
        span = slice(offset + first, offset + first + count)
        if len(weights):
            out[0, span] = 0.0
        for j in range(0, len(columns), 6):
            for c in range(6):
                six[c] = columns[min(j + c, len(columns) - 1)]
                w[c] = weights[j + c] if j + c < len(weights) else 0.0
            _six_lines(tiles, b, six, squares)
            if not len(weights):
                for c in range(min(6, len(columns) - j)):
                    for at in range(0, count, lanes):
                        store(values, at, two_to(load(squares, c * size + at) * gain))
                    line = out[j + c, span]
                    for at in range(count):
                        line[at] = values[at]
                continue
            for at in range(0, count, lanes):
                total = load(values, at)
                for c in range(6):
                    total = total + w[c] * two_to(load(squares, c * size + at) * gain)
                store(values, at, total)
            if (j + 6) % _RUN == 0 or j + 6 >= len(columns):
                line = out[0, span]
                for at in range(count):
                    line[at], values[at] = line[at] + values[at], 0.0
