"""The kit's calls that guess the hidden cards of a gin rummy hand, and play the guess out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ginsim.bots.compiling.policies import Bot, CompiledBot, policy_of
from ginsim.cards.sets import DECK, is_card, nth_card
from ginsim.engine.game_loop import UNDECIDED
from ginsim.engine.rng import Stream, random_below, random_fraction, subkey
from ginsim.games.gin.playouts import Playout, World, lay_table, play_world, stack_stock
from ginsim.games.gin.state import HAND_SIZE, STOCK_SIZE, Phase, Public, Seat, Table
from ginsim.games.gin.view import View
from ginsim.jit.bits import count_bits, each_bit
from ginsim.jit.kernels import inlined, jitable, kernel

PlayoutTable = NDArray[Any]
"""Two tables: one keeps the position, and the other is played at."""

_TABLE = np.dtype(Table)
_KEPT, _PLAYED = range(2)
_CARD_NUMBERS = DECK.bit_length()


@jitable
def sample(view: View, weights: Any = None) -> World:
    """A world that fits the view, by its random stream: any as likely, or by `weights[card]`."""
    if weights is None:
        return _sample(view._public, view._seat, None)
    if len(weights) < _CARD_NUMBERS:
        raise ValueError("weights needs a number for each card, as in np.ones(64)")
    return _sample(view._public, view._seat, np.asarray(weights, np.float64))


@jitable
def stock(view: View, world: World) -> list[int]:
    """The stock of a world, in the order that it would be drawn."""
    return _stock(view._public, view._seat, world)


@inlined
def playout_table(view: View, mine: Bot, theirs: Bot) -> PlayoutTable:
    """A table for any number of playouts from this decision, and the bots that play them."""
    return _playout_table(view._public, view._seat, policy_of(mine), policy_of(theirs))


@jitable
def play_out(table: PlayoutTable, world: World, move: int = UNDECIDED) -> Playout:
    """Makes a move, given as the deciding function would return it, and plays the hand out."""
    return _play_out(table, world, move + 0)


@kernel
def _sample(public: Public, seat: Seat, weights: NDArray[np.float64] | None) -> World:
    _check_at_rest(public, seat)
    stream, view = seat.memory.stream, View(public, seat)
    hand, unseen = view.opponent_known, view.unseen
    while count_bits(hand) < HAND_SIZE:
        hand |= 1 << _pick(stream, unseen & ~hand, weights)
    stream.used += 1
    return World(hand, subkey(stream.key, stream.used))


@jitable
def _pick(stream: Stream, cards: int, weights: NDArray[np.float64] | None) -> int:
    """One of the cards, in proportion to its weight; any of them if none has weight."""
    if weights is not None:
        total = _total(cards, weights)
        if total > 0:
            picked, left = 0, random_fraction(stream) * total
            for card in each_bit(cards):
                if weights[card] > 0 and left >= 0:
                    picked, left = card, left - weights[card]
            return picked
    return nth_card(cards, random_below(stream, count_bits(cards)))


@jitable
def _total(cards: int, weights: NDArray[np.float64]) -> float:
    total = 0.0
    for card in each_bit(cards):
        if not 0 <= weights[card] < 1e300:
            raise ValueError("weights must be finite, and 0 or more")
        total += weights[card]
    return total


@kernel
def _stock(public: Public, seat: Seat, world: World) -> list[int]:
    _check_at_rest(public, seat)
    _check_world(public, seat, world)
    pack: Any = np.empty(STOCK_SIZE, np.int64)
    stack_stock(pack, View(public, seat).unseen & ~world.opponent, world.seed)
    return list(pack[: public.stock_size][::-1])


@kernel
def _playout_table(
    public: Public, seat: Seat, mine: CompiledBot, theirs: CompiledBot
) -> PlayoutTable:
    _check_at_rest(public, seat)
    if public.mover != seat.player:
        raise ValueError("a playout starts at your own decision, and it is the opponent's turn")
    tables = np.empty(2, _TABLE)
    for table in tables:
        lay_table(table, public, seat)
    for player in range(2):
        bot = mine if player == public.mover else theirs
        policy = tables[_PLAYED].seats[player].policy
        policy.code, policy.questions = bot.code, bot.questions
        policy.heap = seat.policy.heap
        policy.timer.credit = 0  # The whole playout is timed, as part of its caller's decision.
        for index in range(len(bot.ints)):
            policy.ints[index], policy.floats[index] = bot.ints[index], bot.floats[index]
    return tables


@kernel
def _play_out(tables: PlayoutTable, world: World, move: int) -> Playout:
    public = tables[_KEPT].public
    seat = tables[_KEPT].seats[public.mover]
    _check_world(public, seat, world)
    if public.phase != Phase.DISCARD:
        if move not in (UNDECIDED, 0, 1):
            raise ValueError("the move to play out must be True or False at this decision")
    elif move != UNDECIDED and not (
        is_card(move) and View(public, seat).legal_discards >> move & 1
    ):
        raise ValueError("the move to play out must be one of view.legal_discards")
    playout, failed = Playout(0, 0, False, False), False
    try:
        playout = play_world(tables[_PLAYED], public, seat, world, move, UNDECIDED)
    except Exception:
        failed = True
    if failed:
        # Left as it was, the error would pass for the strategy's own illegal move.
        raise ValueError("a policy failed in a playout. `ginsim check` on it shows how")
    return playout


@jitable
def _check_at_rest(public: Public, seat: Seat) -> None:
    if public.phase == Phase.OVER:
        raise ValueError("the hand is over, so there is nothing to sample or play out")
    if count_bits(DECK & ~(seat.hand | public.pile_cards)) != public.stock_size + HAND_SIZE:
        raise ValueError("the opponent holds eleven cards, so wait for its discard")


@jitable
def _check_world(public: Public, seat: Seat, world: World) -> None:
    known = public.trails[1 - seat.player].known
    possible = DECK & ~(seat.hand | public.pile_cards)
    held = world.opponent
    if count_bits(held) != HAND_SIZE or known & ~held or held & ~possible:
        raise ValueError("a world's opponent holds ten cards: those known, and the rest unseen")
