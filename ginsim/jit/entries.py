"""Built-in functions through which plain Python enters machine code, with no dispatcher between.

Numba's dispatcher takes several times as long to choose a version as most of the kit takes to
run. An entry has one version, for ints and views by position. It leaves every other call to the
function that it stands for, as it does a call that raises an error, so that the checks and the
messages are that function's. The function must therefore change nothing before it raises.
"""

import ctypes
import importlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from types import BuiltinFunctionType
from typing import Any

from numba.core.registry import cpu_target
from numba.extending import typeof_impl

from ginsim.jit.entry_code import machine_code
from ginsim.jit.kernels import STANDS_FOR

Conversions = Mapping[Any, Callable[[Any], int]]
"""For an annotation, what makes an int of a text or a collection."""

_FASTCALL_WITH_KEYWORDS = 0x80 | 0x02
_CALL_SELF = ctypes.cast(ctypes.pythonapi.PyObject_Vectorcall, ctypes.c_void_p).value
"""As the code of a built-in, this passes each call on to the built-in's `__self__`."""
_OBJECT = ctypes.py_object
_new_built_in = ctypes.PYFUNCTYPE(_OBJECT, ctypes.c_void_p, _OBJECT, _OBJECT)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)
as_method: Callable[[Any], Any] = ctypes.PYFUNCTYPE(_OBJECT, _OBJECT)(
    ("PyInstanceMethod_New", ctypes.pythonapi)
)
"""Lets a built-in be a method of a class."""
_keep_for_ever = ctypes.PYFUNCTYPE(None, _OBJECT)(("Py_IncRef", ctypes.pythonapi))


class _MethodDef(ctypes.Structure):
    """CPython's PyMethodDef."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


class _Viewing:
    """Machine code finds the class of view that it may read in this first slot."""

    __slots__ = ("view_class",)


class _Fallback(_Viewing):
    """Takes the calls that machine code doesn't, and loads that code when it is due."""

    def __init__(self, function: Any, conversions: Conversions, view: Any, patience: int) -> None:
        self._function, self._calls_left = function, patience
        self._definition = definition = getattr(function, "py_func", function)
        code, annotations = definition.__code__, definition.__annotations__
        self.names = code.co_varnames[: code.co_argcount]
        self._converters = {name: conversions.get(annotations.get(name)) for name in self.names}
        self.view_class = view or annotations.get("view")
        # A built-in is pickled as an attribute of its `__self__`, and this spells out the module.
        self._package, _, module = definition.__module__.rpartition(".")
        self._method = _method(module, "")
        self.gate = _new_built_in(ctypes.byref(self._method), self, None)

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        if self._calls_left > 0:
            self._calls_left -= 1
        elif self._method.code == _CALL_SELF:
            self._method.code = machine_code(self._function, len(self.names), self.view_class)
            return self.gate(*values, **named)
        given = [*map(self._converted, self.names, values), *values[len(self.names) :]]
        return self._function(*given, **{k: self._converted(k, v) for k, v in named.items()})

    def _converted(self, name: str, value: Any) -> Any:
        convert = self._converters.get(name)
        return convert(value) if convert and isinstance(value, Iterable) else value

    def __reduce__(self) -> tuple[Any, ...]:
        return importlib.import_module, (self._package,)


def _method(name: str, doc: str) -> _MethodDef:
    method = _MethodDef(name.encode(), _CALL_SELF, _FASTCALL_WITH_KEYWORDS, doc.encode())
    _keep_for_ever(method)  # A built-in reads it even while Python shuts down.
    return method


def entry(
    function: Any, conversions: Conversions, view: type | None = None, patience: int = 0
) -> Any:
    """The entry to a function that compiled code can call. Compiled code takes it for the same.

    Each parameter is an int, except that the first may be a `view`, of the class that is given or
    annotated. The machine code is loaded after `patience` calls.
    """
    fallback = _Fallback(function, conversions, view, patience)
    name, doc = function.__name__, inspect.cleandoc(function.__doc__ or "")
    method = _method(name, f"{name}({', '.join(fallback.names)})\n--\n\n{doc}")
    # A built-in's hash changes with its code, so the one whose code is replaced stays within.
    made = _new_built_in(ctypes.byref(method), fallback.gate, function.__module__)
    STANDS_FOR[made] = function
    return made


@typeof_impl.register(BuiltinFunctionType)  # type: ignore[untyped-decorator]
def _type_of_entry(value: Any, context: Any) -> Any:
    function = STANDS_FOR.get(value)
    return function and cpu_target.typing_context.resolve_value_type(function)
