"""Takes a position from a table, leaving the hidden cards behind, and reads it back."""

import ctypes
from typing import Any

from ginsim.advice.messages import Position
from ginsim.cards.notation import show_card, show_cards
from ginsim.cards.sets import NO_CARD
from ginsim.engine.state import history_of
from ginsim.games.gin.state import HAND_SIZE, Phase, Public, Rules, Seat, Table
from ginsim.games.gin.view import View

_DECISIONS = {
    Phase.OFFER: "draw",
    Phase.DRAW: "draw",
    Phase.DISCARD: "discard",
    Phase.KNOCK: "knock",
}


def position_at(table: Table) -> Position:
    """The decision that the table is waiting for."""
    public = table.public
    view = View(public, table.seats[public.mover])
    guesswork = view.opponent_discarded != 0 and view.opponent_known.bit_count() < HAND_SIZE
    return Position(
        bytes(public), bytes(history_of(public)), public.mover, view.hand, view.drawn, guesswork
    )


def records_of(position: Position, rules: Rules) -> tuple[Public, Seat]:
    """The position as a view holds it, for as long as `position` is kept."""
    seat = Seat(player=position.mover, hand=position.hand, drawn=position.drawn, rules=rules)
    public = Public.from_buffer_copy(position.public)
    public.history_at = ctypes.cast(ctypes.c_char_p(position.history), ctypes.c_void_p).value or 0
    return public, seat


def describe(public: Public, seat: Seat) -> dict[str, Any]:
    """The position in words and numbers."""
    view = View(public, seat)
    return {
        "decision": _DECISIONS[Phase(public.phase)],
        "hand": show_cards(view.hand),
        "upcard": None if view.upcard == NO_CARD else show_card(view.upcard),
        "pile": " ".join(map(show_card, view.pile)),
        "opponent_has": show_cards(view.opponent_known),
        "stock": view.stock_size,
        "knock_limit": view.knock_limit,
        "score": [view.score, view.opponent_score],
    }
