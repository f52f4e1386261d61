"""Two compiler pipelines, which between them optimise a chain of calls once and as a whole.

Numba optimises each function together with all that it calls, and makes machine code of the lot.
It does so again at every link of a chain, and the copies that then run lie scattered in memory.
"""

from typing import Any, ClassVar

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_ENVIRONMENT = "_ZN08NumbaEnv"


class _Part(JITCodeLibrary):  # type: ignore[misc]
    def finalize(self) -> None:
        module = self._final_module
        environments = [str(g) for g in module.global_variables if g.name.startswith(_ENVIRONMENT)]
        for library in dict.fromkeys(self._linking_libraries):
            self._reload_init.update(library._reload_init)
            module.link_in(library._get_module_for_linking(), preserve=True)
        # Numba goes on to store a pointer in the function's environment, so that much must exist.
        self._codegen._add_module(binding.parse_assembly("\n".join(environments)))
        self._finalized = True


class _Whole(JITCodeLibrary):  # type: ignore[misc]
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
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class AsPart(_Pipeline):
    """For a function that only compiled code calls. It gets no machine code of its own."""

    library = _Part


class AsWhole(_Pipeline):
    """For an outermost function, which gets private copies of all that it calls."""

    library = _Whole
