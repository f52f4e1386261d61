"""Finds the syntax tree of a function, and makes sure that it is the code which Python runs."""

import __future__

import ast
import linecache
import warnings
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from ginsim.bots.bytecode import nested
from ginsim.jit import disk_cache

Definition = ast.FunctionDef | ast.Lambda
WRITTEN = "<ginsim "
"""How the file name of a function from `written` starts."""


class RefusedError(Exception):
    """Something that ginsim doesn't compile, with the file and the line where it stands."""

    def __init__(self, what: str, file: str, line: int) -> None:
        super().__init__(what)
        self.file, self.line = file, line


def definition(function: FunctionType) -> Definition:
    """The function's own node in the text that it was made from."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename))
    flags = code.co_flags & __future__.annotations.compiler_flag
    try:
        module = _parsed(text)
        nodes = [
            (statement, node)
            for statement in module.body
            if first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0)
            for node in ast.walk(statement)
            if isinstance(node, Definition) and _could_be(node, code)
        ]
        # A notebook compiles each statement by itself, which can give other bytecode.
        if nodes and (
            code in _codes(module, flags) or code in _codes(ast.Module([nodes[-1][0]], []), flags)
        ):
            return nodes[-1][1]
    except SyntaxError:
        pass
    raise RefusedError("a function without its source", code.co_filename, code.co_firstlineno)


def written(text: str, scope: dict[str, Any]) -> FunctionType:
    """The one function that a text defines, for code that ginsim writes itself."""
    name = f"{WRITTEN}{disk_cache.digest(text)}>"
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    made: dict[str, FunctionType] = {}
    exec(compile(text, name, "exec", dont_inherit=True), scope, made)
    return made.popitem()[1]


def _could_be(node: Definition, code: CodeType) -> bool:
    """Of the lambdas on one line, the code is that of the innermost whose body holds all of it."""
    if first_line(node) != code.co_firstlineno:
        return False
    if isinstance(node, ast.FunctionDef):
        return code.co_name != "<lambda>"
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [span for span in code.co_positions() if span[3]]
    return code.co_name == "<lambda>" and all(
        start <= (line, column) and (last, last_column) <= end
        for line, last, column, last_column in spans
    )


def first_line(node: ast.stmt | ast.expr) -> int:
    """The line on which Python takes a node to start, which is that of its first decorator."""
    return int(min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]))


@lru_cache(maxsize=64)
def _parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


@lru_cache(maxsize=64)
def _codes(module: ast.Module, flags: int) -> list[CodeType]:
    with warnings.catch_warnings(action="ignore"):
        return list(nested(compile(module, "", "exec", flags, dont_inherit=True)))
