"""Two compiler pipelines, which between them optimise a chain of calls once and as a whole.

Numba optimises each function together with all that it calls, and makes machine code of the lot.
It does so again at every link of a chain, and the copies that then run lie scattered in memory.

This reaches deeper into Numba than anything else does. So it is tested before its first use, and
if the test fails, both pipelines are Numba's own: slower, with the same results.
"""

from functools import cache
from typing import Any, ClassVar

from llvmlite import binding
from numba import njit
from numba.core import codegen
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from ginsim.jit import disk_cache

_ENVIRONMENT = "_ZN08NumbaEnv"
_Library: Any = getattr(codegen, "JITCodeLibrary", object)


class _Part(_Library):  # type: ignore[misc]
    def finalize(self) -> None:
        module = self._final_module
        environments = [str(g) for g in module.global_variables if g.name.startswith(_ENVIRONMENT)]
        for library in dict.fromkeys(self._linking_libraries):
            self._reload_init.update(library._reload_init)
            module.link_in(library._get_module_for_linking(), preserve=True)
        # Numba goes on to store a pointer in the function's environment, so that much must exist.
        self._codegen._add_module(binding.parse_assembly("\n".join(environments)))
        self._finalized = True


class _Whole(_Library):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            ours = not function.name.startswith("NRT_")  # Numba prunes those calls by name.
            if ours and function.linkage == binding.Linkage.linkonce_odr:
                # An internal one would keep its symbol, and be taken for the original.
                function.linkage = "private"
        super()._optimize_final_module()


class _Pipeline(Compiler):  # type: ignore[misc]
    library: ClassVar[type]

    def compile_extra(self, function: Any) -> Any:
        if function.__module__ == __name__ or linking_works():
            self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
        return super().compile_extra(function)


class AsPart(_Pipeline):
    """For a function that only compiled code calls. It gets no machine code of its own."""

    library = _Part


class AsWhole(_Pipeline):
    """For an outermost function, which gets private copies of all that it calls."""

    library = _Whole


@cache
def linking_works() -> bool:
    """Whether a whole made of parts gives the right answer and the right error."""
    if disk_cache.read("linking works") is None:
        try:
            whole = njit(pipeline_class=AsWhole)(_test_whole)
            if (whole(3), whole(0)) != (8, -1):
                return False
        except MemoryError:
            raise
        except Exception:
            return False
        disk_cache.write("linking works", b"")
    return True


@register_jitable(pipeline_class=AsPart)  # type: ignore[untyped-decorator]
def _test_part(number: int) -> list[int]:
    return [number, 15 // number]


def _test_whole(number: int) -> int:
    try:
        first, second = _test_part(number)
    except Exception:
        return -1
    return int(first + second)
