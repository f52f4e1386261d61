"""Checks a typed position, and gives it a history that leads to it."""

from itertools import combinations
from typing import NamedTuple

from ginsim.advice.messages import Position, Typed
from ginsim.advice.positions import position_at
from ginsim.cards.melds import deadwood
from ginsim.cards.notation import parse_card, parse_cards, parse_sequence, show_card, show_cards
from ginsim.cards.sets import NO_CARD
from ginsim.errors import InputError
from ginsim.games.gin.dealing import open_hand
from ginsim.games.gin.engine import GinEngine
from ginsim.games.gin.rules import GinRules
from ginsim.games.gin.scoring import knock_limit, needs_first_upcard
from ginsim.games.gin.state import DEAD_STOCK, HAND_SIZE, STOCK_SIZE, Phase, Rules, Table

_ME, _OPPONENT = range(2)
_NO = 0
_NEVER_GIN = parse_cards("2c 6d 9h Ks")
"""Stands in for the hands while the history is played. No two more cards could meld it all."""


class _Cards(NamedTuple):
    hand: int
    pile: list[int]
    known: list[int]
    taken: int

    @property
    def drawn(self) -> bool:
        return self.hand.bit_count() > HAND_SIZE

    @property
    def opponents(self) -> int:
        return sum(1 << card for card in self.known)

    @property
    def stock_size(self) -> int:
        return 52 - HAND_SIZE - self.hand.bit_count() - len(self.pile)


class _Turn(NamedTuple):
    player: int
    takes: bool
    discard: int


def read_position(typed: Typed, rules: GinRules) -> Position:
    """The position, or an InputError that says why no hand could come to it."""
    cards = _read_cards(typed)
    engine = GinEngine(rules, 2, 0, False)
    table: Table = engine.table
    _check_stage(cards)
    if max(typed.score) >= table.rules.target:
        raise InputError(
            f"At {typed.score[0]}-{typed.score[1]} the game is over: "
            f"it ends at {table.rules.target}."
        )
    cards = _with_first_upcard(cards, typed.first_upcard, table.rules)
    _play_history(engine, cards, typed.dealer)
    public = table.public
    if typed.first_upcard:
        public.first_upcard = parse_card(typed.first_upcard)
        public.knock_limit = knock_limit(table.rules, public.first_upcard)
    for player, score in enumerate(typed.score):
        public.scores[player], public.boxes[player] = score, int(score > 0)
    public.trails[_OPPONENT].known = public.trails[_OPPONENT].taken = cards.opponents
    public.trails[_ME].known &= cards.hand
    table.seats[_ME].hand, table.seats[_ME].drawn = cards.hand, _last_drawn(typed, cards)
    return position_at(table)


def _read_cards(typed: Typed) -> _Cards:
    hand, pile = parse_cards(typed.hand), parse_sequence(typed.pile)
    if hand.bit_count() not in (HAND_SIZE, HAND_SIZE + 1):
        raise InputError(
            "A hand is ten cards before the draw or eleven after it, "
            f"but {typed.hand!r} has {hand.bit_count()}."
        )
    if typed.upcard and [upcard := parse_card(typed.upcard)] != pile[-1:]:
        if upcard in pile:
            raise InputError(
                f"{show_card(upcard)} is the upcard, but lies under other cards of the pile. "
                "List the pile from the bottom up."
            )
        pile.append(upcard)
    taken = parse_card(typed.taken) if typed.taken else NO_CARD
    cards = _Cards(hand, pile, parse_sequence(typed.opponent_has), taken)
    if taken != NO_CARD and not (cards.drawn and hand >> taken & 1):
        raise InputError(f"The card just taken, {show_card(taken)}, must be one of eleven in hand.")
    places = {
        "the hand": hand,
        "the pile": sum(1 << card for card in pile),
        "the opponent's hand": cards.opponents,
    }
    for one, other in combinations(places, 2):
        if both := places[one] & places[other]:
            just_taken = cards.drawn and pile and both == hand & 1 << pile[-1]
            hint = " If you have just taken it, give it as --taken." if just_taken else ""
            raise InputError(f"{show_cards(both)} can't be in both {one} and {other}.{hint}")
    return cards


def _check_stage(cards: _Cards) -> None:
    if len(cards.known) > HAND_SIZE:
        raise InputError(f"The opponent holds ten cards, so it can't have {len(cards.known)}.")
    if not (cards.pile or cards.drawn):
        raise InputError("With ten cards you must draw, so there is an upcard. Give --upcard.")
    from_stock = cards.drawn and cards.taken == NO_CARD
    if cards.stock_size + from_stock <= DEAD_STOCK:
        raise InputError(
            f"No hand gets this far: a pile of {len(cards.pile)} leaves {max(cards.stock_size, 0)} "
            f"in the stock, and a hand is dead once a turn ends with {DEAD_STOCK}."
        )
    if len(cards.known) == HAND_SIZE and deadwood(cards.opponents) == 0:
        raise InputError("The opponent's ten cards all meld, so it has already gone gin.")
    if cards.taken != NO_CARD or not cards.drawn:
        ten = cards.hand ^ (1 << cards.taken if cards.drawn else 0)
        if len(cards.pile) + cards.drawn > 2 and deadwood(ten) == 0:
            raise InputError("Your ten cards all meld, so you have already gone gin.")


def _with_first_upcard(cards: _Cards, text: str, rules: Rules) -> _Cards:
    """Checks the first upcard. If it is nowhere to be seen, the opponent has it."""
    if not text:
        if needs_first_upcard(rules) and not cards.pile and cards.taken == NO_CARD:
            raise InputError("These rules depend on the first upcard. Give it as --taken.")
        return cards
    first = parse_card(text)
    if first in cards.pile or first in cards.known or first == cards.taken:
        return cards
    if not cards.hand >> first & 1:
        cards = cards._replace(known=[first, *cards.known])
        _check_stage(cards)
    elif not cards.drawn and len(cards.pile) == 1 and not cards.known:
        raise InputError(
            f"With one card in the pile this is the opening offer, so you can't yet hold the first "
            f"upcard, {show_card(first)}."
        )
    return cards


def _last_drawn(typed: Typed, cards: _Cards) -> int:
    if cards.taken != NO_CARD or not cards.drawn:
        return cards.taken
    return parse_sequence(typed.hand)[-1]


def _play_history(engine: GinEngine, cards: _Cards, dealer: bool) -> None:
    """Plays the engine to the position, so that every public record is as a real hand leaves it."""
    takes = cards.taken != NO_CARD or (cards.drawn and not cards.pile)
    # With no pile the first upcard was taken. If it isn't named, any card may be discarded.
    taken = cards.taken if cards.taken != NO_CARD else cards.hand.bit_length() - 1
    first, turns = _turns([*cards.pile, taken] if takes else cards.pile, cards.known)
    table, public = engine.table, engine.table.public
    public.dealer = 1 - turns[0].player if turns else (_ME if dealer else _OPPONENT)
    table.pack[STOCK_SIZE] = first
    open_hand(table)
    for turn in turns:
        _draw(engine, turn)
        engine.step(turn.discard)
        if public.phase == Phase.KNOCK:
            engine.step(_NO)
        if public.phase == Phase.OVER:
            raise InputError(f"This takes more turns than max_turns, {table.rules.max_turns}.")
    if public.mover != _ME:
        engine.step(_NO)
    if cards.drawn:
        if public.phase == Phase.OFFER and not takes and dealer:
            raise InputError(
                "The first card of the stock goes to the player who did not deal. If the opponent "
                "took the first upcard, give it as --opponent-has."
            )
        _draw(engine, _Turn(_ME, takes, taken))
        public.just_taken *= cards.taken != NO_CARD


def _turns(pile: list[int], known: list[int]) -> tuple[int, list[_Turn]]:
    """The first upcard, and turns that build the pile and end with one of the opponent's."""
    first, *rest = pile
    if not rest and known:
        return known[0], [_Turn(_OPPONENT, True, first)]
    turns: list[_Turn] = []
    takes = known[: len(rest)]
    if (len(rest) - len(takes)) % 2:
        turns.append(_Turn(_OPPONENT, False, rest.pop(0)))
    for card in takes:
        turns += [_Turn(_ME, False, card), _Turn(_OPPONENT, True, rest.pop(0))]
    return first, turns + [_Turn(index % 2, False, card) for index, card in enumerate(rest)]


def _draw(engine: GinEngine, turn: _Turn) -> None:
    """Draws for a turn, and sees that the player then holds the card that it will discard."""
    table, public = engine.table, engine.table.public
    table.seats[turn.player].hand = _NEVER_GIN | 1 << turn.discard
    table.pack[public.stock_size - 1] = turn.discard
    while public.phase != Phase.DISCARD:
        engine.step(int(turn.takes))
