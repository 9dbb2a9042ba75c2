"""The rows of K over a working set, each made when SMO first needs it."""

from typing import Any, NamedTuple, Self

import numpy as np

from svmstudio.engine.arrays import Floats, Ints, Reals, no_rows
from svmstudio.engine.kernels.bell import aligned, bell_line, tiled
from svmstudio.engine.kernels.formula import frozen
from svmstudio.engine.kernels.lanes import BYTES, width
from svmstudio.engine.native import compiled


def padded(count: int, dtype: np.dtype[Any]) -> int:
    """The length of a line: whole lanes."""
    return count + -count % (BYTES // dtype.itemsize)


class Lines(NamedTuple):
    kept: Reals  # flat; memory beyond the lines that are made is never touched
    starts: Ints  # of each line there, or −1. The last entry is where the next will go.
    diagonal: Reals  # as long as a line
    # They are copied from matrix[picks][:, picks], or else computed from a Gaussian's tiles.
    matrix: Reals
    picks: Ints
    tiles: Reals
    gain: float

    @classmethod
    def picked(cls, matrix: Reals, picks: Ints) -> "Lines":
        return lines_in(_room(len(picks), matrix.dtype), matrix, picks)

    @classmethod
    def of_bell(cls, x: Reals, rows: Ints, gain: float) -> "Lines":
        return _bell_lines(_room(len(rows), x.dtype), frozen(x), rows, gain)

    @classmethod
    def made(cls, matrix: Reals) -> Self:
        """From a matrix whose rows are already as long as lines."""
        count, length = matrix.shape
        diagonal = np.zeros(length, matrix.dtype)
        diagonal[:count] = matrix.diagonal()
        starts, no_tiles = length * np.arange(count + 1), np.empty((0, 0, 0), matrix.dtype)
        return cls(matrix.reshape(-1), starts, diagonal, matrix, no_rows(), no_tiles, 0.0)


def _room(count: int, dtype: np.dtype[Any]) -> Reals:
    """NumPy asks for huge pages, which are much quicker to touch than compiled code's."""
    return np.empty(count * padded(count, dtype) + BYTES, dtype)


@compiled
def _unmade(room: Reals, count: int) -> tuple[Ints, Reals]:
    starts = np.full(count + 1, -1)
    starts[-1] = -np.int64(room.ctypes.data) % BYTES // room.itemsize
    return starts, aligned(count + -count % width(room), room)


@compiled
def lines_in(room: Reals, matrix: Reals, picks: Ints) -> Lines:
    starts, diagonal = _unmade(room, len(picks))
    for k, pick in enumerate(picks):
        diagonal[k] = matrix[pick, pick]
    return Lines(room, starts, diagonal, matrix, picks, np.empty((0, 0, 0), room.dtype), 0.0)


@compiled
def _bell_lines(room: Reals, x: Reals, rows: Ints, gain: float) -> Lines:
    starts, diagonal = _unmade(room, len(rows))
    diagonal[:] = 1.0
    return Lines(room, starts, diagonal, np.empty((0, 0), x.dtype), rows, tiled(x, rows), gain)


@compiled
def make_line(lines: Lines, i: int) -> None:
    start, length = lines.starts[-1], len(lines.diagonal)
    lines.starts[i], lines.starts[-1] = start, start + length
    if len(lines.tiles):
        bell_line(lines.tiles, i, lines.gain, lines.kept, start)
        return
    line, source, picks = (
        lines.kept[start : start + length],
        lines.matrix[lines.picks[i]],
        lines.picks,
    )
    for k in range(len(picks)):
        line[k] = source[np.uintp(picks[k])]
    line[len(picks) :] = 0.0


@compiled
def combination(lines: Lines, weights: Floats) -> Floats:
    """The weighted sum of lines, in float64. Those with a weight must have been made."""
    total = np.zeros(len(weights))
    for i, weight in enumerate(weights):
        if weight != 0:
            line = lines.kept[lines.starts[i] :]
            for k in range(len(total)):
                total[k] += weight * line[k]
    return total
