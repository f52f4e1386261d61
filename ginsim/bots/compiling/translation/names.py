"""What the names in a function stand for: its variables, and globals, which become constants."""

import ast
import builtins
import enum
import inspect
from collections.abc import Callable
from itertools import count
from types import FunctionType, ModuleType
from typing import Any, NoReturn

import numpy as np
from numba import NumbaError

from ginsim.bots.compiling.translation import stand_ins
from ginsim.bots.compiling.translation.definitions import RefusedError
from ginsim.bots.user_code import is_users, is_users_module
from ginsim.jit.exact import borders
from ginsim.jit.kernels import Kernel, behind

VARIES = object()
"""In place of the value of an expression that isn't a global."""
_MOST_ITEMS = 1_000
"""Of a constant tuple. Each is an instruction, wherever the tuple is used."""


class Names(ast.NodeVisitor):
    """The part of a function's translator that knows its names. Each visit returns a new node."""

    def __init__(self, function: FunctionType, translate: Callable[[Any], FunctionType]) -> None:
        """`translate` gives the translation of another function."""
        self.function, self.translate = function, translate
        self.scope: dict[str, Any] = {}
        """The globals of the translation."""
        self.variables: dict[str, str] = {}
        """The name that each local variable has in the translation."""
        self.surely_set: set[str] = set()
        self.flagged: set[str] = set()
        """The variables that are read somewhere without being surely set."""
        self.line = function.__code__.co_firstlineno
        self._numbers = count()

    def visit(self, node: ast.AST) -> Any:
        """Translates a node, and keeps its line."""
        outer, self.line = self.line, getattr(node, "lineno", self.line)
        made = super().visit(node)
        self.line = outer
        for each in made if isinstance(made, list) else [made]:
            ast.copy_location(each, node)
        return made

    def generic_visit(self, node: ast.AST) -> NoReturn:
        """Whatever has no method of its own is refused."""
        self.refuse(_SYNTAX.get(type(node), "this kind of Python"))

    def refuse(self, what: str) -> NoReturn:
        """Gives up. `what` completes "ginsim doesn't compile"."""
        raise RefusedError(what, self.function.__code__.co_filename, self.line)

    def fresh(self) -> str:
        """A name that nothing has yet."""
        return f"_ginsim_{next(self._numbers)}"

    def held(self, value: object) -> ast.expr:
        """An expression for an object, as it is."""
        self.scope[name := self.fresh()] = value
        return load(name)

    def call(self, function: object, *arguments: ast.expr) -> ast.Call:
        """A call to an operation."""
        return ast.Call(self.held(function), list(arguments), [])

    def value_of(self, node: ast.expr) -> Any:
        """What a name such as `LIMIT` or `kit.Layoffs.BEST` stands for, or VARIES."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Attribute):
            owner = self.value_of(node.value)
            if isinstance(owner, enum.EnumType):
                return owner.__members__.get(node.attr, VARIES)
            if not isinstance(owner, ModuleType):
                return VARIES
            return self._defined(getattr(owner, node.attr, VARIES), ast.unparse(node))
        if not isinstance(node, ast.Name) or node.id in self.variables:
            return VARIES
        function, name = self.function, node.id
        if name in (*function.__code__.co_varnames, *function.__code__.co_cellvars):
            self.refuse(f"{name}, which is bound in a way that it doesn't know")
        if name in function.__code__.co_freevars:
            cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
            try:
                return cell.cell_contents
            except ValueError:
                return self._defined(VARIES, name)
        return self._defined(function.__globals__.get(name, getattr(builtins, name, VARIES)), name)

    def _defined(self, value: Any, name: str) -> Any:
        if value is VARIES:
            self.refuse(f"{name}, which isn't defined")
        return value

    def constant(self, value: Any) -> ast.expr:
        """An expression for the value of a global or a literal."""
        if isinstance(value, enum.IntEnum):
            value = int(value)
        if is_own(value):
            if value.__code__.co_kwonlyargcount:
                self.refuse("passing on a function that has keyword-only arguments")
            return self.held(self.translate(value))
        value = behind(value)
        if isinstance(value, Kernel) or (isinstance(value, ModuleType) and is_users_module(value)):
            return self.held(value)
        if self._count_items(value) > _MOST_ITEMS:
            self.refuse(f"a tuple of over {_MOST_ITEMS:,} items (a NumPy array does compile)")
        if is_literal(value):
            return ast.Constant(value)
        try:
            return self.call(borders.constant(borders.constant_type(value)), self.held(value))
        except (NumbaError, ValueError):
            self.refuse("a global of this type")

    def _count_items(self, value: Any) -> int:
        """How many single values a constant has. It is refused unless all are of known kinds."""
        if type(value) is tuple or is_named_tuple(type(value)):
            return sum(map(self._count_items, value))
        if type(value) is int and not is_literal(value):
            self.refuse("an int of more than 64 bits")
        if type(value) is slice:
            return self._count_items((value.start, value.stop, value.step))
        known = (
            is_literal(value)
            or (type(value) is np.ndarray and value.ndim and value.dtype.isnative)
            or isinstance(value, np.generic)
            or (isinstance(value, enum.Enum) and type(value).__eq__ is object.__eq__)
            or (isinstance(value, ModuleType) and is_users_module(value))
        )
        if not known:
            self.refuse(f"a global {type(value).__name__}")
        return 1

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        """A literal."""
        return self.constant(node.value)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        """A name that is read."""
        if node.id not in self.variables:
            return self.constant(self.value_of(node))
        name = self.variables[node.id]
        if name in self.surely_set:
            return load(name)
        if name != node.id:
            self.refuse(f"{node.id} before its comprehension has set it")
        self.flagged.add(name)
        return self.call(borders.assigned, load(name), load(flag(name)))

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        """An attribute that is read. Type inference decides which ones a value has."""
        if (value := self.value_of(node)) is not VARIES:
            return self.constant(value)
        return ast.Attribute(self.visit(node.value), node.attr, ast.Load())


def is_literal(value: object) -> bool:
    """Whether Numba's own type for this value stands for just its class."""
    if type(value) is int:
        return -1 << 63 <= value < 1 << 63
    return type(value) in (bool, float, str, type(None))


def is_own(value: object) -> bool:
    """Whether this is a function to translate: a user's, a stand-in, or one that calls back."""
    if not inspect.isfunction(value):
        return False
    ours = value.__module__ == stand_ins.__name__ or hasattr(value, "calls_back")
    return ours or is_users(value.__code__.co_filename)


def is_in_kit(value: object) -> bool:
    """Whether this is one of the kit's calls, which mean the same compiled and in plain Python."""
    return str(getattr(value, "__module__", "")).startswith("ginsim.kit")


def is_named_tuple(cls: object) -> bool:
    """Whether this is a named tuple's class in which no method of tuples is replaced."""
    if not (isinstance(cls, type) and cls.__bases__ == (tuple,) and hasattr(cls, "_fields")):
        return False
    return not any(
        is_own(member) and (name.startswith("__") or hasattr(tuple, name))
        for name, member in vars(cls).items()
        if name != "__new__" and not name.startswith("__annotate")
    )


def load(name: str) -> ast.Name:
    """A name to read."""
    return ast.Name(name, ast.Load())


def flag(name: str) -> str:
    """The variable that says whether another has been set."""
    return f"_ginsim_has_{name}"


_SYNTAX: dict[type, str] = {
    **dict.fromkeys((ast.Yield, ast.YieldFrom), "a generator"),
    **dict.fromkeys((ast.Set, ast.SetComp), "a set"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "a dict"),
    **dict.fromkeys((ast.Global, ast.Nonlocal), "a change to a global"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "an import within a function"),
    ast.GeneratorExp: "a generator expression",
    ast.Lambda: "a lambda",
    ast.FunctionDef: "a function within a function",
    ast.JoinedStr: "an f-string",
    ast.NamedExpr: "the operator :=",
    ast.Starred: "a starred expression",
    ast.Try: "try",
    ast.With: "with",
    ast.Match: "match",
    ast.Delete: "del",
}
