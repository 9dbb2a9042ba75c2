"""Two vector registers' worth of numbers, as one value in compiled code.

The compiler vectorises only innermost loops. With lanes, a loop can keep its sums in registers, or
search for a maximum and its place. They do arithmetic with each other and with plain numbers.
Arrays are indexed as if flat, and must reach to the end of the last lanes.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import math
import operator

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

BYTES = 128 if binding.get_host_cpu_features().get("avx512f") else 64


class _Lanes(types.Type):
    def __init__(self, dtype):
        self.dtype, self.count = dtype, 8 * BYTES // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager, lanes):
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.count))


def _shuffled(builder, vector, order):
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(order))(order))


def _as_lanes(context, builder, value, kind, lanes):
    if kind == lanes:
        return value
    value, empty = context.cast(builder, value, kind, lanes.dtype), context.get_value_type(lanes)
    first = builder.insert_element(empty(None), value, ir.IntType(32)(0))
    return _shuffled(builder, first, [0] * lanes.count)


def _elementwise(emit, *kinds):
    lanes = next(kind for kind in kinds if isinstance(kind, _Lanes))

    def generate(context, builder, _, values):
        pairs = zip(values, kinds, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *pair, lanes) for pair in pairs))

    return lanes(*kinds), generate


def _define(function, instruction):
    @intrinsic
    def operate(_, a, b):
        return _elementwise(lambda to, *v: getattr(to, instruction)(*v, flags=["contract"]), a, b)

    @overload(function)
    def choose(a, b):
        return (lambda a, b: operate(a, b)) if _Lanes in (type(a), type(b)) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _address(context, builder, array, values):
    data = context.make_array(array)(context, builder, values[0]).data
    pointer = context.get_value_type(_Lanes(array.dtype)).as_pointer()
    return builder.bitcast(builder.gep(data, [values[1]]), pointer)


@intrinsic
def width(_, array):
    """How many of the array's numbers there are in lanes."""
    count = _Lanes(array.dtype).count
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def each(_, array, number):
    """The number in every lane, with the array's precision."""
    lanes = _Lanes(array.dtype)
    return lanes(array, number), lambda c, b, _, values: _as_lanes(c, b, values[1], number, lanes)


@intrinsic
def load(_, array, at):
    def generate(context, builder, _, values):
        return builder.load(_address(context, builder, array, values), align=1)

    return _Lanes(array.dtype)(array, types.intp), generate


@intrinsic
def store(_, array, at, lanes):
    def generate(context, builder, _, values):
        builder.store(values[2], _address(context, builder, array, values), align=1)

    return types.void(array, types.intp, _Lanes(array.dtype)), generate


def _larger(builder, a, b):
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def larger(_, a, b):
    return _elementwise(_larger, a, b)


@intrinsic
def if_above(_, a, b, then, otherwise):
    def emit(builder, a, b, *choices):
        return builder.select(builder.fcmp_ordered(">", a, b), *choices)

    return _elementwise(emit, a, b, then, otherwise)


@intrinsic
def largest(_, lanes):
    def generate(context, builder, _, values):
        vector = values[0]
        while half := vector.type.count // 2:
            halves = (_shuffled(builder, vector, list(range(k, k + half))) for k in (0, half))
            vector = _larger(builder, *halves)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return lanes.dtype(lanes), generate


@intrinsic
def two_to(_, lanes):
    """2ˣ for x ≤ 0, to the lanes' precision. A floor keeps later products from being subnormal."""
    bits = lanes.dtype.bitwidth
    digits, terms, floor = (23, 5, -50.0) if bits == 32 else (52, 11, -332.0)
    taylor = np.polynomial.Polynomial([math.log(2) ** k / math.factorial(k) for k in range(1, 20)])
    short = taylor.convert((-0.5, 0.5), np.polynomial.Chebyshev).truncate(terms)
    coefficients = [1.0, *short.convert(kind=np.polynomial.Polynomial).coef]

    def emit(builder, x):
        def constant(value):
            return x.type([float(value)] * lanes.count)

        whole = ir.VectorType(ir.IntType(bits), lanes.count)
        x, rounder = _larger(builder, x, constant(floor)), constant(1.5 * 2**digits)
        shifted = builder.fadd(x, rounder)  # which leaves the nearest integer in the low bits
        rest, value = builder.fsub(x, builder.fsub(shifted, rounder)), constant(coefficients[-1])
        for coefficient in coefficients[-2::-1]:
            value = builder.fmul(value, rest, flags=["contract"])
            value = builder.fadd(value, constant(coefficient), flags=["contract"])
        exponent = builder.shl(builder.bitcast(shifted, whole), whole([digits] * lanes.count))
        return builder.bitcast(builder.add(builder.bitcast(value, whole), exponent), x.type)

    return _elementwise(emit, lanes)
