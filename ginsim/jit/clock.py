"""Reads the clock of `time.perf_counter_ns` from compiled code, without the GIL."""

import sys
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _nanoseconds(typing_context: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        def call(name: str, returned: Any, *arguments: Any) -> Any:
            kind = ir.FunctionType(returned, [each.type for each in arguments])
            function = cgutils.get_or_insert_function(builder.module, kind, name)
            return builder.call(function, arguments)

        if sys.version_info < (3, 13):
            return call("_PyTime_GetPerfCounter", ir.IntType(64))
        result = cgutils.alloca_once(builder, ir.IntType(64))
        call("PyTime_PerfCounterRaw", ir.IntType(32), result)
        return builder.load(result)

    return types.int64(), emit


nanoseconds: Callable[[], int] = intrinsic(_nanoseconds)
