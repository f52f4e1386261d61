"""Streams a run's recorded rows into counts by block of deals, in bounded memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ginsim.errors import InputError, printable
from ginsim.running.samples import Sample
from ginsim.running.storage.run import Run
from ginsim.stats import BLOCKS
from ginsim.stats.blocks import Integers

LONGEST = 255
"""Longer hands, in turns, and longer games, in hands, are counted as this long."""
POINTS_BIN = 5
LEAST_POINTS, MOST_POINTS = -100, 500
"""Scores beyond these are counted in the end bins."""

_MOST_DEADWOOD = 100
_PACK = 52
_BATCH = 1 << 17
_HAND_COLUMNS = ["deal_set", "dealer", "outcome", "winner", "points", "turns"]
_KNOCK_COLUMNS = ["knocker", "knocker_deadwood"]

Columns = dict[str, NDArray[np.int32]]


def why_missing(run: Run, table: str) -> str:
    """Why a run has no rows of `hands` or of `games`."""
    experiment = run.manifest.experiment
    if table == "games" and experiment.hands is not None:
        return "The run played single hands (--hands), not whole games."
    if experiment.record not in ("hands", table):
        return f"The run used --record {experiment.record}, and these need --record {table}."
    return "No deal was played to its end."


def read_all(run: Run, table: str) -> Any:
    """Every row of `hands` or of `games`, as a DataFrame."""
    if not (shards := run.shards(table)):
        raise InputError(f"{run.path} has no rows of {table}. {why_missing(run, table)}")
    with _reading(run.path / table):
        # Opening thousands of small shards as one dataset takes twice the time and memory.
        tables = (pq.ParquetFile(shard).read() for shard in shards)
        # A resumed run of format 1 has columns that its first shards lack.
        return pa.concat_tables(tables, promote_options="default").to_pandas()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Turns a failure to read recorded rows into a message for the user."""
    try:
        yield
    except (OSError, pa.ArrowInvalid) as error:
        raise InputError(
            f"{path} can't be read: {printable(error)}. `ginsim resume` plays damaged parts again."
        ) from None


class RowCounts:
    """Counts over all matchups. The last axis of each is the block."""

    def __init__(self, run: Run, samples: Sequence[Sample], names: Sequence[str]) -> None:
        self.names = list(names)
        self.outcomes = list(run.game.outcomes)
        strategies, outcomes = len(self.names), len(self.outcomes)
        self.turns = _zeros(LONGEST + 1, outcomes)
        self.points = _zeros((MOST_POINTS - LEAST_POINTS) // POINTS_BIN + 1, outcomes)
        self.points_won = _zeros(strategies, outcomes)
        self.played = _zeros(strategies, 2)
        """Hands, by strategy and whether it dealt."""
        self.won = _zeros(strategies, 2)
        self.knocks = _zeros(_MOST_DEADWOOD + 1, strategies, 2)
        """By the knocker's deadwood, the knocker and whether it was undercut."""
        self.depths = _zeros(_PACK + 1)
        """Hands, by the most cards taken from the pile at once, in a game that records that."""
        self.game_lengths = _zeros(LONGEST + 1)
        self.bonuses = _zeros(strategies)
        for sample in samples:
            players = np.array([self.names.index(name) for name in sample.names], np.int32)
            self._read_hands(run.shards("hands", sample.number), players)
            self._read_games(run.shards("games", sample.number), players)

    def _read_hands(self, shards: Sequence[Path], players: NDArray[np.int32]) -> None:
        seats = len(players)
        # By dealer, winner and outcome. The winner after the last seat is nobody.
        hands, points = _zeros(2, seats, seats + 1, len(self.outcomes))
        scores = [f"score_{seat}" for seat in range(seats)]
        wanted = [*_HAND_COLUMNS, *_KNOCK_COLUMNS, "deepest_pick_up", *scores]
        for rows in _batches(shards, wanted, self.outcomes):
            block, outcome = rows["block"], rows["outcome"]
            winner = np.where(rows["winner"] < 0, seats, rows["winner"])
            cell = _cells(hands, rows["dealer"], winner, outcome, block)
            _add(hands, cell)
            if scores[0] in rows:
                # Where losers can score too, the winner's points are not all that there are.
                for player, column in zip(players, scores, strict=True):
                    own = self.points_won[player]
                    _add(own, _cells(own, outcome, block), rows[column])
            else:
                _add(points, cell, rows["points"])
            _add(self.turns, _cells(self.turns, np.minimum(rows["turns"], LONGEST), outcome, block))
            score = (rows["points"].clip(LEAST_POINTS, MOST_POINTS) - LEAST_POINTS) // POINTS_BIN
            _add(self.points, _cells(self.points, score, outcome, block))
            if rows.keys() >= set(_KNOCK_COLUMNS) and "undercut" in self.outcomes:
                self._count_knocks(rows, players)
            if "deepest_pick_up" in rows:
                _add(self.depths, _cells(self.depths, rows["deepest_pick_up"], block))
        for seat, player in enumerate(players):
            for dealer in range(seats):
                self.played[player, int(dealer == seat)] += hands[dealer].sum(axis=(0, 1))
                self.won[player, int(dealer == seat)] += hands[dealer, seat].sum(axis=0)
            self.points_won[player] += points[:, seat].sum(axis=0)

    def _count_knocks(self, rows: Columns, players: NDArray[np.int32]) -> None:
        """Hands without a knock join the gins at deadwood 0, which no table reads."""
        deadwood = rows["knocker_deadwood"].clip(0, _MOST_DEADWOOD)
        undercut = rows["outcome"] == self.outcomes.index("undercut")
        knocker = players.take(rows["knocker"])
        _add(self.knocks, _cells(self.knocks, deadwood, knocker, undercut, rows["block"]))

    def _read_games(self, shards: Sequence[Path], players: NDArray[np.int32]) -> None:
        scores = [f"{kind}_{seat}" for seat in range(len(players)) for kind in ("points", "total")]
        for rows in _batches(shards, ["deal_set", "hands", "forfeited_by", *scores], self.outcomes):
            if "forfeited_by" in rows and not (whole := rows["forfeited_by"] < 0).all():
                rows = {name: column[whole] for name, column in rows.items()}
            length = np.minimum(rows["hands"], LONGEST)
            _add(self.game_lengths, _cells(self.game_lengths, length, rows["block"]))
            for seat, player in enumerate(players):
                if f"total_{seat}" in rows:
                    bonus = rows[f"total_{seat}"] - rows[f"points_{seat}"]
                    _add(self.bonuses[player], rows["block"], bonus)


def _zeros(*shape: int) -> Integers:
    return np.zeros((*shape, BLOCKS), np.int64)


def _cells(counts: Integers, *indices: NDArray[Any]) -> NDArray[np.int32]:
    """As np.ravel_multi_index, which takes several times as long."""
    if any(index.min(initial=0) < 0 for index in indices):
        raise ValueError("a null, which reads as -1, needs a cell of its own")
    cells = indices[0].astype(np.int32)
    for size, index in zip(counts.shape[1:], indices[1:], strict=True):
        cells *= size
        cells += index
    return cells


def _add(counts: Integers, cells: NDArray[np.int32], weights: NDArray[Any] | None = None) -> None:
    np.add.at(counts.reshape(-1), cells, 1 if weights is None else weights.astype(np.int64))


def _batches(shards: Sequence[Path], wanted: list[str], outcomes: list[str]) -> Iterator[Columns]:
    """Those of the wanted columns that exist, with -1 for null, a cache-sized piece at a time."""
    for shard in shards:
        with _reading(shard), pq.ParquetFile(shard) as file:
            present = [name for name in wanted if name in file.schema.names]
            for batch in file.iter_batches(_BATCH, columns=present, use_threads=False):
                rows = {name: _integers(batch[name], outcomes) for name in present}
                yield rows | {"block": rows["deal_set"] & BLOCKS - 1}


def _integers(column: Any, outcomes: list[str]) -> NDArray[np.int32]:
    if pa.types.is_dictionary(column.type):
        codes = [outcomes.index(name) for name in column.dictionary.to_pylist()]
        return np.asarray(np.array(codes, np.int32).take(column.indices.to_numpy()))
    return np.asarray(column.fill_null(-1) if column.null_count else column, np.int32)
