"""Translates operators, subscripts, displays and comprehensions."""

import ast
import operator
from typing import Any

import numpy as np

from ginsim.bots.compiling.translation import stand_ins
from ginsim.bots.compiling.translation.names import Names, is_literal, load
from ginsim.jit.exact import containers
from ginsim.jit.exact.arithmetic import operation, unary
from ginsim.jit.exact.comparisons import comparison
from ginsim.jit.exact.functions import OF_ONE_NUMBER

_LONG = 16
_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Expressions(Names):
    """The part of a function's translator for expressions other than calls."""

    def operator(self, node: ast.operator, in_place: bool) -> Any:
        """The operation for a binary operator."""
        if type(node) not in _OPERATORS:
            self.refuse("the operator @")
        return operation(_OPERATORS[type(node)], in_place)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """a + b"""
        match node:
            case ast.BinOp(ast.List([ast.Constant() as item]), ast.Mult(), count):
                # A comprehension's list can take on the type of what is stored in it later.
                numbers = self.call(range, self.bound(count))
                loop = ast.comprehension(ast.Name(self.fresh(), ast.Store()), numbers, [], 0)
                return ast.ListComp(self.visit(item), [loop])
        function = self.operator(node.op, False)
        return self.call(function, self.visit(node.left), self.visit(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        """-a, or not a"""
        operand = self.visit(node.operand)
        if isinstance(node.op, ast.Not):
            return _negated(operand)
        function = _OPERATORS[type(node.op)]
        if isinstance(operand, ast.Constant) and type(operand.value) is int:
            return self.constant(function(operand.value))  # So that pair[-1] has a known type.
        return self.call(unary(function), operand)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        """a and b"""
        first = self.visit(node.values[0])
        if isinstance(first, ast.Constant) and bool(first.value) == isinstance(node.op, ast.Or):
            return first
        return ast.BoolOp(node.op, [first, *map(self.visit, node.values[1:])])

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        """a if b else c"""
        return ast.IfExp(self.visit(node.test), self.visit(node.body), self.visit(node.orelse))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        """a < b <= c, in which b is worked out once."""
        if len(node.ops) == 2 and all(type(sign) in _OPERATORS for sign in node.ops):
            *operands, last = map(self.visit, [node.left, *node.comparators])
            # If the last can do no harm, no variable is needed, which a comprehension can't have.
            if isinstance(last, ast.Name | ast.Constant):
                signs = (self.held(comparison(_OPERATORS[type(sign)])) for sign in node.ops)
                return self.call(self.translate(stand_ins.chained), *signs, *operands, last)
        left = self.visit(node.left)
        links: list[ast.expr] = []
        for sign, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(sign, ast.In | ast.NotIn) and isinstance(operand, ast.Set | ast.List):
                operand = ast.copy_location(ast.Tuple(operand.elts, ast.Load()), operand)
            right = again = self.visit(operand)
            if len(links) + 1 < len(node.ops) and not isinstance(right, ast.Name | ast.Constant):
                again = load(self.fresh())
                right = ast.NamedExpr(ast.Name(again.id, ast.Store()), right)
            links.append(self._compared(left, sign, right))
            left = again
        return ast.BoolOp(ast.And(), links) if len(links) > 1 else links[0]

    def _compared(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> ast.expr:
        if isinstance(sign, ast.Is | ast.IsNot):
            if not (isinstance(right, ast.Constant) and right.value is None):
                self.refuse("`is`, except with None")
            return ast.Compare(left, [sign], [right])
        if isinstance(sign, ast.In | ast.NotIn):
            found = self.call(self.translate(stand_ins.is_in), left, right)
            return found if isinstance(sign, ast.In) else _negated(found)
        return self.call(comparison(_OPERATORS[type(sign)]), left, right)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """a[b]. A long tuple of numbers is read from an array, which compiles far sooner."""
        table = self.value_of(node.value)
        if type(table) is tuple and len(table) > _LONG and not isinstance(node.slice, ast.Slice):
            cls = type(table[0])
            if cls in (int, float) and all(
                type(each) is cls and is_literal(each) for each in table
            ):
                array = self.constant(np.array(table))
                item = self.call(containers.get_item, array, self.bound(node.slice))
                return self.call(OF_ONE_NUMBER[cls], item)
        return self.call(containers.get_item, self.visit(node.value), self.visit(node.slice))

    def visit_Slice(self, node: ast.Slice) -> ast.expr:
        """a:b:c"""
        ends = [node.lower, node.upper, *([node.step] if node.step else [])]
        given = (self.bound(end) if end else ast.Constant(None) for end in ends)
        return self.call(slice, *given)

    def bound(self, node: ast.expr) -> ast.expr:
        """An int that says where a slice or a range begins or ends."""
        return self.call(containers.bound, self.visit(node))

    def visit_Tuple(self, node: ast.Tuple) -> ast.expr:
        """(a, b)"""
        return ast.Tuple(list(map(self.visit, node.elts)), ast.Load())

    def visit_List(self, node: ast.List) -> ast.expr:
        """[a, b]"""
        return ast.List(list(map(self.visit, node.elts)), ast.Load())

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        """[a for b in c if d], whose variables get names of their own."""
        outer = self.variables
        loops: list[ast.comprehension] = []
        for loop in node.generators:
            source = self.looped_over(loop.iter)
            if not loops:
                names = (each.id for loop in node.generators for each in stored(loop.target))
                self.variables = outer | {name: self.fresh() for name in names}
            target = self._pattern(loop.target)
            loops.append(ast.comprehension(target, source, list(map(self.visit, loop.ifs)), 0))
        made = ast.ListComp(self.visit(node.elt), loops)
        self.variables = outer
        return made

    def _pattern(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Tuple | ast.List):
            return ast.Tuple(list(map(self._pattern, node.elts)), ast.Store())
        if not isinstance(node, ast.Name):
            self.generic_visit(node)
        self.surely_set.add(self.variables[node.id])
        return ast.Name(self.variables[node.id], ast.Store())

    def looped_over(self, node: ast.expr) -> ast.expr:
        """What a loop takes its items from. Only here can zip() and enumerate() stand."""
        if isinstance(node, ast.Call) and not node.keywords:
            function = self.value_of(node.func)
            if function is zip and node.args:
                return self.call(zip, *map(self.looped_over, node.args))
            if function is enumerate and node.args:
                first, *start = node.args
                return self.call(enumerate, self.looped_over(first), *map(self.bound, start))
        return self.call(containers.iterable, self.visit(node))


def stored(node: ast.AST) -> list[ast.Name]:
    """The names that a statement or a target assigns to, outside comprehensions."""
    if isinstance(node, ast.Name):
        return [node] if isinstance(node.ctx, ast.Store) else []
    children = [] if isinstance(node, ast.ListComp) else ast.iter_child_nodes(node)
    return [name for child in children for name in stored(child)]


def _negated(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Constant):
        return ast.Constant(not node.value)
    return ast.IfExp(node, ast.Constant(False), ast.Constant(True))
