"""Translates the statements of rewritten Python, and with them a whole instance."""

import ast
import contextlib
from collections.abc import Callable
from typing import Any

from ginsim.bots.compiling.stand_ins import sequences
from ginsim.bots.compiling.stand_ins.primitives import is_fixed
from ginsim.bots.compiling.translation.expressions import OPERATORS, Expressions
from ginsim.bots.compiling.translation.flow import UNSET, DeadEndError, Edge
from ginsim.bots.compiling.translation.instances import Instance, Program
from ginsim.bots.compiling.translation.names import OUTER
from ginsim.bots.compiling.translation.syntax import bound_in
from ginsim.jit.exact import heap
from ginsim.jit.exact.code import VARIES, Block, Jump, Value
from ginsim.jit.exact.kinds import NEVER, Object, unify

_STATE, _FINISHED = "place to resume at", -1


def translate(program: Program, instance: Instance) -> None:
    """Writes an instance's code, as often as it takes for its loops' variables to settle."""
    stale = True
    while stale:
        translator = Statements(program, instance)
        with contextlib.suppress(DeadEndError):
            translator.translate()
        stale = translator.stale


class Statements(Expressions):
    """The translator's last layer."""

    def translate(self) -> None:
        """The whole routine."""
        routine, instance = self.routine, self.instance
        self._loops: list[tuple[list[Edge], list[Edge]]] = []
        given = [
            own if wanted.known is VARIES else wanted
            for own, wanted in zip(self.block.parameters, instance.arguments, strict=True)
        ]
        if instance.resumes:
            self._resume(given[0])
            return
        instance.code.frees = routine.is_users
        instance.code.rare = hasattr(routine.function, "rare")
        self.frame = outer = given.pop() if routine.outer else self.literal(None)
        if routine.has_frame:
            self.frame = self.apply(heap.new_object(self.made_here(routine)))
            self.apply(heap.set_field(OUTER), self.frame, outer)
        for name, value in zip(routine.signature.parameters, given, strict=True):
            self.write_own(name, value)
        if routine.is_generator:
            self.write_own(_STATE, self.literal(0))
            self._leave(self.frame)
        self.statements(routine.body)
        self.visit_Return(ast.Return())

    def _resume(self, frame: Value) -> None:
        """A generator's body, which starts by going to the place where it last stopped."""
        self.frame, start = frame, self.block
        state = self.apply(heap.get_field(_STATE), frame)
        self._places: list[Block] = [Block()]
        self.enter(self._places[0], {})
        for name in self.routine.signature.parameters:
            self.mark_set(name)
        with contextlib.suppress(DeadEndError):
            self.statements(self.routine.body)
            self.visit_Return(ast.Return())
        start.end = Jump(dispatch := Block())
        self.enter(dispatch, {})
        for number, place in enumerate(self._places):
            ((yes, _),), (no,) = self.split(self.equal_ints(state, self.literal(number)))
            yes.end, self.block = Jump(place), no[0]
        self._leave(self.literal(None))

    def _leave(self, result: Value) -> None:
        code = self.instance.code
        if (wider := self.checked(unify, code.result, result.kind)) != code.result:
            code.result = wider
            Object.changes += code.recursive
        self.block.end = result
        raise DeadEndError

    def statements(self, body: list[ast.stmt]) -> None:
        """One after another, as far as they can be reached."""
        for statement in body:
            self.visit(statement)

    def visit_Pass(self, node: ast.stmt) -> None:
        """A statement that does nothing when it runs."""

    visit_Global = visit_Nonlocal = visit_Pass

    def visit_Expr(self, node: ast.Expr) -> None:
        """An expression by itself, or yield."""
        if not isinstance(node.value, ast.Yield):
            self.visit(node.value)
            return
        item = self.visit(node.value.value or ast.Constant(None))
        self.write_own(_STATE, self.literal(len(self._places)))
        with contextlib.suppress(DeadEndError):
            self._leave(self.pack([item, self.literal(0)]))
        self._places.append(Block())
        self.enter(self._places[-1], self.variables)

    def visit_Return(self, node: ast.Return) -> None:
        """return a"""
        result = self.visit(node.value) if node.value else self.literal(None)
        if self.instance.resumes:
            self.write_own(_STATE, self.literal(_FINISHED))
            result = self.literal(None)
        self._leave(result)

    def visit_Raise(self, node: ast.Raise) -> None:
        """Plain Python makes the error, so it may be of any kind."""
        self.trip()

    def visit_Assign(self, node: ast.Assign) -> None:
        """a = b[c] = d"""
        value = self.visit(node.value)
        for target in node.targets:
            self._store(target, value)

    def _target(self, target: ast.expr) -> tuple[Callable[[], Value], Callable[[Value], Any]]:
        """How to read and write a target, whose parts are worked out just once."""
        if isinstance(target, ast.Name):
            return lambda: self.read(target.id), lambda value: self.write(target.id, value)
        assert isinstance(target, ast.Attribute | ast.Subscript)
        owner = self.visit(target.value)
        if isinstance(target, ast.Attribute):
            name = target.attr
            return lambda: self.attribute(owner, name), lambda v: self.set_attribute(owner, name, v)
        key = self.visit(target.slice)
        return (
            lambda: self.get_item(owner, key),
            lambda value: self.call_special(owner, "__setitem__", key, value),
        )

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        """a[b] += c"""
        read, write = self._target(node.target)
        write(self.binary(OPERATORS[type(node.op)], read(), self.visit(node.value), in_place=True))

    def visit_Delete(self, node: ast.Delete) -> None:
        """del a[b]"""
        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                self.refuse("del, except of an item")
            self.call_special(self.visit(target.value), "__delitem__", self.visit(target.slice))

    def _store(self, target: ast.expr, value: Value) -> None:
        if not isinstance(target, ast.Tuple):
            self._target(target)[1](value)
            return
        targets = target.elts
        star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)

        def key(at: int) -> int | slice:
            from_end = at - len(targets)
            if at == star:
                return slice(at, from_end + 1 or None)
            return at if star is None or at < star else from_end

        def unpacked(whole: Value) -> Value:
            if star is None and is_fixed(whole.kind):
                fits = self.count(whole) == len(targets)
                return self.pack(self.parts(whole)) if fits else self.trip()
            least, exact = len(targets) - (star is not None), self.literal(star is None)
            items = self.run(sequences.unpacked, whole, self.literal(least), exact)
            keys = [self.literal(key(at)) for at in range(len(targets))]
            return self.pack([self.get_item(items, each) for each in keys])

        for each, part in zip(targets, self.parts(self.each(value, unpacked)), strict=True):
            self._store(each.value if isinstance(each, ast.Starred) else each, part)

    def visit_If(self, node: ast.If) -> None:
        """A branch that a global switches off, as `if DEBUG:` does, may hold anything."""
        yes, no = self.test(node.test)
        ways = self.follow(yes, lambda: self.statements(node.body))
        self.result_of(ways + self.follow(no, lambda: self.statements(node.orelse)))

    def visit_While(self, node: ast.While) -> None:
        """while a"""
        self._loop(node, bound_in(node), lambda: self.test(node.test))

    def visit_For(self, node: ast.For) -> None:
        """for a in b"""
        source, cursor = f"items of {id(node)}", f"cursor of {id(node)}"
        if isinstance(node.iter, ast.Call):
            items = self.visit_Call(node.iter, looped_over=True)
        else:
            items = self.visit(node.iter)
        self.write_own(source, self.iterable(items))
        self.write_own(cursor, self.literal(0))

        def advance() -> tuple[list[Edge], list[Edge]]:
            step = self.next_of(self.read_own(source), self.read_own(cursor))
            end = self.literal(None)
            over, more = self.split(self.identical(step, end))

            def take() -> None:
                item, after = self.parts(self.without(step, end, self.trip))
                self.write_own(cursor, after)
                self._store(node.target, item)

            return self.follow(more, take), over

        self._loop(node, bound_in(node) | {cursor}, advance)

    def _loop(
        self,
        node: ast.For | ast.While,
        changed: set[str],
        advance: Callable[[], tuple[list[Edge], list[Edge]]],
    ) -> None:
        kinds, entry = self.instance.loops.setdefault(node, {}), self.edge()
        names = [
            name
            for name in sorted(changed)
            if not self.is_cell(name) and (name in self.variables or name in self.instance.doubtful)
        ]
        for name in names:
            first = self.variables.get(name, UNSET)
            kinds[name] = self.checked(unify, kinds.get(name, NEVER), first.kind)
        head = Block([Value(kinds[name]) for name in names])
        self.enter(head, self.variables | dict(zip(names, head.parameters, strict=True)))
        self._loops.append(([], []))
        ways: list[list[Edge]] = []
        self.follow([self.edge()], lambda: ways.extend(advance()))
        more, over = ways or ([], [])
        again = self.follow(more, lambda: self.statements(node.body))
        breaks, continues = self._loops.pop()
        for block, variables in [entry, *again, *continues]:
            block.end = Jump(head, given := [variables.get(name, UNSET) for name in names])
            for name, value in zip(names, given, strict=True):
                wider = self.checked(unify, kinds[name], value.kind)
                self.stale |= wider != kinds[name]
                kinds[name] = wider
        ends = self.follow(over, lambda: self.statements(node.orelse))
        self.result_of(ends + [each for way in breaks for each in self.follow([way], lambda: None)])

    def visit_Break(self, node: ast.Break) -> None:
        """break"""
        self._loops[-1][0].append(self.edge())
        raise DeadEndError

    def visit_Continue(self, node: ast.Continue) -> None:
        """continue"""
        self._loops[-1][1].append(self.edge())
        raise DeadEndError
