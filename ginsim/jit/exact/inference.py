"""Numba's type inference, held to what is sure for all that a translated function leaves to it.

That is merging the types of a variable, truth, attributes and the methods of lists.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.core.typing.context import Context
from numba.extending import register_jitable

from ginsim.jit.exact.kinds import (
    NumPyArray,
    NumPyRecord,
    classes,
    common,
    holds_references,
    parts,
    present,
    refuse,
    shown,
    unify,
)
from ginsim.jit.kernels import OPTIONS
from ginsim.jit.linking import AsPart
from ginsim.jit.view_types import ViewType

LIST_METHODS = ("append", "clear", "copy", "extend", "insert", "pop", "reverse")
_ARRAY_ATTRIBUTES = ("copy", "ndim", "shape", "size")
_OVER_LISTS = (types.BoundFunction, types.ListIter, types.Pair)
"""Numba's temporaries, whose types follow a list's as it is worked out."""


class _Context(Context):  # type: ignore[misc]
    def unify_pairs(self, first: Any, second: Any) -> Any:
        if type(first) is type(second) and isinstance(first, _OVER_LISTS):
            return super().unify_pairs(first, second)
        return unify(first, second)

    def unify_types(self, *kinds: Any) -> Any:
        return common(kinds)

    def resolve_getattr(self, kind: Any, name: str) -> Any:
        if name != "__call__" and not _has(present(kind), name):
            refuse(f".{name} of {shown(present(kind))}")
        return super().resolve_getattr(kind, name)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        key = getattr(function, "typing_key", None)
        if key is bool:
            _check_truth(types.unliteral(args[0]))
        if key is zip and any(holds_references(each.iterator_type.yield_type) for each in args):
            refuse("zip() over lists of lists")
        if key in ("list.append", "list.insert", "list.extend") and args:
            item = args[-1].iterator_type.yield_type if key == "list.extend" else args[-1]
            if (held := unify(function.this.dtype, types.unliteral(item))) is None:
                refuse("a list of unlike things")
            items = function.this.copy(dtype=held)
            last = args[-1] if key == "list.extend" else held
            return types.none(*args[:-1], last).replace(recvr=items)
        return super().resolve_function_type(function, args, keywords)


def _has(kind: Any, name: str) -> bool:
    if isinstance(kind, types.BaseNamedTuple | types.Record):  # The record is view.rules.
        return name in kind.fields
    if isinstance(kind, ViewType):
        return not name.startswith("_")
    if isinstance(kind, NumPyArray):
        return name in _ARRAY_ATTRIBUTES
    if isinstance(kind, types.List) and holds_references(kind.dtype):
        return name == "append"  # Numba's other methods miscount the references.
    return isinstance(kind, types.List) and name in LIST_METHODS


def _check_truth(kind: Any) -> None:
    if not (classes(kind) or isinstance(kind, types.List | types.BaseTuple)):
        refuse(f"the truth of {'what may be None' if kind != present(kind) else shown(kind)}")


@cache
def _context(original: Any) -> _Context:
    """Numba's own context, with all of its state shared, under the stricter class."""
    context: _Context = _Context.__new__(_Context)
    context.__dict__ = vars(original)
    return context


class _Pipeline(AsPart):
    def compile_extra(self, function: Any) -> Any:
        self.state.typingctx = _context(self.state.typingctx)
        try:
            result = super().compile_extra(function)
        except (AssertionError, TypeError) as error:
            # Numba gives no place for these, as when two names of a list need different types.
            code = function.__code__
            raise TypingError(f'"{code.co_filename}", line {code.co_firstlineno}') from error
        for kind in self.state.typemap.values():
            # A record doesn't keep its array alive, so it must not be put in what outlives that.
            if isinstance(kind, types.List) and any(
                isinstance(part, NumPyArray | NumPyRecord) for part in parts(kind)
            ):
                refuse("a list of arrays or records")
        return result


def exact(function: Callable[..., Any]) -> None:
    """Lets compiled code call a translated function."""
    register_jitable(boundscheck=True, pipeline_class=_Pipeline, **OPTIONS)(function)
