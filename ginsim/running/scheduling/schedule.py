"""Cuts matchups into chunks as workers come free, and puts their results back in order.

Chunks follow the measured speed of their matchup. Since a deal depends on its number alone, and
results are counted only as unbroken runs from the first deal, no result depends on the cuts.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from ginsim.running.messages import Chunk, Played, Setup
from ginsim.running.storage.run import Run

_PROBE_SECONDS = 0.05
_SHORTEST_SECONDS, _USUAL_SECONDS, _LONGEST_SECONDS = 0.03, 0.3, 10.0
_MOST_HANDS_RECORDED, _MOST_HANDS = 500_000, 20_000_000

StoppingRule = Callable[[Sequence[int]], bool]


@dataclass
class _Lane:
    """One matchup's chunks."""

    matchup: int
    rest: range
    """The deal sets that no worker has been given."""
    seconds_each: float | None = None
    hands_each: float = 1.0
    open_chunks: int = 0
    """Those that were handed out and are not yet counted."""
    early: dict[int, Played] = field(default_factory=dict)
    """Results that wait for an earlier chunk, by their first deal set."""
    over: bool = False


class Schedule:
    """The work that is left of a run."""

    def __init__(
        self, run: Run, setup: Callable[[int], Setup], should_stop: StoppingRule | None
    ) -> None:
        """`setup` gives a matchup as it now stands, which an audit may change."""
        self._run, self._setup, self._should_stop = run, setup, should_stop
        self._tables = run.manifest.experiment.tables
        self._lanes = [_Lane(number, run.unplayed(number)) for number in range(len(run.matchups))]
        self._turns = deque(lane for lane in self._lanes if lane.rest)
        self._again: deque[Chunk] = deque()
        self._began = time.monotonic()

    def next_chunk(self, slots: int) -> Chunk | None:
        """The next chunk to play, taking matchups in turn; None if all must wait for results."""
        if self._again:
            return self._again.popleft()
        for _ in range(len(self._turns)):
            lane = self._turns.popleft()
            if lane.over or not (lane.rest or lane.open_chunks):
                continue
            self._turns.append(lane)
            if lane.rest and lane.open_chunks < (4 * slots if lane.seconds_each else 1):
                return self._cut(lane, slots)
        return None

    def finish(self, chunk: Chunk, played: Played) -> Iterator[tuple[Played, bool]]:
        """The results that can now be counted, each with whether its matchup stops there.

        The caller adds each to the run before it asks for the next.
        """
        lane = self._lanes[chunk.setup.matchup]
        if lane.over:
            return
        if played.deal_sets:
            lane.seconds_each = max(played.seconds, 1e-6) / len(played.deal_sets)
            lane.hands_each = played.tally["hands"].y / len(played.deal_sets)
        if played.fault:
            lane.rest = range(0)
        elif chunk.seconds:
            lane.rest = range(played.deal_sets.stop, lane.rest.stop)
        lane.early[played.deal_sets.start] = played
        tally = self._run.matchups[chunk.setup.matchup].tally
        while not lane.over and (ready := lane.early.pop(tally.deal_sets, None)):
            stop = self._first_stop(lane, ready)
            if stop and stop < ready.deal_sets.stop:
                # The rows must end where the rule stopped, so that part is played by itself.
                self._again.append(Chunk(chunk.setup, range(tally.deal_sets, stop), self._tables))
                lane.rest = range(0)
                return
            lane.open_chunks -= 1
            lane.over = bool(stop or ready.fault)
            yield ready._replace(fault=None) if stop else ready, bool(stop)
        if lane.over:
            lane.early.clear()

    def wanted(self, chunk: Chunk) -> bool:
        """Whether the result of a chunk that is being played could still count."""
        return not self._lanes[chunk.setup.matchup].over

    def _cut(self, lane: _Lane, slots: int) -> Chunk:
        size = (_MOST_HANDS_RECORDED if self._tables else _MOST_HANDS) / lane.hands_each
        if lane.seconds_each:
            # Long runs take long chunks, for few files; the last ones shrink, to end together.
            seconds = min(
                max((time.monotonic() - self._began) / 20, _USUAL_SECONDS), _LONGEST_SECONDS
            )
            fair_share = len(lane.rest) * lane.seconds_each * len(self._turns) / (2 * slots)
            seconds = min(seconds, max(fair_share, _SHORTEST_SECONDS))
            if self._should_stop:  # What is played beyond the stop is wasted.
                so_far = lane.rest.start * lane.seconds_each
                seconds = min(seconds, max(so_far / 4, _SHORTEST_SECONDS))
            size = min(size, seconds / lane.seconds_each)
        deal_sets = lane.rest[: max(int(size), 1)]
        lane.rest = range(deal_sets.stop, lane.rest.stop)
        lane.open_chunks += 1
        setup = self._setup(lane.matchup)
        if lane.seconds_each:
            return Chunk(setup, deal_sets, self._tables, last=not lane.rest)
        return Chunk(setup, deal_sets, self._tables, _PROBE_SECONDS, first=True)

    def _first_stop(self, lane: _Lane, played: Played) -> int | None:
        """The first look within these deal sets at which the stopping rule is met."""
        if not self._should_stop:
            return None
        tally = self._run.matchups[lane.matchup].tally.model_copy(deep=True)
        tally.add(played.tally)
        for seen, scores in tally.history():
            if seen > played.deal_sets.start and seen in tally.looks and self._should_stop(scores):
                return seen
        return None
