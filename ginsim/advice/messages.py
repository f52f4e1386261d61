"""What passes between the adviser and its worker process."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Habits = NDArray[np.float64]
"""A weight for each value of each trait, in each context."""


class Typed(NamedTuple):
    """A position as a person describes it."""

    hand: str
    upcard: str
    pile: str
    opponent_has: str
    taken: str
    first_upcard: str
    score: tuple[int, int]
    dealer: bool


class Position(NamedTuple):
    """A decision as its mover sees it: the public record and history, and the mover's cards."""

    public: bytes
    history: bytes
    mover: int
    hand: int
    drawn: int
    guesswork: bool
    """Whether the opponent has hidden cards, and has had a turn to choose among them."""
    played: tuple[int, ...] = ()
    """In a recorded game, the answers that the mover gave: to this, and then to a knock."""


class Sampling(NamedTuple):
    """How worlds are drawn. Without `samples`, the shorter the playouts, the more are tried."""

    habits: Habits | None
    seed: int
    samples: int | None


class Move(NamedTuple):
    """A legal move in words. `deadwood` is what a discard leaves."""

    text: str
    action: str
    card: str | None = None
    deadwood: int | None = None
    played: bool = False


class Tried(NamedTuple):
    """A position in words, its moves, and a row of their playouts for each world."""

    facts: dict[str, Any]
    moves: list[Move]
    playouts: NDArray[Any]
