"""Reads cards as people and bots give them, and writes them as `As Td 9c`."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, SupportsIndex

from numba import types
from numba.extending import overload

from ginsim.cards.sets import DECK, SUIT_BITS, is_card
from ginsim.errors import InputError
from ginsim.jit.kernels import jitable

RANKS = "A23456789TJQK"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"

GivenCard = SupportsIndex | str
"""A card, or its name."""
GivenCards = SupportsIndex | str | Iterable[GivenCard]
"""A set of cards, their names in one text, or any collection of cards and names."""

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_SUIT_WORDS = ("club", "diamond", "heart", "spade")
_SPELLINGS = {
    **dict(zip(_RANK_WORDS.split(), RANKS, strict=True)),
    **{f"{word}s": word[0] for word in _SUIT_WORDS},
    **{word: word[0] for word in _SUIT_WORDS},
    **dict.fromkeys(("of", "the", "and"), ""),
    "10": "T",
    **dict(zip(RANKS.lower(), RANKS, strict=True)),
    **dict(zip(SUITS + SUIT_SYMBOLS + "♧♢♡♤", SUITS * 3, strict=True)),
}
"""Each way to write a rank or a suit, the longer first. Ranks become capitals, and suits don't."""
_SPELLING = re.compile("|".join(_SPELLINGS))
_INVISIBLE = str.maketrans("", "", "\ufe0e\ufe0f\ufeff\u200b")
_SEPARATORS = re.compile(r"""[\s,;|/_\-\[\](){}'"‘’“”]+""")  # noqa: RUF001
_WHOLE_CARDS = re.compile(f"([{RANKS}][{SUITS}])*|([{SUITS}][{RANKS}])*")
_HOW = "Write a rank (A, 2-9, T or 10, J, Q, K) and a suit (c, d, h, s), as in 'As Td 9c'."


def as_card(value: Any) -> int:
    """The card that a `GivenCard` stands for. An int is left for its taker to check."""
    if isinstance(value, str):
        return parse_card(value)
    if (number := _whole(value)) is None:
        raise TypeError(f"expected a card or its name, but got {value!r:.60}")
    return number


@overload(as_card, strict=False)  # type: ignore[untyped-decorator]
def _as_card_while_compiling(value: Any) -> Any:
    return (lambda value: value) if isinstance(value, types.Integer | types.Optional) else None


def as_cards(value: Any) -> int:
    """The set that `GivenCards` stand for. An int is left for its taker to check."""
    if isinstance(value, str):
        return parse_cards(value)
    if (number := _whole(value)) is not None:
        return number
    if not isinstance(value, Iterable) or isinstance(value, bytes | bytearray):
        raise TypeError(f"expected a set of cards, a list or their names, but got {value!r:.60}")
    cards = 0
    for item in value:
        card = item if type(item) is int else as_card(item)
        if not is_card(card):
            raise ValueError("expected a card, but got a set of cards, NO_CARD or another int")
        cards |= 1 << card
    return cards


def as_text(value: Any) -> str:
    """The names of `GivenCards`, in the order given, for a caller whose errors quote its input."""
    if isinstance(value, str):
        return value
    try:
        if _whole(value) is None and isinstance(value, Iterable) and type(value) is not bytes:
            return " ".join(show_cards(as_cards([item])) for item in value)
        cards = as_cards(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"These cards can't be read: {str(error).rstrip('.')}.") from None
    if cards & ~DECK:
        raise InputError(f"{cards} is not a set of cards: it has bits that are no card.")
    return show_cards(cards)


def _whole(value: Any) -> int | None:
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def parse_cards(text: str) -> int:
    """The set of cards in `text`, which `parse_sequence` reads."""
    return sum(1 << card for card in parse_sequence(text))


def parse_melds(text: str) -> list[int]:
    """The sets of cards that `|`, `;` or `/` keep apart."""
    return [meld for meld in map(parse_cards, re.split("[|;/]", text)) if meld]


def parse_sequence(text: str) -> list[int]:
    """The cards in `text`, in order, none twice: `As`, `SA`, `♠A`, `h10` or `ten of hearts`."""
    if not isinstance(text, str):
        raise InputError(f"Cards are given as one text, such as 'As Td 9c', not as {text!r}.")
    return list(_sequence(text))


def parse_card(text: str) -> int:
    """The one card in `text`."""
    cards = parse_sequence(text)
    if len(cards) != 1:
        raise InputError(f"Expected one card, but {text!r} has {len(cards)}.")
    return cards[0]


def rank_named(text: str) -> int | None:
    """The rank, from 1 to 13, if the text is nothing more."""
    short = _shortened(text)
    return RANKS.index(short) + 1 if short and len(short) == 1 and short in RANKS else None


@lru_cache(maxsize=1024)  # A bot may name the same cards at every decision.
def _sequence(text: str) -> tuple[int, ...]:
    found: list[int] = []
    for name in _names(text):
        rank, suit = sorted(name)
        card = SUITS.index(suit) * SUIT_BITS + RANKS.index(rank)
        if card in found:
            raise InputError(f"{show_card(card)} appears twice in {text!r}.")
        found.append(card)
    return tuple(found)


def _names(text: str) -> Iterator[str]:
    """Each card as two letters. A word is whole cards, or else half of one, as in `7 h`."""
    split = _SEPARATORS.split(unicodedata.normalize("NFKC", text))
    words = ((word, _shortened(word)) for word in split if _shortened(word) != "")
    suit_first = set()
    for word, short in words:
        if short and len(short) == 1:
            _, other = next(words, ("", None))
            if not other or len(other) > 1 or not _WHOLE_CARDS.fullmatch(short + other):
                lacks = "rank" if short in SUITS else "suit"
                raise InputError(f"{word!r} is not a card: it has no {lacks} of its own. {_HOW}")
            suit_first.add(short in SUITS)
            if len(suit_first) > 1:
                raise InputError(f"It is unclear which suit goes with {word!r} in {text!r}. {_HOW}")
            yield short + other
        elif short and _WHOLE_CARDS.fullmatch(short):
            yield from re.findall("..", short)
        elif short and len(short) > 2 and 0 < sum(map(str.islower, short)) < len(short):
            raise InputError(f"{word!r} is not a card: its ranks and suits don't pair up. {_HOW}")
        else:
            raise InputError(f"{word!r} is not a card. {_HOW}")


def _shortened(word: str) -> str | None:
    """A letter for each rank and suit in the word, or None if there is anything else in it."""
    plain = word.translate(_INVISIBLE).lower()
    parts = _SPELLING.findall(plain)
    return "".join(map(_SPELLINGS.__getitem__, parts)) if "".join(parts) == plain else None


@jitable
def show_card(card: int) -> str:
    """A card as text, such as `Td`."""
    return RANKS[card % SUIT_BITS] + SUITS[card // SUIT_BITS]


@jitable
def show_cards(cards: int) -> str:
    """A set of cards as text, by rank and then by suit."""
    shown = ""
    for rank in range(13):
        for card in range(rank, 4 * SUIT_BITS, SUIT_BITS):
            if cards >> card & 1:
                shown += " " + show_card(card)
    return shown[1:]
