"""Writes translated functions into the module of the Numba function that calls the first."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ginsim.jit.calls import by_name
from ginsim.jit.exact import heap
from ginsim.jit.exact.code import VARIES, Branch, Function, Jump, Value
from ginsim.jit.exact.images import Images
from ginsim.jit.exact.kinds import INT, Foreign, Kind, TripError, has_pointers
from ginsim.jit.exact.machine import TAG, WORD, Machine

_DEEPEST_RECURSION = 100
"""Well within Python's own limit, even where each round takes several of its frames."""
_shared_heap = by_name(heap.shared)


class _Lowering:
    def __init__(self, context: Any, module: Any, images: Images) -> None:
        self._context, self._module, self._images = context, module, images
        self._machines: dict[Function, Machine] = {}

    def lowered(self, function: Function) -> Machine:
        if function not in self._machines:
            m = self._machines[function] = Machine(self._context, ir.IRBuilder(), self.lowered)
            convention = self._context.call_conv.get_function_type(types.int64, [])
            shared = m.type(function.result).as_pointer(), convention.args[1], WORD.as_pointer()
            own = [m.type(each.kind) for each in function.blocks[0].parameters]
            name = self._module.get_unique_name(f"bot.{function.name}")
            made = ir.Function(self._module, ir.FunctionType(TAG, [*shared, *own]), name)
            made.linkage = "private"
            if function.rare:
                made.attributes.add("noinline")
            entry, exit_ = made.append_basic_block(), made.append_basic_block()
            m.builder.position_at_end(entry)
            self._finish(m, function, entry, self._body(m, function, exit_), exit_)
        return self._machines[function]

    def _body(self, m: Machine, function: Function, exit_: Any) -> Any:
        builder, (result, _, _, *arguments) = m.builder, m.builder.function.args
        values = dict(zip(function.blocks[0].parameters, arguments, strict=True))
        places = {block: builder.append_basic_block() for block in function.blocks}
        for block in function.blocks[1:]:
            builder.position_at_end(places[block])
            values |= {each: builder.phi(m.type(each.kind)) for each in block.parameters}

        def read(value: Value, kind: Kind | None = None) -> Any:
            if value.known is not VARIES:
                return self._images.emit(m, value.known, kind or value.kind)
            return m.cast(values[value], value.kind, kind or value.kind)

        for block in function.blocks:
            builder.position_at_end(places[block])
            for step in block.steps:
                m.place, first = step.place, len(builder.function.blocks)
                values[step.result] = step.emit(m, *map(read, step.arguments))
                m.trip_on_errors(builder.function.blocks[first:])
            match block.end:
                case Jump(to, given):
                    passed = [read(v, p.kind) for v, p in zip(given, to.parameters, strict=True)]
                    for parameter, value in zip(to.parameters, passed, strict=True):
                        values[parameter].add_incoming(value, builder.block)
                    builder.branch(places[to])
                case Branch(test, yes, no):
                    builder.cbranch(read(test), places[yes], places[no])
                case Value():
                    builder.store(read(block.end, function.result), result)
                    builder.branch(exit_)
                case None:
                    m.place = block.place
                    builder.branch(m.trip)
        return places[function.blocks[0]]

    def _finish(self, m: Machine, function: Function, entry: Any, first: Any, exit_: Any) -> None:
        """Writes what comes before and after the body, now that its needs are known."""
        builder = m.builder
        builder.position_at_end(entry)
        with ExitStack() as stack:
            if function.frees and m.uses_heap and not has_pointers(function.result):
                stack.enter_context(heap.freeing(m))
            if function.recursive:
                depth = builder.load(place := heap.word(m, heap.DEPTH))
                m.require(m.within(depth, 0, _DEEPEST_RECURSION))
                builder.store(builder.add(depth, WORD(1)), place)
                stack.callback(builder.store, depth, place)
            builder.branch(first)
            builder.position_at_end(exit_)
        builder.ret(TAG(0))


def entrance(translate: Callable[[list[Kind]], tuple[Function, Images]], keeps: bool) -> Any:
    """What Numba's code calls as `enter(policy, fresh, view, seat, question)`, to get an int.

    `translate` is given the kinds of the last three. With `keeps`, the bot has a heap of its own,
    which is emptied when `fresh` is true. Otherwise the heap is left as it was found.
    """
    made: list[tuple[Function, Images]] = []

    def typed(_: Any, policy: Any, fresh: Any, view: Any, seat: Any, question: Any) -> Any:
        if not made:
            made.append(translate([Foreign(view), Foreign(seat), INT]))
        return types.int64(policy, types.boolean, view, seat, types.int64), emit

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function, images = made[0]
        lowering = _Lowering(context, builder.module, images)
        callee, m = lowering.lowered(function), Machine(context, builder, lowering.lowered)
        memory, kept = WORD.as_pointer()(None), []
        if callee.uses_heap:
            memory = _heap_of(m, signature.args[0], args[0])
            words = [builder.gep(memory, [WORD(at)]) for at in heap.STATE]
            if keeps:
                with builder.if_then(args[1]):
                    start = builder.add(builder.ptrtoint(memory, WORD), WORD(heap.START))
                    builder.store(start, words[heap.TOP])
                    builder.store(WORD(0), words[heap.DEPTH])
            else:  # This may be a playout's policy, which has borrowed its caller's heap.
                kept = [(builder.load(place), place) for place in words]
        result = cgutils.alloca_once(builder, m.type(function.result))
        given = [result, builder.function.args[1], memory, *args[2:]]
        status = builder.call(callee.builder.function, given)
        for pair in kept:
            builder.store(*pair)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            place = builder.sext(status, WORD)
            builder.store(place, _field(m, signature.args[0], args[0], "tripped_at"))
            context.call_conv.return_user_exc(builder, TripError, ())
        return builder.load(result) if function.result == INT else WORD(0)

    return intrinsic(typed)


def _field(m: Machine, kind: Any, record: Any, name: str) -> Any:
    return cgutils.get_record_member(m.builder, record, kind.offset(name), WORD)


def _heap_of(m: Machine, kind: Any, policy: Any) -> Any:
    builder = m.builder
    place = _field(m, kind, policy, "heap")
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(place))):
        builder.store(m.call_numba(_shared_heap, [types.Tuple([])], [m.packed([])]), place)
    return builder.inttoptr(builder.load(place), WORD.as_pointer())
