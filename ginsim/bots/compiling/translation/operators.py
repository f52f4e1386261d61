"""Python's operators, truth, subscripts and loops, for values of any kind."""

import enum
import operator
from abc import ABC
from collections.abc import Callable
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins import sequences
from ginsim.bots.compiling.stand_ins.primitives import is_fixed, is_named, is_tuple
from ginsim.bots.compiling.translation.attributes import Attributes
from ginsim.bots.compiling.translation.classes import MISSING, class_of, member, real_class, shown
from ginsim.bots.compiling.translation.constants import is_plain_class, is_settled
from ginsim.bots.compiling.translation.routines import Routine
from ginsim.jit.exact import values
from ginsim.jit.exact.arithmetic import SIGNS, Operator, on_numbers
from ginsim.jit.exact.code import VARIES, Value
from ginsim.jit.exact.kinds import BOOL, INT, INTS, Array, Choice, Number, Object, members

_REFLECTED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq", "ne": "ne"}
_FOLDED_FOR_NUMBERS = (*SIGNS, operator.add, operator.sub, operator.neg)
"""Enough for the lengths of tuples, and for tests of a bot's switches."""


class Operators(Attributes, ABC):
    """The translator's layer for operators."""

    def folded(self, function: Callable[..., Any], *given: Value, **named: Value) -> Value | None:
        """A pure function's result, if Python can work it out now and it can't change."""
        if not all(is_settled(each.known) for each in [*given, *named.values()]):
            return None
        try:
            result = function(
                *(each.known for each in given), **{k: v.known for k, v in named.items()}
            )
        except Exception:
            self.trip()
        if not is_settled(result):
            return None
        return self.literal(self.program.made.setdefault((repr(result), _ids(result)), result))

    def as_number(self, value: Value) -> Value:
        """A member of an IntEnum as its int. Any other value stays as it is."""
        if isinstance(value.known, enum.IntEnum) and is_settled(value.known):
            return self.literal(int(value.known))
        return value

    def unary(self, function: Operator, operand: Value) -> Value:
        """-a, +a, ~a or abs(a)"""

        def one(value: Value) -> Value:
            if not isinstance((value := self.as_number(value)).kind, Number):
                return self.call_special(value, f"__{function.__name__}__")
            return self._on_numbers(function, value)

        return self.each(operand, one)

    def _on_numbers(self, function: Operator, *given: Value) -> Value:
        small = all(
            type(each.known) in (bool, int, float) and abs(each.known) < 1e18 for each in given
        )
        if small and function in _FOLDED_FOR_NUMBERS:
            return self.literal(function(*(each.known for each in given)))
        return self.apply(lambda *kinds: on_numbers(function, *kinds), *given)

    def binary(
        self, function: Operator, left: Value, right: Value, in_place: bool = False
    ) -> Value:
        """a + b, a += b or a < b"""

        def families(a: Value, b: Value) -> Value:
            if function in (operator.eq, operator.ne) and is_named(a.kind) and is_named(b.kind):
                same = self.identical(a, b)
                return same if function is operator.eq else self.negated(same)
            return self.each_of([a, b], lambda a, b: self._binary(function, a, b, in_place))

        return self.each(left, lambda a: self.each(right, lambda b: families(a, b), False), False)

    def _binary(self, function: Operator, left: Value, right: Value, in_place: bool) -> Value:
        left, right = self.as_number(left), self.as_number(right)
        numbers = [isinstance(each.kind, Number) for each in (left, right)]
        if all(numbers):
            return self._on_numbers(function, left, right)
        if result := self.folded(function, left, right):
            return result
        for one, other in (left, right), (right, left):
            if issubclass(class_of(one), np.generic) and not isinstance(other.kind, Array | Choice):
                if function is operator.mul and real_class(other) is list and class_of(one) in INTS:
                    continue
                self.refuse(f"this operation on {shown(left)} and {shown(right)}")
        name = function.__name__.rstrip("_")
        first, second = class_of(left), class_of(right)
        reflected = f"__{_REFLECTED.get(name, 'r' + name)}__"
        tries = [(left, f"__{name}__", right), (right, reflected, left)]
        if first is second and name not in _REFLECTED:
            tries.pop()
        elif first in second.__mro__[1:] and is_plain_class(first):
            overrides = member(first, reflected) is not member(second, reflected)
            tries = tries[::-1] if overrides or name in _REFLECTED else tries
        tries = [(left, f"__i{name}__", right)] * in_place + tries
        return self._first_of(function, tries, left, right)

    def _first_of(self, function: Operator, tries: list[Any], left: Value, right: Value) -> Value:
        """Asks each operand's method in turn, as Python does, until one is implemented."""
        if not tries:
            if function not in (operator.eq, operator.ne):
                self.trip()
            same = self.identical(left, right)
            return same if function is operator.eq else self.negated(same)
        (owner, name, other), *rest = tries
        # A number's or a constant's own method would only say that it doesn't know the other.
        is_idle = isinstance(owner.kind, Number) or (is_named(owner.kind) and name != "__mod__")
        is_idle &= not (
            type(owner.known) is str and isinstance(other.kind, Number) and "mul" in name
        )
        if name == "__ne__" and not is_idle and member(class_of(owner), name) is MISSING:
            return self.negated(self.truth(self._binary(operator.eq, left, right, False)))
        if is_idle or not (found := self.special(owner, name)):
            return self._first_of(function, rest, left, right)
        return self.without(
            self.run(found, owner, other),
            self.literal(NotImplemented),
            lambda: self._first_of(function, rest, left, right),
        )

    def identical(self, left: Value, right: Value) -> Value:
        """a is b, or a == b for two texts"""

        def families(a: Value, b: Value) -> Value:
            first, second = a.kind, b.kind
            if isinstance(first, Choice) and isinstance(second, Choice):
                if not first.labels & second.labels or len(first.labels | second.labels) == 1:
                    return self.literal(first == second)
            elif (
                isinstance(first, Choice)
                or isinstance(second, Choice)
                or (class_of(a) is not class_of(b) and not (is_tuple(a.kind) and is_tuple(b.kind)))
            ):
                return self.literal(False)
            elif first in (BOOL, INT):
                return self.run(sequences.same_int, a, b)
            elif not isinstance(first, Object) or is_tuple(a.kind):
                self.refuse(f"`is` on {shown(a)}")
            return self.equal_ints(self.apply(values.bits, a), self.apply(values.bits, b))

        return self.each(left, lambda a: self.each(right, lambda b: families(a, b), False), False)

    def negated(self, test: Value) -> Value:
        """`not`, of a bool."""
        if test.known is not VARIES:
            return self.literal(not test.known)
        return self.apply(values.negated, test)

    def truth(self, value: Value) -> Value:
        """bool(a)"""

        def one(each: Value) -> Value:
            if is_settled(each.known):
                return self.literal(bool(each.known))
            if isinstance(each.kind, Number):
                return each if each.kind == BOOL else self.apply(values.is_true, each)
            if own := self.special(each, "__bool__"):
                return self.each(
                    self.run(own, each), lambda r: r if r.kind == BOOL else self.trip()
                )
            if self.special(each, "__len__"):
                return self.truth(self.length(each))
            return self.literal(True)

        return self.each(value, one)

    def length(self, value: Value) -> Value:
        """len(a)"""

        def one(each: Value) -> Value:
            if is_fixed(each.kind):
                return self.literal(self.count(each))
            size = self.folded(len, each) or self.call_special(each, "__len__")
            return self.run(sequences.length, size) if is_plain_class(class_of(each)) else size

        return self.each(value, one)

    def get_item(self, owner: Value, key: Value) -> Value:
        """a[b]"""

        def one(each: Value) -> Value:
            if is_fixed(each.kind) and is_settled(key.known):
                try:
                    at = range(self.count(each))[key.known]
                except (IndexError, TypeError, ValueError):
                    self.trip()
                if isinstance(at, int):
                    return self.part(each, at)
                return self.pack([self.part(each, index) for index in at])
            found = self.folded(operator.getitem, each, key) if key.known is not VARIES else None
            return found or self.call_special(each, "__getitem__", key)

        return self.each(owner, one)

    def contains(self, items: Value, item: Value) -> Value:
        """item in items"""

        def one(each: Value) -> Value:
            if type(each.known) is str:
                return self.each(
                    item, lambda i: self.folded(operator.contains, each, i) or self.trip()
                )
            if found := self.folded(operator.contains, each, item):
                return found
            own = self.special(each, "__contains__") or sequences.contains
            return self.truth(self.run(own, each, item))

        return self.each(items, one)

    def iterable(self, items: Value) -> Value:
        """What a loop takes its steps from. For a user's object, that is what `__iter__` gives."""

        def is_own(value: Value) -> bool:
            return isinstance(value.kind, Object) and is_plain_class(class_of(value))

        if not any(is_own(Value(kind)) for kind in members(items.kind)):
            return items
        return self.each(items, lambda one: self._own_iterator(one) if is_own(one) else one, False)

    def _own_iterator(self, owner: Value) -> Value:
        if not (found := self.special(owner, "__iter__")):
            return owner
        return self.run(sequences.iterator, self.run(found, owner))

    def next_of(self, items: Value, cursor: Value) -> Value:
        """One step of a loop: None at the end, or else an item and the next cursor."""

        def one(each: Value) -> Value:
            if isinstance(each.kind, Object) and isinstance(each.kind.cls, Routine):
                return self.enter_routine(each.kind.cls, [each], resumes=True)
            if (own := member(class_of(each), "__step__")) is not MISSING:
                return self.run(own, each, cursor)
            if not (self.special(each, "__iter__") or self.special(each, "__getitem__")):
                self.trip()
            return self.refuse(f"a loop over {shown(each)}")

        return self.each(items, one)


def _ids(value: object) -> object:
    """Tells apart the classes and members that have one `repr`."""
    if type(value) is tuple:
        return tuple(map(_ids, value))
    return id(value) if isinstance(value, type | enum.Enum) else type(value)
