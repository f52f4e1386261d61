"""Cuts matchups into chunks as workers come free, and puts their results back in order.

Chunks follow the measured speed of their matchup. Since a deal depends on its number alone, and
results are counted only as unbroken runs from the first deal, no result depends on the cuts.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from ginsim.running.forfeits import Strikes
from ginsim.running.messages import Chunk, Played, Setup
from ginsim.running.storage.run import Run
from ginsim.running.tally import Look, Tally

_PROBE_SECONDS = 0.05
_SHORTEST_SECONDS, _USUAL_SECONDS, _LONGEST_SECONDS = 0.03, 0.3, 10.0
_MOST_HANDS_RECORDED, _MOST_HANDS = 500_000, 20_000_000
_PATIENCE_SECONDS = 100
"""Once a matchup has lost this long to hangs that didn't recur, each further one counts."""


class Ending(NamedTuple):
    """After how many deal sets a matchup ends early, if it does, and whose faults end it."""

    at: int = 0
    lost_by: Sequence[int] = ()


@dataclass
class _Lane:
    """One matchup's chunks."""

    matchup: int
    rest: range
    """The deal sets that no worker has been given."""
    gaps: list[range] = field(default_factory=list)
    """Those before them that a worker has handed back."""
    wasted: float = 0.0
    troubled: bool = False
    """Whether it has had a slow fault. Its end may be near, so it gets one worker at a time."""
    seconds_each: float | None = None
    hands_each: float = 1.0
    open_chunks: int = 0
    """Those that were handed out and are not yet counted."""
    early: dict[int, Played] = field(default_factory=dict)
    """Results that wait for an earlier chunk, by their first deal set."""
    closing: bool = False
    """Whether only its last part is left, which is being played by itself."""
    over: bool = False


class Schedule:
    """The work that is left of a run."""

    def __init__(
        self, run: Run, setup: Callable[[int], Setup], should_stop: Callable[[Look], bool] | None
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
            if lane.over or lane.closing or not (lane.rest or lane.gaps or lane.open_chunks):
                continue
            self._turns.append(lane)
            most = 4 * slots if lane.seconds_each and not lane.troubled else 1
            in_play = lane.open_chunks - len(lane.early)
            if (lane.gaps and in_play < most) or (lane.rest and lane.open_chunks < most):
                return self._cut(lane, slots)
        return None

    def finish(self, chunk: Chunk, played: Played) -> Iterator[tuple[Played, Ending]]:
        """The results that can now be counted, each with how its matchup ends there, if it does.

        The caller adds each to the run before it asks for the next.
        """
        lane = self._lanes[chunk.setup.matchup]
        if not self.wanted(chunk):
            return
        lane.seconds_each = max(played.seconds, 1e-6) / len(played.deal_sets)
        lane.hands_each = max(played.tally["hands"].y / len(played.deal_sets), 1)
        lane.wasted += played.wasted
        lane.troubled |= bool(played.wasted) or any(f.cause != "error" for f in played.forfeits)
        if left := range(played.deal_sets.stop, chunk.deal_sets.stop):
            if left.stop == lane.rest.start:
                lane.rest = range(left.start, lane.rest.stop)
            else:
                lane.gaps.append(left)
        lane.early[played.deal_sets.start] = played
        tally = self._run.matchups[lane.matchup].tally
        while not lane.over and (ready := lane.early.pop(tally.deal_sets, None)):
            ending = self._ending(lane, ready)
            if ending.at and ending.at < ready.deal_sets.stop:
                # The rows must end where the matchup does, so that part is played by itself.
                part = Chunk(chunk.setup, range(tally.deal_sets, ending.at), self._tables)
                self._again.append(part.again(ready.forfeits, ready.faults))
                lane.closing = True
                return
            lane.open_chunks -= 1
            lane.over = bool(ending.at)
            yield ready, ending
        if lane.over:
            lane.early.clear()

    def retry(self, chunk: Chunk) -> None:
        """Takes back a chunk that came to nothing, to be played as its matchup now stands."""
        self._again.append(chunk._replace(setup=self._setup(chunk.setup.matchup)))

    def wanted(self, chunk: Chunk) -> bool:
        """Whether the result of a chunk that is being played could still count."""
        lane = self._lanes[chunk.setup.matchup]
        return not lane.over and (chunk.exact or not lane.closing)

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
        if lane.gaps:
            lane.gaps.remove(deal_sets := min(lane.gaps, key=lambda gap: gap.start))
        else:
            deal_sets = lane.rest[: max(int(size), 1)]
            lane.rest = range(deal_sets.stop, lane.rest.stop)
        lane.open_chunks += 1
        chunk = Chunk(self._setup(lane.matchup), deal_sets, self._tables)
        if lane.seconds_each:
            return chunk._replace(last=not lane.rest, patient=lane.wasted < _PATIENCE_SECONDS)
        return chunk._replace(seconds=_PROBE_SECONDS, first=True)

    def _ending(self, lane: _Lane, played: Played) -> Ending:
        """The first place within these deal sets at which faults or the stopping rule end it."""
        progress, ending = self._run.matchups[lane.matchup], Ending()
        if played.forfeits:
            strikes = deepcopy(progress.strikes) or Strikes(self._run.manifest.experiment.timeout)
            for forfeit in played.forfeits:
                if lost_by := strikes.add(forfeit):
                    ending = Ending(forfeit.game // len(played.times) + 1, lost_by)
                    break
        if self._should_stop:
            tally = Tally()
            tally.add(progress.tally)
            tally.add(played.tally)
            before = range(played.deal_sets.start + 1, ending.at or played.deal_sets.stop + 1)
            for look in tally.history():
                seen = look.deal_sets
                if seen in before and seen in tally.looks and self._should_stop(look):
                    return Ending(seen)
        return ending
