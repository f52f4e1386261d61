"""What joins a bot to its seat: the view's memory, the kit's forms of cards, and its answers."""

from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.lists import List
from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    REAL,
    One,
    Whole,
    bits,
    lowest_bit,
    of_kinds,
    primitive,
    refuse,
    wrapped_add,
)
from ginsim.bots.compiling.stand_ins.sequences import place, places
from ginsim.bots.compiling.stand_ins.sets import unordered
from ginsim.cards import notation
from ginsim.cards.sets import DECK, EACH_SUIT, is_card
from ginsim.engine import answers
from ginsim.engine.decisions import MEMORY_SIZE
from ginsim.jit.exact import borders, kinds

_read, _write = primitive(borders.read_memory), primitive(borders.write_memory)
_NAMES = tuple(notation.show_card(card) if is_card(card) else "" for card in range(64))


@of_kinds
def _size(kind: Any) -> int:
    return borders.memory_size(kind)


@of_kinds
def _parsed(parser: Any, text: Any) -> Any:
    if not isinstance(text, kinds.Choice):
        kinds.refuse("a card's name that is put together as the bot plays")
    try:
        return getattr(notation, parser.values[0])(text.values[0])
    except ValueError:
        return None


class Memory:
    """An array of ints within a table."""

    def __len__(self) -> int:
        return _size(self)  # type: ignore[no-any-return]

    def __getitem__(self, key: One) -> Any:
        if isinstance(key, slice):
            return [_read(self, at) for at in places(key, _size(self))]
        return _read(self, place(key, _size(self)))

    def __setitem__(self, key: One, value: Any) -> None:
        if isinstance(key, slice):
            refuse("assigning to a slice of a view's memory")
        _write(self, place(key, MEMORY_SIZE), index(value))

    def __step__(self, cursor: int) -> Any:
        return (_read(self, cursor), cursor + 1) if cursor < _size(self) else None


class _Bits:
    _fields = ("cards",)

    def __init__(self, cards: int) -> None:
        self.cards = cards

    def __step__(self, done: int) -> Any:
        rest = self.cards ^ done
        return (lowest_bit(rest), self.cards ^ rest & wrapped_add(rest, -1)) if rest else None


def as_card(value: One) -> Any:
    """A card, from any form that the kit takes."""
    if isinstance(value, str):
        return index(_parsed("parse_card", value))
    assert not isinstance(value, bool)
    return index(value)


def as_cards(value: One) -> Any:
    """A set of cards, from any form that the kit takes."""
    if isinstance(value, str):
        return index(_parsed("parse_cards", value))
    if isinstance(value, Whole):
        return as_card(value)
    found = 0
    for item in unordered(value):
        found |= 1 << as_card(item)
    assert not found & ~DECK
    return found


def each_card(cards: Any) -> Any:
    """kit.cards(), for a loop."""
    given = as_cards(cards)
    assert not given & ~DECK
    return _Bits(given)


def _cards(cards: Any) -> List:
    return List(each_card(cards))


def _show_card(card: Any) -> str:
    number = as_card(card)
    assert DECK >> number & 1
    return _NAMES[number]  # type: ignore[no-any-return]


class SomeText:
    """A text that isn't made, since a bot can only keep it, or pass it to a log that is off."""

    _fields: tuple[str, ...] = ()

    def __init__(self, *fields: int) -> None: ...

    def __add__(self, other: One) -> Any:
        return SomeText() if isinstance(other, str) else NotImplemented

    __radd__ = __add__


class _Shown(SomeText):
    _fields = ("cards",)
    cards: int

    def split(self) -> list[str]:
        ranks = (each_card(self.cards & EACH_SUIT << rank) for rank in range(13))
        return [_NAMES[card] for cards in ranks for card in cards]


def _show(cards: Any) -> Any:
    return _Shown(each_card(cards).cards)


REAL.update({SomeText: str, _Shown: str})
KIT: dict[str, Any] = {"cards": _cards, "show_card": _show_card, "show": _show}
"""The calls of the kit that compiled bots don't leave to Numba, by name."""


def enum_member(cls: Any, value: Any) -> Any:
    """The member of an enum that has a value."""
    return next(each for each in cls if each.value == value)


def text_with(number: int, texts: Any) -> Any:
    """The one of some texts that has this label."""
    for text in texts:
        if bits(text) == number:
            return text
    raise ValueError


def _read_switch(seat: Any, answer: One) -> int:
    assert isinstance(answer, int | np.integer | np.bool_)
    assert 0 <= int(answer) <= 1
    return int(answer)


READERS: dict[Any, Any] = {
    answers.read_switch: _read_switch,
    answers.read_card: lambda seat, answer: as_card(answer),
    answers.read_cards: lambda seat, answer: as_cards(answer),
    answers.read_nothing: lambda seat, answer: 0,
}
"""What reads each kind of answer. Any other reader is given `as_melds` of it."""


def as_melds(melds: One) -> Any:
    """An array of sets of cards."""
    if isinstance(melds, str):
        refuse("melds as one text")
    return np.array([as_cards(meld) for meld in melds], np.int64)
