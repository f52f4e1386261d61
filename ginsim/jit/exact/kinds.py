"""Numba types that remember what a value would be in Python.

Numba has one type for `int` and `np.int64`, and turns an int into a float where the two share a
variable. In a bot, Numba's own scalar types stand for Python's alone, and these for all else.
"""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from ginsim.jit.bits import Walk

BOOLS = frozenset({bool, np.bool_})
NUMPY_INTS = frozenset(np.dtype(f"{sign}{size}").type for sign in "iu" for size in (1, 2, 4, 8))
INTS = NUMPY_INTS | {int}
FLOATS = frozenset({float, np.float32, np.float64})
EXACT_IN_FLOAT = 1 << 53
"""Ints below this size are floats too."""
_DEEPEST = 4
REFUSAL = "[ginsim: {}]"
"""Marks a reason, so that it can be found within Numba's long messages."""

Emit = Callable[[Any, Any, Any, Any], Any]
Typed = tuple[Any, Emit]


class TripError(Exception):
    """Compiled code has met a case that only plain Python can decide."""


class Number(types.Type):  # type: ignore[misc]
    """A NumPy scalar, or a value that may be of several classes."""

    def __init__(self, classes: frozenset[type]) -> None:
        self.classes = classes
        super().__init__(" or ".join(sorted(map(_name, classes))))

    def unify(self, typing_context: Any, other: Any) -> Any:
        """What a variable needs to hold both."""
        return number(self.classes | classes(other)) if classes(other) else None


class NumPyRecord(types.Type):  # type: ignore[misc]
    """A record of a NumPy array. Numba's own type can't say that it is part of a global."""

    def __init__(self, record: Any, mutable: bool) -> None:
        self.record, self.writable = record, mutable
        super().__init__(f"{'' if mutable else 'global '}record {record._code}")


class NumPyArray(types.Array):  # type: ignore[misc]
    """An array whose items are NumPy scalars. Those of a view's memory are Python's ints."""

    def __init__(self, array: Any, mutable: bool) -> None:
        traits = array.dtype, array.ndim, array.layout, not mutable
        self.array = types.Array(*traits, aligned=array.aligned)
        super().__init__(*traits, f"NumPy {self.array}", array.aligned)

    @property
    def iterator_type(self) -> Any:
        """How a loop goes through it."""
        if self.ndim > 1:
            refuse("a loop over the rows of an array")
        return _Items(self)


class _Items(types.ArrayIterator):  # type: ignore[misc]
    def __init__(self, array: NumPyArray) -> None:
        super().__init__(array)
        self._yield_type = from_numpy(array.dtype, array.mutable)


def _proxy(held_as: Callable[[Any], Any]) -> Any:
    def model(manager: Any, kind: Any) -> Any:
        proxy = models.ProxyModel(manager, kind)
        proxy._proxied_model = manager.lookup(held_as(kind))
        return proxy

    return model


register_model(Number)(_proxy(lambda kind: storage(kind)))
register_model(NumPyRecord)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, manager.lookup(kind.record).get_value_type()
    )
)
register_model(NumPyArray)(models.ArrayModel)
register_model(_Items)(models.ArrayIterator)


def _name(cls: type) -> str:
    return cls.__name__ if cls.__module__ == "builtins" else f"np.{cls.__name__}"


def refuse(what: str) -> NoReturn:
    """Ends the compiling. `what` completes "ginsim doesn't compile"."""
    raise TypingError(REFUSAL.format(what))


def shown(kind: Any) -> str:
    """A type in a user's words."""
    if found := classes(kind):
        return " or ".join(sorted(map(_name, found)))
    names = {types.NestedArray: "a view's memory", Walk: "kit.cards(), which is only for loops"}
    names |= {types.List: "a list", types.BaseTuple: "a tuple", types.Array: "an array"}
    names |= {NumPyRecord: "a record", types.UnicodeType: "text", types.NoneType: "None"}
    kind = types.unliteral(kind)
    return next((name for cls, name in names.items() if isinstance(kind, cls)), "such a value")


def classes(kind: Any) -> frozenset[type]:
    """The classes that a number may have in Python, and none for any other type."""
    if isinstance(kind, Number):
        return kind.classes
    for base, cls in ((types.Boolean, bool), (types.Integer, int), (types.Float, float)):
        if isinstance(kind, base):
            return frozenset({cls})
    return frozenset()


def number(found: Iterable[type]) -> Any:
    """The type of a value of one of these classes."""
    found = frozenset(found)
    return _held(found) if len(found) == 1 and found <= {bool, int, float} else Number(found)


def storage(kind: Any) -> Any:
    """The machine type that holds a number."""
    return _held(kind.classes) if isinstance(kind, Number) else types.unliteral(kind)


def _held(found: frozenset[type]) -> Any:
    if len(found) == 1:
        return from_dtype(np.dtype(next(iter(found))))
    return types.float64 if found & FLOATS else types.int64 if found & INTS else types.boolean


def present(kind: Any) -> Any:
    """The type less None. Numba's cast to it raises on None, which is a trip."""
    return kind.type if isinstance(kind, types.Optional) else kind


def from_numpy(kind: Any, mutable: bool) -> Any:
    """The type of what is read from an array, given Numba's."""
    if isinstance(kind, types.Array):
        return NumPyArray(kind, mutable and kind.mutable)
    if isinstance(kind, types.Record):
        return NumPyRecord(kind, mutable)
    cls = np.dtype(str(kind)).type if classes(kind) else None
    if cls not in BOOLS | INTS | FLOATS:
        refuse(f"an array of {kind}")
    return number({cls})


def unify(first: Any, second: Any) -> Any:
    """A type that holds both and loses nothing, or None."""
    if first == second or second is types.undefined:
        return first
    if first is types.undefined:
        return second
    first, second = types.unliteral(first), types.unliteral(second)
    if first == second:
        return first
    if max(_depth(first), _depth(second)) > _DEEPEST:
        refuse("a value that is nested so deeply")  # A loop could nest it for ever.
    if classes(first) and classes(second):
        return number(classes(first) | classes(second))
    if any(isinstance(each, types.NoneType | types.Optional) for each in (first, second)):
        inner = common([present(each) for each in (first, second) if each != types.none])
        return None if inner is None else types.Optional(inner)
    if isinstance(first, types.BaseAnonymousTuple) and isinstance(second, types.BaseAnonymousTuple):
        items = list(map(unify, first, second))
        return types.Tuple(items) if len(first) == len(second) and None not in items else None
    if isinstance(first, types.List) and isinstance(second, types.List):
        item = unify(first.dtype, second.dtype)
        return None if item is None else types.List(item)
    if isinstance(first, NumPyArray) and isinstance(second, NumPyArray):
        array = first.array.unify(None, second.array)
        return None if array is None else NumPyArray(array, array.mutable)
    return None


def _depth(kind: Any) -> int:
    kind = present(kind)
    if isinstance(kind, types.BaseTuple):
        return 1 + max(map(_depth, kind), default=0)
    return 1 + _depth(kind.dtype) if isinstance(kind, types.List) else 0


def common(kinds: Iterable[Any]) -> Any:
    """A type that holds them all, or None."""
    found = types.undefined
    for kind in kinds:
        if (found := unify(found, types.unliteral(kind))) is None:
            break
    return found


def parts(kind: Any) -> list[Any]:
    """The types of the single values within lists and tuples."""
    kind = present(kind)
    if isinstance(kind, types.BaseTuple):
        return [part for item in kind for part in parts(item)]
    return parts(kind.dtype) if isinstance(kind, types.List) else [kind]


def holds_references(kind: Any) -> bool:
    """Whether Numba counts references to this value, or to any within it."""
    kind = types.unliteral(present(kind))
    if isinstance(kind, types.BaseTuple):
        return any(map(holds_references, kind))
    return isinstance(kind, types.List | types.Array | types.UnicodeType)


def require(context: Any, builder: Any, condition: Any) -> None:
    """Emits a guard."""
    with cgutils.if_unlikely(builder, builder.not_(condition)):
        context.call_conv.return_user_exc(builder, TripError, ())


def within(builder: Any, value: Any, low: float, high: float) -> Any:
    """Emits whether an int64 or a float64 lies between bounds, which count as within."""
    compare = builder.icmp_signed if value.type == cgutils.intp_t else builder.fcmp_ordered
    above, below = compare(">=", value, value.type(low)), compare("<=", value, value.type(high))
    return builder.and_(above, below)


def widened(context: Any, builder: Any, value: Any, kind: Any, wide: Any) -> Any:
    """Emits a number as an int64 or a float64, and trips unless that is the very same number."""
    held = storage(kind)
    if isinstance(held, types.Float):
        return context.cast(builder, value, held, wide)
    value = context.cast(builder, value, held, types.int64)
    if held == types.uint64:
        require(context, builder, builder.icmp_signed(">=", value, value.type(0)))
    if wide == types.float64:
        require(context, builder, within(builder, value, 1 - EXACT_IN_FLOAT, EXACT_IN_FLOAT - 1))
    return context.cast(builder, value, types.int64, wide)


def _to_number(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    if storage(source) == storage(target):
        return value
    return widened(context, builder, value, source, storage(target))


for _source in (types.Boolean, types.Integer, types.Float, Number):
    lower_cast(_source, Number)(_to_number)


type_callable(bool)(lambda _: lambda value: types.boolean if isinstance(value, Number) else None)


@lower_builtin(bool, Number)  # type: ignore[untyped-decorator]
def _is_true(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.is_true(builder, storage(signature.args[0]), args[0])


def relabelled(source: Any, target: Any) -> Typed:
    """An intrinsic that gives its argument's bits under another type."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return impl_ret_borrowed(context, builder, target, args[0])

    return target(source), emit
