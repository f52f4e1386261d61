"""Lists the moves worth a thought, and values each by the endings that the net expects of it."""

import math
from typing import Any, NamedTuple

import numpy as np

from ginsim import kit
from ginsim.kit.nets import exponential, layer_type, linear, rectified, size

from ._champion_beliefs import BELIEF_NET, READING, TABLE, believe, describe_table, mark_cards
from ._champion_features import KEPT, OUTLOOK, SOURCES, describe_kept, describe_outlook, partners
from ._champion_stakes import COUNT_AFTER_KNOCK, ENDING_COUNT, FIRST_AFTER_KNOCK, set_stakes
from ._champion_style import describe_style

_WIDTH, _SECOND_WIDTH = 256, 64
OUTPUTS = 64
"""The odds of each ending after playing on, then of those after a knock, then padding."""
UNCLEAR = -2
_MOST_OPTIONS = 11
_TRADING_TURNS = 50
_LAST_CARDS = 5
_FIXED_POINT = 1 << 20
_STAKES_SET = ENDING_COUNT
FREE_MEMORY = _STAKES_SET + 1
"""The hand's memory keeps the stakes, and is free from here on."""

VALUE_NET = np.dtype(
    [
        ("table", layer_type(size(TABLE), _WIDTH)),
        ("outlook", layer_type(size(OUTLOOK), _WIDTH)),
        ("kept", layer_type(size(KEPT), _WIDTH)),
        ("second", layer_type(_WIDTH, _SECOND_WIDTH)),
        ("last", layer_type(_SECOND_WIDTH, OUTPUTS)),
    ]
)
NETS = np.dtype([("belief", BELIEF_NET), ("value", VALUE_NET)])

OPTION = np.dtype(
    [
        ("discard", "i8"),  # NO_CARD declines the upcard
        ("playing_on", "f8"),
        ("knocking", "f8"),
        ("kept", KEPT),
        ("odds", "f8", (OUTPUTS,)),
    ]
)
THOUGHT = np.dtype(
    [
        ("reading", READING),
        ("sources", SOURCES, (64,)),
        ("stakes", "f8", (ENDING_COUNT,)),
        ("outlook", OUTLOOK),
        ("shared", "f4", (_WIDTH,)),
        ("first", "f4", (_WIDTH,)),
        ("second", "f4", (_SECOND_WIDTH,)),
        ("count", "i8"),
        ("options", OPTION, (_MOST_OPTIONS,)),
    ]
)
"""All that one decision works out. It must start as zeros."""


class Senses(NamedTuple):
    """What the bot attends to."""

    score: bool
    style: bool
    moves: bool


def in_play(view: kit.View, drawing: bool) -> tuple[int, int]:
    """My eleven cards, with the upcard if I am to draw; and those of them that I may discard."""
    if drawing:
        return view.hand | kit.mask(view.upcard), view.hand
    return view.hand, view.legal_discards


def obvious(view: kit.View, drawing: bool) -> int:
    """The discard that makes gin, or NO_CARD to decline a poor upcard, or else UNCLEAR."""
    hand, legal = in_play(view, drawing)
    card = kit.first(kit.best_discards(hand, legal))
    if kit.deadwood_after(hand, card) == 0:
        return card
    return kit.NO_CARD if drawing and not _tempted(view) else UNCLEAR


def _tempted(view: kit.View) -> bool:
    """Whether the upcard is worth a thought. A long hand is a sign of trading cards for ever."""
    if view.turn > _TRADING_TURNS:
        return False
    hand, upcard = view.hand, view.upcard
    gain = kit.deadwood(hand) - kit.deadwood_with(hand, upcard)
    if kit.makes_meld(hand, upcard) or view.stock_size <= _LAST_CARDS:
        return True
    return gain > 0 and (kit.value(upcard) <= 5 or kit.deadwood(hand) - gain <= view.knock_limit)


def candidates(view: kit.View, hand: int, legal: int) -> int:
    """The loose cards, and those that a meld can spare. Near the end, any card may be safest."""
    loose = kit.loose(hand)
    if view.stock_size <= _LAST_CARDS:
        return legal
    found = loose & legal | kit.best_discards(hand, legal)
    for card in kit.cards(legal & ~found):
        if kit.count(kit.loose(hand & ~(1 << card))) <= kit.count(loose) + 1:
            found |= 1 << card
    return found


def recall_stakes(view: kit.View, stakes: Any, for_game: bool) -> None:
    """Fills in the stakes, which are worked out once a hand."""
    memory = view.hand_memory
    if not memory[_STAKES_SET]:
        set_stakes(view, stakes, for_game)
        for index in range(ENDING_COUNT):
            memory[index] = int(stakes[index] * _FIXED_POINT)
        memory[_STAKES_SET] = 1
    for index in range(ENDING_COUNT):
        stakes[index] = memory[index] / _FIXED_POINT


def believed(view: kit.View) -> int:
    """The cards that are still in play."""
    return kit.DECK & ~view.pile_cards | (0 if view.upcard == kit.NO_CARD else 1 << view.upcard)


def think(
    view: kit.View, thought: Any, nets: Any, senses: Senses, hand: int, among: int, taken: int
) -> None:
    """Values each discard of `among` and, if `hand` is not yet mine, declining the set `taken`.

    The stakes must be in `thought` already.
    """
    _survey(view, thought, nets, senses)
    for card in kit.cards(among):
        _weigh(view, thought, nets["value"], hand, card, taken)
    if taken & ~view.hand:
        _weigh(view, thought, nets["value"], view.hand, kit.NO_CARD, 0)


def _survey(view: kit.View, thought: Any, nets: Any, senses: Senses) -> None:
    """Works out all that the options share."""
    reading, net = thought["reading"], nets["value"]
    describe_table(view, reading["table"], senses.score)
    if senses.style:
        describe_style(view, reading["table"]["style"])
    mark_cards(view, reading, senses.moves)
    believe(reading, nets["belief"], believed(view))
    outlook, shared = thought["outlook"], thought["shared"]
    describe_outlook(view, reading["beliefs"], thought["sources"], thought["stakes"], outlook)
    linear(net["table"], reading["table"], net["table"]["bias"], shared)
    linear(net["outlook"], outlook, shared, shared)


def _weigh(view: kit.View, thought: Any, net: Any, hand: int, discard: int, taken: int) -> None:
    """Adds the option to discard this card from `hand`, having just taken the set `taken`."""
    option = thought["options"][thought["count"]]
    thought["count"] += 1
    option["discard"] = discard
    beliefs, sources, kept = thought["reading"]["beliefs"], thought["sources"], option["kept"]
    if discard == kit.NO_CARD:
        kept["declined"], kept["opening"] = 1.0, view.opening
    else:
        hand &= ~(1 << discard)
        kept["took"] = taken != 0
        kept["discard"] = beliefs[discard]
        kept["discard_value"] = kit.value(discard) / 10
        kept["discard_partners"] = partners(discard, view.opponent_known, sources)
    describe_kept(view, hand, (view.my_known | taken) & hand, beliefs, sources, kept)

    odds, stakes = option["odds"], thought["stakes"]
    rectified(net["kept"], kept, thought["shared"], thought["first"])
    rectified(net["second"], thought["first"], net["second"]["bias"], thought["second"])
    exponential(net["last"], thought["second"], net["last"]["bias"], odds)
    option["playing_on"] = _expected(odds[:ENDING_COUNT], stakes)
    option["knocking"] = -np.inf
    if kept["can_knock"] and discard != kit.NO_CARD:
        after_knock = odds[ENDING_COUNT : ENDING_COUNT + COUNT_AFTER_KNOCK]
        option["knocking"] = _expected(after_knock, stakes[FIRST_AFTER_KNOCK:])


def _expected(odds: Any, stakes: Any) -> float:
    worth = total = 0.0
    for index in range(len(odds)):
        worth += odds[index] * stakes[index]
        total += odds[index]
    return worth / total


def choose(view: kit.View, thought: Any, noise: float, keenness: float) -> tuple[int, bool]:
    """The option that is worth most, and whether to knock with it.

    Training adds Gumbel noise of the scale `noise` to each worth, and `keenness` to a knock's.
    """
    best, most = (0, False), -np.inf
    for index in range(thought["count"]):
        option = thought["options"][index]
        for knocks in (False, True):
            worth = option["knocking"] + keenness if knocks else option["playing_on"]
            if noise > 0 and worth > -np.inf:
                worth -= noise * math.log(1e-12 - math.log(view.random() + 1e-18))
            if worth > most:
                best, most = (index, knocks), worth
    return best
