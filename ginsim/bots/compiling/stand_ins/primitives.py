"""What stand-ins are made of, and the lists of what each stands for."""

from collections.abc import Callable
from typing import Annotated, Any, NoReturn, TypeVar

import numpy as np

from ginsim.jit.exact import heap, values
from ginsim.jit.exact.borders import Borders
from ginsim.jit.exact.images import Form
from ginsim.jit.exact.kinds import BOOL, Buffer, Choice, Kind, Object, Operation, Tuple

T = TypeVar("T")

One = Annotated[Any, "The stand-in is translated for each family that this argument may have."]
Fixed = Annotated[Any, "The same, and for its value too if that is a constant."]
_BY_IDENTITY: Any = (object.__eq__,)
Whole = (int, np.integer)

STAND_INS: dict[Any, Any] = {}
"""What is called in place of a function or a class."""
REAL: dict[type, type] = {}
"""The class that each stand-in class passes for."""
METHODS: dict[type, type] = {}
"""For a class whose values the translator holds itself, the class that has its methods."""
FORMS: dict[type, Callable[[Any], Form]] = {}
"""How a constant of each class becomes a stand-in's fields."""


def is_stand_in(value: object) -> bool:
    """Whether a function or a class is of this package."""
    return str(getattr(value, "__module__", "")).startswith(str(__package__))


def stands_for(*originals: Any) -> Callable[[T], T]:
    """Marks a function or a class as what compiled code uses in place of these."""

    def register(stand_in: Any) -> Any:
        STAND_INS.update(dict.fromkeys(originals, stand_in))
        if isinstance(stand_in, type):
            REAL[stand_in] = originals[0]
        return stand_in

    return register


def methods_of(*classes: type) -> Callable[[T], T]:
    """Marks a class as holding the methods of these."""

    def register(holder: Any) -> Any:
        METHODS.update(dict.fromkeys(classes, holder))
        return holder

    return register


def primitive(operation: Operation) -> Any:
    """A function that is one operation."""

    def stub(*arguments: Any) -> None:
        raise NotImplementedError

    stub.operation = operation  # type: ignore[attr-defined]
    return stub


def of_numba(function: Any) -> Any:
    """A call to a function that Numba compiles."""
    return primitive(Borders(object).call(function))


def of_kinds(function: Callable[..., Any]) -> Any:
    """Marks a function that is run while translating, and is given the kinds of its arguments."""
    function.of_kinds = True  # type: ignore[attr-defined]
    return function


def rare(function: T) -> T:
    """Marks a function that is seldom called."""
    function.rare = True  # type: ignore[attr-defined]
    return function


def buffer(count: int, zeroed: bool = False) -> Any:
    """Room for so many items of any kind. Its subscripts aren't checked."""
    return Buffer([0 if zeroed else Buffer] * count)


def root(fresh: bool = False) -> Any:
    """The object that holds all that the bot keeps. With `fresh`, an empty one replaces it."""


def refuse(what: str) -> NoReturn:
    """Keeps the bot from compiling, if this can be reached."""
    raise NotImplementedError


def iterable(items: Any) -> Any:
    """What a loop takes its steps from."""


def next_of(items: Any, cursor: int) -> Any:
    """One step of a loop."""


def is_known(value: Any) -> Any:
    """Whether a Fixed argument is a constant."""


def own_method(value: Any, name: str) -> Any:
    """A special method of a value's class, or None if it has only that of `object`."""


@of_kinds
def is_tuple(kind: Kind) -> bool:
    """Whether this is a tuple, of any length."""
    cls = getattr(kind, "cls", None)
    return isinstance(cls, type) and issubclass(REAL.get(cls, cls), tuple)


@of_kinds
def is_fixed(kind: Kind) -> bool:
    """Whether this is a tuple whose length is known while translating."""
    return isinstance(kind, Tuple) and isinstance(kind.cls, type) and issubclass(kind.cls, tuple)


@of_kinds
def is_object(kind: Kind) -> bool:
    """Whether this is an object of a user's class."""
    return isinstance(kind, Object) and isinstance(kind.cls, type) and not is_stand_in(kind.cls)


@of_kinds
def is_constant(kind: Kind) -> bool:
    """Whether this is a Choice."""
    return isinstance(kind, Choice)


@of_kinds
def is_named(kind: Kind) -> bool:
    """Whether this is a Choice among constants that are equal only to themselves."""
    return isinstance(kind, Choice) and all(
        type(each) in (str, type(None)) or type(each).__eq__ in _BY_IDENTITY for each in kind.values
    )


@methods_of(Buffer)
class _BufferMethods:
    __getitem__ = primitive(heap.get_item)
    __setitem__ = primitive(heap.set_item)


never = primitive(lambda: (BOOL, lambda m: m.type(BOOL)(0)))
"""False, though the translator doesn't know that. It is for checks that need only the kinds."""
pick, bits = primitive(values.pick), primitive(values.bits)
wrapped_add, wrapped_mul, shifted_down, lowest_bit, leading_zeros, count_bits = (
    primitive(values.unchecked(name)) for name in ("add", "mul", "lshr", "cttz", "ctlz", "ctpop")
)
