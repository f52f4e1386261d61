"""The functions that ask about a value's class or attributes, which the translator answers."""

import inspect
import operator
from abc import ABC
from collections.abc import Callable
from types import GeneratorType
from typing import Any

from ginsim.bots.compiling.stand_ins import primitives
from ginsim.bots.compiling.stand_ins.primitives import is_stand_in
from ginsim.bots.compiling.translation.classes import MISSING, class_of, member, real_class
from ginsim.bots.compiling.translation.operators import Operators
from ginsim.jit.exact import heap
from ginsim.jit.exact.code import VARIES, Value
from ginsim.jit.exact.kinds import Buffer, Choice, Object

_BINARY = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor matmul eq ne lt le gt ge"


class BuiltIns(Operators, ABC):
    """The translator's layer for those, and for the primitives of the stand-ins."""

    def own_call(self, function: Any) -> Callable[..., Value] | None:
        """The translator's own method for a function that has one."""
        name = getattr(function, "__name__", "")
        if name in _BINARY.split() and function is getattr(operator, name):
            return lambda left, right: self.binary(function, left, right)
        if function in (operator.neg, operator.pos, operator.invert, abs):
            return lambda operand: self.unary(function, operand)
        method = _OWN.get(function)
        return method and getattr(self, method)  # type: ignore[return-value]

    def _type(self, value: Value) -> Value:
        return self.each(value, lambda one: self.literal(real_class(one)))

    def _isinstance(self, value: Value, classes: Value) -> Value:
        def one(each: Value, wanted: Value) -> Value:
            if wanted.known is VARIES:
                self.refuse("isinstance() with classes that vary")
            if self.routine.is_users and class_of(each) is GeneratorType:
                self.refuse("isinstance() of an iterator")
            found = {real_class(each), class_of(each)}
            try:
                return self.literal(any(issubclass(cls, wanted.known) for cls in found))
            except TypeError:
                self.refuse("isinstance() with these classes")

        return self.each_of([value, classes], one)

    def _name(self, name: Value) -> str:
        return name.known if type(name.known) is str else self.trip()

    def _hasattr(self, owner: Value, name: Value) -> Value:
        def one(each: Value, text: Value) -> Value:
            kind, cls, key = each.kind, class_of(each), self._name(text)
            found = self.checked(member, cls, key)
            if isinstance(found, property) or cls.__module__.startswith("ginsim.jit"):
                self.refuse("hasattr() of this attribute")
            is_field = found is MISSING or inspect.ismemberdescriptor(found)
            if isinstance(kind, Object) and is_field and not is_stand_in(cls):
                is_set = key in kind.fields and self.apply(heap.has_field(key), each)
                return is_set or self.literal(hasattr(object, key))
            return self.literal(
                hasattr(each.known if isinstance(kind, Choice) else real_class(each), key)
            )

        return self.each_of([owner, name], one)

    def _getattr(self, owner: Value, name: Value, default: Value | None = None) -> Value:
        def read() -> Value:
            return self.each(name, lambda text: self.attribute(owner, self._name(text)))

        return self.branch(self._hasattr(owner, name), read, lambda: default) if default else read()

    def _setattr(self, owner: Value, name: Value, value: Value, direct: bool = False) -> Value:
        return self.each(
            name, lambda text: self.set_attribute(owner, self._name(text), value, direct)
        )

    def _set_directly(self, owner: Value, name: Value, value: Value) -> Value:
        return self._setattr(owner, name, value, True)

    def _truth(self, value: Value | None = None) -> Value:
        return self.truth(value) if value else self.literal(False)

    def _buffer(self, count: Value, zeroed: Value | None = None) -> Value:
        return self.apply(heap.new_buffer(self.made_here(Buffer), bool(zeroed)), count)

    def _root(self, fresh: Value | None = None) -> Value:
        return self.apply((heap.new_root if fresh else heap.root)(self.program.root))

    def _refuse(self, what: Value) -> Value:
        self.refuse(what.known)

    def _is_known(self, value: Value) -> Value:
        return self.literal(value.known is not VARIES)

    def _own_method(self, owner: Value, name: Value) -> Value:
        return self.each(owner, lambda one: self.literal(self.special(one, name.known)))


_OWN: dict[Any, str] = {
    len: "length",
    bool: "_truth",
    type: "_type",
    isinstance: "_isinstance",
    hasattr: "_hasattr",
    getattr: "_getattr",
    setattr: "_setattr",
    object.__setattr__: "_set_directly",
    operator.getitem: "get_item",
    primitives.buffer: "_buffer",
    primitives.root: "_root",
    primitives.is_known: "_is_known",
    primitives.refuse: "_refuse",
    primitives.iterable: "iterable",
    primitives.next_of: "next_of",
    primitives.own_method: "_own_method",
}
