"""Puts a plain Python strategy's globals back as they were loaded, at the start of each game.

It knows Python's containers, arrays, and the user's own modules, functions, classes and objects.
State within any other object, or in a very large one, is left for the audit to find.
"""

import contextlib
import functools
import io
import operator
import time
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from enum import Enum
from types import CellType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from types import SimpleNamespace as Namespace
from typing import Any, NamedTuple

import numpy as np

from ginsim.bots.user_code import is_users, is_users_class, is_users_module

_MOST_ITEMS, _MOST_BYTES = 300_000, 16 << 20
_SHARE_OF_TIME = 0.01
"""What looking at the globals that haven't changed so far may take."""
_ATOMS = frozenset({bool, int, float, complex, str, bytes, type(None)})
_MISSING = object()


class _Part(NamedTuple):
    """Something that can change: how to tell, and how to change it back."""

    is_same: Callable[[], bool]
    restore: Callable[[], object]


class Snapshot:
    """All that can change within one copy of a strategy's modules."""

    def __init__(self, module: ModuleType, most_items: int = _MOST_ITEMS) -> None:
        """`most_items` are followed within each global. With 0 it finds little but open files."""
        self.changed: list[str] = []
        """The globals that play has changed."""
        self.tainted = False
        """Whether a game may have begun with a change that was found only later."""
        self._parts: dict[str, list[_Part]] = defaultdict(list)
        self._spaces: list[_Space] = []
        self._caches: list[Any] = []
        self._files: list[io.IOBase] = []
        self._seen: dict[int, object] = {}
        self._most_items = most_items
        self._items: Counter[str] = Counter()
        self._watched: dict[str, list[_Part]] = {}
        """For each global that has changed, the parts that are looked at for every game."""
        self._unchecked_games, self._next_look = 0, 0.0
        self._add_space(vars(module), "")

    def add(self, module: ModuleType) -> None:
        """Takes in a helper that has just been imported."""
        self._add_space(vars(module), module.__name__.partition(".")[2] + ".")

    def start_game(self) -> None:
        """Undoes what earlier games did."""
        if time.perf_counter() > self._next_look:
            self.look()
        for parts in self._watched.values():
            for part in parts:
                if not part.is_same():
                    part.restore()
        self._unchecked_games += 1

    def look(self) -> None:
        """Looks for changes in everything."""
        began = time.perf_counter()
        for space in self._spaces:
            for name, part in space.new_names():
                self._parts[name].append(part)
        for name, parts in self._parts.items():
            watched = self._watched.get(name, [])
            if watched is parts:
                continue
            known = set(map(id, watched))
            if found := [part for part in parts if id(part) not in known and not part.is_same()]:
                late = self._unchecked_games > 1
                self.tainted |= late
                self.changed += [] if watched else [name]
                # If its parts change one after another, each would cost a task that is run again.
                self._watched[name] = parts if watched and late else watched + found
        self._unchecked_games = 0
        self._next_look = began + (time.perf_counter() - began) / _SHARE_OF_TIME

    def clear_caches(self) -> None:
        """Empties the caches of functools, but for those that just load something once."""
        for cache in self._caches:
            if (
                getattr(cache.__wrapped__, "__code__", None)
                and cache.__wrapped__.__code__.co_argcount
            ):
                cache.cache_clear()

    def flush(self) -> None:
        """Flushes the files that it keeps open."""
        for file in self._files:
            with contextlib.suppress(OSError, ValueError):
                file.flush()

    def _add_space(self, holder: Any, prefix: str) -> None:
        """Takes in the globals of a module or the attributes of a class, each under its name."""
        if id(holder) not in self._seen:
            self._seen[id(holder)] = holder
            self._spaces.append(space := _Space(holder, prefix))
            for name, value in space.known.items():
                self._parts[prefix + name].append(space.part(name))
                self._walk(prefix + name, value)

    def _walk(self, name: str, root: object) -> None:
        waiting = [root]
        while waiting:
            value = waiting.pop()
            if type(value) in _ATOMS or id(value) in self._seen:
                continue
            if isinstance(value, type):
                if is_users_class(value) and not issubclass(value, Enum):
                    self._add_space(value, f"{value.__name__}.")
                    waiting += value.__bases__
                continue
            if type(value) is tuple and _ATOMS.issuperset(map(type, value)):
                continue
            self._seen[id(value)] = value
            waiting += self._within(name, value)

    def _within(self, name: str, value: Any) -> Iterator[object]:
        """Notes what can change in a value itself, and yields what it holds."""
        parts = self._parts[name]
        if isinstance(value, ModuleType):
            if is_users_module(value):
                self.add(value)
        elif isinstance(value, FunctionType):
            if is_users(value.__code__.co_filename):
                self._add_space(value.__globals__, "")
                yield from (value.__defaults__, value.__kwdefaults__, *(value.__closure__ or ()))
            yield vars(value)
        elif isinstance(value, functools._lru_cache_wrapper):
            self._caches.append(value)
            yield value.__wrapped__
        elif isinstance(value, io.IOBase):
            self._files.append(value)
        elif isinstance(value, CellType):
            parts.append(_attribute(value, "cell_contents"))
            yield _read(value, "cell_contents")
        elif isinstance(value, np.ndarray | bytearray | array):
            parts += _buffer(value)
        elif isinstance(value, _CONTAINERS):
            if isinstance(value, tuple | frozenset):
                yield from value if self._most_items else ()
            elif self._items[name] + len(value) < self._most_items:
                self._items[name] += len(value) + 1
                parts.append(_container(value))
                yield from value.values() if isinstance(value, dict) else value
        else:
            yield from (getattr(value, key, None) for key in _HOLDERS.get(type(value), ()))
        if isinstance(value, Namespace) or is_users_class(type(value)):
            yield from (type(value), getattr(value, "__dict__", None))
            for slot in _slots(type(value)):
                parts.append(_attribute(value, slot))
                yield _read(value, slot)


_CONTAINERS = (dict, list, set, deque, tuple, frozenset)
_HOLDERS: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((staticmethod, classmethod), ("__func__",)),
    MethodType: ("__func__", "__self__"),
    type([].append): ("__self__",),
    property: ("fget", "fset"),
    functools.partial: ("func", "args", "keywords"),
}


class _Space:
    """The globals of a module, or the attributes of a class."""

    def __init__(self, holder: Any, prefix: str) -> None:
        self._holder, self._prefix = holder, prefix
        self._values = holder if isinstance(holder, dict) else vars(holder)
        self.known = {k: v for k, v in self._values.items() if _is_state(k, v)}

    def new_names(self) -> Iterator[tuple[str, _Part]]:
        """Those that it has gained since it was last asked."""
        for name in self._values.keys() - self.known.keys():
            value = self._values[name]
            # A package gains a name for each of its modules that is imported.
            if _is_state(name, value) and not isinstance(value, ModuleType):
                self.known[name] = _MISSING
                yield self._prefix + name, self.part(name)

    def part(self, name: str) -> _Part:
        """What one name is bound to."""
        holder, values, saved = self._holder, self._values, self.known[name]

        def restore() -> None:
            if not isinstance(holder, dict):
                _write(holder, name, saved)
            elif saved is _MISSING:
                del holder[name]
            else:
                holder[name] = saved

        return _Part(lambda: values.get(name, _MISSING) is saved, restore)


def _is_state(name: str, value: object) -> bool:
    """Python keeps its own books under names such as __warningregistry__."""
    return isinstance(value, FunctionType) or not name.startswith("__") or name[-2:] != "__"


def _read(holder: object, name: str) -> object:
    try:
        return object.__getattribute__(holder, name)
    except (AttributeError, ValueError):
        return _MISSING


def _write(holder: Any, name: str, value: object) -> None:
    base: Any = type if isinstance(holder, type) else object
    if value is _MISSING:
        base.__delattr__(holder, name)
    else:
        base.__setattr__(holder, name, value)


def _attribute(holder: object, name: str) -> _Part:
    saved = _read(holder, name)
    return _Part(lambda: _read(holder, name) is saved, lambda: _write(holder, name, saved))


def _slots(cls: type) -> Iterable[str]:
    members = (item for base in cls.__mro__ if is_users_class(base) for item in vars(base).items())
    return [name for name, member in members if isinstance(member, MemberDescriptorType)]


def _contents(container: Any) -> list[object]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _container(container: Any) -> _Part:
    saved = _contents(container)

    def is_same() -> bool:
        now = _contents(container)
        return len(now) == len(saved) and all(map(operator.is_, now, saved))

    def restore() -> None:
        while type(container) in (dict, defaultdict) and 2 * len(container) > len(saved):
            container.popitem()  # A table that has only gained keys needn't be built again.
        if isinstance(container, dict) and is_same():
            return
        container.clear()
        if isinstance(container, dict):
            # A Counter's own update() would count the pairs.
            MutableMapping.update(container, zip(saved, saved[len(saved) // 2 :], strict=False))
        else:
            (container.update if isinstance(container, set) else container.extend)(saved)

    return _Part(is_same, restore)


def _buffer(buffer: Any) -> list[_Part]:
    if not isinstance(buffer, np.ndarray):
        saved = buffer[:]
        return [_Part(lambda: buffer == saved, lambda: buffer.__setitem__(slice(None), saved))]
    if buffer.nbytes > _MOST_BYTES or not buffer.flags.writeable:
        return []
    saved = buffer.copy()
    return [_Part(lambda: buffer.tobytes() == saved.tobytes(), lambda: np.copyto(buffer, saved))]
