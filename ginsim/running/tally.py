"""The integer sums of a matchup, which merge exactly however its deals were split into chunks."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

K = TypeVar("K")


class Sums(NamedTuple):
    """Sums over deal sets of a count y, where d is the number of hands in the set."""

    y: int = 0
    yy: int = 0
    yd: int = 0


class Look(NamedTuple):
    """A matchup after its first `deal_sets`. Each list is by player, as far as it was kept."""

    deal_sets: int
    scores: list[list[int]]
    """How many deal sets gave the player a score of 0, 1, ... twice the seats."""
    nets: list[Sums]


class Tally(BaseModel):
    """Everything that the statistics need, whether or not rows were recorded.

    Counts of the table are `hands`, `games`, `draws`, `turns`, `capped_hands`, `capped_games` and
    `outcomes.<outcome>`. Counts of player P are `players.P.score` (2 for a game won; 1 each for a
    two-player draw), `.margin`, `.net`, `.points`, `.forfeits`, `.won.<outcome>` and the game's
    activities.
    """

    deal_sets: int = 0
    counts: dict[str, Sums] = {}
    """By name; a count that is always zero is left out."""
    groups: dict[str, list[int]] = {}
    """In a tournament, each count summed over the deal sets whose number modulo 32 is the index."""
    blocks: list[int] = []
    """The first player's score, summed over the deal sets whose number modulo 256 is the index."""
    net_blocks: list[int] = []
    """For single hands, the same of its net points."""
    looks: dict[int, list[int]] = {}
    """How many deal sets gave the first player each score, from the look before up to this one."""
    other_looks: dict[int, list[int]] = {}
    """At a table of three or more, the same for one other player after another."""
    net_looks: dict[int, list[int]] = {}
    """For single hands, the sum and the sum of squares of one player's net after another's."""

    def __getitem__(self, name: str) -> Sums:
        return self.counts.get(name, Sums())

    def add(self, other: "Tally") -> None:
        """Adds the sums of other deal sets of the same matchup."""
        self.deal_sets += other.deal_sets
        for name, sums in other.counts.items():
            self.counts[name] = Sums(*_added(list(self[name]), list(sums)))
        self.blocks = _added(self.blocks, other.blocks)
        self.net_blocks = _added(self.net_blocks, other.net_blocks)
        _merge(self.groups, other.groups)
        _merge(self.looks, other.looks)
        _merge(self.other_looks, other.other_looks)
        _merge(self.net_looks, other.net_looks)

    def block_sizes(self) -> list[int]:
        """The deal sets in each block, for a tally that starts at deal set 0."""
        blocks = len(self.blocks)
        return [len(range(block, self.deal_sets, blocks)) for block in range(blocks)]

    def history(self) -> Iterator[Look]:
        """The matchup as it stood after each look."""
        first: list[int] = []
        others: list[int] = []
        nets: list[int] = []
        for look in sorted(self.looks):
            first = _added(first, self.looks[look])
            others = _added(others, self.other_looks.get(look, []))
            nets = _added(nets, self.net_looks.get(look, []))
            size = len(first)
            rest = [others[start : start + size] for start in range(0, len(others), size)]
            scores = [first, first[::-1]] if size == 5 else [first, *rest]
            yield Look(sum(first), scores, list(map(Sums, nets[::2], nets[1::2])))

    def scores(self) -> list[int]:
        """How many deal sets gave the first player a score of 0, 1, ... twice the seats."""
        return [sum(column) for column in zip(*self.looks.values(), strict=True)]


class Times(NamedTuple):
    """Those of a player's decisions that were timed."""

    decisions: int = 0
    nanoseconds: int = 0
    longest: int | None = 0
    """None unless all of its decisions were."""

    def joined(self, other: "Times") -> "Times":
        """The times of both."""
        longest = None
        if self.longest is not None and other.longest is not None:
            longest = max(self.longest, other.longest)
        return Times(self[0] + other[0], self[1] + other[1], longest)


def _added(ours: list[int], theirs: list[int]) -> list[int]:
    return [a + b for a, b in zip_longest(ours, theirs, fillvalue=0)]


def _merge(ours: dict[K, list[int]], theirs: dict[K, list[int]]) -> None:
    for key, numbers in theirs.items():
        ours[key] = _added(ours[key], numbers) if key in ours else numbers
