"""How any game's engine puts a question to the strategy in a seat."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload

from ginsim.errors import IllegalMoveError
from ginsim.native.calls import call, call_python
from ginsim.native.jit import inlined, jitable
from ginsim.native.records import Record, record
from ginsim.streams import Stream, below, player_key, subkey

MAX_PARAMS = 32
MEMORY_SIZE = 64
NOBODY = -1
NEW_GAME = 0
"""The question that tells a plain Python strategy to start afresh. Games number theirs from 1."""


class Question(NamedTuple):
    """One function of a strategy."""

    name: str
    required: bool
    read: Callable[[Any, Any], int]
    """Turns the seat and what the function returned into the int that the engine checks."""


@record
class Watch(Record):
    """Where play stands. It opens every table, so that another process can see a hang or crash."""

    decisions: int
    asked: int
    """The position of the player who is deciding, or NOBODY."""
    question: int
    answer: int
    deal_set: int
    rotation: int
    hand: int


@record
class Policy(Record):
    """A strategy as the engine holds it: compiled `code`, or else a Python `callback`."""

    code: int
    callback: int
    questions: int
    """A bit for each question that the strategy answers."""
    ints: Annotated[list[int], MAX_PARAMS]
    floats: Annotated[list[float], MAX_PARAMS]


@record
class Mind(Record):
    """What a strategy keeps between decisions."""

    stream: Stream
    hand_memory: Annotated[list[int], MEMORY_SIZE]
    game_memory: Annotated[list[int], MEMORY_SIZE]


@inlined
def ask(table: Any, position: int, question: int) -> int:
    """The answer of the player at `position`, who sees the public record and its own seat."""
    watch, seat = table.watch, table.seats[position]
    watch.decisions += 1
    watch.asked = position
    watch.question = question
    if seat.policy.code:
        answer = call(seat.policy.code, (table.public, seat, question))
    else:
        answer = call_python(seat.policy.callback, question)
    watch.answer = answer
    watch.asked = NOBODY
    return answer


@jitable
def answers(policy: Policy, question: int) -> bool:
    """Whether a strategy has the function for a question."""
    return policy.questions >> question & 1 == 1


@jitable
def refuse(watch: Watch, position: int) -> None:
    """Stops play over the last answer. Nothing of the move may have happened yet."""
    watch.asked = position
    raise IllegalMoveError


@jitable
def forget(memory: Any) -> None:
    """Clears a scratch array."""
    for index in range(MEMORY_SIZE):
        memory[index] = 0


@inlined
def seat_players(table: Any, deal_set: int, rotation: int) -> None:
    """Gives each strategy a fresh start for a game: its own stream, and no memory."""
    table.watch.deal_set = deal_set
    table.watch.rotation = rotation
    table.watch.hand = 0
    for position in range(table.public.players):
        seat = table.seats[position]
        seat.position = position
        seat.rules = table.rules
        seat.mind.stream.key = player_key(table.seed, deal_set, rotation, position)
        seat.mind.stream.used = 0
        forget(seat.mind.game_memory)
        if answers(seat.policy, NEW_GAME):
            ask(table, position, NEW_GAME)


@jitable
def random_fraction(stream: Stream) -> float:
    """The stream's next number, from 0 up to but not including 1."""
    stream.used += 1
    return (subkey(stream.key, stream.used) & (1 << 53) - 1) / (1 << 53)


@jitable
def random_below(stream: Stream, limit: int) -> int:
    """The stream's next number, from 0 to limit - 1."""
    if not 0 < limit < 1 << 31:
        raise ValueError("random_below() needs a limit from 1 to 2**31 - 1")
    stream.used += 1
    return below(stream.key, stream.used, limit)


def read_switch(seat: Any, answer: Any) -> int:
    """Reads True or False."""
    if answer is True or answer is False:
        return answer
    if isinstance(answer, np.bool_ | np.integer | int) and answer in (0, 1):
        return int(answer)
    raise IllegalMoveError(f"returned {answer!r}, which is not True or False")


def read_int(seat: Any, answer: Any) -> int:
    """Reads a card or a set of cards."""
    if (
        isinstance(answer, int | np.integer)
        and type(answer) is not bool
        and abs(int(answer)) < 1 << 63
    ):
        return int(answer)
    raise IllegalMoveError(f"returned {answer!r}, which is not a card")


@jitable
def read_nothing(seat: Any, answer: Any) -> int:
    """Ignores the answer."""
    return 0


def _compile_reader(reader: Callable[[Any, Any], int], accepted: Any) -> None:
    # An answer of another type doesn't compile, so the plain reader gets to explain it.
    def choose(seat: Any, answer: Any) -> Any:
        kind = answer.type if isinstance(answer, types.Optional) else answer
        return (lambda seat, answer: answer + 0) if isinstance(kind, accepted) else None

    overload(reader, strict=False, inline="always")(choose)


_compile_reader(read_switch, types.Boolean | types.Integer)
_compile_reader(read_int, types.Integer)
