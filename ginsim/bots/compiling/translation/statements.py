"""Translates statements, and follows which variables are surely set at each."""

import ast
import inspect
from typing import Any

from ginsim.bots.compiling.translation.calls import Calls
from ginsim.bots.compiling.translation.definitions import Definition
from ginsim.bots.compiling.translation.expressions import stored
from ginsim.bots.compiling.translation.names import flag, load
from ginsim.jit.exact import containers
from ginsim.jit.exact.kinds import TripError

Block = list[ast.stmt]


class Statements(Calls):
    """The translator of one function."""

    def translated(self, node: Definition) -> ast.FunctionDef:
        """The function, with neither defaults, decorators nor annotations."""
        given = node.args
        if given.kwarg:
            self.refuse("** in a definition")
        named = [*given.posonlyargs, *given.args, *given.kwonlyargs]
        parameters = {each.arg for each in [*named, given.vararg] if each}
        body: Block = node.body if isinstance(node.body, list) else [ast.Return(node.body)]
        names = parameters | {name.id for statement in body for name in stored(statement)}
        code = self.function.__code__
        # Even in a branch that is switched off, `yield` and `global` change the whole function.
        if code.co_flags & inspect.CO_GENERATOR:
            self.refuse("a generator")
        if not names <= {*code.co_varnames, *code.co_cellvars}:
            self.refuse("a change to a global")
        self.variables = {name: name for name in names}
        self._lists = _lists_in(body)
        self._breaks: list[set[str]] = []
        # The first round finds the variables that need a flag, and the second sets their flags.
        flagged = None
        while flagged is None or len(self.flagged) > flagged:
            flagged, self.surely_set = len(self.flagged), set(parameters)
            made = self._block(body)
        flags = [_assign(flag(name), ast.Constant(False)) for name in sorted(self.flagged)]
        function: Any = ast.parse("def translated(): pass").body[0]
        function.body = [ast.copy_location(each, node) for each in flags] + made
        function.args.args = [ast.arg(each.arg) for each in named]
        function.args.vararg = given.vararg and ast.arg(given.vararg.arg)
        if given.vararg and given.kwonlyargs:
            self.refuse("keyword-only arguments after *")
        return ast.copy_location(function, node)  # type: ignore[no-any-return]

    def _block(self, statements: Block) -> Block:
        return [made for each in statements for made in self.visit(each)] or [ast.Pass()]

    def _leave(self, statement: ast.stmt) -> Block:
        """What follows this statement is never reached, so it puts no variable in doubt."""
        self.surely_set = set(self.variables.values())
        return [statement]

    def _trip(self) -> ast.stmt:
        return ast.Raise(self.held(TripError))

    def visit_Pass(self, node: ast.Pass) -> Block:
        """pass"""
        return []

    def visit_Expr(self, node: ast.Expr) -> Block:
        """An expression by itself, or a docstring."""
        return [] if isinstance(node.value, ast.Constant) else [ast.Expr(self.visit(node.value))]

    def visit_Return(self, node: ast.Return) -> Block:
        """return a"""
        return self._leave(ast.Return(node.value and self.visit(node.value)))

    def visit_Raise(self, node: ast.Raise) -> Block:
        """Plain Python makes the error, so it may be of any kind."""
        return self._leave(self._trip())

    def visit_Assert(self, node: ast.Assert) -> Block:
        """assert a"""
        return [ast.If(self.visit(node.test), [ast.Pass()], [self._trip()])] if __debug__ else []

    def visit_Assign(self, node: ast.Assign) -> Block:
        """a = b[c] = d"""
        if len(node.targets) == 1:
            return self._store(node.targets[0], self.visit(node.value))
        made: Block = []
        value = self._kept(self.visit(node.value), made)
        return made + [each for target in node.targets for each in self._store(target, value)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Block:
        """a: b = c"""
        return self._store(node.target, self.visit(node.value)) if node.value else []

    def visit_AugAssign(self, node: ast.AugAssign) -> Block:
        """a[b] += c, in which a and b are worked out once."""
        function, target = self.operator(node.op, True), node.target
        if not isinstance(target, ast.Subscript):
            changed = self.call(function, self.visit(target), self.visit(node.value))
            return self._store(target, changed)
        made: Block = []
        # A copy of an array's variable would count a reference, which is slow.
        parts = map(self.visit, (target.value, target.slice))
        place = [each if isinstance(each, ast.Name) else self._kept(each, made) for each in parts]
        value = self.call(function, self.call(containers.get_item, *place), self.visit(node.value))
        return made + self._set_item(value, *place)

    def _set_item(self, value: ast.expr, container: ast.expr, key: ast.expr) -> Block:
        made: Block = []
        if isinstance(container, ast.Name) and container.id in self._lists:
            # Numba widens the type of a list for what is appended, but not for what is stored.
            value = self._kept(value, made)
            append = ast.Call(ast.Attribute(container, "append", ast.Load()), [value], [])
            made.append(ast.If(self.call(containers.never), [ast.Expr(append)], []))
        return [*made, ast.Expr(self.call(containers.set_item, value, container, key))]

    def _kept(self, value: ast.expr, block: Block) -> ast.expr:
        if isinstance(value, ast.Constant):
            return value
        block.append(_assign(name := self.fresh(), value))
        return load(name)

    def _store(self, target: ast.expr, value: ast.expr) -> Block:
        if isinstance(target, ast.Name):
            self.surely_set.add(target.id)
            noted = [_assign(flag(target.id), ast.Constant(True))] * (target.id in self.flagged)
            return [_assign(target.id, value), *noted]
        if isinstance(target, ast.Subscript):
            return self._set_item(value, self.visit(target.value), self.visit(target.slice))
        if isinstance(target, ast.Attribute):
            self.refuse("assigning to an attribute")
        if not isinstance(target, ast.Tuple | ast.List):
            self.generic_visit(target)
        names = [self.fresh() for _ in target.elts]
        unpacked = ast.Tuple([ast.Name(name, ast.Store()) for name in names], ast.Store())
        made: Block = [ast.Assign([unpacked], value)]
        for part, name in zip(target.elts, names, strict=True):
            made += self._store(part, load(name))
        return made

    def visit_If(self, node: ast.If) -> Block:
        """A branch that a global switches off, as `if DEBUG:` does, may hold anything."""
        test = self.visit(node.test)
        if isinstance(test, ast.Constant):
            return self._block(node.body if test.value else node.orelse)
        before = set(self.surely_set)
        body = self._block(node.body)
        after_body, self.surely_set = self.surely_set, before
        made = ast.If(test, body, self._block(node.orelse))
        self.surely_set &= after_body
        return [made]

    def visit_While(self, node: ast.While) -> Block:
        """while a"""
        test = self.visit(node.test)
        return [ast.While(test, *self._loop(node, None))]

    def visit_For(self, node: ast.For) -> Block:
        """for a in b"""
        source, item = self.looped_over(node.iter), self.fresh()
        return [ast.For(ast.Name(item, ast.Store()), source, *self._loop(node, item))]

    def _loop(self, node: ast.For | ast.While, item: str | None) -> tuple[Block, Block]:
        before, outer = set(self.surely_set), self._breaks
        self._breaks = []
        start = self._store(node.target, load(str(item))) if isinstance(node, ast.For) else []
        body = start + self._block(node.body)
        breaks, self._breaks, self.surely_set = self._breaks, outer, before
        otherwise = self._block(node.orelse)
        self.surely_set.intersection_update(*breaks)
        return body, otherwise

    def visit_Break(self, node: ast.Break) -> Block:
        """break"""
        self._breaks.append(self.surely_set)
        return self._leave(ast.Break())

    def visit_Continue(self, node: ast.Continue) -> Block:
        """continue"""
        return self._leave(ast.Continue())


def _lists_in(body: Block) -> set[str]:
    """The variables that are plainly given a new list."""
    found = set()
    for node in ast.walk(ast.Module(body, [])):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            value = node.value.left if isinstance(node.value, ast.BinOp) else node.value
            if isinstance(value, ast.List | ast.ListComp):
                found |= {name.id for name in stored(node)}
    return found


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)
