"""Copies the start of a record in compiled code, for records that are large and mostly unused."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _copy_start(typing_context: Any, target: Any, source: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, *args, itemsize=1)
        return context.get_dummy_value()

    return (types.none(target, source, types.int64), emit) if target == source else None


copy_start: Callable[[Any, Any, int], None] = intrinsic(_copy_start)
"""Copies this many bytes to a record from another of its type."""
