"""Reads what a person types at each decision. A reply that can't be played is an InputError."""

import re
import unicodedata

from ginsim import kit
from ginsim.cards.notation import RANKS, SUITS, parse_card, parse_sequence, show_card
from ginsim.errors import InputError

_YES, _NO = {"y", "yes"}, {"n", "no"}
_TAKE = {"t", "take", "u", "up", "upcard"}
_DECLINE = {"d", "draw", "s", "stock", "deck", "p", "pass"}
_KNOCK = {"k", "knock", "gin"}
_FILLERS = {"the", "of", "from", "and", "with", "it", "on"}
_THROW = {"discard", "throw"}
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_SPELT = {
    **dict(zip(_RANK_WORDS.split(), RANKS.lower(), strict=True)),
    **dict(zip(("club", "diamond", "heart", "spade"), SUITS, strict=True)),
    **dict(zip(("clubs", "diamonds", "hearts", "spades"), SUITS, strict=True)),
    "10": "t",
}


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
    text = _short(words)
    if len(text) == 1 and text.upper() in RANKS:
        held = hand & kit.of_rank(RANKS.index(text.upper()) + 1)
        # A lone k may be meant as knock, q as quit and t as take.
        if kit.count(held) == 1 and words not in (["k"], ["q"], ["t"]):
            return kit.first(held)
        raise InputError(
            f"Type the suit too: {kit.show(held).replace(' ', ' or ')}."
            if held
            else f"You hold no {text.upper()}."
        )
    card = _card_or_none(words)
    if card is None:
        card = parse_card(" ".join(words))
    if not kit.has(hand, card):
        raise InputError(f"You don't hold {show_card(card)}.")
    return card


def _short(words: list[str]) -> str:
    return "".join(_SPELT.get(word, word) for word in words)


def _card_or_none(words: list[str]) -> int | None:
    """Reads `7h`, `7 h`, `h7` and `seven of hearts` alike."""
    text = _short(words)
    for spelling in (text, text[1:] + text[:1]):
        try:
            (card,) = parse_sequence(spelling)
        except ValueError:
            continue
        return card
    return None
