"""Finds the syntax tree of a function, and makes sure that it is the code which Python runs."""

import __future__

import ast
import linecache
import warnings
from functools import lru_cache
from types import CodeType, FunctionType

from ginsim.bots.dependencies import nested

Definition = ast.FunctionDef | ast.Lambda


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
            if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0)
            for node in ast.walk(statement)
            if isinstance(node, Definition) and _first_line(node) == code.co_firstlineno
        ]
        # A notebook compiles each statement by itself, which can give other bytecode.
        if len(nodes) == 1 and (
            code in _codes(module, flags) or code in _codes(ast.Module([nodes[0][0]], []), flags)
        ):
            return nodes[0][1]
    except SyntaxError:
        pass
    raise RefusedError("a function without its source", code.co_filename, code.co_firstlineno)


def _first_line(node: ast.stmt | ast.expr) -> int:
    return int(min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]))


@lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


@lru_cache(maxsize=16)
def _codes(module: ast.Module, flags: int) -> list[CodeType]:
    with warnings.catch_warnings(action="ignore"):
        return list(nested(compile(module, "", "exec", flags, dont_inherit=True)))
