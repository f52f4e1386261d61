"""Describes a position, and each ten cards that could be kept in it, without naming a suit."""

from typing import Any

import numpy as np

from ginsim import kit

from ._champion_beliefs import BELIEF, floats
from ._champion_shapes import BELOW, fitting, melding, near
from ._champion_stakes import ENDING_COUNT

_STAKE_STEP = 4
_DEADWOOD_STEPS = (1, 2, 3, 5, 7, 10, 15, 25)
_LOOSE_STEPS = (1, 2, 3, 4, 6, 7)
_DESCRIBED_CARDS = 5
_LOW_RANKS = 4

OUTLOOK = floats(
    *("their_deadwood", "their_loose", "their_outs", "their_gin", "their_knock", "their_gain"),
    *("their_room", "their_known_loose", "best_layoffs", "big_gin"),
    low_in_stock=_LOW_RANKS,
    stakes=ENDING_COUNT // _STAKE_STEP + 1,
)
"""What the beliefs add up to, and what is at stake."""
_DRAWS = floats(
    *("gin", "to_2", "to_5", "to_limit", "gain", "melds_1", "melds_2", "melds_3"),
    *("leaves_1", "leaves_2", "leaves_4", "then_fitting", "then_pairs", "then_gin", "exposed"),
)
"""The chances of what the next card does for the hand."""
_LOOSE_CARD = floats("value", "outs", "offers", "partners", "wanted", "fits", "gives_gin")
KEPT = np.dtype(
    [
        *floats(
            *("declined", "opening", "took", "exposed", "discard_value", "discard_partners"),
            *("deadwood", "low_deadwood", "can_knock", "over_limit", "spare", "fitting"),
            *("layoffs_held", "layoff_points", "my_layoffs", "wanted", "safest"),
            *("idle_cards", "idle_points", "partners"),
            deadwood_above=len(_DEADWOOD_STEPS),
            loose_above=len(_LOOSE_STEPS),
            loose_ranks=13,
        ).descr,
        ("discard", BELIEF),
        ("from_stock", _DRAWS),
        ("from_pile", _DRAWS),
        ("highest", _LOOSE_CARD, (_DESCRIBED_CARDS,)),
    ]
)
SOURCES = floats("stock", "pile", "outs", "offers")
"""How likely a card is to come from each place; and, for one of mine, its outs from each."""


def describe_outlook(view: kit.View, beliefs: Any, sources: Any, stakes: Any, outlook: Any) -> None:
    """Fills in `outlook`, and in `sources` where each card may come from."""
    in_stock = 1e-9
    for card in kit.cards(view.unseen):
        in_stock += 1 - beliefs[card]["held"]
    for card in kit.cards(view.unseen | view.opponent_known):
        belief = beliefs[card]
        drawn = (view.unseen >> card & 1) * (1 - belief["held"]) / in_stock
        # Scaled so that a few outs add up to about 1, as the other inputs do.
        sources[card]["stock"] = 5 * drawn
        sources[card]["pile"] = belief["offered"]
        outlook["their_deadwood"] += belief["loose"] * kit.value(card) / 30
        outlook["their_loose"] += belief["loose"] / 5
        outlook["their_outs"] += 5 * drawn * belief["wanted"]
        outlook["their_gin"] += 10 * drawn * belief["gives_gin"]
        outlook["their_knock"] += 5 * drawn * belief["gives_knock"]
        outlook["their_gain"] += 5 * drawn * belief["gain"]
    # The beliefs need not add up to a hand, and how far they miss shows its room for melds.
    outlook["their_room"] = (view.stock_size - in_stock) / 2
    for card in kit.cards(view.opponent_known):
        outlook["their_known_loose"] += beliefs[card]["loose"]
    for rank in range(_LOW_RANKS):
        outlook["low_in_stock"][rank] = _chance(kit.of_rank(rank + 1), sources)
    outlook["best_layoffs"] = view.rules.layoffs == kit.Layoffs.BEST
    outlook["big_gin"] = view.rules.big_gin
    for index in range(0, ENDING_COUNT, _STAKE_STEP):
        outlook["stakes"][index // _STAKE_STEP] = max(-6.0, min(stakes[index], 6.0)) / 2


def describe_kept(
    view: kit.View, hand: int, exposed: int, beliefs: Any, sources: Any, kept: Any
) -> None:
    """Fills in all but the move itself for ten cards, of which the opponent knows `exposed`."""
    loose = kit.loose(hand)
    deadwood, melded = kit.points(loose), hand & ~loose
    kept["exposed"] = kit.count(exposed) / 3
    kept["deadwood"] = deadwood / 30
    kept["low_deadwood"] = min(deadwood, 12) / 10
    kept["can_knock"] = deadwood <= view.knock_limit
    kept["over_limit"] = max(0, min(deadwood - view.knock_limit, 10)) / 10
    kept["spare"] = kit.count(melded & fitting(melded)) > 0
    for index in range(len(_DEADWOOD_STEPS)):
        kept["deadwood_above"][index] = deadwood > _DEADWOOD_STEPS[index]
    for index in range(len(_LOOSE_STEPS)):
        kept["loose_above"][index] = kit.count(loose) > _LOOSE_STEPS[index]
    hidden = (view.unseen | view.opponent_known) & ~hand
    for card in kit.cards(fitting(melded) & hidden):
        kept["fitting"] += sources[card]["stock"]
        kept["layoffs_held"] += beliefs[card]["loose"]
        kept["layoff_points"] += beliefs[card]["loose"] * kit.value(card) / 5
    _describe_draws(view, hand, loose, exposed, sources, kept)
    _describe_loose(hand, loose, beliefs, sources, kept)


def partners(card: int, hand: int, sources: Any) -> float:
    """A rough measure of how easily two other cards could join this one in a meld."""
    total = before = 0.0
    for other in kit.cards(kit.of_rank(kit.rank(card)) & ~(1 << card)):
        chance = 0.5 if hand >> other & 1 else sources[other]["stock"]
        total, before = total + before * chance, before + chance
    before = 0.0
    for other in kit.cards(kit.neighbours(card) & kit.of_suit(kit.suit(card))):
        chance = 0.5 if hand >> other & 1 else sources[other]["stock"]
        total, before = total + before * chance, chance
    return 3 * total


def _describe_draws(
    view: kit.View, hand: int, loose: int, exposed: int, sources: Any, kept: Any
) -> None:
    deadwood, top = kit.points(loose), kit.value(kit.first(kit.highest(loose or hand)))
    hidden, outs = view.unseen | view.opponent_known, melding(hand)
    for card in kit.cards(loose):
        sources[card]["outs"] = sources[card]["offers"] = 0.0
    for card in kit.cards(hidden & (outs | BELOW[top])):
        stock, pile = sources[card]["stock"], sources[card]["pile"]
        arrivals = (kept["from_stock"], stock), (kept["from_pile"], pile)
        after = deadwood - top + kit.value(card)
        if outs >> card & 1:
            after, left = kit.deadwood_with(hand, card), kit.loose(hand | 1 << card)
            for helped in kit.cards(loose & ~left):
                sources[helped]["outs"] += stock
                sources[helped]["offers"] += pile
            melded, later = kit.count(loose) + 1 - kit.count(left), view.unseen & ~(1 << card)
            extensions = _chance(fitting((hand | 1 << card) & ~left) & later, sources)
            pairs = _chance(melding(left) & later, sources)
            obvious = near(exposed) >> card & 1 == 1
            if melded > 0:
                for draws, chance in arrivals:
                    _note_meld(draws, chance, melded, kit.count(left) - 1, extensions, pairs)
                    draws["exposed"] += chance * obvious
        if after < deadwood:
            for draws, chance in arrivals:
                draws["gin"] += chance * (after == 0)
                draws["to_2"] += chance * (after <= 2)
                draws["to_5"] += chance * (after <= 5)
                draws["to_limit"] += chance * (after <= view.knock_limit)
                draws["gain"] += chance * (deadwood - after) / 20


def _note_meld(
    draws: Any, chance: float, melded: int, leaves: int, extensions: float, pairs: float
) -> None:
    """Counts a draw that melds some cards, leaves others loose, and has these outs next."""
    draws["melds_1"] += chance * (melded == 1)
    draws["melds_2"] += chance * (melded == 2)
    draws["melds_3"] += chance * (melded >= 3)
    draws["leaves_1"] += chance * (leaves <= 1)
    draws["leaves_2"] += chance * (leaves <= 2)
    draws["leaves_4"] += chance * (leaves <= 4)
    draws["then_fitting"] += chance * extensions
    draws["then_pairs"] += chance * pairs
    draws["then_gin"] += chance * (extensions * (leaves == 1) + pairs * (leaves in (2, 3)))


def _chance(cards: int, sources: Any) -> float:
    total = 0.0
    for card in kit.cards(cards):
        total += sources[card]["stock"]
    return total


def _describe_loose(hand: int, loose: int, beliefs: Any, sources: Any, kept: Any) -> None:
    safest, place = 1.0, 0
    for rank in range(13, 0, -1):
        for card in kit.cards(loose & kit.of_rank(rank)):
            belief, value = beliefs[card], kit.value(card) / 10
            outs, company = sources[card]["outs"], partners(card, hand, sources)
            safest = min(safest, belief["wanted"])
            kept["my_layoffs"] += belief["fits"] * value
            kept["loose_ranks"][rank - 1] += 1
            kept["wanted"] += belief["wanted"]
            kept["partners"] += company / 3
            if outs == 0:
                kept["idle_cards"] += 1 / 3
                kept["idle_points"] += value / 2
            if place < _DESCRIBED_CARDS:
                slot = kept["highest"][place]
                slot["value"], slot["partners"] = value, company
                slot["outs"], slot["offers"] = outs, sources[card]["offers"]
                slot["wanted"], slot["fits"] = belief["wanted"], belief["fits"]
                slot["gives_gin"] = belief["gives_gin"]
            place += 1
    kept["safest"] = safest
