"""Finds in a strategy's source the slips that raise no error, and only make it play badly."""

import ast
import contextlib
import linecache
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from types import FunctionType

from ginsim.bots.bytecode import nested
from ginsim.bots.compiling.translation.definitions import first_line
from ginsim.bots.loading.sources import Source
from ginsim.bots.strategy import Strategy
from ginsim.bots.user_code import is_users

_RANKS, _PACK = 13, 52
_NEAR = 0.8
_CARDS = (
    "may take cards for the numbers 0 to 51, but they run to 60, with gaps. Use kit.rank(card) and "
    "kit.suit(card), or kit.index(card) for 0 to 51."
)


def slips(strategy: Strategy, source: Source) -> list[str]:
    """Each with its line, as words to follow the strategy's name."""
    trees = dict(_trees(strategy, source))
    numbers = _Numbers(trees.values())
    found = []
    if lines := [(file, line) for file in trees for line in numbers.suspect_lines(trees[file])]:
        more = f"\n  and on {len(lines) - 1} more of its lines" * (len(lines) > 1)
        found.append(f"{_CARDS}\n  at {_place(*lines[0])}{more}")
    return [*found, *_near_misses(strategy, trees.values())]


def _place(file: str, line: int) -> str:
    linecache.checkcache(file)
    return f"{Path(file).name}, line {line}: {linecache.getline(file, line).strip()}".rstrip(": ")


def _trees(strategy: Strategy, source: Source) -> Iterator[tuple[str, ast.Module]]:
    """Its own files. For a strategy that was made in Python, only its functions within them."""
    for name in source.code if source.path else ():
        with contextlib.suppress(SyntaxError, ValueError):  # It may be an extension module.
            yield str(source.original(name)), ast.parse(source.files[name])
    starts: dict[str, set[int]] = defaultdict(set)
    for function in () if source.path else strategy.dependencies.functions:
        starts[function.__code__.co_filename].add(function.__code__.co_firstlineno)
    for file, lines in starts.items():
        with contextlib.suppress(SyntaxError, ValueError):
            tree = ast.parse("".join(linecache.getlines(file)))
            own = (each for each in _functions(tree) if first_line(each) in lines)
            yield file, ast.Module(list(own), [])


def _functions(tree: ast.AST) -> Iterator[ast.FunctionDef]:
    return (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))


def _name(node: ast.AST) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _is_number(node: ast.AST, *numbers: int) -> bool:
    return isinstance(node, ast.Constant) and node.value in numbers


class _Numbers:
    """Follows what is evidently no card: an index, a rank, or a count up to 13 or 52."""

    def __init__(self, trees: Collection[ast.Module]) -> None:
        self._scopes: dict[ast.AST, ast.AST] = {}
        self._functions = {each.name: each for tree in trees for each in _functions(tree)}
        for tree in trees:
            for scope in (tree, *_functions(tree)):
                self._scopes |= dict.fromkeys(ast.walk(scope), scope)
        self._known: set[tuple[ast.AST | None, str | None]] = set()
        """Variables by their function, and attributes and functions by their name alone."""
        flows = [flow for node in self._scopes for flow in self._flows(node)]
        while new := {to for to, value in flows if to not in self._known and self._holds(value)}:
            self._known |= new

    def suspect_lines(self, tree: ast.Module) -> list[int]:
        """Where something else is divided by 13."""
        lines = set()
        for node in ast.walk(tree):
            match node:
                case (
                    ast.BinOp(left, ast.Mod() | ast.FloorDiv(), right)
                    | ast.AugAssign(left, ast.Mod() | ast.FloorDiv(), right)
                    | ast.Call(ast.Name("divmod") | ast.Attribute(attr="divmod"), [left, right])
                ) if _is_number(right, _RANKS) and not self._holds(left):
                    lines.add(node.lineno)
        return sorted(lines)

    def _key(self, node: ast.AST) -> tuple[ast.AST | None, str | None]:
        scope = self._scopes[node] if isinstance(node, ast.Name) else None
        return scope if isinstance(scope, ast.FunctionDef) else None, _name(node)

    def _flows(self, node: ast.AST) -> Iterator[tuple[tuple[ast.AST | None, str | None], ast.AST]]:
        """The names to which a node gives a value, each with that value."""
        match node:
            case ast.Assign([*_, target], value) | ast.NamedExpr(target, value):
                pass
            case ast.For(target, value) | ast.comprehension(target, value):
                pass
            case ast.AnnAssign(target, _, ast.expr() as value):
                pass
            case ast.Return(ast.expr() as value):
                yield (None, getattr(self._scopes[node], "name", None)), value
                return
            case ast.Call(called, values) if function := self._functions.get(_name(called) or ""):
                names = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
                yield from zip(((function, name) for name in names), values, strict=False)
                return
            case _:
                return
        for each in getattr(target, "elts", [target]):
            if _name(each):
                yield self._key(each), value

    def _holds(self, value: ast.AST) -> bool:
        """Whether an expression is made from such a number."""
        if isinstance(value, ast.JoinedStr | ast.Constant):
            return isinstance(getattr(value, "value", ""), str)  # It is formatted, not divided.
        return any(map(self._is_one, ast.walk(value)))

    def _is_one(self, node: ast.AST) -> bool:
        match node:
            case ast.Attribute(ast.Name("kit" | "rummy"), "index" | "rank"):
                return True
            case ast.Name("index" | "rank" as name) if name not in self._functions:
                return True
            case ast.Call(called, [*_, stop]) if _name(called) in ("range", "arange"):
                return _is_number(stop, _RANKS, _PACK)
            case ast.Name() | ast.Attribute():
                return not self._known.isdisjoint([self._key(node), (None, _name(node))])
        return False


def _near_misses(strategy: Strategy, trees: Iterable[ast.Module]) -> Iterator[str]:
    """The functions that nothing calls, and whose names are nearly those of optional calls."""
    questions = strategy.engine.questions
    wanted = {_plain(q.name): q.name for n, q in questions.items() if n not in strategy.functions}
    used = {question.name for question in questions.values()}
    for function in strategy.dependencies.functions:
        used.update(*(code.co_names for code in nested(function.__code__)))
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(getattr(node, "ctx", None), ast.Load):
            used.add(_name(node) or "")
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            used.add(node.value)
    holders = reversed(strategy.cls.__mro__) if strategy.cls else [strategy.module]
    for name, member in {k: v for each in holders for k, v in vars(each).items()}.items():
        if name in used or not isinstance(member, FunctionType):
            continue
        code = member.__code__
        spellings = _plain(name), _plain("_".join(reversed(name.split("_"))))
        near = [match for each in spellings for match in get_close_matches(each, wanted, 1, _NEAR)]
        if near and is_users(code.co_filename):
            yield (
                f"has {name}(), which nothing calls. Did you mean {wanted[near[0]]}?\n"
                f"  at {_place(code.co_filename, code.co_firstlineno)}"
            )


def _plain(name: str) -> str:
    return re.sub(r"^_*on(?=[_A-Z])|_", "", name).lower()
