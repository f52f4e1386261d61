"""Tells the policies of a playout the hand so far, as if they had sat through it.

The public moves are the true ones. Nobody recorded which cards were dealt and which were drawn
later, so that is made up to fit.
"""

from ginsim.cards.sets import nth_card
from ginsim.engine.decisions import HAND_STARTED, NOBODY, tell_others
from ginsim.engine.rng import below, subkey
from ginsim.games.gin.dealing import open_hand
from ginsim.games.gin.state import HAND_SIZE, STOCK_SIZE, Action, Phase, Public, Table
from ginsim.games.gin.turns import draw, throw
from ginsim.jit.bits import count_bits, each_bit
from ginsim.jit.kernels import jitable, kernel


@kernel
def retell(table: Table, position: Public) -> None:
    """Deals and plays up to the position again, at a table that has its hands and its stock."""
    public = table.public
    _undeal(table, position)
    open_hand(table)
    tell_others(table, NOBODY, HAND_STARTED)
    # The made-up hands may have melded by chance, and must not end the hand.
    big_gin, table.rules.big_gin = table.rules.big_gin, False
    while public.move_count < position.move_count:
        move = position.moves[public.move_count]
        if move.action == Action.DISCARD:
            throw(table, move.card + 0)
            public.turn += 1
            public.mover, public.phase = 1 - public.mover, Phase.DRAW.value
        else:
            draw(table, int(move.action == Action.TAKE))
    table.rules.big_gin = big_gin


@jitable
def _undeal(table: Table, position: Public) -> None:
    """Takes each move back, and leaves the pack as it could have been before the deal."""
    stock_size, key = position.stock_size, subkey(table.seed, -1)
    for index in range(position.move_count - 1, -1, -1):
        move = position.moves[index]
        holder, card = table.seats[move.player], move.card + 0
        if move.action == Action.DRAW:
            hidden = holder.hand & ~_known(position, move.player + 0, index)
            card = nth_card(hidden, below(key, index, max(count_bits(hidden), 1)))
            if holder.drawn >= 0 and hidden >> holder.drawn & 1:
                card = holder.drawn
            table.pack[stock_size] = card
            stock_size += 1
        if move.action == Action.DISCARD:
            holder.hand |= 1 << card
        elif move.action != Action.PASS:
            holder.hand &= ~(1 << card)
    table.pack[STOCK_SIZE] = position.moves[0].card if position.move_count else position.upcard
    for player in range(2):
        for place, card in enumerate(each_bit(table.seats[player].hand)):
            if place < HAND_SIZE:
                table.pack[STOCK_SIZE + 1 + HAND_SIZE * player + place] = card


@jitable
def _known(position: Public, player: int, moves: int) -> int:
    """What a player held from the pile after this many moves."""
    known = 0
    for index in range(moves):
        move = position.moves[index]
        if move.player == player and move.action == Action.TAKE:
            known |= 1 << move.card
        elif move.player == player and move.action == Action.DISCARD:
            known &= ~(1 << move.card)
    return known
