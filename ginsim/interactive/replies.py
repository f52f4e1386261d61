"""Reads what a person types at each decision. A reply that can't be played is an InputError."""

import re
import unicodedata

from ginsim import kit
from ginsim.cards.notation import RANKS, parse_card, rank_named, show_card
from ginsim.errors import InputError

_YES, _NO = {"y", "yes"}, {"n", "no"}
_TAKE = {"t", "take", "u", "up", "upcard"}
_DECLINE = {"d", "draw", "s", "stock", "deck", "p", "pass"}
_KNOCK = {"k", "knock", "gin"}
_FILLERS = {"the", "of", "from", "and", "with", "it", "on"}
_THROW = {"discard", "throw"}


def words_of(line: str) -> list[str]:
    """The words that matter, in lower case."""
    words = re.split(r"[\s,.;!]+", unicodedata.normalize("NFKC", line).lower())
    return [word for word in words if word and word not in _FILLERS]


def read_draw(words: list[str], view: kit.View) -> list[int]:
    """The answer to the draw."""
    if words and set(words) <= _DECLINE | _NO:
        return [False]
    if re.fullmatch("(take|draw) (upcard|discards?( pile)?)", " ".join(words)):
        return [True]
    named = [word for word in words if word not in _TAKE | _YES]
    if words and (not named or _card_or_none(named) == view.upcard):
        return [True]
    decline = "p to pass" if view.opening else "d to draw from the stock"
    raise InputError(f"Type t to take {show_card(view.upcard)}, or {decline}.")


def read_discard(words: list[str], view: kit.View) -> list[int]:
    """The card to discard, and after it True if the reply also knocks."""
    knocks = bool({"knock", "gin"} & set(words))
    named = [word for word in words if word not in {"knock", "gin"} | _THROW]
    if len(named) > 1 and named[0] in ("d", "k") and _card_or_none(named) is None:
        knocks, named = knocks or named[0] == "k", named[1:]
    if not named:
        example = show_card(kit.best_discard(view))
        raise InputError(f"Name the card to discard, as in {'knock ' * knocks}{example}.")
    card = _card_in_hand(named, view.hand)
    if not kit.has(view.legal_discards, card):
        raise InputError(f"You have just taken {show_card(card)}, so you can't discard it.")
    left = kit.deadwood_after(view.hand, card)
    if knocks and left > view.knock_limit:
        raise InputError(
            f"Discarding {show_card(card)} leaves {left} deadwood, and you may knock with "
            f"{view.knock_limit} at most."
        )
    return [card, True] if knocks and left else [card]


def read_knock(words: list[str], view: kit.View) -> list[int]:
    """The answer to the knock."""
    if words and set(words) <= _KNOCK | _YES:
        return [True]
    if words and set(words) <= _NO | {"p", "play", "pass"}:
        return [False]
    raise InputError("Type y to knock, or n to play on.")


def _card_in_hand(words: list[str], hand: int) -> int:
    if rank := rank_named(" ".join(words)):
        held = hand & kit.of_rank(rank)
        # A lone k may be meant as knock, q as quit and t as take.
        if kit.count(held) == 1 and words not in (["k"], ["q"], ["t"]):
            return kit.first(held)
        raise InputError(
            f"Type the suit too: {kit.show(held).replace(' ', ' or ')}."
            if held
            else f"You hold no {RANKS[rank - 1]}."
        )
    card = parse_card(" ".join(words))
    if not kit.has(hand, card):
        raise InputError(f"You don't hold {show_card(card)}.")
    return card


def _card_or_none(words: list[str]) -> int | None:
    try:
        return parse_card(" ".join(words))
    except InputError:
        return None
