"""Plays many deal sets in one compiled call, and writes down their rows and sums."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ginsim.engine.counters import count_game, count_hand, look_of
from ginsim.engine.game_loop import UNDECIDED
from ginsim.jit.calls import call
from ginsim.jit.kernels import long_kernel
from ginsim.stats import BLOCKS

BATCH_ROWS = 1 << 16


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


@long_kernel
def play_deal_sets(
    table: Any, start_game: int, step: int, start: int, stop: int, counts: Any, buffers: Buffers
) -> tuple[int, int]:
    """Returns the next deal set and the next row. The game's kernels are given by address."""
    hands, games, sums, blocks, looks = buffers
    public, row = table.public, 0
    for deal_set in range(start, stop):
        if row >= BATCH_ROWS:
            return deal_set, row
        for rotation in range(public.players):
            call(start_game, (table, deal_set, rotation))
            while not table.game_over:
                call(step, (table, UNDECIDED, False))
                count_hand(table.counts, public.result)
                hands[row] = public.result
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
