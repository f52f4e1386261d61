"""A rewritten function, with what Python's rules of scope say about its names."""

import ast
from inspect import Parameter, Signature
from types import FunctionType

from ginsim.bots.compiling.translation.definitions import WRITTEN
from ginsim.bots.compiling.translation.syntax import Nested, bound_in, walk
from ginsim.bots.user_code import is_users

_MOST_NODES = 12_000


class Routine:
    """A function of a bot, a function within that, or a stand-in."""

    def __init__(
        self, node: Nested, function: FunctionType, outer: "Routine | None" = None
    ) -> None:
        """`function` is the outermost, whose globals it reads."""
        self.function, self.outer = function, outer
        self.name: str = node.name
        self.body: list[ast.stmt] = node.body
        self.signature = _signature(node.parameters)
        file = function.__code__.co_filename
        self.is_users = is_users(file) and not file.startswith(WRITTEN)
        self.annotations = {} if outer or self.is_users else function.__annotations__

        nodes = list(walk(*self.body))
        self.is_too_long = len(nodes) > _MOST_NODES
        self.is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in nodes)
        self.globals = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        shared = {name for n in nodes if isinstance(n, ast.Nonlocal) for name in n.names}
        self.variables = (
            ({*self.signature.parameters} | bound_in(*self.body)) - self.globals - shared
        )
        self.inner = {n: Routine(n, function, self) for n in nodes if isinstance(n, Nested)}
        captured = set().union(*(routine.free for routine in self.inner.values()))
        used = captured | {each.id for each in nodes if isinstance(each, ast.Name)}
        self.free: set[str] = used - self.variables - self.globals
        self.cells = captured & self.variables
        """The variables that are kept in a frame on the heap. In a generator, all are."""

    @property
    def has_frame(self) -> bool:
        """Whether each call makes a frame."""
        return self.is_generator or bool(self.cells)


def _signature(given: ast.arguments) -> Signature:
    """Each default is its place among the function's defaults."""
    positional = [*given.posonlyargs, *given.args]
    optional = [*positional[len(positional) - len(given.defaults) :]]
    optional += [
        name for name, value in zip(given.kwonlyargs, given.kw_defaults, strict=True) if value
    ]
    groups = {
        Parameter.POSITIONAL_ONLY: given.posonlyargs,
        Parameter.POSITIONAL_OR_KEYWORD: given.args,
        Parameter.VAR_POSITIONAL: [given.vararg] if given.vararg else [],
        Parameter.KEYWORD_ONLY: given.kwonlyargs,
        Parameter.VAR_KEYWORD: [given.kwarg] if given.kwarg else [],
    }
    return Signature(
        [
            Parameter(n.arg, kind, default=optional.index(n) if n in optional else Parameter.empty)
            for kind, names in groups.items()
            for n in names
        ]
    )
