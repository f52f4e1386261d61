"""Turns what the engine knows into the rows that the two nets learn from."""

from typing import Any, NamedTuple

import numpy as np

from ginsim import kit
from ginsim.cards.melds import layoffs, safest_melds
from ginsim.games.gin.scoring import settle
from ginsim.games.gin.state import HandResult, Table
from ginsim.jit.kernels import jitable
from ginsim.strategies._champion_beliefs import BELIEF, MARKS, RANK_WINDOW, SUIT_WINDOW, TABLE
from ginsim.strategies._champion_choice import OUTPUTS
from ginsim.strategies._champion_features import KEPT, OUTLOOK
from ginsim.strategies._champion_stakes import (
    COUNT_AFTER_KNOCK,
    ENDING_COUNT,
    ENDINGS,
    FIRST_AFTER_KNOCK,
    LOST,
    WON,
)

BELIEF_INPUTS = np.dtype(
    [("table", TABLE), ("ranks", MARKS, (RANK_WINDOW,)), ("cards", MARKS, (SUIT_WINDOW,))]
)
BELIEF_EXAMPLE = np.dtype([("inputs", BELIEF_INPUTS), ("truth", BELIEF), ("card", "f8")])
VALUE_INPUTS = np.dtype([("table", TABLE), ("outlook", OUTLOOK), ("kept", KEPT)])
VALUE_EXAMPLE = np.dtype(
    [("inputs", VALUE_INPUTS), ("truth", "f8", (OUTPUTS,)), ("stakes", "f8", (ENDING_COUNT,))]
)
"""A part of `truth` that is all zeros teaches nothing."""
STEP = np.dtype(
    [
        ("player", "i8"),
        ("knocked", "?"),
        ("chosen", "f8", (ENDING_COUNT,)),
        ("best", "f8", (ENDING_COUNT,)),
    ]
)
"""One decision, with the endings that the net expected of its move and of its best move."""

_BIG_GAIN = 20


class RolloutBuffer(NamedTuple):
    """Zeroed rows, one of each kind for a decision."""

    values: Any
    beliefs: Any
    steps: Any


@jitable
def label_belief(example: Any, reading: Any, table: Table, card: int) -> None:
    """Notes what the mover sees of a card, and what it truly is to the opponent."""
    inputs, truth = example["inputs"], example["truth"]
    inputs["table"] = reading["table"]
    for index in range(RANK_WINDOW):
        inputs["ranks"][index] = reading["ranks"][kit.rank(card) - 1 + index]
    for index in range(SUIT_WINDOW):
        inputs["cards"][index] = reading["cards"][card + index]
    example["card"] = card
    hand = table.seats[1 - table.public.mover].hand
    melds, loose = safest_melds(hand, 0), kit.loose(hand)
    truth["held"], truth["loose"] = kit.has(hand, card), kit.has(loose, card)
    if not kit.has(hand, card):
        after = kit.deadwood_with(hand, card)
        gain = kit.points(loose) - after
        truth["wanted"] = gain > 0 and kit.makes_meld(hand, card)
        truth["fits"] = layoffs(kit.mask(card), melds) != 0
        truth["gives_gin"] = after == 0
        truth["gives_knock"] = gain > 0 and after <= table.public.knock_limit
        truth["gain"] = min(gain / _BIG_GAIN, 1.0)


@jitable
def label_knock(example: Any, table: Table, hand: int) -> None:
    """Notes how a knock with these cards would end, whether or not the mover knocks."""
    public = table.public
    mover, result = public.mover, public.result
    result.shown[mover].cards = hand
    result.shown[mover].runs, result.shown[mover].sets = safest_melds(
        hand, kit.DECK & ~table.seats[mover].hand & ~public.pile_cards
    )
    result.shown[1 - mover].cards = table.seats[1 - mover].hand
    settle(result, table.rules, mover, public.first_upcard)
    shares = ending_shares(result, mover)
    for index in range(COUNT_AFTER_KNOCK):
        example["truth"][ENDING_COUNT + index] = shares[FIRST_AFTER_KNOCK + index]


@jitable
def ending_shares(result: HandResult, player: int) -> Any:
    """A result as shares of the two endings that its margin lies between."""
    shares = np.zeros(ENDING_COUNT)
    outcome = kit.GIN if result.outcome == kit.BIG_GIN else result.outcome
    side, margin = WON if result.winner == player else LOST, 0
    if outcome == kit.DEAD:
        side = 0
    else:
        margin = abs(result.defender_deadwood - result.knocker_deadwood)
    if outcome == kit.KNOCK and margin == 0:  # The stakes price a tie, whatever the rules call it.
        side, outcome = -side, kit.UNDERCUT
    below = 0
    for index in range(ENDING_COUNT):
        ending = ENDINGS[index]
        if ending["side"] == side and ending["outcome"] == outcome:
            if ending["margin"] > margin:
                low = ENDINGS[below]["margin"]
                shares[index] = (margin - low) / (ending["margin"] - low)
                break
            below = index
    shares[below] = 1 - shares.sum()
    return shares


@jitable
def note_expected(option: Any, knocks: bool, chances: Any) -> None:
    """Notes the chance that the net gave each ending of this move."""
    start, count = (ENDING_COUNT, COUNT_AFTER_KNOCK) if knocks else (0, ENDING_COUNT)
    odds = option["odds"][start : start + count]
    scale = 1 / odds.sum()
    for index in range(count):
        chances[index + knocks * FIRST_AFTER_KNOCK] = odds[index] * scale


@jitable
def look_back(table: Table, trace: float, buffer: RolloutBuffer, first: int, stop: int) -> None:
    """Fills in what only the end of the hand tells.

    A move's target is what the net expected of its best next move, plus a share of the surprise
    that followed. So a move that noise chose doesn't count against the ones before it.
    """
    public = table.public
    for player in range(2):
        target = ending_shares(public.result, player)
        for row in range(stop - 1, first - 1, -1):
            step, belief = buffer.steps[row], buffer.beliefs[row]
            if step["player"] != player:
                continue
            offered = public.trails[1 - player].discarded >> int(belief["card"]) & 1
            belief["truth"]["offered"] = offered
            for index in range(ENDING_COUNT):
                if not step["knocked"]:
                    buffer.values[row]["truth"][index] = target[index]
                surprise = target[index] - step["chosen"][index]
                target[index] = step["best"][index] + trace * surprise
