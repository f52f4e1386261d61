"""Rewrites a function as simpler Python: loops, tests, calls and assignments to single targets."""

import ast
import builtins
import copy
from collections.abc import Callable
from itertools import count
from types import FunctionType
from typing import Any

from ginsim.bots.bytecode import nested
from ginsim.bots.compiling.stand_ins import iterators, numbers, sequences
from ginsim.bots.compiling.stand_ins.primitives import is_stand_in
from ginsim.bots.compiling.translation import patterns
from ginsim.bots.compiling.translation.definitions import definition
from ginsim.bots.compiling.translation.syntax import (
    Do,
    Nested,
    assign,
    bound_in,
    call,
    held,
    load,
    method,
)

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_TAKE_ALL_FIRST = (list, tuple, set, frozenset, sorted, min, max)
"""Given no key, these run none of a bot's code between the items of a generator."""
_CONVERSIONS = {ord("r"): repr, ord("s"): str, ord("a"): ascii}


def rewritten(function: FunctionType) -> Nested:
    """The function in simpler Python. What has no rewrite is left for the translator to refuse."""
    node = copy.deepcopy(definition(function))
    return _Rewriter(function, bound_in(node)).nested(node)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType, bound: set[str]) -> None:
        self._function, self._bound, self._numbers = function, bound, count()
        outer = function.__code__.co_qualname.partition(".<locals>")[0].split(".")
        self._class = "_" + outer[-2].lstrip("_") if len(outer) > 1 else ""

    def _fresh(self) -> str:
        return f"_ginsim_{next(self._numbers)}"

    def visit(self, node: ast.AST) -> Any:
        made = super().visit(node)
        for each in made if isinstance(made, list) else [made]:
            if hasattr(node, "lineno") and not hasattr(each, "lineno"):
                each.lineno = node.lineno
        return made

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        made: Any = self.generic_visit(ast.Module(statements, []))
        return list(made.body)

    def _built_in(self, node: ast.expr) -> Any:
        """The built-in function that an expression surely names, or None."""
        hidden = self._bound, self._function.__globals__, self._function.__code__.co_freevars
        if isinstance(node, ast.Name) and not any(node.id in names for names in hidden):
            return getattr(builtins, node.id, None)
        return None

    def nested(self, node: ast.FunctionDef | ast.Lambda) -> Nested:
        for each in ast.walk(node.args):
            if isinstance(each, ast.arg):
                each.annotation = None
        body: list[ast.stmt] = node.body if isinstance(node.body, list) else [ast.Return(node.body)]
        return Nested(getattr(node, "name", "lambda"), self.visit(node.args), self._block(body))

    visit_Lambda = nested

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        made: ast.expr = self.nested(node)
        for decorator in reversed(node.decorator_list):
            made = call(self.visit(decorator), made)
        return assign(node.name, made)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        private = node.attr.startswith("__") and not node.attr.endswith("__")
        return ast.Attribute(self.visit(node.value), self._class * private + node.attr, node.ctx)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        return Do([assign(node.target.id, self.visit(node.value))], load(node.target.id))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        made = self.visit(ast.Assign([node.target], node.value or held(None)))
        return made if node.value else ast.If(held(False), [made], [])

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        counts = __debug__ or is_stand_in(self._function)
        return ast.If(self.visit(node.test) if counts else held(True), [], [ast.Raise()])

    def visit_Try(self, node: ast.Try) -> ast.stmt:
        """Any error is a trip, so only plain Python ever reaches a handler."""
        if node.finalbody:
            return ast.Try(self._block(node.body), node.handlers, node.orelse, node.finalbody)
        handlers: list[Any] = [self.generic_visit(each) for each in node.handlers]
        return ast.If(held(True), self._block(node.body + node.orelse), handlers)

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        self.generic_visit(node)
        return patterns.as_ifs(node, self._fresh)

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        if not isinstance(node.value, ast.YieldFrom):
            return ast.Expr(self.visit(node.value))
        item = ast.Name(self._fresh(), ast.Store())
        return ast.For(item, self.visit(node.value.value), [ast.Expr(ast.Yield(load(item.id)))], [])

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        """a < b <= c, in which b is worked out once."""
        left = self.visit(node.left)
        links: list[ast.expr] = []
        for sign, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(sign, ast.In | ast.NotIn) and isinstance(operand, ast.List):
                operand = ast.Tuple(operand.elts, ast.Load())
            elif isinstance(sign, ast.In | ast.NotIn):
                operand = self._frozen(operand) or operand
            right = Do([assign(name := self._fresh(), self.visit(operand))], load(name))
            links.append(ast.Compare(left, [sign], [right]))
            left = load(name)
        return ast.BoolOp(ast.And(), links)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        made = held("")
        for part in node.values:
            made = ast.BinOp(made, ast.Add(), self.visit(part))
        return made

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        value = self.visit(node.value)
        value = call(_CONVERSIONS[node.conversion], value) if node.conversion > 0 else value
        return call(format, value, self.visit(node.format_spec or held("")))

    def _filled(self, cls: type, fill: Callable[[ast.expr], list[ast.stmt]]) -> ast.expr:
        name = self._fresh()
        return Do([assign(name, call(cls)), *fill(load(name))], load(name))

    def _display(self, cls: type, items: list[ast.expr], add: str, add_all: str) -> ast.expr:
        def step(made: ast.expr, item: ast.expr) -> ast.stmt:
            if isinstance(item, ast.Starred):
                return ast.Expr(method(made, add_all, self.visit(item.value)))
            return ast.Expr(method(made, add, self.visit(item)))

        return self._filled(cls, lambda made: [step(made, item) for item in items])

    def visit_List(self, node: ast.List) -> ast.AST:
        if not isinstance(node.ctx, ast.Load):
            return self.generic_visit(ast.Tuple(node.elts, node.ctx))
        return self._display(list, node.elts, "append", "extend")

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        if isinstance(node.ctx, ast.Load) and any(isinstance(e, ast.Starred) for e in node.elts):
            return call(tuple, self._display(list, node.elts, "append", "extend"))
        return self.generic_visit(node)

    def visit_Set(self, node: ast.Set) -> ast.expr:
        if len(node.elts) > 2 and (frozen := self._frozen(node)):
            return call(set, frozen)
        return self._display(set, node.elts, "add", "update")

    def _frozen(self, node: ast.expr) -> ast.expr | None:
        """Python makes one constant of a set of constants, and that decides their order."""
        if not isinstance(node, ast.Set):
            return None
        if any(isinstance(each, ast.Name | ast.Call) for each in ast.walk(node)):
            return None
        items = eval(ast.unparse(node), {})
        found = [
            each
            for code in nested(self._function.__code__)
            for each in code.co_consts
            if type(each) is frozenset and sorted(map(repr, each)) == sorted(map(repr, items))
        ]
        return held(found[0]) if found else None

    def visit_For(self, node: ast.For) -> ast.AST:
        node.iter = self._frozen(node.iter) or node.iter
        return self.generic_visit(node)

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        def step(made: ast.expr, key: ast.expr | None, value: ast.expr) -> ast.stmt:
            if key is None:
                return ast.Expr(method(made, "update", self.visit(value)))
            return ast.Expr(method(made, "__setitem__", self.visit(key), self.visit(value)))

        pairs = list(zip(node.keys, node.values, strict=True))
        return self._filled(dict, lambda made: [step(made, *pair) for pair in pairs])

    def _loops(self, node: Comprehension, inner: Callable[[], ast.stmt]) -> list[ast.stmt]:
        """A comprehension's loops around a statement. Its variables get names of their own."""
        own = {name: self._fresh() for name in bound_in(*(loop.target for loop in node.generators))}
        first, node.generators[0].iter = node.generators[0].iter, held(None)
        for each in ast.walk(node):
            if isinstance(each, ast.Name):
                each.id = own.get(each.id, each.id)
            elif isinstance(each, ast.arg):
                each.arg = own.get(each.arg, each.arg)
        node.generators[0].iter = first
        made = inner()
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                made = ast.If(self.visit(test), [made], [])
            items = self.visit(self._frozen(loop.iter) or loop.iter)
            made = ast.For(self.visit(loop.target), items, [made], [])
        return [made]

    def _scoped(self, node: Comprehension, make: Callable[[], ast.expr]) -> ast.expr:
        """Each run of a comprehension has its own variables, which only a closure could notice."""
        first, *others = node.generators
        inside = [each for each in ast.iter_child_nodes(node) if each is not first]
        nodes = (each for part in [*inside, *first.ifs, *others] for each in ast.walk(part))
        if not any(isinstance(each, ast.Lambda | ast.GeneratorExp) for each in nodes):
            return make()
        return self._function_of(node, lambda: [ast.Return(make())])

    def _function_of(self, node: Comprehension, body: Callable[[], list[ast.stmt]]) -> ast.expr:
        """A function for a comprehension, called at once with what its first loop goes over."""
        first = node.generators[0]
        items = call(iterators.started, self.visit(self._frozen(first.iter) or first.iter))
        first.iter = load(name := self._fresh())
        shared = [each.target.id for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]
        parameters = ast.arguments([], [ast.arg(name)], None, [], [], None, [])
        made = call(Nested("comprehension", parameters, [ast.Nonlocal(shared), *body()]), items)
        return Do([ast.If(held(False), [assign(each, held(None)) for each in shared], [])], made)

    def _collected(self, cls: type, node: Comprehension, add: str, *parts: ast.expr) -> ast.expr:
        def fill(made: ast.expr) -> list[ast.stmt]:
            return self._loops(node, lambda: ast.Expr(method(made, add, *map(self.visit, parts))))

        return self._scoped(node, lambda: self._filled(cls, fill))

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.expr:
        return self._collected(list, node, "append", node.elt)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        return self._collected(set, node, "add", node.elt)

    def visit_DictComp(self, node: ast.DictComp) -> ast.expr:
        return self._collected(dict, node, "__setitem__", node.key, node.value)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        return self._function_of(
            node, lambda: self._loops(node, lambda: ast.Expr(ast.Yield(self.visit(node.elt))))
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """A generator expression that a built-in function uses up becomes a loop."""
        function = self._built_in(node.func)
        starred = any(isinstance(each, ast.Starred) for each in node.args)
        if function in (min, max) and starred and len(node.args) > 1:
            node.args = [call(sequences.several, ast.List(node.args, ast.Load()))]
        if not (node.args and isinstance(items := node.args[0], ast.GeneratorExp)):
            return self.generic_visit(node)
        if function in (any, all) and len(node.args) == 1 and not node.keywords:
            return self._scoped(items, lambda: self._search(items, function is any))
        if function is sum and len(node.args) == 1 and not node.keywords:
            return self._scoped(items, lambda: self._sum(items))
        keyed = function is not sorted and any(each.arg == "key" for each in node.keywords)
        if function in _TAKE_ALL_FIRST and not keyed:
            # The other arguments are worked out before the generator runs.
            others = [*node.args[1:], *(each.value for each in node.keywords)]
            if all(isinstance(each, ast.Constant | ast.Name | ast.Lambda) for each in others):
                node.args[0] = ast.ListComp(items.elt, items.generators)
        return self.generic_visit(node)

    def _sum(self, node: ast.GeneratorExp) -> ast.expr:
        name = self._fresh()
        loops = self._loops(
            node, lambda: assign(name, call(numbers.sum_with, load(name), self.visit(node.elt)))
        )
        start = assign(name, call(numbers.sum_from, held(0)))
        return Do([start, *loops], call(numbers.sum_of, load(name)))

    def _search(self, node: ast.GeneratorExp, wanted: bool) -> ast.expr:
        def inner() -> ast.stmt:
            found: list[ast.stmt] = [assign(name, held(wanted)), ast.Break()]
            return ast.If(self.visit(node.elt), found if wanted else [], [] if wanted else found)

        name = self._fresh()
        body = self._loops(node, inner)
        for loop in _nested_loops(body[0], len(node.generators) - 1):
            done = ast.Compare(load(name), [ast.Is()], [held(wanted)])
            loop.body.append(ast.If(done, [ast.Break()], []))
        return Do([assign(name, held(not wanted)), *body], load(name))


def _nested_loops(outer: Any, count: int) -> list[ast.For]:
    """So many loops of a comprehension, from the outermost."""
    found: list[ast.For] = []
    while len(found) < count:
        found += [outer] * isinstance(outer, ast.For)
        outer = outer.body[0]
    return found
