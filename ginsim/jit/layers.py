"""Dense layers of a neural net as vector instructions, for `kit.nets`.

Most inputs are 0, and skipping them with the sums held in registers beats both BLAS and a Numba
loop.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ginsim.jit.kernels import Kernel

_SINGLE, _WORD = ir.FloatType(), ir.IntType(64)
_NUMBERS = {types.float32: _SINGLE, types.float64: ir.DoubleType()}
_TOO_SHORT = "an array is shorter than the layer needs"
_LARGEST_POWER = 30.0
_SQUARINGS = 6


class Vectors:
    """Writes instructions on vectors of `width` float32."""

    def __init__(self, context: Any, builder: Any, width: int) -> None:
        self.context, self.builder, self.width = context, builder, width
        self.type = ir.VectorType(_SINGLE, width)

    def pointer(self, kind: Any, value: Any) -> Any:
        count = cgutils.intp_t(1)
        if isinstance(kind, types.Array) and kind.layout == "C":
            array = self.context.make_array(kind)(self.context, self.builder, value)
            value, count, kind = array.data, array.nitems, kind.dtype
        if isinstance(kind, types.Record):
            count, kind = self.builder.mul(count, count.type(kind.size // 8)), types.float64
        if kind not in _NUMBERS or not value.type.is_pointer:
            raise TypeError(f"a layer works on contiguous arrays or records of floats, not {kind}")
        too_few = self.builder.icmp_signed("<", count, count.type(self.width))
        with cgutils.if_unlikely(self.builder, too_few):
            self.context.call_conv.return_user_exc(self.builder, IndexError, (_TOO_SHORT,))
        number = _NUMBERS[kind]
        return self.builder.bitcast(value, ir.VectorType(number, self.width).as_pointer())

    def load(self, kind: Any, value: Any) -> Any:
        vector = self.builder.load(self.pointer(kind, value), align=4)
        return vector if vector.type == self.type else self.builder.fptrunc(vector, self.type)

    def store(self, vector: Any, kind: Any, value: Any) -> None:
        pointer = self.pointer(kind, value)
        if pointer.type.pointee != self.type:
            vector = self.builder.fpext(vector, pointer.type.pointee)
        self.builder.store(vector, pointer, align=4)

    def spread(self, number: Any) -> Any:
        number = _SINGLE(number) if isinstance(number, float) else number
        vector = self.builder.insert_element(self.type(None), number, cgutils.int32_t(0))
        everywhere = ir.VectorType(cgutils.int32_t, self.width)(None)
        return self.builder.shuffle_vector(vector, vector, everywhere)

    def multiply_add(self, *vectors: Any) -> Any:
        signature = ir.FunctionType(self.type, [self.type] * 3)
        name = f"llvm.fma.v{self.width}f32"
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, vectors)

    def bound(self, vector: Any, side: str, limit: float) -> Any:
        limits = self.spread(limit)
        return self.builder.select(self.builder.fcmp_ordered(side, vector, limits), vector, limits)

    def exp(self, vector: Any) -> Any:
        """A short series for a small fraction of the power, squared back up."""
        power = self.bound(self.bound(vector, "<", _LARGEST_POWER), ">", -_LARGEST_POWER)
        small = self.builder.fmul(power, self.spread(0.5**_SQUARINGS))
        result = self.spread(1 / 6)
        for coefficient in (0.5, 1.0, 1.0):
            result = self.multiply_add(result, small, self.spread(coefficient))
        for _ in range(_SQUARINGS):
            result = self.builder.fmul(result, result)
        return result

    def sigmoid(self, vector: Any) -> Any:
        odds = self.exp(vector)
        return self.builder.fdiv(odds, self.builder.fadd(odds, self.spread(1.0)))


@contextmanager
def _each_bit(builder: Any, word: Any) -> Iterator[Any]:
    """Writes a loop over the positions of the bits that are set."""
    rest = cgutils.alloca_once_value(builder, word)
    with cgutils.for_range(builder, builder.ctpop(word)):
        left = builder.load(rest)
        yield builder.cttz(left, cgutils.true_bit)
        builder.store(builder.and_(left, builder.sub(left, _WORD(1))), rest)


def dense(module: str, name: str, activate: Callable[[Vectors, Any], Any]) -> Any:
    """The kernel of a layer with this activation, which that module offers under this name."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        layer, inputs, start, out = zip(signature.args, values, strict=True)
        height, width = layer[0].typeof("weights").shape
        vectors = Vectors(context, builder, width)
        given = Vectors(context, builder, height).load(*inputs)
        amounts, rows = (
            builder.bitcast(pointer, _SINGLE.as_pointer())
            for pointer in (cgutils.alloca_once_value(builder, given), layer[1])
        )
        total = cgutils.alloca_once_value(builder, vectors.load(*start))
        in_use = builder.fcmp_ordered("!=", given, given.type(None))
        flags = builder.bitcast(in_use, ir.IntType(height))
        for base in range(0, height, _WORD.width):
            word = builder.lshr(flags, flags.type(base))
            word = (builder.trunc if height > _WORD.width else builder.zext)(word, _WORD)
            with _each_bit(builder, word) as bit:
                index = builder.add(bit, _WORD(base))
                amount = vectors.spread(builder.load(builder.gep(amounts, [index])))
                first = builder.gep(rows, [builder.mul(index, _WORD(width))])
                row = builder.load(builder.bitcast(first, vectors.type.as_pointer()), align=4)
                builder.store(vectors.multiply_add(amount, row, builder.load(total)), total)
        vectors.store(activate(vectors, builder.load(total)), *out)
        return context.get_dummy_value()

    instructions = intrinsic(lambda _, a, b, c, d: (types.none(a, b, c, d), emit))

    def kernel(layer: Any, inputs: Any, start: Any, out: Any) -> None:
        instructions(layer, inputs, start, out)

    kernel.__module__, kernel.__name__, kernel.__qualname__ = module, name, name
    return Kernel(kernel, _nrt=False)
