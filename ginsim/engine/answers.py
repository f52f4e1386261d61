"""Reads what a strategy's function returned as the int that engines check."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba.extending import overload

from ginsim.cards.notation import as_card, as_cards, show_card
from ginsim.cards.sets import is_card
from ginsim.engine.decisions import HAND_STARTED, OPPONENT_MOVED
from ginsim.errors import IllegalMoveError

T = TypeVar("T")


class Question(NamedTuple):
    """One function of a strategy."""

    name: str
    required: bool
    read: Callable[[Any, Any], int]
    """Turns the seat and what the function returned into the int that the engine checks."""
    wanted: str = "True or False"


def read_switch(seat: Any, answer: Any) -> int:
    """Reads True or False."""
    if answer is True or answer is False:
        return answer
    if isinstance(answer, np.bool_ | np.integer | int) and answer in (0, 1):
        return int(answer)
    raise IllegalMoveError(repr(answer))


def read_int(seat: Any, answer: Any) -> int:
    """Reads an int of Python's or NumPy's."""
    if type(answer) is int and answer.bit_length() < 64:
        return answer
    if (
        isinstance(answer, int | np.integer)
        and type(answer) is not bool
        and abs(int(answer)) < 1 << 63
    ):
        return int(answer)
    raise IllegalMoveError(repr(answer))


def read_card(seat: Any, answer: Any) -> int:
    """Reads a card, or its name."""
    return read_int(seat, answer if type(answer) is int else converted(as_card, answer))


def read_cards(seat: Any, answer: Any) -> int:
    """Reads a set of cards, in any form that the kit takes."""
    return read_int(seat, answer if type(answer) is int else converted(as_cards, answer))


def converted(convert: Callable[[Any], T], answer: Any) -> T:
    """An answer that can't be converted is illegal. An error in a bot's generator stays its own."""
    answer = list(answer) if isinstance(answer, Iterator) else answer
    try:
        return convert(answer)
    except (TypeError, ValueError):
        raise IllegalMoveError(repr(answer)) from None


# Compiled bots have readers of their own, but leave their melds to the game's.
overload(read_cards, strict=False, inline="always")(
    lambda seat, answer: lambda seat, answer: answer
)


def read_nothing(seat: Any, answer: Any) -> int:
    """Ignores the answer."""
    return 0


NEWS = {
    HAND_STARTED: Question("hand_started", False, read_nothing),
    OPPONENT_MOVED: Question("opponent_moved", False, read_nothing),
}
"""The questions that every game has."""


def why_not_discarded(hand: int, answer: int) -> str | None:
    """Why the engine refused a discard, as words to follow the name of the function."""
    if not is_card(answer):
        return None
    reason = "it had just taken from the pile" if hand >> answer & 1 else "is not in its hand"
    return f"returned {show_card(answer)}, which {reason}"
