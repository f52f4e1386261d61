"""Translates the expressions of rewritten Python."""

import ast
import operator
from abc import abstractmethod
from typing import Any

from ginsim.bots.compiling.stand_ins import iterators, seats, sequences
from ginsim.bots.compiling.stand_ins.primitives import is_fixed
from ginsim.bots.compiling.translation.calls import Calls
from ginsim.bots.compiling.translation.classes import MISSING, class_of
from ginsim.bots.compiling.translation.flow import Edge
from ginsim.bots.compiling.translation.syntax import Do, Nested
from ginsim.jit.exact.code import Value
from ginsim.jit.exact.kinds import Choice, members
from ginsim.jit.kernels import definition_of

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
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
_SYNTAX: dict[type, str] = {
    **dict.fromkeys((ast.Yield, ast.YieldFrom), "yield as a value"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "an import within a function"),
    ast.ClassDef: "a class within a function",
    ast.Try: "finally",
    ast.With: "with",
}


class Expressions(Calls):
    """The translator's layer for expressions."""

    @abstractmethod
    def statements(self, body: list[ast.stmt]) -> None:
        """Translates statements."""

    def visit(self, node: ast.AST) -> Any:
        """Translates a node, and keeps track of its line."""
        outer = self.line, self.site
        self.line, self.site = getattr(node, "lineno", self.line), node
        try:
            if not (method := getattr(self, f"visit_{type(node).__name__}", None)):
                self.refuse(_SYNTAX.get(type(node), "this kind of Python"))
            return method(node)
        finally:
            self.line, self.site = outer

    def visit_Constant(self, node: ast.Constant) -> Value:
        """A literal, or an object that a rewrite has put in."""
        return self.literal(node.value)

    def visit_Name(self, node: ast.Name) -> Value:
        """a"""
        return self.read(node.id)

    def visit_Do(self, node: Do) -> Any:
        """Statements, and then a value."""
        self.statements(node.body)
        return self.visit(node.value)

    def visit_Nested(self, node: Nested) -> Value:
        """A closure."""
        return self.pack([self.frame, *map(self.visit, node.defaults)], self.routine.inner[node])

    def visit_Attribute(self, node: ast.Attribute) -> Value:
        """a.b, or super().b"""
        match node.value:
            case ast.Call(ast.Name("super"), [], []) if self.read("super").known is super:
                return self._of_super(node.attr)
        return self.attribute(self.visit(node.value), node.attr)

    def _of_super(self, name: str) -> Value:
        if self.routine.outer or not self.routine.signature.parameters:
            self.refuse("super() here")
        below = self.read("__class__").known

        def one(owner: Value) -> Value:
            bases = class_of(owner).__mro__
            if below not in bases:
                self.refuse("super() here")
            found = next(
                (vars(b)[name] for b in bases[bases.index(below) + 1 :] if name in vars(b)), MISSING
            )
            if found is object.__init__:
                return self.literal(sequences.do_nothing)
            return self.bound(owner, name, found)

        return self.each(self.read(next(iter(self.routine.signature.parameters))), one)

    def visit_Subscript(self, node: ast.Subscript) -> Value:
        """a[b]"""
        return self.get_item(self.visit(node.value), self.visit(node.slice))

    def visit_Slice(self, node: ast.Slice) -> Value:
        """a:b:c"""
        ends = node.lower, node.upper, node.step
        return self.pack([self.visit(end) if end else self.literal(None) for end in ends], slice)

    def visit_Tuple(self, node: ast.Tuple) -> Value:
        """(a, b)"""
        return self.pack(list(map(self.visit, node.elts)))

    def visit_BinOp(self, node: ast.BinOp) -> Value:
        """a + b"""
        return self.binary(OPERATORS[type(node.op)], self.visit(node.left), self.visit(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Value:
        """-a, or not a"""
        if isinstance(node.op, ast.Not):
            return self.negated(self.truth(self.visit(node.operand)))
        return self.unary(OPERATORS[type(node.op)], self.visit(node.operand))

    def visit_BoolOp(self, node: ast.BoolOp) -> Value:
        """a and b, as a value"""
        value: Value = self.visit(node.values[0])
        if len(node.values) == 1:
            return value
        yes, no = self.split(self.truth(value))
        stop, go_on = (yes, no) if isinstance(node.op, ast.Or) else (no, yes)
        rest = ast.BoolOp(node.op, node.values[1:])
        ways = self.follow(stop, lambda: value) + self.follow(go_on, lambda: self.visit(rest))
        return self.result_of(ways)

    def test(self, node: ast.expr) -> tuple[list[Edge], list[Edge]]:
        """The ways on, for when an expression is true and for when it is false."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.test(node.operand)[::-1]
        if not isinstance(node, ast.BoolOp):
            return self.split(self.truth(self.visit(node)))
        outer, self.line = self.line, getattr(node, "lineno", self.line)
        stop: list[Edge] = []
        is_or, go_on = isinstance(node.op, ast.Or), [self.edge()]
        for operand in node.values:
            found: list[list[Edge]] = []
            self.follow(go_on, lambda: found.extend(self.test(operand)))  # noqa: B023
            yes, no = found or ([], [])
            stop, go_on = (stop + yes, no) if is_or else (stop + no, yes)
        self.line = outer
        return (stop, go_on) if is_or else (go_on, stop)

    def visit_IfExp(self, node: ast.IfExp) -> Value:
        """a if b else c"""
        yes, no = self.test(node.test)
        ways = self.follow(yes, lambda: self.visit(node.body))
        return self.result_of(ways + self.follow(no, lambda: self.visit(node.orelse)))

    def visit_Compare(self, node: ast.Compare) -> Value:
        """a < b, a is b, or a in b"""
        left, sign, right = self.visit(node.left), node.ops[0], self.visit(node.comparators[0])
        if isinstance(sign, ast.In | ast.NotIn):
            found = self.contains(right, left)
        elif isinstance(sign, ast.Is | ast.IsNot):
            if all(_may_be_text(each) for each in (left, right)):
                self.refuse("`is` on two texts")
            found = self.identical(left, right)
        else:
            return self.binary(OPERATORS[type(sign)], left, right)
        return self.negated(found) if isinstance(sign, ast.NotIn | ast.IsNot) else found

    def visit_Call(self, node: ast.Call, looped_over: bool = False) -> Value:
        """f(a, *b, c=d)"""
        callee = self.visit(node.func)
        if callee.known is print:
            self.trip()  # Plain Python then prints, and just once.
        if looped_over and getattr(definition_of(callee.known), "__name__", "") == "cards":
            callee = self.literal(seats.each_card)  # A loop needs no list.
        if any(keyword.arg is None for keyword in node.keywords):
            self.refuse("** in a call")
        given = [self.visit(e.value if isinstance(e, ast.Starred) else e) for e in node.args]
        named = {str(keyword.arg): self.visit(keyword.value) for keyword in node.keywords}
        starred = [at for at, each in enumerate(node.args) if isinstance(each, ast.Starred)]

        if (
            callee.known is zip
            and starred == [0]
            and len(given) == 1
            and not is_fixed(given[0].kind)
        ):
            return self.call(self.literal(iterators.transposed), *given, **named)

        def spread(*wholes: Value) -> Value:
            arguments = list(given)
            for at, whole in reversed(list(zip(starred, wholes, strict=True))):
                if not is_fixed(whole.kind):
                    self.refuse("* in a call, on anything but a tuple of a fixed length")
                arguments[at : at + 1] = self.parts(whole)
            return self.call(callee, *arguments, **named)

        return self.each_of([given[at] for at in starred], spread)


def _may_be_text(value: Value) -> bool:
    choices = (kind for kind in members(value.kind) if isinstance(kind, Choice))
    return any(type(each) is str for kind in choices for each in kind.values)
