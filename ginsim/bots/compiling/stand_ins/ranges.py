"""range, and the loops over texts and enums."""

import enum
from typing import Any

from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    FORMS,
    REAL,
    One,
    methods_of,
    next_of,
    refuse,
    stands_for,
    wrapped_add,
    wrapped_mul,
)
from ginsim.bots.compiling.stand_ins.sequences import contains, place


class Range:
    """range"""

    _fields = ("start", "step", "length")
    start: int
    step: int
    length: int

    def __init__(self, *fields: int) -> None: ...

    def __len__(self) -> int:
        return self.length

    def __step__(self, cursor: int) -> Any:
        if cursor >= self.length:
            return None
        return wrapped_add(self.start, wrapped_mul(cursor, self.step)), wrapped_add(cursor, 1)

    def __contains__(self, item: One) -> bool:
        if not isinstance(item, int):
            return contains(self, item)
        steps, rest = divmod(int(item) - self.start, self.step)
        return not rest and 0 <= steps < self.length

    def __getitem__(self, key: One) -> int:
        if isinstance(key, slice):
            refuse("a slice of a range")
        return self.start + place(key, self.length) * self.step


@stands_for(range)
def _range(first: Any, second: One = ..., third: One = ..., /) -> Range:
    start, stop = (0, index(first)) if second is ... else (index(first), index(second))
    if third is ...:
        return Range(start, 1, max(stop - start, 0))
    step = index(third)
    return Range(start, step, max(-((start - stop) // step), 0))


@methods_of(str, enum.EnumType)
class _ConstantSequence:
    def __len__(self: Any) -> int:
        return len(tuple(self))

    def __step__(self: Any, cursor: int) -> Any:
        return next_of(tuple(self), cursor)

    def __getitem__(self: Any, key: One) -> Any:
        if isinstance(key, str):
            return self[key]
        if isinstance(key, slice):
            refuse("a slice of a text that varies")
        assert isinstance(self, str)
        return tuple(self)[key]


REAL[Range] = range
FORMS[range] = lambda given: (Range, (given.start, given.step, len(given)))
