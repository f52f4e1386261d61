"""Recognises the usual mistakes in a strategy, and says what to write instead."""

import ast
import linecache
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import FunctionType

_FOR_ERRORS = {
    r"'int' (object )?(is not .*(iterable|subscriptable)|has no len)": (
        "A set of cards is an int: use kit.cards(s), kit.has(s, card) or kit.count(s)."
    ),
    r"fingerprint of empty|needs an int as \w+, not reflected": (
        "The kit takes a set of cards as one int, such as view.pile_cards, and not as a list."
    ),
    r"at most 16 cards|bits that are no card": (
        "To add a card, write s | kit.mask(card), and to remove one, s & ~kit.mask(card)."
    ),
}
_BEST_BY = "kit.best_by(cards, cost, *args), with cost(card, *args) defined at the top level"
_MOST_HINTS = 5


def for_error(error: BaseException) -> str | None:
    """Advice on an exception that a strategy raised."""
    if isinstance(error, AttributeError) and error.name:
        near = get_close_matches(error.name, dir(error.obj), n=1)
        return f"Did you mean {near[0]}?" if near else None
    return next((hint for sign, hint in _FOR_ERRORS.items() if re.search(sign, str(error))), None)


def for_compiling(functions: Iterable[FunctionType]) -> list[str]:
    """A line for each place in these functions where code stands that Numba can't compile."""
    definitions = cache(_definitions)
    hints = set()
    for function in functions:
        file, start = function.__code__.co_filename, function.__code__.co_firstlineno
        if definition := definitions(file).get(start):
            for node in ast.walk(definition):
                if isinstance(node, ast.expr | ast.stmt) and (hint := _rewrite(node, function)):
                    hints.add((file, node.lineno, hint))
    first = sorted(hints)[:_MOST_HINTS]
    return [f"{Path(file).name}, line {line}: {hint}" for file, line, hint in first]


def _definitions(file: str) -> dict[int, ast.FunctionDef]:
    """A file's functions, by the line on which each starts."""
    try:
        module = ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:  # The file has been edited since.
        return {}
    return {node.lineno: node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)}


def _rewrite(node: ast.expr | ast.stmt, function: FunctionType) -> str | None:
    scope = function.__globals__
    match node:
        case ast.Call(func=ast.Name("any" | "all" as name)):
            return f"instead of {name}(), write a loop"
        case ast.Call(func=ast.Name("min" | "max" as name), keywords=[ast.keyword("key"), *_]):
            return f"instead of {name}(key=...), use {_BEST_BY}"
        case ast.Call(func=ast.Attribute(attr="best_by"), args=[_, ast.Lambda(), *_]):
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
