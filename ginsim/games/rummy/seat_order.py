"""Who plays after whom."""

from ginsim.engine.decisions import NOBODY
from ginsim.engine.rng import SEATS, shuffle, subkey
from ginsim.games.rummy.rules import SeatOrder
from ginsim.games.rummy.state import Public, Table
from ginsim.jit.kernels import jitable


@jitable
def form_circle(table: Table, deal_set: int) -> None:
    """Sets the order of play, which is the same in every game of a deal set."""
    public = table.public
    for place in range(public.players):
        public.circle[place] = place
    if table.rules.seat_order == SeatOrder.SHUFFLED:
        # Rotating the seats moves the first player, so the shuffle needn't.
        shuffle(public.circle[1:], public.players - 1, subkey(subkey(table.seed, SEATS), deal_set))
    for place in range(public.players):
        public.places[public.circle[place]] = place


@jitable
def after(public: Public, player: int, steps: int) -> int:
    """The player who is this many places to the left, for less than a whole round."""
    place = public.places[player] + steps
    return public.circle[place if place < public.players else place - public.players] + 0


@jitable
def counted_from(public: Public, me: int, player: int) -> int:
    """How many places to my left a player is. NOBODY stays NOBODY."""
    if player == NOBODY:
        return NOBODY
    return (public.places[player] - public.places[me]) % public.players
