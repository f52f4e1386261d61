"""What the earlier hands of a game showed of the opponent, as counts in the game's memory."""

from typing import Any

from ginsim import kit

(
    _HANDS,
    _GINS,
    _KNOCKS,
    _HIGH_KNOCKS,
    _LATE_KNOCKS,
    _WAITS,
    _HIGH_WAITS,
    _EARLY_WAITS,
    _LOOSE_TAKES,
    _LOW_EARLY_DISCARDS,
    _HIGH_CARDS_KEPT,
    _CARDS_FED,
    _COUNTS,
) = range(13)
STYLE_SIZE = 2 * _COUNTS

_LOW, _HIGH = 4, 8
_EARLY_TURNS = 8


def note_hand(view: kit.View) -> None:
    """Counts what the hand that has just ended gave away."""
    counts, ended = view.game_memory, view.last_hand
    counts[_HANDS] += 1
    counts[_CARDS_FED] += kit.count(view.my_known)
    discards = 0
    for move in view.moves:
        if move.action == kit.DISCARD and not move.mine:
            discards += 1
            counts[_LOW_EARLY_DISCARDS] += 2 * discards <= _EARLY_TURNS and kit.value(move.card) < 7
    if ended.outcome == kit.DEAD:
        return

    loose = kit.loose(ended.opponent_cards)
    deadwood, early = kit.points(loose), ended.turns <= _EARLY_TURNS
    counts[_LOOSE_TAKES] += kit.count(view.opponent_taken & (loose | ~ended.opponent_cards))
    for card in kit.cards(loose):
        counts[_HIGH_CARDS_KEPT] += kit.value(card) >= _HIGH and not early
    if deadwood == 0:
        counts[_GINS] += 1
    elif not ended.i_knocked:
        counts[_KNOCKS] += 1
        counts[_HIGH_KNOCKS] += deadwood > _LOW
        counts[_LATE_KNOCKS] += not early
    elif deadwood <= view.knock_limit and discards > 0:
        counts[_WAITS] += 1
        counts[_HIGH_WAITS] += deadwood > _LOW
        counts[_EARLY_WAITS] += early


def describe_style(view: kit.View, style: Any) -> None:
    """Each count twice: how often it happens in a hand, and how sure it is to happen at all."""
    counts = view.game_memory
    for index in range(_COUNTS):
        style[index] = counts[index] / (counts[_HANDS] + 1)
        style[_COUNTS + index] = counts[index] / (counts[index] + 1)
