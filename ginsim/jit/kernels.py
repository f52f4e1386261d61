"""The decorators that compile ginsim's functions.

Numba's own disk cache sees only a function's own file and trusts whatever it reads back, so
kernels keep their machine code in `disk_cache`.
"""

import pickle
from collections.abc import Callable, Sequence
from types import BuiltinFunctionType, FunctionType
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

from numba import types
from numba.core import serialize, sigutils
from numba.core.caching import NullCache
from numba.core.codegen import RuntimeLinker
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from ginsim.errors import InternalError
from ginsim.jit import disk_cache, settings
from ginsim.jit.linking import AsPart, AsWhole

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True, "forceinline": False}
"""For everything that ginsim compiles. Left unset, `forceinline` would pass on to callees."""
CALLEE_OPTIONS = OPTIONS | {"pipeline_class": AsPart}
"""For what only compiled code calls."""
_NUMBERS = {int: types.int64, bool: types.boolean}
STANDS_FOR: dict[Any, Any] = {}
"""The kernel or the jitable function behind each built-in that `entries` has made."""


class Cache(NullCache):  # type: ignore[misc]
    """Keeps a function's machine code in the disk cache, under the function's name."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function.__module__, function.__qualname__

    def _name(self, signature: Any, context: Any) -> str:
        return disk_cache.digest(self._function, str(signature), context.codegen().magic_tuple())

    def load_overload(self, signature: Any, context: Any) -> Any:
        data = disk_cache.read(self._name(signature, context))
        if data is None:
            return None
        # Stored code needs only the runtime, not the compiler, which is slow to load.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: Any, result: Any) -> None:
        # Functions that call each other in a ring do so by addresses that only this process has.
        names = (each.name for each in result.library._final_module.global_variables)
        ring = any(name.startswith(RuntimeLinker.PREFIX) for name in names)
        if not (ring or result.library.has_dynamic_globals):
            name = self._name(signature, result.target_context)
            disk_cache.write(name, serialize.dumps(result._reduce()))


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A compiled function with one version for all kinds of integer, kept between runs."""

    def __init__(
        self, function: Callable[..., Any], stored: bool = True, whole: bool = False, **options: Any
    ) -> None:
        """`whole` is for one that other kernels seldom call."""
        options = {"nopython": True, **OPTIONS, **options}
        super().__init__(function, {}, options, AsWhole if whole else Compiler)
        self._cache = Cache(function) if stored else NullCache()

    def compile(self, signature: Any) -> Any:
        """Compiles or loads the version for these argument types."""
        arguments, _ = sigutils.normalize_signature(signature)
        for name, kind in zip(self.py_func.__code__.co_varnames, arguments, strict=False):
            if _bare(self.py_func.__annotations__.get(name)) is int and not _is_whole(kind):
                shown = getattr(kind, "shown", kind)
                raise TypeError(f"{self.__name__}() needs an int as {name}, not {shown}")
        arguments = tuple(
            types.int64 if _is_whole(kind) else types.unliteral(kind) for kind in arguments
        )
        if arguments not in self.overloads:
            # The linker takes equal names for equal code, and Numba names a record by a number
            # that another process may have given to another record.
            self.py_func.__qualname__ = (
                f"{self.__qualname__}_{disk_cache.digest(str(arguments))[:12]}"
            )
        try:
            with settings.overruled():
                return super().compile(arguments)
        except Exception as error:
            if _is_as_declared(self.py_func, arguments) and not isinstance(error, MemoryError):
                raise InternalError(f"ginsim's own {self.__name__}() doesn't compile") from error
            raise

    def compiled(self, *arguments: Any) -> Any:
        """Numba's record of the version for these argument types."""
        self.compile(arguments)
        return self.overloads[arguments]

    def address(self, *arguments: Any) -> int:
        """Where the machine code for these argument types starts, for `calls.call`."""
        result = self.compiled(*arguments)
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def behind(call: object) -> Any:
    """The kernel or the jitable function that an entry stands for. Anything else is itself."""
    return STANDS_FOR.get(call, call) if isinstance(call, BuiltinFunctionType) else call


def definition_of(call: object) -> FunctionType | None:
    """The annotated Python function of one of the kit's calls, or None for anything else."""
    function = behind(call)
    function = function.py_func if isinstance(function, Kernel) else function
    if isinstance(function, FunctionType) and str(function.__module__).startswith("ginsim.kit"):
        return function
    return None


def _bare(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation


def _is_as_declared(annotated: Any, given: Sequence[Any]) -> bool:
    """Whether a function or a NamedTuple got the types that it was written for."""
    declared = [kind for name, kind in annotated.__annotations__.items() if name != "return"]
    return len(declared) == len(given) and all(
        _is_as_declared(kind, each.types)
        if getattr(each, "instance_class", None) is kind and hasattr(kind, "_fields")
        else each == _NUMBERS.get(_bare(kind), getattr(kind, "_numba_type_", None))
        for kind, each in zip(declared, given, strict=True)
    )


def _is_whole(kind: Any) -> bool:
    if isinstance(kind, types.Optional):
        kind = kind.type
    return isinstance(kind, types.Integer | types.IntEnumMember)


def kernel(function: F) -> F:
    """Runs as machine code, whether Python or compiled code calls it."""
    return cast(F, Kernel(function))


def long_kernel(function: F) -> F:
    """An outermost kernel, which lets other threads run while it does."""
    return cast(F, Kernel(function, whole=True, nogil=True))


def borrowing_kernel(function: F) -> F:
    """A `long_kernel` that makes no arrays, and so needn't count references to those it is given.

    Numba never releases what it has counted when compiled code raises an error.
    """
    return cast(F, Kernel(function, whole=True, nogil=True, _nrt=False))


def jitable(function: F) -> F:
    """Stays plain Python for Python callers, and is compiled into compiled callers."""
    return cast(F, register_jitable(**CALLEE_OPTIONS)(function))


def inlined(function: F) -> F:
    """Like `jitable`, but pasted into each compiled caller, whatever its argument types."""
    return cast(F, register_jitable(**CALLEE_OPTIONS | {"forceinline": True})(function))
