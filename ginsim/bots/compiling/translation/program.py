"""Translates a function and all that it calls."""

import ast
from types import FunctionType
from typing import Any

from ginsim.bots.compiling.translation.definitions import RefusedError, definition
from ginsim.bots.compiling.translation.names import is_literal
from ginsim.bots.compiling.translation.statements import Statements
from ginsim.jit.exact.inference import exact

# Compiling takes more than twice as long for twice as long a function.
_MOST_NODES_EACH, _MOST_NODES = 4_000, 40_000


class Program:
    """The translated functions of one strategy."""

    def __init__(self, key: str) -> None:
        """`key` differs whenever the code or a global that it reads does."""
        self._key = key
        self._made: dict[FunctionType, FunctionType] = {}
        self._open: set[FunctionType] = set()
        self._nodes = 0

    def translate(self, function: Any) -> FunctionType:
        """A function that only compiled code can call. It raises RefusedError if there is none."""
        if function not in self._made:
            place = function.__code__.co_filename, function.__code__.co_firstlineno
            if function in self._open:
                raise RefusedError("a function that calls itself", *place)
            node = definition(function)
            self._nodes += (nodes := sum(1 for _ in ast.walk(node)))
            if nodes > _MOST_NODES_EACH or self._nodes > _MOST_NODES:
                raise RefusedError("so much code, which would take minutes", *place)
            self._open.add(function)
            translator = Statements(function, self.translate)
            module = ast.fix_missing_locations(ast.Module([translator.translated(node)], []))
            self._open.remove(function)
            # Stored machine code finds its module by name.
            scope: dict[str, Any] = translator.scope | {"__name__": __name__}
            exec(compile(module, place[0], "exec"), scope)
            made = self._made[function] = scope["translated"]
            made.__name__ = function.__name__
            # Since Python 3.12 a comprehension has a handler, under which Numba can lose an error.
            made.__code__ = made.__code__.replace(co_exceptiontable=b"")
            # Calls by name spell out the defaults. These serve where it is passed on, as a key is.
            if all(map(is_literal, function.__defaults__ or ())) and not node.args.kwonlyargs:
                made.__defaults__ = function.__defaults__
            # The linker takes equal names for equal code, and this code has its globals frozen in.
            made.__qualname__ = f"bot{len(self._made)}_{self._key}"
            exact(made)
        return self._made[function]
