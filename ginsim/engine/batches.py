"""Plays many deal sets in one compiled call, and writes down their rows and sums."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ginsim.engine.counters import count_game, count_hand, look_of
from ginsim.engine.game_loop import UNDECIDED
from ginsim.jit.calls import call, call_python
from ginsim.jit.kernels import borrowing_kernel
from ginsim.stats import BLOCKS, GROUPS

BATCH_ROWS = 1 << 16


class Buffers(NamedTuple):
    """Where play is written down: the latest batch of rows, and sums over all batches."""

    hands: NDArray[Any]
    games: NDArray[Any]
    sums: NDArray[np.int64]
    """For each of the counts: its sum, its square's, and its product with the hands'."""
    groups: NDArray[np.int64]
    """The counts again, by group of deal sets."""
    blocks: NDArray[np.int64]
    """The first player's score and its net points, by block of deal sets."""
    looks: NDArray[np.int64]
    """By look and player: the deal sets with each score, and the sums of net and its square."""


class Batch(NamedTuple):
    """Records of whole deal sets, valid until the engine plays again."""

    deal_sets: range
    hands: NDArray[Any]
    games: NDArray[Any]


@borrowing_kernel
def play_deal_sets(
    table: Any,
    calls: tuple[int, int, int],
    deal_sets: tuple[int, int, int],
    counts: Any,
    buffers: Buffers,
) -> int:
    """Plays from `start` on, for a batch that began at `first`. Returns the next deal set.

    The game's two kernels are given by address, and the Python that scores a forfeit by its id.
    """
    (start_game, step, forfeit), (first, start, stop) = calls, deal_sets
    hands, games, sums, groups, blocks, looks = buffers
    public, players, row = table.public, table.public.players, table.rows
    for deal_set in range(start, stop):
        game = (deal_set - first) * players
        if max(row, game) >= BATCH_ROWS:
            return deal_set
        for rotation in range(players):
            ruling = table.rulings[rotation]
            most = ruling.hands if ruling.forfeited else 1 << 62
            table.watch.timed_from = ruling.timed_from
            if most:
                call(start_game, (table, deal_set, rotation))
                while not table.game_over and public.hands_played < most:
                    call(step, (table, UNDECIDED, False))
                    count_hand(table.counts, public.result)
                    hands[row] = public.result
                    row += 1
            if ruling.forfeited:
                call_python(forfeit, deal_set * players + rotation)
            count_game(table.counts, table.game, players)
            games[game + rotation] = table.game
        table.rows, look, length = row, look_of(deal_set), table.counts.hands
        blocks[0, deal_set % BLOCKS] += table.counts.players[0].score
        blocks[1, deal_set % BLOCKS] += table.counts.players[0].net
        for player in range(players):
            own = table.counts.players[player]
            looks[look, player, own.score] += 1
            looks[look, player, 2 * players + 1] += own.net
            looks[look, player, 2 * players + 2] += own.net * own.net
        group = deal_set % GROUPS
        for index in range(len(counts)):
            count = counts[index]
            sums[0, index] += count
            sums[1, index] += count * count
            sums[2, index] += count * length
            groups[group, index] += count
            counts[index] = 0
    return stop
