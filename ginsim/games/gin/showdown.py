"""Explains a typed hand, or a showdown between two, with the engine's own scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ginsim.cards.melds import (
    Melds,
    best_discards,
    deadwood,
    is_run,
    is_set,
    safest_melds,
    separate,
    unmelded,
)
from ginsim.cards.notation import parse_card, parse_cards, parse_melds, show_card, show_cards
from ginsim.cards.sets import DECK, points
from ginsim.errors import InputError
from ginsim.games.gin.rules import GIN, GinRules
from ginsim.games.gin.scoring import knock_limit, needs_first_upcard, settle
from ginsim.games.gin.state import HAND_SIZE, HandResult, Rules


@dataclass(frozen=True)
class Hand:
    """A hand at its best. Eleven cards are judged after the best `discard`, unless all meld."""

    deadwood: int
    melds: list[list[str]]
    loose: list[str]
    discard: str | None


@dataclass(frozen=True)
class Showdown(Hand):
    """A knock and its score. The fields of `Hand` describe the knocker's cards."""

    outcome: str
    knocker_deadwood: int
    defender_deadwood: int
    points: int
    winner: str
    defender_melds: list[list[str]]
    defender_loose: list[str]
    layoffs: list[str]


def judge_hand(text: str, melds: str | None, rules: GinRules) -> Hand:
    """The deadwood of ten or eleven cards, as best arranged or with the melds given."""
    return _describe(*_arranged(_parse_hand(text), melds, rules))


def judge_showdown(
    knocker: str, defender: str, melds: str | None, rules: GinRules, upcard: str | None
) -> Showdown:
    """Scores a knock. `upcard` is the hand's first, which only some rules need."""
    held, against = _parse_hand(knocker), parse_cards(defender)
    if against.bit_count() != HAND_SIZE:
        raise InputError(
            f"The defender holds ten cards, but {defender!r} has {against.bit_count()}."
        )
    if held & against:
        raise InputError(f"Both hands hold {show_cards(held & against)}.")
    numbers = Rules(**rules.numbers())
    if upcard is None and needs_first_upcard(numbers):
        raise InputError("These rules depend on the hand's first upcard. Give it with --upcard.")
    first_upcard = 0 if upcard is None else parse_card(upcard)
    kept, declared, discard = _arranged(held, melds, rules)
    if problem := why_not_melds(kept, separate(declared), knock_limit(numbers, first_upcard)):
        raise InputError(f"This hand can't knock: {problem}.")

    result = HandResult()
    result.shown[0].cards, result.shown[1].cards = kept, against
    result.shown[0].runs, result.shown[0].sets = declared
    settle(result, numbers, 0, first_upcard)
    defence = describe_shown(result, 1)
    return Showdown(
        **vars(_describe(kept, declared, discard)),
        outcome=list(GIN.outcomes)[result.outcome],
        knocker_deadwood=result.knocker_deadwood,
        defender_deadwood=result.defender_deadwood,
        points=result.points,
        winner=("knocker", "defender")[result.winner],
        defender_melds=defence["melds"],
        defender_loose=defence["loose"],
        layoffs=defence["layoffs"],
    )


def describe_shown(result: HandResult, player: int) -> dict[str, Any]:
    """One player's melds, layoffs and loose cards at a showdown."""
    shown = result.shown[player]
    hand = _describe(shown.cards & ~result.laid_off, Melds(shown.runs, shown.sets), None)
    layoffs = show_cards(shown.cards & result.laid_off).split()
    return {"melds": hand.melds, "layoffs": layoffs, "loose": hand.loose, "deadwood": hand.deadwood}


def why_not_melds(hand: int, melds: Sequence[int], limit: int) -> str | None:
    """What is wrong with knocking on these melds, if anything."""
    used = 0
    for meld in melds:
        if meld & ~DECK:
            return f"{meld} is not a set of cards"
        if meld & ~hand:
            return f"{show_cards(meld & ~hand)} is not in the hand"
        if meld & used:
            return f"{show_cards(meld & used)} is used in two melds"
        if not (is_run(meld) or is_set(meld)):
            return f"{show_cards(meld) or 'an empty meld'} is neither a run nor a set"
        used |= meld
    if points(hand & ~used) > limit:
        return f"its deadwood of {points(hand & ~used)} is over the limit of {limit}"
    return None


def _parse_hand(text: str) -> int:
    hand = parse_cards(text)
    if hand.bit_count() not in (HAND_SIZE, HAND_SIZE + 1):
        raise InputError(f"A hand is ten or eleven cards, but {text!r} has {hand.bit_count()}.")
    return hand


def _arranged(hand: int, text: str | None, rules: GinRules) -> tuple[int, Melds, int | None]:
    """The cards that are kept, their melds and the discard."""
    declared = None if text is None else _parse_melds(hand, text)
    spare = hand if declared is None else unmelded(hand, declared)
    all_meld = deadwood(hand) == 0 if declared is None else not spare
    kept, discard = hand, None
    if hand.bit_count() > HAND_SIZE and not (all_meld and rules.big_gin):
        if all_meld:
            spare, declared = hand, None
        options = best_discards(hand, spare)[1] if declared is None else spare
        discard = max(range(64), key=lambda card: points(options & 1 << card))
        kept &= ~(1 << discard)
    return kept, declared or safest_melds(kept, DECK & ~hand), discard


def _parse_melds(hand: int, text: str) -> Melds:
    melds = parse_melds(text)
    if problem := why_not_melds(hand, melds, points(hand)):
        hint = " Put | between melds." if len(melds) == 1 and melds[0].bit_count() > 5 else ""
        raise InputError(f"These melds can't be declared: {problem}.{hint}")
    return Melds(sum(filter(is_run, melds)), sum(filter(is_set, melds)))


def _describe(hand: int, melds: Melds, discard: int | None) -> Hand:
    loose = unmelded(hand, melds)
    return Hand(
        deadwood=points(loose),
        melds=[show_cards(meld).split() for meld in separate(melds)],
        loose=show_cards(loose).split(),
        discard=None if discard is None else show_card(discard),
    )
