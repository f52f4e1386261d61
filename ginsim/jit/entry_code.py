"""The machine code of an entry: it reads Python's arguments, calls, and makes Python's result."""

import ctypes
from functools import cache, partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ginsim.errors import InternalError
from ginsim.jit.kernels import Kernel
from ginsim.jit.records import numba_type

_WORD = ctypes.sizeof(ctypes.c_void_p)
_FIRST_SLOT = object.__basicsize__ // _WORD
_CLASS = _FIRST_SLOT - 1
"""An object's header ends with its class."""

_ENTER = """
def enter(fallback, arguments, count, keywords):
    if count == {count} and not keywords:
        usable, values = read(fallback, arguments)
        if usable:
            try:
                return boxed({call})
            except Exception:
                pass
    return pass_on(fallback, arguments, count, keywords)
"""


class Addressed:
    """The base of views. Machine code finds where their two records are in these first slots."""

    __slots__ = ("_first_at", "_second_at")

    def __init__(self, first: ctypes.Structure, second: ctypes.Structure) -> None:
        self._first_at, self._second_at = ctypes.addressof(first), ctypes.addressof(second)


def machine_code(function: Any, count: int, view: type | None) -> int:
    """The address of a built-in's code, which calls a function or a member of the view."""
    try:
        compiled = _kernel(function, count, view).compiled(*[types.int64] * 4)
    except MemoryError:
        raise
    except Exception as error:
        raise InternalError(f"ginsim's own {function.__name__}() doesn't compile") from error
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_cfunc_wrapper_name))


@cache  # Its code must outlive every built-in that points to it.
def _kernel(function: Any, count: int, view: type | None) -> Kernel:
    kinds = [numba_type(view)] if view else []
    kinds += [types.int64] * (count - len(kinds))
    scope = {"function": function, "read": _reader(kinds), "boxed": _boxed, "pass_on": _pass_on}
    first, *others = (f"values[{index}]" for index in range(count))
    call = f"function({', '.join([first, *others])})"
    if view and function.__code__.co_varnames[0] == "self":
        member = vars(view)[function.__name__]
        call = f"{first}.{function.__name__}"
        call += "" if isinstance(member, property) else f"({', '.join(others)})"
    exec(_ENTER.format(count=count, call=call), scope := scope | {"__name__": __name__})
    # Machine code is known by its function's name.
    name = f"{function.__module__}.{function.__name__}.{kinds[0]}".replace(".", "_")
    scope["enter"].__qualname__ = f"enter_{name}"
    return Kernel(scope["enter"], whole=True, no_cfunc_wrapper=False)


def _word(builder: Any, address: Any, index: int) -> Any:
    words = builder.inttoptr(address, cgutils.intp_t.as_pointer())
    return builder.load(builder.gep(words, [cgutils.intp_t(index)]))


def _reader(kinds: list[Any]) -> Any:
    """An intrinsic that gives whether the arguments are of these types, and their values."""
    values = types.Tuple(kinds)
    result = types.Tuple([types.boolean, values])

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python, (fallback, arguments) = context.get_python_api(builder), args
        usable = cgutils.alloca_once_value(builder, cgutils.true_bit)
        found = []
        for index, kind in enumerate(kinds):
            given = _word(builder, arguments, index)
            if kind == types.int64:
                found.append(_read_int(python, given, usable))
            else:
                found.append(_read_view(python, given, usable, kind, fallback))
        made = context.make_tuple(builder, values, found)
        return context.make_tuple(builder, result, [builder.load(usable), made])

    return intrinsic(lambda _, fallback, arguments: (result(types.int64, types.int64), emit))


def _read_int(python: Any, given: Any, usable: Any) -> Any:
    """Reads an int of Python's or NumPy's, but not a bool."""
    builder = python.builder
    number = python.long_as_longlong(builder.inttoptr(given, python.pyobj))
    of_bools = builder.ptrtoint(python.get_c_object("PyBool_Type"), cgutils.intp_t)
    is_bool = builder.icmp_unsigned("==", _word(builder, given, _CLASS), of_bools)
    # Reading gives -1 when it fails. That is no card and no set, so it needn't be quick.
    failed = builder.icmp_signed("==", number, number.type(-1))
    with cgutils.if_unlikely(builder, builder.or_(failed, is_bool)):
        python.err_clear()
        builder.store(cgutils.false_bit, usable)
    return number


def _read_view(python: Any, given: Any, usable: Any, kind: Any, fallback: Any) -> Any:
    builder = python.builder
    view = python.context.make_helper(builder, kind)
    classes = _word(builder, given, _CLASS), _word(builder, fallback, _FIRST_SLOT)
    with builder.if_else(builder.icmp_unsigned("==", *classes), likely=True) as (same, other):
        with same:
            for index in range(len(view)):
                slot = _word(builder, given, _FIRST_SLOT + index)
                with builder.if_else(cgutils.is_null(builder, slot), likely=False) as (unset, held):
                    with unset:
                        builder.store(cgutils.false_bit, usable)
                    with held:
                        address = _read_int(python, slot, usable)
                        view[index] = builder.inttoptr(address, view[index].type)
        with other:
            builder.store(cgutils.false_bit, usable)
    return view._getvalue()


def _named(cls: type, items: Any) -> Any:
    """A tuple as a NamedTuple, or a list of tuples as a list of those."""
    make = partial(tuple.__new__, cls)
    return list(map(make, items)) if type(items) is list else make(items)


@intrinsic  # type: ignore[untyped-decorator]
def _boxed(typing_context: Any, value: Any) -> Any:
    """The address of a new Python object, or 0 with an error set."""
    is_list = isinstance(value, types.List)
    item = value.dtype if is_list else value
    # Numba would look the class up and call its constructor in Python, for each item.
    cls = item.instance_class if isinstance(item, types.BaseNamedTuple) else None
    plain = types.Tuple(item.types) if cls else item

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        context.nrt.incref(builder, value, args[0])  # Boxing uses a reference up.
        made = python.from_native_value(types.List(plain) if is_list else plain, args[0])
        result = cgutils.alloca_once_value(builder, made)
        if cls:
            with python.if_object_ok(made):
                name = python.unserialize(python.serialize_object(partial(_named, cls)))
                builder.store(python.call_function_objargs(name, [made]), result)
                python.decref(name)
                python.decref(made)
        return builder.ptrtoint(builder.load(result), cgutils.intp_t)

    return types.int64(value), emit


@intrinsic  # type: ignore[untyped-decorator]
def _pass_on(typing_context: Any, fallback: Any, arguments: Any, count: Any, keywords: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(cgutils.intp_t, [cgutils.intp_t] * 4)
        call = cgutils.get_or_insert_function(builder.module, kind, "PyObject_Vectorcall")
        return builder.call(call, args)

    return types.int64(fallback, arguments, count, keywords), emit
