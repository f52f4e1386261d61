"""Many claims at once: which of them hold, and the ranks and cycles that follow."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypeVar

from ginsim.stats.estimate import ALPHA

Claim = TypeVar("Claim")
Edge = tuple[int, int]
"""A winner and a loser."""


def holm(claims: Iterable[Claim], holds: Callable[[Claim, float], bool]) -> list[Claim]:
    """The claims that Holm's method accepts, given a test of one claim at a given level."""
    doubtful = list(claims)
    accepted: list[Claim] = []
    while doubtful:
        passed = {claim for claim in doubtful if holds(claim, ALPHA / len(doubtful))}
        if not passed:
            break
        accepted += [claim for claim in doubtful if claim in passed]
        doubtful = [claim for claim in doubtful if claim not in passed]
    return accepted


def rank_ranges(players: int, ahead: Collection[Edge]) -> list[tuple[int, int]]:
    """The best and worst rank that each player could hold, given who is known to be ahead."""
    best, worst = [1] * players, [players] * players
    for winner, loser in ahead:
        best[loser] += 1
        worst[winner] -= 1
    return list(zip(best, worst, strict=True))


def cycles(wins: Iterable[Edge]) -> list[list[int]]:
    """The shortest cycle through each player that is on one, shortest first and none twice."""
    beaten: dict[int, list[int]] = {}
    for winner, loser in sorted(wins):
        beaten.setdefault(winner, []).append(loser)
    found: dict[frozenset[int], list[int]] = {}
    for player in beaten:
        if cycle := _shortest_cycle(player, beaten):
            found.setdefault(frozenset(cycle), cycle)
    return sorted(found.values(), key=len)


def _shortest_cycle(start: int, beaten: Mapping[int, list[int]]) -> list[int]:
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        for loser in beaten.get(path[-1], []):
            if loser == start:
                return path
            if loser not in seen:
                seen.add(loser)
                paths.append([*path, loser])
    return []
