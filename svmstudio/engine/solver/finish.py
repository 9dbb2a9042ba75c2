"""The quadprog finish: the exact optimum over a block of variables, the others held still."""

from itertools import pairwise

import numpy as np
import quadprog
from scipy.linalg import lapack

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.solver.iterate import EPSILON, Iterate

# quadprog's time grows with the cube of the block, and a call cannot be interrupted.
MOST_FREE = 160
_VIOLATORS = 16
_ATTEMPTS = 4


def choose_block(state: Iterate) -> Ints:
    """The free variables and the worst violators. With too many free, the worst of all."""
    free = state.free.nonzero()[0]
    return state.survey.worst(_VIOLATORS, beside=free if len(free) <= MOST_FREE else free[:0])


def normals(state: Iterate, rows: Ints, scale: Floats) -> Floats:
    """A unit normal for each equality that involves the rows, in scaled variables, (groups, m)."""
    edges = state.edges(rows) if state.problem.totals else ()
    spans = [slice(a, b) for a, b in pairwise(edges) if b > a]
    result = np.zeros((len(spans), len(rows)))
    for normal, span in zip(result, spans, strict=True):
        normal[span] = scale[span] / np.sqrt(scale[span] @ scale[span])
    return result


def scaled_block(
    state: Iterate, rows: Ints, definite: bool
) -> tuple[Floats, Floats, Floats, Floats]:
    """The block with a unit diagonal: its matrix, the descent direction, scales and normals."""
    problem = state.problem
    matrix = problem.gram.block(rows, rows)
    scale = (np.abs(matrix.diagonal()) + 1e-6 / (problem.hi[rows] - problem.lo[rows])) ** -0.5
    matrix *= scale
    matrix *= scale[:, None]
    fixed = normals(state, rows, scale)
    descent = -scale * state.f[rows]
    descent -= (fixed @ descent) @ fixed
    if not definite:
        # Only curvature within the equalities matters, so project before shifting.
        within = np.eye(len(rows)) - fixed.T @ fixed
        matrix = within @ matrix @ within
        shift = 1.01 * max(-np.linalg.eigvalsh(matrix)[0], 0.0)
        matrix += fixed.T @ fixed + shift * np.eye(len(rows))
    return matrix, descent, scale, fixed


def solve_block(state: Iterate, rows: Ints) -> Floats | None:
    """The best values for these sorted rows, or None if quadprog fails at every attempt.

    quadprog solves for the step, so the ridge that it needs does not bias the answer.
    """
    m, problem = len(rows), state.problem
    beta, lo, hi = state.beta[rows], problem.lo[rows], problem.hi[rows]
    matrix, descent, scale, fixed = scaled_block(state, rows, problem.gram.definite)
    steepest = np.abs(descent).max()
    if not steepest > 0:
        return beta
    reach = np.minimum((hi - lo) / scale, max(np.abs(beta / scale).max(), steepest))
    ridge = EPSILON * m + 1e-4 * steepest / reach
    identity = np.eye(m)
    constraints = np.concatenate([fixed, identity, -identity]).T
    limits = np.concatenate([np.zeros(len(fixed)), (lo - beta) / scale, (beta - hi) / scale])
    for attempt in range(_ATTEMPTS):
        factor, failed = lapack.dpotrf(matrix + identity * (ridge * 100**attempt), clean=True)
        if failed:
            continue
        inverse, _ = lapack.dtrtri(factor, overwrite_c=True)
        # quadprog treats slack below an absolute 1e-15 as zero, so the step is brought near 0.01.
        zoom = 0.01 / 100**attempt / np.abs(inverse @ (descent @ inverse)).max()
        if not np.isfinite(zoom):
            continue
        try:
            step, *_, active = quadprog.solve_qp(
                inverse, zoom * descent, constraints, zoom * limits, len(fixed), factorized=True
            )
        except ValueError:
            continue
        values: Floats = np.clip(beta + scale * step / zoom, lo, hi)
        bounds = active[active > len(fixed)] - len(fixed) - 1  # quadprog counts from 1
        values[bounds % m] = np.concatenate([lo, hi])[bounds]
        if np.isfinite(values).all():
            return values
    return None
