"""Reads the opponent's moves, and estimates for each card what it is to the opponent."""

from typing import Any

import numpy as np

from ginsim import kit
from ginsim.kit.nets import layer_type, linear, rectified, sigmoid, size

from ._champion_style import STYLE_SIZE

_STOCK_STEPS = (2, 3, 4, 5, 7, 11, 17)
_KNOWN_STEPS = 4
_LATEST_DISCARDS = 4
_FADING = 0.8
_WIDTH, _SECOND_WIDTH = 64, 32


def floats(*names: str, **arrays: int) -> np.dtype[np.void]:
    """A record of named numbers, and of named arrays with these lengths."""
    return np.dtype([*((n, "f8") for n in names), *((n, "f8", (k,)) for n, k in arrays.items())])


TABLE = floats(
    *("stock", "odd_stock", "turn", "i_dealt", "knock_limit", "gin_only"),
    *("mean_discard", "lowest_discard", "fresh_take", "my_need", "their_need", "lead"),
    stock_below=len(_STOCK_STEPS),
    known_above=_KNOWN_STEPS,
    latest_discards=_LATEST_DISCARDS,
    style=STYLE_SIZE,
)
"""What holds for all cards alike."""
MARKS = floats("value", "unseen", "mine", "exposed", "known", "discarded", "declined", "recent")
"""What is public about one card. Places beyond the ace and the king stay 0."""
BELIEF = floats("held", "loose", "offered", "wanted", "fits", "gives_gin", "gives_knock", "gain")
"""Whether they hold a card, hold it loose, or will discard it; and what it would do for them."""

SUIT_REACH, RANK_REACH = 3, 1
SUIT_WINDOW, RANK_WINDOW = 2 * SUIT_REACH + 1, 2 * RANK_REACH + 1
READING = np.dtype(
    [
        ("table", TABLE),
        ("cards", MARKS, (64 + 2 * SUIT_REACH,)),
        ("ranks", MARKS, (13 + 2 * RANK_REACH,)),
        ("beliefs", BELIEF, (64,)),
        ("for_table", "f4", (_WIDTH,)),
        ("for_rank", "f4", (_WIDTH,)),
        ("first", "f4", (_WIDTH,)),
        ("second", "f4", (_SECOND_WIDTH,)),
    ]
)
BELIEF_NET = np.dtype(
    [
        ("table", layer_type(size(TABLE), _WIDTH)),
        ("rank", layer_type(RANK_WINDOW * size(MARKS), _WIDTH)),
        ("suit", layer_type(SUIT_WINDOW * size(MARKS), _WIDTH)),
        ("second", layer_type(_WIDTH, _SECOND_WIDTH)),
        ("last", layer_type(_SECOND_WIDTH, size(BELIEF))),
    ]
)


def describe_table(view: kit.View, table: Any, for_game: bool) -> None:
    """Fills in the stage of the hand and, if it matters, the score."""
    stock = view.stock_size
    table["stock"] = stock / 30
    table["odd_stock"] = stock % 2 if stock < 12 else 0.5
    table["turn"] = min(view.turn, 10) / 10
    table["i_dealt"] = view.i_dealt
    table["knock_limit"] = min(view.knock_limit, 30) / 10
    table["gin_only"] = view.knock_limit == 0
    for index in range(len(_STOCK_STEPS)):
        table["stock_below"][index] = stock <= _STOCK_STEPS[index]
    for index in range(_KNOWN_STEPS):
        table["known_above"][index] = kit.count(view.opponent_known) > index
    mine = view.rules.target - view.score if for_game else 100
    theirs = view.rules.target - view.opponent_score if for_game else 100
    table["my_need"] = 20 / (20 + mine)
    table["their_need"] = 20 / (20 + theirs)
    table["lead"] = (theirs - mine) / (theirs + mine)


def mark_cards(view: kit.View, reading: Any, with_moves: bool) -> None:
    """Fills in the marks of each card, their sums by rank, and the run of the opponent's moves."""
    discarded = view.opponent_discarded if with_moves else 0
    declined = view.opponent_declined if with_moves else 0
    for card in kit.cards(kit.DECK):
        own, rank = _marks(reading, card)
        own["value"] = rank["value"] = kit.value(card) / 10
        own["unseen"] = unseen = view.unseen >> card & 1
        own["mine"] = mine = view.hand >> card & 1
        own["exposed"] = exposed = view.my_known >> card & 1
        own["known"] = known = view.opponent_known >> card & 1
        own["discarded"] = discarded >> card & 1
        own["declined"] = declined >> card & 1
        rank["unseen"] += unseen
        rank["mine"] += mine
        rank["exposed"] += exposed
        rank["known"] += known
        rank["discarded"] += discarded >> card & 1
        rank["declined"] += declined >> card & 1
    if with_moves:
        _mark_moves(view, reading)


def _marks(reading: Any, card: int) -> tuple[Any, Any]:
    return reading["cards"][card + SUIT_REACH], reading["ranks"][kit.rank(card) - 1 + RANK_REACH]


def _mark_moves(view: kit.View, reading: Any) -> None:
    table, moves = reading["table"], view.moves
    freshness, discards, total, lowest = 1.0, 0, 0, 10
    for index in range(len(moves) - 1, -1, -1):
        mine, action, card = moves[index]
        if action == kit.DRAW or (mine and action != kit.DISCARD):
            continue
        own, rank = _marks(reading, card)
        if mine and index == len(moves) - 1:
            # A knock is judged as it was learnt: with the discard still in hand.
            own["mine"] = 1.0
            rank["mine"] += 1.0
        elif own["recent"] == 0:
            own["recent"] = freshness
            rank["recent"] += freshness
        if action == kit.TAKE:
            table["fresh_take"] = max(table["fresh_take"], freshness)
        elif action == kit.DISCARD and not mine:
            value = kit.value(card)
            if discards < _LATEST_DISCARDS:
                table["latest_discards"][discards] = (11 - value) / 10
            discards, total, lowest = discards + 1, total + value, min(lowest, value)
            freshness *= _FADING
    table["mean_discard"] = total / discards / 10 if discards else 1.0
    table["lowest_discard"] = lowest / 10


def believe(reading: Any, net: Any, cards: int) -> None:
    """Fills in the beliefs about these cards. Layers that cards share are worked out once."""
    linear(net["table"], reading["table"], net["table"]["bias"], reading["for_table"])
    for rank in range(13):
        window = reading["ranks"][rank : rank + RANK_WINDOW]
        linear(net["rank"], window, reading["for_table"], reading["for_rank"])
        for card in kit.cards(cards & kit.of_rank(rank + 1)):
            window = reading["cards"][card : card + SUIT_WINDOW]
            rectified(net["suit"], window, reading["for_rank"], reading["first"])
            rectified(net["second"], reading["first"], net["second"]["bias"], reading["second"])
            sigmoid(net["last"], reading["second"], net["last"]["bias"], reading["beliefs"][card])
