"""The operations on vectors that have no operator. `like` points to vectors of the wanted kind."""

from typing import Any

from llvmlite import ir

from solvers.handwritten.simd.kernel.scalar import INT, intrinsic
from solvers.handwritten.simd.kernel.vector import spread

_INT64 = ir.IntType(64)


@intrinsic
def width(_: Any, like: Any) -> Any:
    """The number of lanes in a vector."""
    return INT(like), lambda *_: _INT64(like.vector.width)


@intrinsic
def lane_numbers(_: Any, like: Any) -> Any:
    """The vector 0, 1, 2 and so on."""
    return like.vector(like), lambda *_: like.vector.llvm(list(range(like.vector.width)))


@intrinsic
def one_lane(_: Any, vector: Any, index: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.extract_element(*args), _INT64)

    return INT(vector, INT), write


@intrinsic
def where(_: Any, flags: Any, value: Any, vector: Any) -> Any:
    """`vector`, with `value` in the lanes where a comparison held."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(args[0], spread(builder, args[1], vector.llvm), args[2])

    return vector(flags, INT, vector), write


@intrinsic
def bit_set(_: Any, flags: Any) -> Any:
    """The result of a comparison as an integer, one bit per lane."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(flags.width)), _INT64)

    return INT(flags), write


@intrinsic
def from_bit_set(_: Any, bits: Any, like: Any) -> Any:
    """A vector with all ones in the lanes that `bits` names, and zeros in the rest."""
    lanes = like.vector.width

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrow = builder.trunc(args[0], ir.IntType(lanes))
        flags = builder.bitcast(narrow, ir.VectorType(ir.IntType(1), lanes))
        return builder.sext(flags, like.vector.llvm)

    return like.vector(INT, like), write
