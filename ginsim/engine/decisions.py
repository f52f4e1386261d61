"""How any game's engine puts a question to the strategy in a seat."""

from typing import Annotated, Any

from ginsim.engine.rng import Stream, player_key
from ginsim.errors import IllegalMoveError
from ginsim.jit.calls import call, call_python
from ginsim.jit.clock import nanoseconds
from ginsim.jit.kernels import inlined, jitable
from ginsim.jit.records import Record, record

MAX_PARAMS = 32
MEMORY_SIZE = 64
NOBODY = -1
NEW_GAME = 0
"""The question that tells a plain Python strategy to start afresh. Games number theirs from 1."""
HAND_STARTED, OPPONENT_MOVED = 7, 8
"""The news that a strategy may ask for, in any game."""
_SLOW_NANOSECONDS = 1_000_000
_NANOSECONDS_A_CREDIT = 2_048
"""Reading the clock costs a fiftieth of a decision that takes this long."""


class OverrunError(Exception):
    """A decision has taken longer than the table's limit."""


@record
class Watch(Record):
    """Where play stands. It opens every table, so that another process can see a hang or crash."""

    decisions: int
    asked: int
    """The player who is deciding, or NOBODY."""
    question: int
    answer: int
    deal_set: int
    rotation: int
    hand: int
    first: int
    """What `decisions` was when this game began."""
    began: int
    took: int
    limit: int
    """For the latest decision that was timed, in nanoseconds. A limit of 0 is none."""
    timed_from: int
    """The decision of this game from which the limit holds."""
    on_slow: int
    """The id of a Python function to call after a decision that could have taken much memory."""


@record
class Timer(Record):
    """Times a plain strategy's decisions, and compiled ones while that costs next to nothing."""

    credit: int
    """Timing a compiled decision uses one up, and a slow decision earns more."""
    decisions: int
    nanoseconds: int
    longest: int


@record
class Policy(Record):
    """A strategy as the engine holds it: compiled `code`, or else a Python `callback`."""

    code: int
    callback: int
    timer: Timer
    questions: int
    """A bit for each question that the strategy answers."""
    handed_over: int
    """How many decisions compiled code has left to plain Python."""
    tripped_at: int
    """The number of the line on which it last did so, if above 0."""
    heap: int
    """The address of the memory for compiled code's lists and objects, or 0 if it has none yet."""
    ints: Annotated[list[int], MAX_PARAMS]
    floats: Annotated[list[float], MAX_PARAMS]


@record
class Undo(Record):
    """What compiled code has overwritten, in this decision, in the memory that comes before it."""

    saved: int
    """A bit for each place."""
    values: Annotated[list[int], MEMORY_SIZE]


@record
class Memory(Record):
    """What a strategy keeps between decisions."""

    stream: Stream
    hand_memory: Annotated[list[int], MEMORY_SIZE]
    hand_undo: Undo
    game_memory: Annotated[list[int], MEMORY_SIZE]
    game_undo: Undo


@inlined
def ask(table: Any, player: int, question: int) -> int:
    """The answer of the player at `player`, who sees the public record and its own seat."""
    watch, seat = table.watch, table.seats[player]
    watch.decisions += 1
    watch.asked = player
    watch.question = question
    if seat.policy.code and not seat.policy.timer.credit:
        answer = call(seat.policy.code, (table.public, seat, question))
    else:
        answer = _timed_answer(watch, table.public, seat, question)
    watch.answer = answer
    watch.asked = NOBODY
    return answer


@jitable
def _timed_answer(watch: Watch, public: Any, seat: Any, question: int) -> int:
    policy, timer = seat.policy, seat.policy.timer
    watch.began = nanoseconds()
    if policy.code:
        answer = call(policy.code, (public, seat, question))
    else:
        answer = call_python(policy.callback, question)
    if question != NEW_GAME:  # Most of that is ginsim's own work.
        watch.took = took = nanoseconds() - watch.began
        timer.decisions += 1
        timer.nanoseconds += took
        timer.longest = max(timer.longest, took)
        if timer.credit:
            timer.credit += took // _NANOSECONDS_A_CREDIT - 1
        if took > _SLOW_NANOSECONDS and watch.on_slow:
            call_python(watch.on_slow, question)
        if 0 < watch.limit < took and watch.decisions - watch.first >= watch.timed_from:
            raise OverrunError
    return answer


@jitable
def answers(policy: Policy, question: int) -> bool:
    """Whether a strategy has the function for a question."""
    return policy.questions >> question & 1 == 1


@inlined
def tell_all(table: Any, question: int) -> None:
    """Calls a function whose answer doesn't matter, in each strategy that has it."""
    for player in range(table.public.players):
        if answers(table.seats[player].policy, question):
            ask(table, player, question)


@jitable
def tell_others(table: Any, mover: int, question: int) -> None:
    """The same for all but the `mover`, and kept out of the way of tables where nobody listens."""
    for player in range(table.public.players):
        if player != mover and answers(table.seats[player].policy, question):
            ask(table, player, question)


@inlined
def tell_of_move(table: Any, mover: int) -> None:
    """Follows each public move, once the cards have moved and before anything hidden has a say."""
    if table.listening:
        tell_others(table, mover, OPPONENT_MOVED)


@jitable
def refuse(watch: Watch, player: int) -> None:
    """Stops play over the last answer. Nothing of the move may have happened yet."""
    watch.asked = player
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
    table.watch.first = table.watch.decisions
    table.listening = False
    for player in range(table.public.players):
        seat = table.seats[player]
        seat.player = player
        seat.rules = table.rules
        seat.memory.stream.key = player_key(table.seed, deal_set, rotation, player)
        seat.memory.stream.used = 0
        forget(seat.memory.game_memory)
        table.listening |= answers(seat.policy, HAND_STARTED) | answers(seat.policy, OPPONENT_MOVED)
        if answers(seat.policy, NEW_GAME):
            ask(table, player, NEW_GAME)
