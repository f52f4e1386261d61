"""The one interface through which strategies are seated and games are played, whatever the game."""

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from ginsim.engine.answers import Question
from ginsim.engine.counters import (
    LOOKS,
    MAX_PLAYERS,
    Counts,
    GameResult,
    PlayerCounts,
    count_game,
    count_hand,
    look_of,
)
from ginsim.engine.decisions import NOBODY
from ginsim.engine.spec import Game
from ginsim.engine.state import BaseHandResult, BaseTable
from ginsim.engine.view import SeatView
from ginsim.jit.calls import call
from ginsim.jit.kernels import long_kernel
from ginsim.jit.records import leaves, numba_type
from ginsim.options import Choice, Options
from ginsim.stats import BLOCKS

_BATCH_ROWS = 1 << 16


class Steps(NamedTuple):
    """A game's kernels, or their addresses. All take the table; the first also says which game."""

    start_game: Any
    deal: Any
    play_hand: Any
    close_hand: Any


class Buffers(NamedTuple):
    """Where play is written down: the latest batch of rows, and sums over all batches."""

    hands: NDArray[Any]
    games: NDArray[Any]
    sums: NDArray[np.int64]
    """For each of the counts: its sum, its square's, and its product with the hands'."""
    blocks: NDArray[np.int64]
    looks: NDArray[np.int64]


class Batch(NamedTuple):
    """Records of whole deal sets, valid until the engine plays again."""

    deal_sets: range
    hands: NDArray[Any]
    games: NDArray[Any]


class Engine(ABC):
    """A table with its rules and seed. Each game fills in the class variables and the wording."""

    game: ClassVar[Game]
    table_type: ClassVar[type[BaseTable]]
    view_type: ClassVar[type[SeatView]]
    hand_type: ClassVar[type[BaseHandResult]]
    steps: ClassVar[Steps]
    questions: ClassVar[Mapping[int, Question]]
    hand_columns: ClassVar[tuple[str, ...]]
    """The fields of `hand_type` that make a row of hands/."""
    nullable: ClassVar[frozenset[str]]
    """The columns in which -1 means that there is no value."""
    actions: ClassVar[type[Choice]]
    """What a decision in the log can be."""
    log_cards: ClassVar[tuple[str, ...]] = ("card", "upcard")
    """The log's fields that hold a card or NO_CARD."""
    log_sets: ClassVar[tuple[str, ...]] = ("held",)
    """The log's fields that hold a set of cards."""

    def __init__(
        self, rules: Options, players: int, seed: int, single_hand: bool, memory: Any = None
    ) -> None:
        """`memory` is a buffer to keep the table in, for another process to watch."""
        self.rules, self.players = rules, players
        table: Any = self.table_type() if memory is None else self.table_type.from_buffer(memory)
        ctypes.memset(ctypes.addressof(table), 0, ctypes.sizeof(table))
        table.watch.asked = NOBODY
        table.seed = seed
        table.public.players = players
        table.public.single_hand = single_hand
        for key, value in rules.numbers().items():
            setattr(table.rules, key, value)
        self.table = table
        self.views = [self.view_type(table.public, table.seats[p]) for p in range(players)]
        self.callbacks: dict[int, Callable[[int], int]] = {}
        """Keeps plain Python strategies alive while the table holds their addresses."""

    @abstractmethod
    def explain_refusal(self) -> str:
        """Why the last answer was illegal, as words to follow the name of the function."""

    @abstractmethod
    def describe_move(self, move: Mapping[str, Any]) -> str:
        """A row of the log, its action and cards as text, in words to follow a name."""

    @abstractmethod
    def describe_ending(self) -> dict[str, Any]:
        """Of the hand just closed: in `shown`, each player's cards and counts by label."""

    def hands_of(self, deal_set: int, rotation: int) -> Iterator[NDArray[Any]]:
        """Plays one game, and yields the log of each hand as it is closed."""
        table, steps = self.table, self.steps
        table.logging = True
        steps.start_game(table, deal_set, rotation)
        while not table.game_over:
            steps.deal(table)
            steps.play_hand(table)
            steps.close_hand(table)
            yield self.log()

    def log(self) -> NDArray[Any]:
        """The decisions of the current hand so far."""
        log = self.table.log
        return np.frombuffer(log, _dtype(log._type_), self.table.log_size).copy()

    def new_buffers(self) -> Buffers:
        """An empty sheet with room for at least the longest deal set."""
        rows = _BATCH_ROWS + self.players * self.table.rules.max_hands
        return Buffers(
            np.empty(rows, _dtype(self.hand_type)),
            np.empty(rows, _dtype(GameResult)),
            np.zeros((3, len(self.count_names())), np.int64),
            np.zeros(BLOCKS, np.int64),
            np.zeros((LOOKS, 2 * self.players + 1), np.int64),
        )

    def play(self, buffers: Buffers, deal_sets: range) -> Batch:
        """Plays deal sets until they are done or the sheet's rows are full."""
        steps, start = _addresses(type(self)), deal_sets.start
        counts = np.frombuffer(self.table.counts, np.int64, buffers.sums.shape[1])
        stop, hands = _play_deal_sets(self.table, steps, start, deal_sets.stop, counts, *buffers)
        played = range(start, stop)
        return Batch(played, buffers.hands[:hands], buffers.games[: len(played) * self.players])

    def count_names(self) -> tuple[str, ...]:
        """The name of each column of `Sheet.sums`."""
        return _count_names(type(self), self.players)


_dtype = cache(np.dtype)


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
def _addresses(engine: type[Engine]) -> Steps:
    table = numba_type(engine.table_type)
    first, *others = engine.steps
    addresses = [first.address(table, types.int64, types.int64)]
    addresses += [step.address(table) for step in others]
    return Steps(*addresses)


@long_kernel
def _play_deal_sets(
    table: Any,
    steps: Steps,
    start: int,
    stop: int,
    counts: Any,
    hands: Any,
    games: Any,
    sums: Any,
    blocks: Any,
    looks: Any,
) -> tuple[int, int]:
    public, row = table.public, 0
    for deal_set in range(start, stop):
        if row >= _BATCH_ROWS:
            return deal_set, row
        for rotation in range(public.players):
            call(steps.start_game, (table, deal_set, rotation))
            while not table.game_over:
                call(steps.deal, (table,))
                call(steps.play_hand, (table,))
                call(steps.close_hand, (table,))
                result = public.results[public.hands_played - 1]
                count_hand(table.counts, result)
                hands[row] = result
                row += 1
            count_game(table.counts, table.game, public.players)
            games[(deal_set - start) * public.players + rotation] = table.game

        score, length = table.counts.players[0].score, table.counts.hands
        blocks[deal_set % BLOCKS] += score
        looks[look_of(deal_set), score] += 1
        for index in range(len(counts)):
            count = counts[index]
            sums[0, index] += count
            sums[1, index] += count * count
            sums[2, index] += count * length
            counts[index] = 0
    return stop, row
