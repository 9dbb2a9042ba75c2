"""SMO's inner loop, in the precision of the lines that it is given."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.kernels.bell import aligned
from svmstudio.engine.kernels.lanes import each, if_above, larger, largest, load, store, width
from svmstudio.engine.native import compiled
from svmstudio.engine.solver.lines import Lines, make_line

_FLAT = 1e-12  # the least curvature


@register_jitable  # type: ignore[untyped-decorator]
def _winner(best: Any, places: Any, counting: Any) -> tuple[float, int]:
    """From each lane's best value, and where the lanes that held it began."""
    top = largest(best)
    return top, int(largest(if_above(top, best, 0.0, places + counting)))


@compiled
def pair_steps(
    lines: Lines,
    gradient: Floats,
    beta: Floats,
    lo: Floats,
    hi: Floats,
    edges: Ints,
    levels: Floats,
    target: float,
    limit: int,
) -> int:
    """Second-order SMO, which changes β in place. Returns the steps taken.

    Each group's level is taken off its gradient, so that single precision resolves what is left.
    With no levels there is no equality, and single variables move in place of pairs.
    """
    kept, starts, diagonal, groups = lines.kept, lines.starts, lines.diagonal, len(edges) - 1
    lanes, length, grouped = width(kept), len(diagonal), len(levels) > 0
    f, counting = aligned(length, kept), load(np.arange(lanes).astype(kept.dtype), 0)
    # For each group in turn: 0 where a variable of it can, and infinite elsewhere.
    no_fall, no_rise = aligned(groups * length, kept), aligned(groups * length, kept)
    no_fall[:], no_rise[:] = np.inf, np.inf
    for g in range(groups):
        for t in range(edges[g], edges[g + 1]):
            f[t] = gradient[t] - levels[g] if grouped else gradient[t]
            no_fall[g * length + t] = 0.0 if beta[t] > lo[t] else np.inf
            no_rise[g * length + t] = 0.0 if beta[t] < hi[t] else np.inf
    steps = idle = g = falling = rising = 0
    step = 0.0
    while idle < groups and steps < limit:
        g = g + 1 if g + 1 < groups else 0
        own, best, places = g * length, each(f, -np.inf), each(f, 0.0)
        for at in range(0, length, lanes):  # apply the last step, and find the worst violator
            values = load(f, at)
            if step != 0:
                change = load(kept, rising + at)
                values = values + step * (change - load(kept, falling + at) if grouped else change)
                store(f, at, values)
            urge = values - load(no_fall, own + at)
            if not grouped:
                urge = larger(urge, 0.0 - values - load(no_rise, at))
            best, places = larger(urge, best), if_above(urge, best, at, places)
        (top, i), step, idle = _winner(best, places, counting), 0.0, idle + 1
        if not top > (-np.inf if grouped else target / 2):
            continue
        if starts[i] < 0:
            make_line(lines, i)
        j, falling = i, starts[i]
        if grouped:
            best = places = widest = each(f, 0.0)
            curve = diagonal[i]
            for at in range(edges[g] // lanes * lanes, edges[g + 1], lanes):  # its best partner
                gap = larger(top - load(f, at) - load(no_rise, own + at), 0.0)
                bend = curve + load(diagonal, at) - 2.0 * load(kept, falling + at)
                gain, widest = gap * gap / larger(bend, _FLAT), larger(gap, widest)
                best, places = larger(gain, best), if_above(gain, best, at, places)
            gained, j = _winner(best, places, counting)
            if not (largest(widest) > target and gained > 0):
                continue
            if starts[j] < 0:
                make_line(lines, j)
            step = (top - f[j]) / max(curve + diagonal[j] - 2.0 * kept[falling + j], _FLAT)
            step = min(step, beta[i] - lo[i], hi[j] - beta[j])
            near = step * (1 + 1e-12)
            beta[i] = lo[i] if beta[i] - lo[i] <= near else beta[i] - step
            beta[j] = hi[j] if hi[j] - beta[j] <= near else beta[j] + step
        else:
            value = min(max(beta[i] - f[i] / max(diagonal[i], _FLAT), lo[i]), hi[i])
            step, beta[i] = value - beta[i], value
        for t in (i, j):
            no_fall[own + t] = 0.0 if beta[t] > lo[t] else np.inf
            no_rise[own + t] = 0.0 if beta[t] < hi[t] else np.inf
        rising, steps, idle = starts[j], steps + 1, 0
    return steps
