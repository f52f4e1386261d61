"""Plays what is left of a run on an executor, and hands on each result in order."""

import contextlib
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from queue import Empty, SimpleQueue

from ginsim.bots.loading.sources import Source
from ginsim.running import tasks
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Chunk, Entrant, NeedsCompilingError, Played, Setup
from ginsim.running.scheduling.compiles import Compiles
from ginsim.running.scheduling.findings import Findings
from ginsim.running.scheduling.schedule import Ending, Schedule
from ginsim.running.storage.ledger import Entry, Stored
from ginsim.running.storage.manifest import Manifest
from ginsim.running.storage.run import Run
from ginsim.running.tally import Look


class Sink:
    """Is told how a run goes. This one keeps nothing."""

    def keep(self, entry: Entry, shards: Mapping[str, bytes]) -> None:
        """The run has counted a stretch."""

    def revise(self, dropped: set[int]) -> None:
        """A strategy's record has changed, and these matchups must be played again."""


def play(
    run: Run,
    findings: Findings,
    executor: Executor,
    sink: Sink,
    thorough: bool = False,
    later_runs: int = 0,
) -> None:
    """Plays until every matchup has ended. A `thorough` run audits far more of its games.

    `later_runs` like this one will follow, and make compiling worth more.
    """
    while not run.finished:
        _Round(run, findings, executor, sink, thorough, later_runs).play()


class _Round:
    """Play up to the end of a run, or until the plan has to change."""

    def __init__(
        self,
        run: Run,
        findings: Findings,
        executor: Executor,
        sink: Sink,
        thorough: bool,
        later_runs: int,
    ) -> None:
        self._run, self._findings, self._executor, self._sink = run, findings, executor, sink
        self._thorough = thorough
        self._schedule = Schedule(run, self._setup, _stopping_rule(run))
        self._compiles = Compiles(run, findings, executor, later_runs)
        self._playing: dict[Future[Played], Chunk] = {}
        self._held: list[tuple[str, Chunk]] = []
        """Chunks that wait for a strategy to be compiled."""
        self._done: SimpleQueue[Future[Played] | None] = SimpleQueue()
        self._clock = time.perf_counter()

    def play(self) -> None:
        while self._hand_out():
            with contextlib.suppress(Empty):
                # The timeout lets Ctrl-C through on Windows, and notices workers that join.
                if (future := self._done.get(timeout=0.2)) and not self._take_in(future):
                    return

    def _setup(self, matchup: int) -> Setup:
        setup = setup_of(self._run.manifest, self._findings.sources, matchup)
        return setup._replace(thorough=self._thorough, untried=self._compiles.untried(matchup))

    def _wake(self) -> None:
        self._done.put(None)

    def _hand_out(self) -> bool:
        """Gives the workers what can be played now, and says whether anything is awaited."""
        findings, schedule, playing = self._findings, self._schedule, self._playing
        if self._compiles.settle():
            self._sink.revise(set())
        for key, chunk in self._held:
            if key not in findings.compiling:
                schedule.retry(chunk)
        self._held = [(key, chunk) for key, chunk in self._held if key in findings.compiling]
        # A spare chunk for each worker keeps it busy while the parent writes.
        slots = self._executor.slots
        while len(playing) < 2 * slots and (new := schedule.next_chunk(slots)):
            future = submit_chunk(self._executor, new, self._run.manifest, findings.sources)
            playing[future] = new
            future.add_done_callback(self._done.put)
        awaited = [*playing.values(), *(chunk for _, chunk in self._held)]
        return any(map(schedule.wanted, awaited)) or len(playing) >= 2 * slots

    def _take_in(self, future: Future[Played]) -> bool:
        """Counts a chunk's result, and says whether the plan still holds."""
        run, chunk = self._run, self._playing.pop(future)
        matchup = chunk.setup.matchup
        try:
            result = future.result()
        except NeedsCompilingError as error:
            key = self._compiles.keys(matchup)[error.args[0]]
            self._compiles.start(key, self._wake)
            self._held.append((key, chunk))
            return True
        revised, dropped = self._findings.take_in(run.manifest, matchup, result)
        run.forget(dropped)
        if revised:
            self._sink.revise(dropped)
        if dropped:
            return False
        self._compiles.weigh(matchup, result, self._wake)
        for played, ending in self._schedule.finish(chunk, result):
            last, self._clock = self._clock, time.perf_counter()
            entry = entry_of(matchup, played, ending, self._clock - last)
            run.add(entry)
            self._sink.keep(entry, played.shards)
        return True


def submit_chunk(
    executor: Executor, chunk: Chunk, manifest: Manifest, sources: Mapping[str, Source]
) -> Future[Played]:
    """Starts one chunk."""
    players = manifest.matchups[chunk.setup.matchup].players
    needed = [sources[player.strategy] for player in players]
    return executor.submit(tasks.play_chunk, needed, chunk)


def setup_of(
    manifest: Manifest, sources: Mapping[str, Source], number: int, replay: bool = False
) -> Setup:
    """A matchup as a worker needs it, to play on or for a `replay`."""
    matchup, entrants = manifest.matchups[number], []
    for player in matchup.players:
        record, source = manifest.strategies[player.strategy], sources[player.strategy]
        how = record.compiled, record.reloaded, record.repeatable
        entrants.append(Entrant(player.name, source.digest, player.params, *how))
    experiment = manifest.experiment
    return Setup(
        matchup=number,
        game=manifest.game,
        rules=matchup.rules,
        seed=manifest.seed,
        single_hand=experiment.hands is not None,
        entrants=(*entrants,),
        timeout=experiment.timeout,
        memory=experiment.memory_bytes,
        pooled=experiment.kind == "tournament",
        format=manifest.begun_in_format,
        shared_modules=manifest.begun_in_format == 1 and replay,
    )


def entry_of(matchup: int, played: Played, ending: Ending, seconds: float) -> Entry:
    """The ledger's line for a chunk."""
    return Entry(
        matchup=matchup,
        start=played.deal_sets.start,
        stop=played.deal_sets.stop,
        shards={table: Stored.of(data) for table, data in played.shards.items()},
        tally=played.tally,
        stopped=bool(ending.at and not ending.lost_by),
        lost_by=list(ending.lost_by),
        forfeits=played.forfeits,
        faults=played.faults,
        times=played.times,
        seconds=seconds,
        cpu_seconds=played.cpu_seconds,
    )


def _stopping_rule(run: Run) -> Callable[[Look], bool] | None:
    if not run.manifest.experiment.stops_early:
        return None
    from ginsim.running.scheduling.stopping import StoppingRule  # It needs SciPy.

    return StoppingRule(run)
