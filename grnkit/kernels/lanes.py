"""A 16-lane vector type for numba, written as LLVM IR.

LLVM lowers it to AVX-512, AVX2, NEON or scalar code, so one source serves every CPU. Lanes hold
float32, uint32 or booleans. Python's operators work lane by lane, and a number beside a vector
stands for 16 copies of itself. Memory is addressed by a pointer and an offset in elements.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from grnkit.kernels.compiling import primitive

LANES = 16
# AVX-512 can pick from a table held in two registers, which beats 16 separate loads.
CAN_PERMUTE = "+avx512bw" in cpu_target.target_context.codegen().magic_tuple()[2]

Vector = Any
_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_ELEMENTS = {
    types.uint32: _I32,
    types.uint16: _I16,
    types.float32: ir.FloatType(),
    types.boolean: ir.IntType(1),
}


class VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.llvm = ir.VectorType(_ELEMENTS[dtype], LANES)
        super().__init__(name=f"Vector({dtype})")


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


FLOATS, INTEGERS, MASK = VectorType(types.float32), VectorType(types.uint32), VectorType(types.boolean)


def _holding(dtype: Any) -> VectorType:
    return FLOATS if isinstance(dtype, types.Float) else INTEGERS


# Pieces of IR


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _shuffle(builder: Any, a: Any, b: Any, order: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_I32, len(order)), list(order)))


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, vector: VectorType) -> Any:
    if isinstance(kind, VectorType):
        return value
    first = builder.insert_element(
        vector.llvm(None), context.cast(builder, value, kind, vector.dtype), _I32(0)
    )
    return _shuffle(builder, first, first, [0] * LANES)


def _widen(builder: Any, vector: Any) -> Any:
    return builder.zext(vector, INTEGERS.llvm) if vector.type.element == _I16 else vector


def emit_load(builder: Any, pointer: Any, offset: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer()), align=2, typ=kind)


def emit_store(builder: Any, pointer: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(builder.gep(pointer, [offset]), vector.type.as_pointer()), align=2)


def _pick(builder: Any, pointer: Any, indices: list[Any], element: Any) -> Any:
    result = ir.VectorType(element, LANES)(None)
    for lane, index in enumerate(indices):
        value = emit_load(builder, pointer, builder.zext(index, _I64), element)
        result = builder.insert_element(result, value, _I32(lane))
    return result


# Memory


@primitive
def load(_: Any, pointer: Any, offset: Any) -> Any:
    """Lane i is pointer[offset + i]."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _widen(builder, emit_load(builder, args[0], args[1], VectorType(pointer.dtype).llvm))

    return _holding(pointer.dtype)(pointer, types.intp), emit


@primitive
def store(_: Any, pointer: Any, offset: Any, vector: Any) -> Any:
    return types.void(pointer, types.intp, vector), lambda _, builder, __, args: emit_store(builder, *args)


@primitive
def store_some(_: Any, pointer: Any, offset: Any, vector: Any, mask: Any) -> Any:
    """Store the lanes of the mask side by side. The rest of a whole vector is overwritten too."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        pointer, at, vector, mask = args
        if CAN_PERMUTE:
            name = "llvm.x86.avx512.mask.compress.v16i32"
            emit_store(builder, pointer, at, _call(builder, name, vector.type, vector, vector, mask))
            return
        for lane in map(_I32, range(LANES)):
            emit_store(builder, pointer, at, builder.extract_element(vector, lane))
            at = builder.add(at, builder.zext(builder.extract_element(mask, lane), _I64))

    return types.void(pointer, types.intp, INTEGERS, MASK), emit


@primitive
def prefetch(_: Any, pointer: Any, offset: Any) -> Any:
    """Start bringing pointer[offset] into the cache. Any address is safe."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        address = builder.bitcast(builder.gep(args[0], [args[1]]), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))

    return types.void(pointer, types.intp), emit


@primitive
def gather(_: Any, pointer: Any, offset: Any, indices: Any) -> Any:
    """Lane i is pointer[offset + indices[i]]."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        lanes = [builder.extract_element(args[2], _I32(lane)) for lane in range(LANES)]
        return _widen(
            builder, _pick(builder, builder.gep(args[0], [args[1]]), lanes, _ELEMENTS[pointer.dtype])
        )

    return _holding(pointer.dtype)(pointer, types.intp, INTEGERS), emit


@primitive
def gather_pairs(_: Any, pairs: Any, indices: Any, offset: Any, mask: Any) -> Any:
    """Two vectors: pairs[2 k] and pairs[2 k + 1], where k is indices[offset + i] & mask in lane i."""
    result = types.UniTuple(FLOATS, 2)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        first = builder.gep(args[1], [args[2]])
        lanes = [builder.and_(emit_load(builder, first, _I64(i), _I32), args[3]) for i in range(LANES)]
        both = _pick(builder, builder.bitcast(args[0], ir.DoubleType().as_pointer()), lanes, ir.DoubleType())
        both = builder.bitcast(both, ir.VectorType(ir.FloatType(), 2 * LANES))
        halves = [_shuffle(builder, both, both, range(half, 2 * LANES, 2)) for half in (0, 1)]
        return context.make_tuple(builder, result, halves)

    return result(pairs, indices, types.intp, types.uint32), emit


@primitive
def permute(_: Any, pointer: Any, offset: Any, indices: Any) -> Any:
    """Lane i is pointer[offset + indices[i] % span(pointer)]. Quick only if CAN_PERMUTE."""
    element, count = _ELEMENTS[pointer.dtype], 512 // pointer.dtype.bitwidth

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        table, indices = builder.gep(args[0], [args[1]]), args[2]
        if not CAN_PERMUTE:
            lanes = [
                builder.and_(builder.extract_element(indices, _I32(i)), _I32(2 * count - 1))
                for i in range(LANES)
            ]
            return _widen(builder, _pick(builder, table, lanes, element))
        register = ir.VectorType(element, count)
        low, high = (emit_load(builder, table, _I64(start), register) for start in (0, count))
        if element != _I16:
            name = f"llvm.x86.avx512.vpermi2var.{'d' if element == _I32 else 'ps'}.512"
            return _call(builder, name, register, low, indices, high)
        words = _call(
            builder,
            "llvm.x86.avx512.vpermi2var.hi.512",
            register,
            low,
            builder.bitcast(indices, register),
            high,
        )
        return builder.and_(builder.bitcast(words, INTEGERS.llvm), INTEGERS.llvm([0xFFFF] * LANES))

    return _holding(pointer.dtype)(pointer, types.intp, INTEGERS), emit


@primitive
def span(_: Any, pointer: Any) -> Any:
    """How many elements one `permute` can choose from."""
    return types.intp(pointer), lambda *_: _I64(1024 // pointer.dtype.bitwidth)


# Making and converting vectors


@primitive
def splat(_: Any, value: Any) -> Any:
    vector = _holding(value)
    return vector(value), lambda context, builder, _, args: _broadcast(
        context, builder, args[0], value, vector
    )


@primitive
def lane_numbers(_: Any) -> Any:
    return INTEGERS(), lambda *_: INTEGERS.llvm(list(range(LANES)))


@primitive
def to_floats(_: Any, vector: Any) -> Any:
    """For integers below 2^31."""
    return FLOATS(INTEGERS), lambda _, builder, __, args: builder.sitofp(args[0], FLOATS.llvm)


@primitive
def to_integers(_: Any, vector: Any) -> Any:
    """Round down; for values from 0 to 2^31."""
    return INTEGERS(FLOATS), lambda _, builder, __, args: builder.fptosi(args[0], INTEGERS.llvm)


@primitive
def to_mask(_: Any, bits: Any) -> Any:
    """Lane i is bit i."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if CAN_PERMUTE:
            return builder.bitcast(args[0], MASK.llvm)
        # Without AVX-512's mask registers, LLVM would move the bits one by one.
        copies = _broadcast(context, builder, args[0], types.uint16, INTEGERS)
        own_bits = INTEGERS.llvm([1 << lane for lane in range(LANES)])
        return builder.icmp_unsigned("==", builder.and_(copies, own_bits), own_bits)

    return MASK(types.uint16), emit


@primitive
def where(_: Any, mask: Any, a: Any, b: Any) -> Any:
    """Lane by lane, a if mask else b. Only b may be a number."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.select(args[0], args[1], _broadcast(context, builder, args[2], b, a))

    return a(MASK, a, b), emit


# Across lanes


@primitive
def largest(_: Any, vector: Any) -> Any:
    """The largest lane, for lanes that are not negative."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        bits = _call(builder, "llvm.vector.reduce.umax.v16i32", _I32, builder.bitcast(args[0], INTEGERS.llvm))
        return builder.bitcast(bits, vector.llvm.element)

    return vector.dtype(vector), emit


@primitive
def running_sum(_: Any, vector: Any) -> Any:
    """Lane i is the sum of lanes 0 to i."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        total = args[0]
        for step in (1, 2, 4, 8):
            total = builder.fadd(
                total, _shuffle(builder, FLOATS.llvm(None), total, range(LANES - step, 2 * LANES - step))
            )
        return total

    return FLOATS(FLOATS), emit


@primitive
def last_lane(_: Any, vector: Any) -> Any:
    """The last lane, in every lane."""
    return vector(vector), lambda _, builder, __, args: _shuffle(
        builder, args[0], args[0], [LANES - 1] * LANES
    )


@primitive
def count_lanes(_: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.ctpop(builder.zext(builder.bitcast(args[0], _I16), _I64))

    return types.int64(MASK), emit


@primitive
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@primitive
def count_bits_by_lane(_: Any, vector: Any) -> Any:
    name = f"llvm.ctpop.v{LANES}i32"
    return INTEGERS(INTEGERS), lambda _, builder, __, args: _call(builder, name, INTEGERS.llvm, args[0])


# Operators

Emit = Callable[[Any, Any, Any], Any]


def _bind(function: Any, on_integers: Emit | None, on_floats: Emit | None, result: Any = None) -> None:
    @type_callable(function)
    def _(context: Any) -> Any:
        return lambda a, b: (
            (result or a) if isinstance(a, VectorType) and (a == b or b in types.number_domain) else None
        )

    @lower_builtin(function, VectorType, types.Any)
    def _(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = signature.args
        emit = on_floats if a == FLOATS else on_integers
        assert emit is not None
        return emit(builder, args[0], _broadcast(context, builder, args[1], b, a))


def _comparison(symbol: str) -> tuple[Emit, Emit]:
    return (
        lambda builder, a, b: builder.icmp_unsigned(symbol, a, b),
        lambda builder, a, b: builder.fcmp_ordered(symbol, a, b),
    )


def _choice(compare: Emit) -> Emit:
    return lambda builder, a, b: builder.select(compare(builder, a, b), a, b)


def minimum(a: Vector, b: Vector) -> Vector:
    """Lane by lane, in kernels."""


def maximum(a: Vector, b: Vector) -> Vector:
    """Lane by lane, in kernels."""


_IR = ir.IRBuilder
_bind(operator.add, _IR.add, _IR.fadd)
_bind(operator.sub, _IR.sub, _IR.fsub)
_bind(operator.mul, _IR.mul, _IR.fmul)
_bind(operator.truediv, None, _IR.fdiv)
_bind(operator.and_, _IR.and_, None)
_bind(operator.or_, _IR.or_, None)
_bind(operator.xor, _IR.xor, None)
_bind(operator.lshift, _IR.shl, None)
_bind(operator.rshift, _IR.lshr, None)
_bind(operator.lt, *_comparison("<"), MASK)
_bind(operator.le, *_comparison("<="), MASK)
_bind(operator.gt, *_comparison(">"), MASK)
_bind(operator.ge, *_comparison(">="), MASK)
_bind(minimum, *map(_choice, _comparison("<")))
_bind(maximum, *map(_choice, _comparison(">")))
