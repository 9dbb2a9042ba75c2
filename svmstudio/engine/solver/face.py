"""A Newton step over the free variables, for when they are too many for one quadprog block."""

import numpy as np
from scipy.linalg import solve_triangular

from svmstudio.engine.arrays import Floats
from svmstudio.engine.linalg import cholesky
from svmstudio.engine.solver.finish import scaled_block
from svmstudio.engine.solver.iterate import EPSILON, Iterate, Rounds
from svmstudio.engine.steps import relay

LARGEST_FACE = 2500


def face_step(state: Iterate) -> Rounds:
    """Head for the optimum of the free variables, pinning each one that meets a bound.

    One Cholesky factor serves the whole walk: an equality or a pinned variable is a constraint
    that is projected out of the remaining direction.
    """
    rows = state.free.nonzero()[0]
    m, problem = len(rows), state.problem
    if not 1 < m <= LARGEST_FACE or not problem.gram.definite:
        return
    beta, lo, hi = state.beta[rows], problem.lo[rows], problem.hi[rows]
    matrix, descent, scale, fixed = scaled_block(state, rows, definite=True)
    matrix[np.diag_indices(m)] += 100 * EPSILON * m
    try:
        lower = yield from relay(cholesky(matrix), lambda _: state)
    except np.linalg.LinAlgError:
        return
    yield state

    def forward(vector: Floats) -> Floats:
        return solve_triangular(lower.T, vector, trans="T", check_finite=False)

    # In the variables Lᵀ·step the objective is a sphere, and projections are orthogonal.
    target = forward(descent)
    basis = np.empty((min(m, 200) + len(fixed), m))
    pending, pinned = list(fixed), np.zeros(m, bool)
    for count in range(len(basis)):
        if not pending:
            step = scale * solve_triangular(lower.T, target, check_finite=False)
            step[pinned] = 0.0
            bound = np.where(step > 0, hi, lo)
            room = np.divide(bound - beta, step, out=np.full(m, np.inf), where=step != 0)
            first = int(room.argmin())
            share = min(room[first], 1.0)
            beta = np.clip(beta + share * step, lo, hi)
            if share == 1.0:
                break
            beta[first], pinned[first] = bound[first], True
            target *= 1 - share
            pending.append(np.eye(1, m, first)[0])
            yield state
        normal = forward(pending.pop())
        for _ in range(2):  # twice, since once loses orthogonality on an ill-conditioned face
            normal -= (basis[:count] @ normal) @ basis[:count]
        basis[count] = normal / np.linalg.norm(normal)
        target -= (basis[count] @ target) * basis[count]
    if np.isfinite(beta).all():
        yield from state.move(rows, beta)
