"""Finds what keeps a strategy from compiling, and says what to write instead."""

import ast
import contextlib
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType

from ginsim.bots.compiling.translation.definitions import RefusedError, definition

_BEST_BY = "kit.best_by(cards, cost, *args), with cost(card, *args) defined at the top level"
_MOST_HINTS = 5


def for_compiling(functions: Iterable[FunctionType]) -> list[str]:
    """A line for each thing in these functions that doesn't compile, but has a rewrite."""
    places: dict[tuple[str, str], int] = {}
    for function in functions:
        with contextlib.suppress(RefusedError):
            for node in ast.walk(definition(function)):
                if isinstance(node, ast.expr | ast.stmt) and (hint := _rewrite(node, function)):
                    key = function.__code__.co_filename, hint
                    places[key] = min(places.get(key, node.lineno), node.lineno)
    first = sorted((file, line, hint) for (file, hint), line in places.items())[:_MOST_HINTS]
    return [f"{Path(file).name}, line {line}: {hint}" for file, line, hint in first]


def _rewrite(node: ast.expr | ast.stmt, function: FunctionType) -> str | None:
    scope = function.__globals__
    match node:
        case ast.Lambda() if node.lineno != function.__code__.co_firstlineno:
            return f"instead of a lambda, use {_BEST_BY}"
        case ast.GeneratorExp():
            return "put the generator expression in [ ], or write a loop"
        case ast.Attribute(attr="bit_count"):
            return "instead of bit_count(), use kit.count(cards)"
        case ast.Name(name) if isinstance(scope.get(name), list | dict | set):
            return f"make the global {name} a tuple or a NumPy array"
        case ast.Call(func=ast.Name(name)) if scope.get(name) is function:
            return f"{name}() calls itself, so put @numba.njit above it"
        case ast.Global():
            return "instead of a global that changes, use view.hand_memory or view.game_memory"
    return None
