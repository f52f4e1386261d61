"""itertools, and the functions of functools, heapq, bisect and operator that go with it."""

import bisect
import functools
import heapq
import itertools
import operator
from typing import Any

from ginsim.bots.compiling.stand_ins.iterators import NOTHING, Items
from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    Fixed,
    One,
    is_known,
    next_of,
    stands_for,
)
from ginsim.bots.compiling.stand_ins.sequences import joined


@stands_for(itertools.combinations)
def _combinations(iterable: Any, r: Fixed) -> Items:
    pool = list(iterable)
    if is_known(r) and r == 2:
        return _pairs(pool)
    if is_known(r) and r == 3:
        return _triples(pool)
    assert r >= 0
    return _choices(pool, list(range(r)))


def _pairs(pool: Any) -> Items:
    for first in range(len(pool)):
        for second in range(first + 1, len(pool)):
            yield pool[first], pool[second]


def _triples(pool: Any) -> Items:
    for first in range(len(pool)):
        for second in range(first + 1, len(pool)):
            for third in range(second + 1, len(pool)):
                yield pool[first], pool[second], pool[third]


def _choices(pool: Any, chosen: list[int]) -> Items:
    spare = len(pool) - len(chosen)
    while spare >= 0:
        yield tuple([pool[at] for at in chosen])
        last = len(chosen) - 1
        while last >= 0 and chosen[last] == last + spare:
            last -= 1
        if last < 0:
            return
        chosen[last] += 1
        for later in range(last + 1, len(chosen)):
            chosen[later] = chosen[later - 1] + 1


@stands_for(itertools.permutations)
def _permutations(iterable: Any, r: Any = None) -> Items:
    pool = list(iterable)
    return _orders(pool, len(pool) if r is None else r)


def _orders(pool: Any, length: int) -> Items:
    """Counts through the places that each item has among those that are left."""
    assert length >= 0
    picks, at = [0] * length, 0 if length <= len(pool) else -1
    while at >= 0:
        left = pool.copy()
        yield tuple([left.pop(pick) for pick in picks])
        at = length - 1
        while at >= 0 and picks[at] == len(pool) - at - 1:
            picks[at], at = 0, at - 1
        if at >= 0:
            picks[at] += 1


@stands_for(itertools.starmap)
def _starmap(function: Any, items: Any, /) -> Items:
    return (function(*item) for item in items)


@stands_for(itertools.product)
def _product(*sources: Any) -> Any:
    if not len(sources):
        return iter(((),))
    return _each_with(list(sources[0]), list(_product(*sources[1:])))


def _each_with(firsts: Any, rests: Any) -> Items:
    for first in firsts:
        for rest in rests:
            yield joined(first, *rest)


@stands_for(itertools.chain.from_iterable)
def _flattened(sources: Any, /) -> Items:
    for items in sources:
        yield from items


@stands_for(itertools.chain)
def _chain(*sources: Any) -> Items:
    return _flattened(sources)


@stands_for(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Items:
    while True:
        yield start
        start += step


@stands_for(itertools.repeat)
def _repeat(object: Any, times: Any) -> Items:
    for _ in range(times):
        yield object


@stands_for(itertools.islice)
def _islice(items: Any, *ends: Any) -> Items:
    start, stop = (0, ends[0]) if len(ends) == 1 else ends
    assert 0 <= start <= stop
    return (item for at, item in zip(range(stop), items) if at >= start)  # noqa: B905


@stands_for(itertools.zip_longest)
def _zip_longest(first: Any, second: Any, /, *, fillvalue: Any = None) -> Items:
    left, right = iter(first), iter(second)
    while (one := next_of(left, 0), other := next_of(right, 0)) != (None, None):
        yield fillvalue if one is None else one[0], fillvalue if other is None else other[0]


@stands_for(itertools.takewhile)
def _takewhile(test: Any, items: Any, /) -> Items:
    for item in items:
        if not test(item):
            return
        yield item


@stands_for(itertools.pairwise)
def _pairwise(items: Any, /) -> Items:
    if (step := next_of(rest := iter(items), 0)) is not None:
        last = step[0]
        for item in rest:
            yield last, item
            last = item


@stands_for(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = operator.add) -> Items:
    if (step := next_of(rest := iter(iterable), 0)) is not None:
        total = step[0]
        yield total
        for item in rest:
            total = func(total, item)
            yield total


class _Grouping:
    """An item is read ahead, and is `waiting` until a group takes it."""

    def __init__(self, items: Any, key: Any) -> None:
        self.items, self.key, self.waiting, self.turn = iter(items), key, False, 0

    def has_more(self) -> bool:
        if not self.waiting and (step := next_of(self.items, 0)) is not None:
            self.item, self.waiting = step[0], True
            self.name = step[0] if self.key is None else self.key(step[0])
        return self.waiting

    def group(self, name: Any, turn: int) -> Items:
        while turn == self.turn and self.has_more() and (name,) == (self.name,):
            self.waiting = False
            yield self.item


@stands_for(itertools.groupby)
def _groupby(iterable: Any, key: Any = None) -> Items:
    state = _Grouping(iterable, key)
    while state.has_more():
        name = state.name
        yield name, state.group(name, state.turn)
        state.turn += 1
        for _ in state.group(name, state.turn):
            pass


@stands_for(functools.reduce)
def _reduce(function: Any, items: Any, initial: One = NOTHING, /) -> Any:
    rest = iter(items)
    total = next(rest) if initial is NOTHING else initial
    for item in rest:
        total = function(total, item)
    return total


@stands_for(heapq.nlargest)
def _nlargest(n: Any, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


@stands_for(heapq.nsmallest)
def _nsmallest(n: Any, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def _sift_up(heap: Any, top: int, at: int) -> None:
    item = heap[at]
    while at > top and item < heap[parent := (at - 1) // 2]:
        heap[at], at = heap[parent], parent
    heap[at] = item


def _sift_down(heap: Any, top: int) -> None:
    """As in Python, the item first sinks to a leaf. That decides the order of ties."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at], heap[child], at = heap[child], heap[at], child
    _sift_up(heap, top, at)


@stands_for(heapq.heappush)
def _heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    _sift_up(heap, 0, len(heap) - 1)


@stands_for(heapq.heappop)
def _heappop(heap: Any, /) -> Any:
    least = heap.pop()
    if heap:
        least, heap[0] = heap[0], least
        _sift_down(heap, 0)
    return least


@stands_for(heapq.heapify)
def _heapify(heap: Any, /) -> None:
    for top in reversed(range(len(heap) // 2)):
        _sift_down(heap, top)


def _halved(items: Any, low: Any, high: Any, is_before: Any) -> Any:
    first, end = index(low), len(items) if high is None else index(high)
    assert min(first, end) >= 0
    while first < end:
        middle = (first + end) // 2
        first, end = (middle + 1, end) if is_before(items[middle]) else (first, middle)
    return first


@stands_for(bisect.bisect_right)
def _bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None) -> Any:
    return _halved(a, lo, hi, lambda item: not x < item)


@stands_for(bisect.bisect_left)
def _bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None) -> Any:
    return _halved(a, lo, hi, lambda item: item < x)


@stands_for(operator.itemgetter)
class _ItemGetter:
    def __init__(self, key: Any, /) -> None:
        self.key = key

    def __call__(self, owner: Any, /) -> Any:
        return owner[self.key]


@stands_for(operator.attrgetter)
def _attrgetter(*names: Any) -> Any:
    return lambda owner: _attributes(owner, names) if len(names) > 1 else getattr(owner, names[0])


def _attributes(owner: Any, names: Any) -> Any:
    return joined(getattr(owner, names[0]), *_attributes(owner, names[1:])) if len(names) else ()
