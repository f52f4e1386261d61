"""Calls from compiled code to a function that is known only by its address.

This is how one compiled engine plays any strategy. Unlike with C callbacks, an exception in the
function that was called reaches the Python caller.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _call(typing_context: Any, address: Any, arguments: Any) -> Any:
    kinds = [types.unliteral(kind) for kind in arguments]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        pointer = convention.get_function_type(types.int64, kinds).as_pointer()
        values = cgutils.unpack_tuple(builder, args[1])
        function = builder.inttoptr(args[0], pointer)
        status, answer = convention.call_function(builder, function, types.int64, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return answer

    return types.int64(types.int64, types.Tuple(kinds)), emit


def _answer_of(context: Any, builder: Any, find: Callable[[Any], Any], numbers: Any) -> Any:
    """Emits a call with ints to the Python function that `find` gives a new reference to."""
    python = context.get_python_api(builder)
    gil = python.gil_ensure()
    result = _called(python, find(python), numbers)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
        python.gil_release(gil)
        context.call_conv.return_exc(builder)
    answer = python.long_as_longlong(result)
    python.decref(result)
    python.gil_release(gil)
    return answer


def _called(python: Any, function: Any, numbers: Any) -> Any:
    made = list(map(python.long_from_longlong, numbers))
    result = python.call_function_objargs(function, made)
    for each in [function, *made]:
        python.decref(each)
    return result


def _call_python(typing_context: Any, identity: Any, argument: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def find(python: Any) -> Any:
            function = builder.inttoptr(args[0], python.pyobj)
            python.incref(function)
            return function

        return _answer_of(context, builder, find, args[1:])

    return types.int64(types.int64, types.int64), emit


def by_name(function: Callable[..., int]) -> Callable[[tuple[Any, ...]], int]:
    """Lets stored code call a module's function, with ints and the addresses of records."""

    def find(python: Any) -> Any:
        python.err_clear()  # Compiled code may have caught an error of Python's.
        return python.unserialize(python.serialize_object(function))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        numbers = [
            builder.ptrtoint(each, cgutils.intp_t) if each.type.is_pointer else each
            for each in cgutils.unpack_tuple(builder, args[0])
        ]
        return _answer_of(context, builder, find, numbers)

    caller: Callable[[tuple[Any, ...]], int] = intrinsic(
        lambda _, arguments: (types.int64(arguments), emit)
    )
    return caller


def linker(find: Callable[[ModuleType], Any]) -> Any:
    """Gives compiled code the address of its own copy of the `Kernel.compiled` for a module.

    Unlike a constant, such an address can be stored.
    """

    def typed(typing_context: Any, module: Any) -> Any:
        compiled = find(module.pymod)

        def emit(context: Any, builder: Any, *_: Any) -> Any:
            context.add_linking_libs([compiled.library])
            function = context.declare_function(builder.module, compiled.fndesc)
            return builder.ptrtoint(function, cgutils.intp_t)

        return types.int64(module), emit

    return intrinsic(typed)


@intrinsic  # type: ignore[untyped-decorator]
def all_as(typing_context: Any, values: Any, number: Any) -> Any:
    """Casts each number of a tuple to one type, so that the tuple can be looped over."""
    alike = types.UniTuple(number.instance_type, len(values))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = zip(cgutils.unpack_tuple(builder, args[0]), values, strict=True)
        cast = [context.cast(builder, value, kind, alike.dtype) for value, kind in given]
        return context.make_tuple(builder, alike, cast)

    return alike(values, number), emit


call: Callable[[int, tuple[Any, ...]], int] = intrinsic(_call)
"""Calls the kernel at `Kernel.address`, which must return an int."""

call_python: Callable[[int, int], int] = intrinsic(_call_python)
"""Calls the live Python object with this `id`, which must return an int of 64 bits."""
