"""Functions for kernel formulas: NumPy's on arrays, and forms that vectorise in compiled loops."""

import math
from typing import Any

import numpy as np
from numba.extending import overload

from svmstudio.engine.native import JIT_OPTIONS

_TAYLOR = tuple(1 / math.factorial(k) for k in range(13))
_SINE = tuple((-1) ** (k // 2) * math.pi**k / math.factorial(k) for k in range(21, 0, -2))
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits
# exp(-230) is 1e-100. Flooring there keeps later products clear of slow subnormal numbers.
_FLOOR = -230.0


def decay(x: Any) -> Any:
    """exp(x) for x ≤ 0."""
    return np.exp(np.maximum(x, _FLOOR))


def sin_pi(x: Any) -> Any:
    """sin(πx)."""
    return np.sin(np.pi * x)


def power(x: Any, degree: int) -> Any:
    """x to a whole power below 32, by squaring."""
    result = x if degree & 1 else 1.0 + 0.0 * x
    for bit in (2, 4, 8, 16):
        if degree < bit:
            break
        x = x * x
        if degree & bit:
            result = result * x
    return result


@overload(decay, jit_options=JIT_OPTIONS)
def _decay(x):  # type: ignore[no-untyped-def]  # numba compares the two signatures
    def scalar(x):  # type: ignore[no-untyped-def]
        x = x if x > _FLOOR else _FLOOR
        shifted = x * 1.4426950408889634 + _ROUNDER
        halvings = shifted - _ROUNDER
        rest = x - halvings * _LN2_HIGH - halvings * _LN2_LOW
        # Three short chains run side by side, where Horner's one long chain would wait on itself.
        c, square = _TAYLOR, rest * rest
        low = c[1] + c[2] * rest + square * (c[3] + c[4] * rest)
        middle = c[5] + c[6] * rest + square * (c[7] + c[8] * rest)
        high = c[9] + c[10] * rest + square * (c[11] + c[12] * rest)
        series = 1.0 + rest * (low + square * square * (middle + square * square * high))
        exponent = (np.float64(shifted).view(np.int64) + 1023) << 52
        return series * np.int64(exponent).view(np.float64)

    return scalar


@overload(sin_pi, jit_options=JIT_OPTIONS)
def _sin_pi(x):  # type: ignore[no-untyped-def]
    def scalar(x):  # type: ignore[no-untyped-def]
        whole = np.rint(x)
        rest, series = x - whole, 0.0
        for coefficient in _SINE:
            series = series * (rest * rest) + coefficient
        return series * (rest if whole == 2 * np.rint(whole / 2) else -rest)

    return scalar


@overload(power, jit_options=JIT_OPTIONS)
def _power(x, degree):  # type: ignore[no-untyped-def]
    def scalar(x, degree):  # type: ignore[no-untyped-def]
        result = 1.0
        for bit in range(5):
            result *= x if degree >> bit & 1 else 1.0
            x *= x
        return result

    return scalar
