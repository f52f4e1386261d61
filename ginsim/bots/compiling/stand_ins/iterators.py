"""The built-in functions that make or use up iterators."""

import operator
from collections.abc import Iterator
from types import GeneratorType
from typing import Any, cast

import numpy as np

from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    One,
    iterable,
    next_of,
    refuse,
    stands_for,
)
from ginsim.bots.compiling.stand_ins.sequences import joined

NOTHING: Any = object()
Items = Iterator[Any]


def _each(items: Any) -> Items:
    yield from items


@stands_for(iter)
def _iter(items: One, /) -> Any:
    source = iterable(items)
    return source if isinstance(source, GeneratorType) else _each(started(source))


class _Started:
    """A container that must stay as it is from now on, and not only from its first step."""

    _fields = ("items", "changes")
    items: Any
    changes: int

    def __init__(self, *fields: Any) -> None: ...

    def __step__(self, cursor: int) -> Any:
        assert self.items.changes == self.changes
        return next_of(self.items, cursor)


def started(items: One) -> Any:
    """What a generator goes over. Python starts on that when the generator is made."""
    assert items is not None
    assert not isinstance(items, int | float)
    return (
        _Started(items, cast(Any, items).changes)
        if isinstance(items, dict | set)
        else iterable(items)
    )


@stands_for(next)
def _next(items: One, default: One = NOTHING, /) -> Any:
    assert isinstance(items, GeneratorType)
    if (step := next_of(items, 0)) is not None:
        return step[0]
    assert default is not NOTHING
    return default


def _numbered(items: Any, number: int) -> Items:
    for item in items:
        yield number, item
        number += 1


@stands_for(enumerate)
def _enumerate(iterable: Any, start: Any = 0) -> Items:
    return _numbered(started(iterable), index(start))


def _one_of_each(sources: Any) -> Any:
    """The next item of each of some iterators, or None as soon as one has none."""
    if not len(sources):
        return ()
    if (step := next_of(sources[0], 0)) is None or (rest := _one_of_each(sources[1:])) is None:
        return None
    return joined(step[0], *rest)


def _iterators(sources: Any) -> Any:
    return joined(iter(sources[0]), *_iterators(sources[1:])) if len(sources) else ()


def _zipped(first: Any, others: Any, strict: Any) -> Items:
    for item in first:
        if (rest := _one_of_each(others)) is None:
            assert not strict
            return
        yield joined(item, *rest)
    if strict:
        for other in others:
            assert next_of(other, 0) is None


@stands_for(zip)
def _zip(*sources: Any, strict: Any = False) -> Items:
    return _zipped(started(sources[0]), _iterators(sources[1:]), strict)


def _row(row: One) -> Any:
    return row if isinstance(row, list | tuple) else refuse("zip(*rows) of anything but sequences")


def transposed(rows: Any, strict: Any = False) -> Items:
    """zip(*rows)"""
    table = [_row(row) for row in rows]
    width = min((len(row) for row in table), default=0)
    assert not strict or all(len(row) == width for row in table)
    return (tuple(row[at] for row in table) for at in range(width))


@stands_for(map)
def _map(function: Any, /, *sources: Any) -> Items:
    return (function(*items) for items in _zip(*sources))


@stands_for(filter)
def _filter(function: One, items: Any, /) -> Items:
    return (item for item in items if (item if function is None else function(item)))


@stands_for(reversed)
def _reversed(items: One, /) -> Items:
    if not isinstance(items, list | tuple | range | str | np.ndarray):
        refuse("reversed() of anything but a list, a tuple, a range or an array")
    return _backwards(items, len(items))


def _backwards(items: Any, at: int) -> Items:
    while 0 < at <= len(items):
        at -= 1
        yield items[at]


@stands_for(sorted)
def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    made = list(items)
    made.sort(key=key, reverse=reverse)
    return made


def _best(beats: Any, given: Any, key: One, default: One) -> Any:
    if len(given) == 2 and key is None and default is NOTHING:
        return given[1] if beats(given[1], given[0]) else given[0]
    items = iterable(given[0]) if len(given) == 1 else given
    assert len(given) == 1 or default is NOTHING
    if (step := next_of(items, 0)) is None:
        assert default is not NOTHING
        return default
    best, cursor = step
    record = best if key is None else key(best)
    while (step := next_of(items, cursor)) is not None:
        item, cursor = step
        rank = item if key is None else key(item)
        if beats(rank, record):
            best, record = item, rank
    return best


@stands_for(min)
def _min(*given: Any, key: Any = None, default: Any = NOTHING) -> Any:
    return _best(operator.lt, given, key, default)


@stands_for(max)
def _max(*given: Any, key: Any = None, default: Any = NOTHING) -> Any:
    return _best(operator.gt, given, key, default)


@stands_for(any)
def _any(items: Any, /) -> bool:
    return any(item for item in items)


@stands_for(all)
def _all(items: Any, /) -> bool:
    return all(item for item in items)
