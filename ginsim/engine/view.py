"""The part of a strategy's view that every game has."""

from typing import Any

from ginsim.engine.rng import random_below, random_fraction
from ginsim.engine.state import BasePublic, BaseSeat
from ginsim.jit.entry_code import Addressed


class SeatView(Addressed):
    """A live window on one seat. It holds the public record and that seat's own, and no others."""

    __slots__ = ("_public", "_seat")
    _live = ("rules", "hand_memory", "game_memory")

    def __init__(self, public: BasePublic, seat: BaseSeat) -> None:
        super().__init__(public, seat)
        self._public = public
        self._seat = seat

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy must find the addresses of its own records.
        return type(self), (self._public, self._seat)

    @property
    def hand(self) -> int:
        """My cards."""
        return self._seat.hand

    @property
    def drawn(self) -> int:
        """The card that I drew or took last; NO_CARD before my first draw."""
        return self._seat.drawn

    @property
    def upcard(self) -> int:
        """The top card of the pile, or NO_CARD while it is empty."""
        return self._public.upcard

    @property
    def pile(self) -> list[int]:
        """The discard pile in order, the upcard last."""
        found = [0] * self._public.pile_size  # A list that grows is much slower.
        for index in range(len(found)):
            found[index] = self._public.pile[index]
        return found

    @property
    def pile_cards(self) -> int:
        """The discard pile as a set."""
        return self._public.pile_cards

    @property
    def stock_size(self) -> int:
        """The cards left in the stock."""
        return self._public.stock_size

    @property
    def turn(self) -> int:
        """The number of this turn, from 1, counting every player's turns but no passes."""
        return self._public.turn

    @property
    def single_hand(self) -> bool:
        """Whether the game is just this hand, as under --hands."""
        return self._public.single_hand

    @property
    def rules(self) -> Any:
        """The rules in force, by their option names."""
        return self._seat.rules

    @property
    def hand_memory(self) -> list[int]:
        """64 ints of my own, all 0 at the start of each hand."""
        return self._seat.memory.hand_memory

    @property
    def game_memory(self) -> list[int]:
        """64 ints of my own, all 0 at the start of each game."""
        return self._seat.memory.game_memory

    def random(self) -> float:
        """A number from 0 up to 1, from my private seeded stream."""
        return random_fraction(self._seat.memory.stream)

    def random_below(self, limit: int) -> int:
        """A whole number from 0 to limit - 1, from my private seeded stream."""
        return random_below(self._seat.memory.stream, limit)
