"""The one interface through which strategies are seated and games are played, whatever the game."""

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, ClassVar

import numpy as np
from numba import types
from numpy.typing import NDArray

from ginsim.engine.answers import Question
from ginsim.engine.batches import BATCH_ROWS, Batch, Buffers, play_deal_sets
from ginsim.engine.counters import (
    LOOKS,
    MAX_PLAYERS,
    Counts,
    GameResult,
    PlayerCounts,
)
from ginsim.engine.decisions import NOBODY
from ginsim.engine.game_loop import UNDECIDED
from ginsim.engine.spec import Game
from ginsim.engine.state import HAND_OVER, BaseHandResult, BaseTable, log_of
from ginsim.engine.view import SeatView
from ginsim.errors import IllegalMoveError
from ginsim.jit.records import leaves, numba_type
from ginsim.options import Choice, Options
from ginsim.stats import BLOCKS, GROUPS

_TIMED_DECISIONS = 2_000
"""How many of a fast compiled strategy's decisions give its mean time."""
_WATCHED_SECONDS = 1.0
"""Another process can hold a strategy to a limit this long, with no clock at the table."""


class Engine(ABC):
    """One table, with its rules and seed. Each game fills in the class variables and words."""

    game: ClassVar[Game]
    table_type: ClassVar[type[BaseTable]]
    view_type: ClassVar[type[SeatView]]
    hand_type: ClassVar[type[BaseHandResult]]
    kernels: ClassVar[tuple[Any, Any]]
    """The game's `start_game(table, deal_set, rotation)`, and its `step` from `game_loop`."""
    questions: ClassVar[Mapping[int, Question]]
    hand_columns: ClassVar[tuple[str, ...]]
    """The fields of `hand_type` that make a row of hands/."""
    nullable: ClassVar[frozenset[str]]
    """The columns in which -1 means that there is no value."""
    actions: ClassVar[type[Choice]]
    """What a decision in the log can be."""
    spare_moves: ClassVar[int]
    """The most entries that a hand's log can have, beyond three for each turn."""
    log_cards: ClassVar[tuple[str, ...]] = ("card", "upcard")
    """The log's fields that hold a card or NO_CARD."""
    log_sets: ClassVar[tuple[str, ...]] = ("held",)
    """The log's fields that hold a set of cards."""

    def __init__(
        self, rules: Options, players: int, seed: int, single_hand: bool, memory: Any = None
    ) -> None:
        """`memory` is a buffer to keep the table in, for another process to watch.

        The history and the log follow the table. They take up memory only as they are written.
        """
        self.rules, self.players = rules, players
        numbers, size = rules.numbers(), ctypes.sizeof(self.table_type)
        hands = 1 if single_hand else numbers["max_hands"]
        moves = 3 * numbers["max_turns"] + self.spare_moves
        self._log_at = size + hands * ctypes.sizeof(self.hand_type)
        end = self._log_at + moves * _dtype(self.table_type)["entry"].itemsize
        self._memory = np.frombuffer(memory, np.uint8, end) if memory else np.empty(end, np.uint8)
        self._memory[:size] = 0
        self.table: Any = self.table_type.from_buffer(self._memory.data)
        self._link_lists()
        table = self.table
        table.watch.asked = NOBODY
        table.seed = seed
        table.public.players = players
        table.public.single_hand = single_hand
        for key, value in numbers.items():
            setattr(table.rules, key, value)
        self.views = [self.view_type(table.public, table.seats[p]) for p in range(players)]
        self.callbacks: dict[int, Callable[[int], int]] = {}
        """Keeps plain Python strategies alive while the table holds their addresses."""

    def explain_refusal(self, error: IllegalMoveError | None = None) -> str:
        """Why the last answer was illegal, as words to follow the name of the function."""
        watch, unread = self.table.watch, error.args if error else ()
        if not unread and (reason := self.why_illegal(self.table.seats[watch.asked], watch.answer)):
            return reason
        answer = unread[0] if unread else watch.answer
        return f"returned {answer}, which is not {self.questions[watch.question].wanted}"

    @abstractmethod
    def why_illegal(self, seat: Any, answer: int) -> str | None:
        """The same in the game's own terms, or None if the answer isn't even of the kind wanted."""

    @abstractmethod
    def describe_move(self, move: Mapping[str, Any]) -> str:
        """A row of the log, its action and cards as text, in words to follow a name."""

    @abstractmethod
    def describe_ending(self) -> dict[str, Any]:
        """Of the hand just closed: in `shown`, each player's cards and counts by label."""

    def start_game(self, game: int) -> None:
        """Sets up the game with this number, which is deal set * players + rotation."""
        self.kernels[0](self.table, *divmod(game, self.players))

    def step(self, answer: int = UNDECIDED, *, one_move: bool = False) -> int:
        """Plays on, as `game_loop` describes, and returns the answer that made the last move."""
        return int(self.kernels[1](self.table, int(answer), one_move))

    @property
    def step_address(self) -> int:
        """Lets compiled code `call` the same step, without compiling it again."""
        return _addresses(type(self))[1]

    @property
    def hand_over(self) -> bool:
        """Whether the table is between hands."""
        return bool(self.table.public.phase == HAND_OVER)

    def hands_of(self, game: int) -> Iterator[NDArray[Any]]:
        """Plays one game, and yields the log of each hand as it is closed."""
        self.table.logging = True
        self.start_game(game)
        while not self.table.game_over:
            self.step()
            yield self.log()

    def log(self) -> NDArray[Any]:
        """The decisions of the current hand so far."""
        return np.frombuffer(log_of(self.table), _dtype(self.table_type)["entry"]).copy()

    def snapshot(self) -> bytes:
        """The table with its history and log, for another process to `restore`."""
        return self._memory.tobytes()

    def restore(self, snapshot: bytes) -> None:
        """Makes this table a copy of one with the same rules. The copy can be read, not played."""
        self._memory[:] = np.frombuffer(
            snapshot.ljust(size := len(self._memory), b"\0"), np.uint8, size
        )
        self._link_lists()

    def _link_lists(self) -> None:
        start = ctypes.addressof(self.table)
        self.table.public.history_at = start + ctypes.sizeof(self.table)
        self.table.log_at = start + self._log_at

    def new_buffers(self) -> Buffers:
        """Empty buffers with room for at least the longest deal set."""
        rows = BATCH_ROWS + self.players * self.table.rules.max_hands
        return Buffers(
            np.empty(rows, _dtype(self.hand_type)),
            np.empty(rows, _dtype(GameResult)),
            np.zeros((3, len(self.count_names())), np.int64),
            np.zeros((GROUPS, len(self.count_names())), np.int64),
            np.zeros((2, BLOCKS), np.int64),
            np.zeros((LOOKS, self.players, 2 * self.players + 3), np.int64),
        )

    def play(self, buffers: Buffers, deal_sets: range, done: int = 0) -> Batch:
        """Plays deal sets until they are done or the buffers' rows are full.

        If play raises an error, the deal sets before that one are in the buffers. Another call
        can go on from there, with those as `done`.
        """
        table, first = self.table, deal_sets.start
        table.rows = table.rows if done else 0
        counts = np.frombuffer(table.counts, np.int64, buffers.sums.shape[1])
        counts[:] = 0

        def forfeit(game: int) -> int:
            ruling = table.rulings[game % self.players]
            self.forfeit(game, ruling.player, ruling.hands)
            return 0

        calls, bounds = (
            (*_addresses(type(self)), id(forfeit)),
            (first, first + done, deal_sets.stop),
        )
        played = range(first, play_deal_sets(table, calls, bounds, counts, buffers))
        return Batch(
            played, buffers.hands[: table.rows], buffers.games[: len(played) * self.players]
        )

    def forfeit(self, game: int, player: int, hands: int) -> None:
        """Ends a game as lost by `player`, with the scores as they stand if it has had `hands`."""
        result, public, players = self.table.game, self.table.public, self.players
        scores = public.scores[:players] if hands else [0] * players
        result.hands = public.hands_played if hands else 0
        result.points[:players] = result.total[:players] = scores
        result.total[player] = min(scores) - self.game.forfeit_points(
            self.rules, public.single_hand
        )
        # Those who lead together take it in turns to win.
        others = [other for other in range(players) if other != player]
        turn = game % len(others)
        result.winner = max(others[turn:] + others[:turn], key=scores.__getitem__)
        result.reached_target, result.capped, result.forfeited_by = NOBODY, False, player

    def start_clocks(self, limit: float) -> None:
        """Times the strategies, and makes a timed decision over `limit` seconds an OverrunError."""
        self.table.watch.limit = max(int(min(limit, 1e9) * 1e9), 1)
        for seat in self.table.seats[: self.players]:
            seat.policy.timer.credit = _TIMED_DECISIONS if limit >= _WATCHED_SECONDS else 1 << 62

    def times(self, player: int) -> tuple[int, int, int | None]:
        """Its timed decisions, their nanoseconds, and the longest if it had no others."""
        policy = self.table.seats[player].policy
        timer = policy.timer
        whole = timer.credit or not policy.code
        return timer.decisions, timer.nanoseconds, timer.longest if whole else None

    def count_names(self) -> tuple[str, ...]:
        """The name of each column of `Buffers.sums`."""
        return _count_names(type(self), self.players)


_dtype: Callable[[type], Any] = cache(np.dtype)


@cache
def _count_names(engine: type[Engine], players: int) -> tuple[str, ...]:
    words = {f"activities.{index}": name for index, name in enumerate(engine.game.activities)}
    for index, name in enumerate(engine.game.outcomes):
        words |= {f"outcomes.{index}": f"outcomes.{name}", f"won.{index}": f"won.{name}"}
    names = []
    for leaf in leaves(_dtype(Counts)):
        parts = leaf.split(".")
        last = ".".join(parts[-2:])
        names.append(".".join([*parts[:-2], words.get(last, last)]))
    empty_seats = (MAX_PLAYERS - players) * ctypes.sizeof(PlayerCounts) // 8
    return tuple(names[: len(names) - empty_seats])


@cache
def _addresses(engine: type[Engine]) -> tuple[int, int]:
    table = numba_type(engine.table_type)
    start_game, step = engine.kernels
    return start_game.address(table, types.int64, types.int64), step.address(
        table, types.int64, types.boolean
    )
