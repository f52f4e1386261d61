"""Lays an engine's records out as the columns of hands/ and games/."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ginsim.engine.base import Engine
from ginsim.engine.batches import Batch
from ginsim.running.messages import KEYS

Columns = Iterator[tuple[str, NDArray[Any]]]


def nullable(table: str, engine: Engine) -> frozenset[str]:
    """The columns in which -1 stands for no value."""
    return (
        engine.nullable
        if table == "hands"
        else frozenset({"reached_target", "winner", "forfeited_by"})
    )


def of_batch(table: str, engine: Engine, matchup: int, batch: Batch) -> Columns:
    """The columns of a batch's rows."""
    players = engine.players
    game = np.arange(batch.deal_sets.start * players, batch.deal_sets.stop * players)
    return of_games(table, engine, matchup, game, batch.hands, batch.games)


def of_games(
    table: str,
    engine: Engine,
    matchup: int,
    game: NDArray[Any],
    hands: NDArray[Any],
    games: NDArray[Any],
) -> Columns:
    """The columns of the rows of whole games, which have the numbers in `game`."""
    deal_set, lengths = game // engine.players, games["hands"]
    if table == "hands":
        deal_set, game = np.repeat(deal_set, lengths), np.repeat(game, lengths)
    yield from zip(KEYS, (np.full(len(game), matchup, np.int32), deal_set, game), strict=True)
    if table == "hands":
        starts = np.cumsum(lengths, dtype=np.int32) - lengths
        yield "hand", np.arange(len(game), dtype=np.int32) - np.repeat(starts, lengths)
        yield from of_fields(hands, engine.hand_columns, engine.players)
    else:
        yield from of_fields(games, games.dtype.names or (), engine.players)


def of_fields(records: NDArray[Any], names: Iterable[str], players: int) -> Columns:
    """A column for each field, or for each player where a field has a number for each."""
    for name in names:
        if records[name].ndim == 1:
            yield name, records[name]
        else:
            yield from ((f"{name}_{p}", records[name][:, p]) for p in range(players))
