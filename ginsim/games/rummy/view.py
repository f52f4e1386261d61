"""What a Rummy strategy sees: all that its seat may know, and nothing more.

Players are counted from the viewer: 0 is me, 1 plays after me, and `players - 1` before me.
"""

from typing import NamedTuple

from ginsim.cards.notation import as_card, show_card, show_cards
from ginsim.cards.sets import DECK, Card, is_card
from ginsim.engine.state import history_of
from ginsim.engine.view import SeatView
from ginsim.games.rummy.layout import Layout, meld_holding, table_cards, table_melds
from ginsim.games.rummy.legality import Turn, layout_of, pick_up_of, turn_of
from ginsim.games.rummy.seat_order import after, counted_from
from ginsim.games.rummy.state import Public, Seat
from ginsim.games.rummy.turns import legal_discards
from ginsim.jit.kernels import jitable
from ginsim.jit.view_types import view_type


class Player(NamedTuple):
    """What the table has seen of a player. From `known` to `put_down`, each is a set of cards."""

    hand_size: int
    known: int
    taken: int
    discarded: int
    declined: int
    put_down: int
    points_down: int
    score: int


class Move(NamedTuple):
    """A public move. `cards` is all that was taken or melded, or the meld that `card` went on."""

    player: int
    action: int
    card: int
    cards: int


class EndedHand(NamedTuple):
    """How a hand ended, with each player's score and the cards it showed."""

    outcome: int
    dealer: int
    went_out: int
    winner: int
    turns: int
    scores: list[int]
    shown: list[int]


@jitable
def _seen(public: Public, index: int, me: int) -> Move:
    move = public.moves[index]
    return Move(counted_from(public, me, move.player), move.action + 0, move.card + 0, move.cards)


@jitable
def _ended(public: Public, hand: int, me: int) -> EndedHand:
    result, players = history_of(public)[hand], public.players
    return EndedHand(
        result.outcome + 0,
        counted_from(public, me, result.dealer),
        counted_from(public, me, result.went_out),
        counted_from(public, me, result.winner),
        result.turns + 0,
        [result.score[after(public, me, step)] + 0 for step in range(players)],
        [result.shown[after(public, me, step)] for step in range(players)],
    )


@view_type
class View(SeatView):
    """One seat at a table of Rummy."""

    __slots__ = ()
    _public: Public
    _seat: Seat

    @property
    def legal_takes(self) -> int:
        """In `draw`, the cards of the pile that I may take."""
        return self._seat.legal_takes

    @property
    def legal_discards(self) -> int:
        """My cards, less the one just taken from the pile unless I have no other."""
        return legal_discards(self._public, self._seat.hand)

    @property
    def to_place(self) -> int:
        """In `place`, the card of the pile that must go on the table; otherwise NO_CARD."""
        return self._public.to_place

    @property
    def melds(self) -> list[int]:
        """The melds on the table, each a set of cards, in the order that they were put down."""
        layout, public = self.layout, self._public
        if public.melds_sorted:
            return table_melds(layout)
        return [meld_holding(layout, public.meld_cards[n] + 0) for n in range(public.meld_count)]

    @property
    def table_cards(self) -> int:
        """Every card on the table."""
        return table_cards(self.layout)

    @property
    def fits(self) -> int:
        """The cards that could be laid off as the table stands, wherever they are."""
        return self._public.fits

    def pick_up(self, card: Card) -> int:
        """The set that taking this card of the pile would bring: it and all above it."""
        deepest = as_card(card)
        if not (is_card(deepest) and self._public.pile_cards >> deepest & 1):
            raise ValueError("pick_up() needs a card of the pile")
        return pick_up_of(self._public, deepest)

    @property
    def restocks(self) -> int:
        """How often the pile has become a new stock in this hand."""
        return self._public.restocks

    @property
    def restocked(self) -> int:
        """The cards that the latest new stock was made of, or 0."""
        return self._public.restocked

    @property
    def unseen(self) -> int:
        """The cards that may be in the stock or in the hidden part of another hand."""
        public = self._public
        seen = self._seat.hand | public.pile_cards
        for player in range(public.players):
            seen |= public.trails[player].known | public.trails[player].put_down
        return DECK & ~seen

    @property
    def players(self) -> int:
        """How many play."""
        return self._public.players

    def player(self, player: int) -> Player:
        """What everyone knows of a player: 0 is me, and 1 plays after me."""
        public = self._public
        if not 0 <= player < public.players:
            raise IndexError("player() needs a number from 0 to view.players - 1")
        player = after(public, self._seat.player, player)
        trail = public.trails[player]
        return Player(
            trail.hand_size,
            trail.known,
            trail.taken,
            trail.discarded,
            trail.declined,
            trail.put_down,
            trail.points_down,
            public.scores[player],
        )

    @property
    def dealer(self) -> int:
        """The player who dealt this hand."""
        return counted_from(self._public, self._seat.player, self._public.dealer)

    @property
    def mover(self) -> int:
        """Whose turn it is: mine, except that in `call` it is the discarder's."""
        return counted_from(self._public, self._seat.player, self._public.mover)

    @property
    def may_go_rummy(self) -> bool:
        """Whether it is my turn, and going out in it would be going rummy."""
        return self._public.may_go_rummy and self._public.mover == self._seat.player

    @property
    def moves(self) -> list[Move]:
        """Every public move of this hand, in order."""
        public, me = self._public, self._seat.player
        return [_seen(public, index, me) for index in range(public.move_count)]

    @property
    def last_move(self) -> Move:
        """The latest public move. It is an IndexError before the first."""
        if self._public.move_count == 0:
            raise IndexError("no move of this hand has been made yet")
        return _seen(self._public, self._public.move_count - 1, self._seat.player)

    @property
    def earlier_hands(self) -> list[EndedHand]:
        """How each finished hand of this game ended, in order."""
        public = self._public
        return [_ended(public, hand, self._seat.player) for hand in range(public.hands_played)]

    @property
    def last_hand(self) -> EndedHand:
        """How the latest finished hand ended. It is an IndexError during the first."""
        if self._public.hands_played == 0:
            raise IndexError("no hand of this game has ended yet")
        return _ended(self._public, self._public.hands_played - 1, self._seat.player)

    @property
    def layout(self) -> Layout:
        """The table, as the kit reads it."""
        return layout_of(self._public, self._seat.rules)

    @property
    def options(self) -> Turn:
        """What limits my next play, as the kit reads it."""
        return turn_of(self._public, self._seat.rules, self._seat.hand)

    def __repr__(self) -> str:
        players = [self.player(player) for player in range(self.players)]
        scores = ", ".join(str(player.score) for player in players)
        lines = [
            f"turn {self.turn}, stock {self.stock_size}, scores {scores} (mine first)",
            f"hand: {show_cards(self.hand) or 'empty'}",
            f"table: {' | '.join(map(show_meld, self.melds)) or 'empty'}",
            f"pile: {' '.join(map(show_card, self.pile)) or 'empty'}",
        ]
        for number, player in enumerate(players[1:], 1):
            known = f", with {show_cards(player.known)}" if player.known else ""
            lines.append(f"player {number}: {player.hand_size} in hand{known}")
        return "\n  ".join(lines)


def show_meld(meld: int) -> str:
    """A meld as text."""
    return ace_last(show_cards(meld))


def ace_last(meld: str) -> str:
    """The text of a meld, with a high ace moved behind its king."""
    first, *rest = meld.split()
    return " ".join([*rest, first]) if first[0] == "A" and rest[-1][0] == "K" else meld
