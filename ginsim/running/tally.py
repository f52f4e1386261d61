"""The integer sums of a matchup, which merge exactly however its deals were split into chunks."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from pydantic import BaseModel


class Sums(NamedTuple):
    """Sums over deal sets of a count y, where d is the number of hands in the set."""

    y: int = 0
    yy: int = 0
    yd: int = 0


class Tally(BaseModel):
    """Everything that the statistics need, whether or not rows were recorded.

    Counts of the table are `hands`, `games`, `draws`, `turns`, `capped_hands`, `capped_games` and
    `outcomes.<outcome>`. Counts of player P are `players.P.score` (2 for a game
    won; 1 each for a two-player draw), `.margin`, `.points`, `.won.<outcome>` and the game's
    activities.
    """

    deal_sets: int = 0
    counts: dict[str, Sums] = {}
    """By name; a count that is always zero is left out."""
    blocks: list[int] = []
    """The first player's score, summed over the deal sets whose number modulo 256 is the index."""
    looks: dict[int, list[int]] = {}
    """How many deal sets gave the first player each score, from the look before up to this one."""

    def __getitem__(self, name: str) -> Sums:
        return self.counts.get(name, Sums())

    def add(self, other: "Tally") -> None:
        """Adds the sums of other deal sets of the same matchup."""
        self.deal_sets += other.deal_sets
        for name, sums in other.counts.items():
            self.counts[name] = Sums(*_added(list(self[name]), list(sums)))
        self.blocks = _added(self.blocks, other.blocks)
        for look, scores in other.looks.items():
            self.looks[look] = _added(self.looks.get(look, []), scores)

    def block_sizes(self) -> list[int]:
        """The deal sets in each block, for a tally that starts at deal set 0."""
        blocks = len(self.blocks)
        return [len(range(block, self.deal_sets, blocks)) for block in range(blocks)]

    def history(self) -> Iterator[tuple[int, list[int]]]:
        """After each look: the deal sets so far, and how many gave the first player each score."""
        scores: list[int] = []
        for look in sorted(self.looks):
            scores = _added(scores, self.looks[look])
            yield sum(scores), scores

    def scores(self) -> list[int]:
        """How many deal sets gave the first player a score of 0, 1, ... twice the seats."""
        return [sum(column) for column in zip(*self.looks.values(), strict=True)]


def _added(ours: list[int], theirs: list[int]) -> list[int]:
    return [a + b for a, b in zip_longest(ours, theirs, fillvalue=0)]
