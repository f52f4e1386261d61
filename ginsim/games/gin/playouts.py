"""Plays a position on at a spare table, with made-up cards in place of the hidden ones.

A position is a public record and the mover's seat, so nothing here can reach the true cards.
"""

import ctypes
from typing import NamedTuple

from ginsim.cards.sets import DECK, NO_CARD
from ginsim.engine.decisions import forget, seat_players
from ginsim.engine.game_loop import UNDECIDED
from ginsim.engine.rng import shuffle
from ginsim.games.gin.retelling import retell
from ginsim.games.gin.state import Phase, Public, PublicMove, Seat, Table
from ginsim.games.gin.turns import declare_big_gin, play_hand
from ginsim.jit.bits import each_bit
from ginsim.jit.kernels import kernel
from ginsim.jit.memory import copy_start
from ginsim.options import MAX_TURNS

_BEFORE_MOVES: int = Public.moves.offset  # type: ignore[attr-defined]
_MOVE_BYTES = ctypes.sizeof(PublicMove)


class World(NamedTuple):
    """One way that the hidden cards may lie."""

    opponent: int
    """All ten of the opponent's cards."""
    seed: int
    """Decides the order of the stock, and the policies' random numbers."""


class Playout(NamedTuple):
    """How a playout ended for the player whose position it was."""

    points: int
    """Negative if the opponent scored."""
    outcome: int
    i_knocked: bool
    i_won: bool


@kernel
def lay_table(table: Table, public: Public, seat: Seat) -> None:
    """Copies a position to a table, which shares its history. Once is enough for any playouts."""
    _copy_position(table, public, seat)
    table.rules = seat.rules
    # A strategy may have written to its rules, and `moves` has room for only so many turns.
    table.rules.max_turns = min(seat.rules.max_turns, MAX_TURNS)
    table.logging = False


@kernel
def _copy_position(table: Table, public: Public, seat: Seat) -> None:
    copy_start(table.public, public, _BEFORE_MOVES + _MOVE_BYTES * public.move_count)
    own = table.seats[public.mover]
    own.player, own.hand, own.drawn = public.mover, seat.hand, seat.drawn


@kernel
def stack_stock(pack: list[int], cards: int, seed: int) -> None:
    """Puts these cards at the start of `pack`, in the order that a world's seed gives them."""
    size = 0
    for card in each_bit(cards):
        pack[size] = card
        size += 1
    shuffle(pack, size, seed)


@kernel
def play_world(
    table: Table, public: Public, seat: Seat, world: World, answer: int, knocks: int
) -> Playout:
    """Plays the hand out at a laid table. `knocks` applies if `answer` is a discard that may."""
    _copy_position(table, public, seat)
    me, played = public.mover, table.public
    opponent = table.seats[1 - me]
    opponent.hand, opponent.drawn = world.opponent, NO_CARD
    stack_stock(table.pack, DECK & ~(seat.hand | world.opponent | public.pile_cards), world.seed)
    table.seed = world.seed
    for player in range(2):
        forget(table.seats[player].memory.hand_memory)
    seat_players(table, 0, 0)
    if table.listening:
        retell(table, public)
        _copy_position(table, public, seat)
        opponent.hand = world.opponent

    if answer != UNDECIDED:
        play_hand(table, answer, True)
    elif played.phase == Phase.DISCARD:
        declare_big_gin(table)  # A typed position may hold one.
    play_hand(table, knocks if played.phase == Phase.KNOCK else UNDECIDED, False)
    result = played.result
    won = result.winner == me
    points = result.points if won else -result.points
    return Playout(points + 0, result.outcome + 0, result.knocker == me, won)
