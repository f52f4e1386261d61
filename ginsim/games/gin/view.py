"""What a gin rummy strategy sees: all that its seat may know, and nothing more."""

from typing import NamedTuple

from ginsim.cards.notation import show_card, show_cards
from ginsim.cards.sets import DECK, NO_CARD
from ginsim.engine.state import history_of
from ginsim.engine.view import SeatView
from ginsim.games.gin.state import HandResult, Phase, Public, PublicMove, Seat
from ginsim.jit.kernels import jitable
from ginsim.jit.view_types import view_type


class Move(NamedTuple):
    """A public move. `action` is kit.PASS, TAKE, DRAW or DISCARD; a DRAW's card is NO_CARD."""

    mine: bool
    action: int
    card: int


class EndedHand(NamedTuple):
    """How a hand ended, from one side. In a dead hand no cards are shown and deadwood is -1."""

    outcome: int
    i_dealt: bool
    i_knocked: bool
    i_won: bool
    points: int
    turns: int
    knocker_deadwood: int
    defender_deadwood: int
    my_cards: int
    opponent_cards: int


@jitable
def _seen(move: PublicMove, me: int) -> Move:
    return Move(move.player == me, move.action + 0, move.card + 0)


@jitable
def _ended(result: HandResult, me: int) -> EndedHand:
    return EndedHand(
        result.outcome + 0,
        result.dealer == me,
        result.knocker == me,
        result.winner == me,
        result.points + 0,
        result.turns + 0,
        result.knocker_deadwood + 0,
        result.defender_deadwood + 0,
        result.shown[me].cards,
        result.shown[1 - me].cards,
    )


@view_type
class View(SeatView):
    """One seat at a table of gin rummy."""

    __slots__ = ()
    _public: Public
    _seat: Seat

    @property
    def legal_discards(self) -> int:
        """My cards, less the one that I have just taken from the pile."""
        return self._seat.hand & ~self._public.just_taken

    @property
    def unseen(self) -> int:
        """The cards that may be in the stock or in the hidden part of the opponent's hand."""
        known = self._public.trails[1 - self._seat.player].known
        return DECK & ~(self._seat.hand | self._public.pile_cards | known)

    @property
    def opponent_known(self) -> int:
        """The cards that the opponent took from the pile and still holds."""
        return self._public.trails[1 - self._seat.player].known

    @property
    def opponent_taken(self) -> int:
        """Every card that the opponent took from the pile in this hand."""
        return self._public.trails[1 - self._seat.player].taken

    @property
    def opponent_discarded(self) -> int:
        """Every card that the opponent discarded in this hand."""
        return self._public.trails[1 - self._seat.player].discarded

    @property
    def opponent_declined(self) -> int:
        """Every upcard that the opponent could have taken in this hand, and left."""
        return self._public.trails[1 - self._seat.player].declined

    @property
    def opponent_passed(self) -> int:
        """The first upcard as a set, if the opponent passed it at the opening offer; else 0."""
        return self._public.trails[1 - self._seat.player].passed

    @property
    def my_known(self) -> int:
        """The cards that the opponent knows I hold."""
        return self._public.trails[self._seat.player].known

    @property
    def my_discarded(self) -> int:
        """Every card that I discarded in this hand."""
        return self._public.trails[self._seat.player].discarded

    @property
    def moves(self) -> list[Move]:
        """Every public move of this hand, in order."""
        public, me = self._public, self._seat.player
        found = [Move(False, 0, 0)] * public.move_count  # A list that grows is much slower.
        for index in range(len(found)):
            found[index] = _seen(public.moves[index], me)
        return found

    @property
    def last_move(self) -> Move:
        """The latest public move. It is an IndexError before the first."""
        if self._public.move_count == 0:
            raise IndexError("no move of this hand has been made yet")
        return _seen(self._public.moves[self._public.move_count - 1], self._seat.player)

    @property
    def i_dealt(self) -> bool:
        """Whether I dealt this hand."""
        return self._public.dealer == self._seat.player

    @property
    def opening(self) -> bool:
        """Whether this is the opening offer, where declining passes and draws nothing."""
        return self._public.phase == Phase.OFFER

    @property
    def first_upcard(self) -> int:
        """The card that was turned up at the deal."""
        return self._public.first_upcard

    @property
    def knock_limit(self) -> int:
        """The most deadwood that may knock in this hand."""
        return self._public.knock_limit

    @property
    def score(self) -> int:
        """My hand points so far in this game."""
        return self._public.scores[self._seat.player]

    @property
    def opponent_score(self) -> int:
        """The opponent's hand points so far in this game."""
        return self._public.scores[1 - self._seat.player]

    @property
    def boxes(self) -> int:
        """The hands that I have won in this game."""
        return self._public.boxes[self._seat.player]

    @property
    def opponent_boxes(self) -> int:
        """The hands that the opponent has won in this game."""
        return self._public.boxes[1 - self._seat.player]

    @property
    def earlier_hands(self) -> list[EndedHand]:
        """How each finished hand of this game ended, in order."""
        return [_ended(result, self._seat.player) for result in history_of(self._public)]

    @property
    def last_hand(self) -> EndedHand:
        """How the latest finished hand ended. It is an IndexError during the first."""
        if self._public.hands_played == 0:
            raise IndexError("no hand of this game has ended yet")
        return _ended(history_of(self._public)[-1], self._seat.player)

    def __repr__(self) -> str:
        when = "opening offer" if self.opening else f"turn {self.turn}"
        lines = {
            "hand": show_cards(self.hand),
            "upcard": "none" if self.upcard == NO_CARD else show_card(self.upcard),
            "pile": " ".join(map(show_card, self.pile)) or "empty",
            "opponent holds": show_cards(self.opponent_known) or "nothing known",
        }
        head = (
            f"{when}, {'I' if self.i_dealt else 'the opponent'} dealt, stock {self.stock_size}, "
            f"knock limit {self.knock_limit}, score {self.score}-{self.opponent_score}"
        )
        return "\n".join([head, *(f"  {name}: {text}" for name, text in lines.items())])
