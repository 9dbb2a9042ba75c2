"""Linear elimination one feature at a time, where a step is quicker than the interpreter."""

import numpy as np

from svmstudio.engine.arrays import Floats, Ints
from svmstudio.engine.native import compiled
from svmstudio.engine.solver.path import BUDGET, settle


@compiled
def drop_singly(
    features: Floats,
    products: Floats,
    edges: Ints,
    rows: Ints,
    variables: Floats,
    tolerance: float,
    most: int,
) -> Ints:
    """The positions of the features that leave, in turn: at least one, and fewer than `most` if a
    problem stalls or subtraction has cost the dot products too many digits.

    `variables` holds the solved β, p, lo and hi of each problem, between its edges. All arrays of
    numbers are overwritten.
    """
    (size, n), problems, first = features.shape, len(edges) - 1, np.trace(products)
    places, gone, weights = np.arange(size), np.empty(most, np.intp), np.empty((problems, n))
    for count in range(most):
        weights[:] = 0.0
        for k in range(problems):
            for t in range(edges[k], edges[k + 1]):
                weights[k, rows[t]] += variables[0, t]
        squares = np.zeros(size)
        for k in range(problems):
            squares += np.dot(features[:size], weights[k]) ** 2
        least = 0
        for j in range(size):
            tied = squares[j] == squares[least] and places[j] < places[least]
            least = j if tied or squares[j] < squares[least] else least
        gone[count], values, size = places[least], features[least], size - 1
        for i in range(n):
            for t in range(n):
                products[i, t] -= values[i] * values[t]
        features[least], places[least] = features[size], places[size]
        if np.trace(products) < 1e-4 * first:
            return gone[: count + 1]
        for k in range(problems):
            a, b = edges[k], edges[k + 1]
            block, own = np.empty((b - a, b - a)), rows[a:b].astype(np.uintp)
            for i in range(b - a):
                for t in range(b - a):
                    block[i, t] = products[own[i], own[t]]
            beta, p, lo, hi = (
                variables[0][a:b],
                variables[1][a:b],
                variables[2][a:b],
                variables[3][a:b],
            )
            if settle(block, p, lo, hi, beta, np.dot(beta, block), tolerance, BUDGET)[1] < 0:
                return gone[: count + 1]
    return gone
