"""The translator's first layer: operations, branches, and the variables where those meet."""

import contextlib
import operator
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn

from ginsim.bots.compiling.translation.constants import LONGEST_TUPLE
from ginsim.bots.compiling.translation.instances import Instance, Program, Refusal
from ginsim.bots.tracebacks import place_in_text
from ginsim.jit.exact import values
from ginsim.jit.exact.arithmetic import on_numbers
from ginsim.jit.exact.code import VARIES, Block, Branch, Jump, Step, Value
from ginsim.jit.exact.kinds import (
    INT,
    NEVER,
    Choice,
    Kind,
    Object,
    Operation,
    TripError,
    Union,
    UnsureError,
    choice,
    common,
    label,
    labelled,
    members,
)

Variables = dict[str, Value]
Edge = tuple[Block, Variables]
"""A block that has no end yet, and the variables there."""
Then = Callable[[], Value]

UNSET = Value(choice(object()))
RESULT = "result of a branch"

_MOST_CHOICES = 128


class DeadEndError(Exception):
    """No code can follow what has just been translated."""


class Flow:
    """Writes the blocks of one instance."""

    def __init__(self, program: Program, instance: Instance) -> None:
        self.program, self.instance, self.routine = program, instance, instance.routine
        self.variables: Variables = {}
        self.line = self.routine.function.__code__.co_firstlineno
        self.site: Hashable = None
        """The node that is being translated."""
        self.stale = False
        """Whether it has learnt something that changes what it has already written."""
        instance.code.blocks, instance.refusal = [], None
        self.enter(Block([Value(each.kind) for each in instance.arguments]), {})

    def enter(self, block: Block, variables: Variables) -> None:
        """Goes on writing in a new block."""
        self.instance.code.blocks.append(block)
        self.block, self.variables = block, variables

    def trip(self) -> NoReturn:
        """Leaves this case to plain Python, as it does any in which Python raises an error."""
        self.block.place = self._place
        raise DeadEndError

    @property
    def _place(self) -> int:
        file = self.routine.function.__code__.co_filename
        return self.program.found.number_of(file, self.line) if self.routine.is_users else 0

    def note(self, refusal: Refusal) -> None:
        """Keeps the first refusal. It counts only if the last round still meets it."""
        if not refusal.place and self.routine.is_users:
            refusal = Refusal(refusal.what, (self.routine.function.__code__.co_filename, self.line))
        self.instance.refusal = self.instance.refusal or refusal

    def refuse(self, what: str) -> NoReturn:
        """Gives up. `what` completes "ginsim doesn't compile"."""
        self.note(Refusal(what, None))
        raise DeadEndError

    def checked(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """Calls something in `jit/exact/`, which may refuse."""
        try:
            return work(*arguments)
        except TripError:
            self.trip()
        except UnsureError as error:
            files = {each.py_func.__code__.co_filename for each in self.program.found.dispatchers}
            self.note(Refusal(error.args[0], place_in_text(str(error.args[-1]), files)))
            self.trip()

    def literal(self, value: object) -> Value:
        """A constant as it stands."""
        return Value(self.checked(self.program.images.kind_of, value), value)

    def apply(self, operation: Operation, *arguments: Value) -> Value:
        """Writes one operation."""
        kind, emit = self.checked(operation, *(each.kind for each in arguments))
        return self.step(kind, emit, arguments)

    def step(self, kind: Kind, emit: Callable[..., Any], arguments: Sequence[Value]) -> Value:
        """The same, once its result's kind is known."""
        if kind == NEVER:
            self.trip()
        self.program.steps += 1
        self.block.steps.append(Step(result := Value(kind), emit, arguments, self._place))
        return result

    def made_here(self, cls: object) -> Object:
        """The kind of the objects of a class that this place in the code makes."""
        key = self.site, cls
        return self.instance.sites.get(key) or self.instance.sites.setdefault(key, Object(cls))

    def pack(self, items: Sequence[Value], cls: Any = tuple) -> Value:
        """A Tuple."""
        known = [each.known for each in items]
        if len(items) <= LONGEST_TUPLE and not any(each is VARIES for each in known):
            if cls is tuple:
                return self.literal(tuple(known))
            if cls is slice:
                return self.literal(slice(*known))
        return self.apply(values.pack(cls), *items)

    def part(self, whole: Value, index: int) -> Value:
        """An item of a Tuple."""
        if isinstance(known := whole.known, slice):
            known = known.start, known.stop, known.step
        if isinstance(known, tuple):
            return self.literal(known[index])
        return self.apply(values.part(index), whole)

    def count(self, whole: Any) -> int:
        """How many items it has."""
        return len(whole.kind.items)

    def parts(self, whole: Any) -> list[Value]:
        """All of its items."""
        return [self.part(whole, index) for index in range(self.count(whole))]

    def edge(self) -> Edge:
        """Leaves the block, to be joined to others later."""
        return self.block, self.variables

    def join(self, edges: Sequence[Edge]) -> None:
        """Goes on where these meet. A variable that some don't set is kept only if it is read."""
        if not edges:
            raise DeadEndError
        names = [
            name
            for name in dict.fromkeys(name for _, each in edges for name in each)
            if name in self.instance.doubtful or all(name in each for _, each in edges)
        ]
        variables, differing = {}, []
        for name in names:
            first, *others = given = [each.get(name, UNSET) for _, each in edges]
            if all(_is_same(first, other) for other in others):
                variables[name] = first
            else:
                variables[name] = Value(self.checked(common, [each.kind for each in given]))
                differing.append(name)
        block = Block([variables[name] for name in differing])
        for source, each in edges:
            source.end = Jump(block, [each.get(name, UNSET) for name in differing])
        self.enter(block, variables)

    def split(self, test: Value) -> tuple[list[Edge], list[Edge]]:
        """The ways on, for when a bool is true and for when it is false."""
        if test.known is not VARIES:
            return ([self.edge()], []) if test.known else ([], [self.edge()])
        yes, no = Block(), Block()
        self.block.end = Branch(test, yes, no)
        self.instance.code.blocks += [yes, no]
        return [(yes, self.variables)], [(no, dict(self.variables))]

    def follow(self, edges: Sequence[Edge], then: Callable[[], Value | None]) -> list[Edge]:
        """Translates something where these meet, and returns the way on from it, if any."""
        with contextlib.suppress(DeadEndError):
            if len(edges) == 1:
                self.block, self.variables = edges[0]
                self._move_to_end()
            else:
                self.join(edges)
            result = then()
            return [(self.block, self.variables | {RESULT: result or UNSET})]
        return []

    def _move_to_end(self) -> None:
        """Keeps the blocks in the order in which their values are made."""
        if self.block is not self.instance.code.blocks[-1]:
            self.block.end = Jump(block := Block())
            self.enter(block, self.variables)

    def result_of(self, edges: Sequence[Edge]) -> Value:
        """Goes on where the ways from `follow` meet, with the value that they have given."""
        if len(edges) == 1:
            self.block, self.variables = edges[0]
            self._move_to_end()
        else:
            self.join(edges)
        return self.variables.pop(RESULT)

    def branch(self, test: Value, yes: Then, no: Then) -> Value:
        """`yes() if test else no()`"""
        if test.known is not VARIES:
            return yes() if test.known else no()
        first, second = self.split(test)
        return self.result_of(self.follow(first, yes) + self.follow(second, no))

    def each(self, value: Value, then: Callable[[Value], Value], single: bool = True) -> Value:
        """Translates something for each family that a value may have.

        With `single`, each constant of a Choice is taken by itself too.
        """
        kind, ways = value.kind, []
        if isinstance(kind, Union):
            cases: list[Any] = members(kind)
        elif single and isinstance(kind, Choice) and len(kind.labels) > 1:
            cases = sorted(kind.labels)
            if len(cases) > _MOST_CHOICES:
                self.refuse(f"a value that may be any of over {_MOST_CHOICES} texts or functions")
        else:
            return then(value)

        def test(case: Any) -> Value:
            if isinstance(case, Kind):
                return self.apply(values.holds(case), value)
            return self.has_label(value, case)

        def one(case: Any) -> Value:
            if isinstance(case, Kind):
                part = self.apply(values.opened(case), value)
            else:
                part = self.literal(labelled[case])
            before = self.instance.refusal
            try:
                return self.each(part, then, single)
            finally:
                if part.known is None:  # The bot has probably ruled this out. If not, it trips.
                    self.instance.refusal = before

        for case in cases[:-1]:
            yes, (no,) = self.split(test(case))
            ways += self.follow(yes, lambda: one(case))  # noqa: B023
            self.block, self.variables = no
            self._move_to_end()
        return self.result_of(ways + self.follow([self.edge()], lambda: one(cases[-1])))

    def each_of(self, given: Sequence[Value], then: Callable[..., Value]) -> Value:
        """The same for each combination of several values."""
        if not given:
            return then()
        first, *rest = given
        return self.each(first, lambda one: self.each_of(rest, lambda *more: then(one, *more)))

    def equal_ints(self, left: Value, right: Value) -> Value:
        """Whether two ints are equal."""
        return self.step(*on_numbers(operator.eq, INT, INT), [left, right])

    def has_label(self, value: Value, number: int) -> Value:
        """Whether a Choice is the constant with this label."""
        return self.equal_ints(self.apply(values.bits, value), self.literal(number))

    def without(self, value: Value, constant: Value, then: Then) -> Value:
        """The value, unless it is this constant. Then something else is translated."""
        number = label(constant.known)

        def one(each: Value) -> Value:
            kind = each.kind
            if not (isinstance(kind, Choice) and number in kind.labels):
                return each
            if len(kind.labels) == 1:
                return then()
            rest = values.cast(Choice(kind.labels - {number}))
            return self.branch(self.has_label(each, number), then, lambda: self.apply(rest, each))

        if not any(isinstance(k, Choice) and number in k.labels for k in members(value.kind)):
            return value
        return self.each(value, one, single=False)


def _is_same(first: Value, second: Value) -> bool:
    return first is second or (first.known is second.known is not VARIES)
