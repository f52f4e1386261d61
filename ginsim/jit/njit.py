"""The functions that users compile themselves, with Numba's @njit."""

from typing import Any

from numba.core.caching import NullCache

from ginsim.jit.kernels import Cache


def settings_of(function: Any) -> tuple[object, ...]:
    """All but its code that decides its machine code. `make_safe` leaves this as it is."""
    options = function.targetoptions | {"nogil": None}
    options["boundscheck"] = options.get("boundscheck") is not False
    signatures = function._can_compile or function.signatures
    # Stored code finds its module by name.
    return options, function.locals, signatures, function.py_func.__module__


def make_safe(function: Any, key: str | None) -> None:
    """Gives it the guarantees of ginsim's own code. With a `key`, it is stored under that."""
    if function.targetoptions.get("boundscheck") is None:
        function.targetoptions["boundscheck"] = True
    # While it held the GIL, its worker could not notice that the parent had gone.
    function.targetoptions["nogil"] = True
    function._cache = NullCache()
    if key:
        function.py_func.__qualname__ = f"{function.py_func.__name__}_{key}"
        function._cache = Cache(function.py_func)
    function.recompile()
