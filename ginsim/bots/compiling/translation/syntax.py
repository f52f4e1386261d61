"""The two nodes that rewritten Python has beyond Python's own, and helpers that build nodes."""

import ast
from collections.abc import Iterator
from typing import Any


class Do(ast.expr):
    """An expression that runs some statements, and then has a value."""

    _fields = ("body", "value")

    def __init__(self, body: list[ast.stmt], value: ast.expr) -> None:
        self.body, self.value = body, value


class Nested(ast.expr):
    """A function within a function, as a value."""

    _fields = ("defaults", "parameters", "body")

    def __init__(self, name: str, parameters: ast.arguments, body: list[ast.stmt]) -> None:
        self.defaults = [*parameters.defaults, *filter(None, parameters.kw_defaults)]
        self.name, self.parameters, self.body = name, parameters, body


def held(value: Any) -> ast.expr:
    """An expression for any object, as it is."""
    return ast.Constant(value)


def load(name: str) -> ast.Name:
    """A name to read."""
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.stmt:
    """name = value"""
    return ast.Assign([ast.Name(name, ast.Store())], value)


def call(function: Any, *arguments: ast.expr) -> ast.Call:
    """A call to an object, or to an expression."""
    callee = function if isinstance(function, ast.expr) else held(function)
    return ast.Call(callee, list(arguments), [])


def method(owner: ast.expr, name: str, *arguments: ast.expr) -> ast.Call:
    """owner.name(*arguments)"""
    return call(ast.Attribute(owner, name, ast.Load()), *arguments)


def walk(*roots: ast.AST) -> Iterator[ast.AST]:
    """The nodes of one function, without those of the functions within it."""
    waiting = list(roots)
    while waiting:
        yield (node := waiting.pop())
        waiting += node.defaults if isinstance(node, Nested) else ast.iter_child_nodes(node)


def bound_in(*roots: ast.AST) -> set[str]:
    """The names that this code binds, in any way."""
    found: set[str] = set()
    for node in walk(*roots):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                found.add(name)
            case ast.alias(name, alias):
                found.add(alias or name.partition(".")[0])
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                found.add(name)
            case ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                found.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                found.add(name)
    return found
