"""A Numba type for LANES floats that travel together in vector registers.

Left to itself the compiler keeps running sums in memory, which is several times slower. `+ - * /`
work on lanes (but not `+=`), as do the functions here. Floats mix in freely, so one formula serves both.
LLVM splits a vector to suit the processor, so nothing here is tied to one.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 32
SQUARE = 8
Lanes = Any  # for annotations

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_LANE_NUMBER = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _LanesType()


def _shuffle(builder: Any, vector: Any, picks: list[int], second: Any = None) -> Any:
    return builder.shuffle_vector(vector, second or vector, ir.VectorType(_LANE_NUMBER, len(picks))(picks))


def _declared(builder: Any, name: str, signature: Any) -> Any:
    return builder.module.globals.get(name) or ir.Function(builder.module, signature, name)


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    suffix = f"v{LANES}f64" if kind == _VECTOR else "f64"
    signature = ir.FunctionType(kind, [kind] * len(values))
    return builder.call(_declared(builder, f"llvm.{name}.{suffix}", signature), values)


def _lanewise(emit: Callable[..., Any], *kinds: Any, always_lanes: bool = False) -> Any:
    """Type and code for an operation on lanes, or on floats if no argument is lanes."""
    wide = always_lanes or _lanes in kinds

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def widened(value: Any, kind: Any) -> Any:
            if kind == _lanes:
                return value
            value = context.cast(builder, value, kind, types.float64)
            if not wide:
                return value
            return _shuffle(
                builder, builder.insert_element(_VECTOR(None), value, _LANE_NUMBER(0)), [0] * LANES
            )

        return emit(builder, *map(widened, values, signature.args))

    return (_lanes if wide else types.float64)(*kinds), generate


def _define_operator(operation: Any, emit: Callable[..., Any]) -> None:
    type_callable(operation)(lambda typing: lambda a, b: _lanes if _lanes in (a, b) else None)
    for kinds in ((_lanes, _lanes), (_lanes, types.Number), (types.Number, _lanes)):
        lower_builtin(operation, *kinds)(_lanewise(emit, _lanes)[1])


_define_operator(operator.add, lambda builder, a, b: builder.fadd(a, b))
_define_operator(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_define_operator(operator.mul, lambda builder, a, b: builder.fmul(a, b))
_define_operator(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return _if_less(builder, a, b, a, b)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return _if_less(builder, b, a, a, b)


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """The value in every lane."""
    return _lanewise(lambda builder, value: value, value, always_lanes=True)


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """0, 1, 2, ..."""
    return _lanes(), lambda *_: _VECTOR([float(lane) for lane in range(LANES)])


@intrinsic
def if_less(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` where a < b, and `otherwise` elsewhere."""
    return _lanewise(_if_less, a, b, then, otherwise)


@intrinsic
def lesser(typing: Any, a: Any, b: Any) -> Any:
    return _lanewise(_lesser, a, b)


@intrinsic
def greater(typing: Any, a: Any, b: Any) -> Any:
    return _lanewise(_greater, a, b)


@intrinsic
def magnitude(typing: Any, value: Any) -> Any:
    return _lanewise(lambda builder, value: _call(builder, "fabs", value), value)


@intrinsic
def root(typing: Any, value: Any) -> Any:
    return _lanewise(lambda builder, value: _call(builder, "sqrt", value), value)


@intrinsic
def nearest_whole(typing: Any, value: Any) -> Any:
    return _lanewise(lambda builder, value: _call(builder, "rint", value), value)


def _integers_like(value: Any) -> Any:
    return ir.VectorType(ir.IntType(64), LANES) if value.type == _VECTOR else ir.IntType(64)


@intrinsic
def binary_exponent(typing: Any, value: Any) -> Any:
    """floor(log2(value)) of a positive value, read from its bits."""

    def emit(builder: Any, value: Any) -> Any:
        whole = _integers_like(value)
        stored = builder.lshr(builder.bitcast(value, whole), whole(52))
        return builder.sitofp(builder.sub(stored, whole(1023)), value.type)

    return _lanewise(emit, value)


@intrinsic
def two_to_the(typing: Any, exponent: Any) -> Any:
    """For a whole exponent from -1023, which gives 0, to 1024, which gives infinity."""

    def emit(builder: Any, exponent: Any) -> Any:
        whole = _integers_like(exponent)
        stored = builder.add(builder.fptosi(exponent, whole), whole(1023))
        return builder.bitcast(builder.shl(stored, whole(52)), exponent.type)

    return _lanewise(emit, exponent)


def _across_lanes(combine: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, width = values[0], LANES
        while width := width // 2:
            halves = (_shuffle(builder, vector, list(range(first, first + width))) for first in (0, width))
            vector = combine(builder, *halves)
        return builder.extract_element(vector, _LANE_NUMBER(0))

    return intrinsic(lambda typing, lanes: (types.float64(_lanes), generate))


sum_of = _across_lanes(lambda builder, a, b: builder.fadd(a, b))
least_of = _across_lanes(_lesser)
most_of = _across_lanes(_greater)


@intrinsic
def bits_less(typing: Any, a: Any, b: Any) -> Any:
    """An integer whose bit j is set if a < b in lane j."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, b), _lanewise(emit, a, b, always_lanes=True)[1]


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The number of the lowest bit that is set."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(0))


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any, holding: Any = _VECTOR) -> Any:
    parts = context.make_array(kind)(context, builder, array)
    if config.BOUNDSCHECK and isinstance(holding, ir.VectorType):  # Numba's own checks stop at intrinsics
        sizes = (place, place.type(holding.count), parts.nitems)
        context.compile_internal(builder, _check_bounds, types.none(*[types.int64] * 3), sizes)
    return builder.bitcast(builder.gep(parts.data, [place]), holding.as_pointer())


def _check_bounds(place: int, count: int, size: int) -> None:
    if place < 0 or place + count > size:
        raise IndexError("lanes are out of bounds")


def _is_plain(array: Any) -> bool:
    return isinstance(array, types.Array) and array.layout == "C" and array.dtype == types.float64


@intrinsic
def load(typing: Any, array: Any, place: Any) -> Any:
    """array.flat[place : place + LANES]. Bounds are checked only under NUMBA_BOUNDSCHECK=1."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8, typ=_VECTOR)

    return (_lanes(array, types.int64), generate) if _is_plain(array) else None


@intrinsic
def store(typing: Any, array: Any, place: Any, lanes: Any) -> Any:
    """array.flat[place : place + LANES] = lanes. Bounds are checked only under NUMBA_BOUNDSCHECK=1."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)
        return context.get_dummy_value()

    return (types.none(array, types.int64, _lanes), generate) if _is_plain(array) else None


@intrinsic
def lane(typing: Any, lanes: Any, number: Any) -> Any:
    """One lane's value. For many, `store` them and read the array."""
    return types.float64(_lanes, types.int64), lambda _, builder, __, values: builder.extract_element(*values)


@intrinsic
def with_lane(typing: Any, lanes: Any, number: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.insert_element(values[0], values[2], values[1])

    return _lanes(_lanes, types.int64, types.float64), generate


@intrinsic
def turn_square(typing: Any, rows: Any, chosen: Any, feature: Any, tiles: Any, place: Any) -> Any:
    """Transpose SQUARE features of the SQUARE `chosen` rows to tiles.flat[place], LANES apart."""
    line = ir.VectorType(ir.DoubleType(), SQUARE)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source, numbers, first, target, start = values
        width = builder.extract_value(context.make_array(rows)(context, builder, source).shape, 1)
        places = (
            builder.add(builder.mul(builder.extract_value(numbers, i), width), first) for i in range(SQUARE)
        )
        lines = [
            builder.load(_address(context, builder, rows, source, at, line), align=8, typ=line)
            for at in places
        ]
        for bit in (1, 2, 4):  # swap one bit of the row number with that bit of the column number
            lows = [SQUARE + j - bit if j & bit else j for j in range(SQUARE)]
            highs = [SQUARE + j if j & bit else j + bit for j in range(SQUARE)]
            lines = [
                _shuffle(builder, lines[i & ~bit], highs if i & bit else lows, lines[i | bit])
                for i in range(SQUARE)
            ]
        for i, turned in enumerate(lines):
            at = builder.add(start, start.type(i * LANES))
            builder.store(turned, _address(context, builder, tiles, target, at, line), align=8)
        return context.get_dummy_value()

    signature = types.none(rows, types.UniTuple(types.int64, SQUARE), types.int64, tiles, types.int64)
    return (signature, generate) if _is_plain(rows) and _is_plain(tiles) else None


@intrinsic
def prefetch(typing: Any, array: Any, place: Any) -> Any:
    """Ask for array.flat[place] to be brought into cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, values[0], values[1], ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[_LANE_NUMBER] * 3])
        function = _declared(builder, "llvm.prefetch.p0", kind)
        builder.call(function, [address, _LANE_NUMBER(0), _LANE_NUMBER(2), _LANE_NUMBER(1)])
        return context.get_dummy_value()

    return types.none(array, types.int64), generate
