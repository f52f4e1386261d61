"""Reads and writes attributes, finds methods, and makes objects."""

import enum
import functools
import inspect
import logging
from abc import ABC
from collections.abc import Mapping, Sequence
from types import MemberDescriptorType, ModuleType
from typing import Any, NoReturn

import numpy as np

from ginsim.bots.compiling.stand_ins.primitives import STAND_INS, is_stand_in
from ginsim.bots.compiling.translation.classes import MISSING, class_of, member, real_class, shown
from ginsim.bots.compiling.translation.constants import Method, is_named_tuple, is_plain_class
from ginsim.bots.compiling.translation.functions import Functions
from ginsim.bots.user_code import is_users_class
from ginsim.jit.exact import borders, heap
from ginsim.jit.exact.code import Value
from ginsim.jit.exact.kinds import Choice, Foreign, Object, Tuple


class Attributes(Functions, ABC):
    """The translator's layer for attributes."""

    def attribute(self, owner: Value, name: str) -> Value:
        """owner.name"""
        return self.each(owner, lambda one: self._attribute(one, name))

    def _attribute(self, owner: Value, name: str) -> Value:
        kind, cls = owner.kind, class_of(owner)
        if name == "__class__":
            return self.run(type, owner)
        found = self.checked(member, cls, name)
        if isinstance(kind, Foreign) and borders.has_member(kind, name, not self.routine.is_users):
            if borders.is_method(kind, name):
                return self.pack([owner], Method(name))
            return self.apply(self.program.borders.member(name), owner)
        if isinstance(kind, Choice) and (own := self._of_constant(owner, name, found)):
            return own
        # A stand-in's fields aren't the attributes of what it stands for.
        visible = not (is_stand_in(cls) and self.routine.is_users)
        fields = ("start", "stop", "step") if cls is slice else getattr(cls, "_fields", ())
        if isinstance(kind, Tuple) and visible and name in fields:
            return self.part(owner, fields.index(name))
        if isinstance(kind, Object) and visible and not isinstance(found, property):
            if not is_stand_in(cls):
                return self.field(owner, name, lambda: self.bound(owner, name, found))
            if found is MISSING or name in kind.fields:
                return self.apply(heap.get_field(name), owner)
        if not visible and not hasattr(real_class(owner), name):
            self.trip()
        return self.bound(owner, name, found)

    def _of_constant(self, owner: Value, name: str, found: Any) -> Value | None:
        value = owner.known
        if isinstance(value, ModuleType):
            if name in vars(value):
                return self.read_global(vars(value), name)
            return self.constant(getattr(value, name)) if hasattr(value, name) else self.trip()
        if isinstance(value, type):
            cls = STAND_INS.get(value, value)
            found = self.checked(member, cls, name) if isinstance(cls, type) else MISSING
            if isinstance(found, classmethod):
                return self.pack([owner], Method(found.__func__))
            if inspect.isfunction(found):
                return self.literal(found)
            return self.constant(getattr(value, name)) if hasattr(value, name) else self.trip()
        if type(value) is str and hasattr(str, name):
            return self.pack([owner], Method(getattr(str, name)))
        if type(value) is logging.Logger and callable(getattr(value, name, None)):
            return self.pack([owner], Method(getattr(logging.Logger, name)))
        is_code = inspect.isfunction(found) or isinstance(found, property | classmethod)
        if isinstance(value, enum.Enum | np.dtype) and not is_code and hasattr(value, name):
            return self.constant(getattr(value, name))
        return None

    def bound(self, owner: Value, name: str, found: Any) -> Value:
        """A member of a value's class, as that value's attribute."""
        if found is MISSING:
            self.lacks(owner, name)
        if isinstance(found, property):
            return self.run(found.fget, owner)
        if isinstance(found, staticmethod):
            return self.literal(found.__func__)
        if isinstance(found, classmethod):
            return self.pack([self.literal(real_class(owner))], Method(found.__func__))
        if isinstance(found, MemberDescriptorType):
            self.trip()  # A slot that isn't set.
        if isinstance(found, functools.cached_property):
            self.set_attribute(owner, name, made := self.run(found.func, owner), direct=True)
            return made
        if inspect.isfunction(found):
            return self.pack([owner], Method(found))
        if hasattr(type(found), "__get__"):
            self.refuse(f".{name}, which is a {type(found).__name__}")
        return self.constant(found)

    def lacks(self, owner: Value, name: str) -> NoReturn:
        """Ends at an attribute that compiled code doesn't have. Python may not have it either."""
        is_opaque = isinstance(owner.kind, Choice) and hasattr(owner.known, name)
        if is_opaque or hasattr(real_class(owner), name) or isinstance(owner.kind, Foreign):
            self.refuse(f"{_USES.get(name, f'.{name} of')} {shown(owner)}")
        self.trip()

    def special(self, owner: Value, name: str) -> Any:
        """A method such as `__len__` of a value of one family, or None if Python has none."""
        found = self.checked(member, class_of(owner), name)
        if found is not MISSING:
            return found or self.trip()
        real = real_class(owner)
        if any(name in vars(base) for base in real.__mro__[:-1]):
            self.lacks(owner, name)
        return None

    def call_special(self, owner: Value, name: str, *arguments: Value) -> Value:
        """Calls such a method."""
        return self.each(
            owner, lambda one: self.run(self.special(one, name) or self.trip(), one, *arguments)
        )

    def set_attribute(self, owner: Value, name: str, value: Value, direct: bool = False) -> Value:
        """owner.name = value. With `direct`, a class's own `__setattr__` is passed over."""

        def one(each: Value) -> Value:
            cls = class_of(each)
            if not isinstance(each.kind, Object) or (is_stand_in(cls) and self.routine.is_users):
                is_global = isinstance(each.kind, Choice) and each.known is not None
                self.refuse("a change to a global" if is_global else "assigning to this attribute")
            if not direct and (own := self.checked(member, cls, "__setattr__")) is not MISSING:
                return self.run(own, each, self.literal(name), value)
            if isinstance(found := self.checked(member, cls, name), property):
                return self.run(found.fset or self.trip(), each, value)
            if not (cls.__dictoffset__ or isinstance(found, MemberDescriptorType)):
                self.trip()
            return self.apply(heap.set_field(name), each, value)

        return self.each(owner, lambda each: self.trip() if each.known is None else one(each))

    def construct(
        self, cls: type, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        """Calls a class."""
        if is_stand_in(cls) and hasattr(cls, "_fields"):
            return self.pack(arguments, cls)
        if is_named_tuple(cls):
            try:
                bound = inspect.signature(cls).bind(*arguments, **keywords)
            except TypeError:
                self.trip()
            bound.apply_defaults()
            return self.pack(list(map(self.as_value, bound.arguments.values())), cls)
        if not (is_stand_in(cls) or is_plain_class(cls)):
            own = ", which builds on a library's or is too dynamic" * is_users_class(cls)
            self.refuse(
                f"the class {cls.__name__}{own}" if own else f"this call to {cls.__name__}()"
            )
        made = self.apply(heap.new_object(self.made_here(cls)))
        start = self.checked(member, cls, "__init__")
        if inspect.isabstract(cls) or (start is MISSING and (arguments or keywords)):
            self.trip()
        if start is not MISSING:
            result = self.call(self.literal(start), made, *arguments, **keywords)
            self.each(result, lambda one: one if one.known is None else self.trip())
        return made


_USES = {
    "__getitem__": "a subscript of",
    "__setitem__": "assigning to an item of",
    "__iter__": "a loop over",
    "__len__": "len() of",
    "__bool__": "the truth of",
    "__hash__": "a key that is",
    "__call__": "a call to",
}
