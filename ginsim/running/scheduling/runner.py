"""Plays what is left of a run on an executor, and hands on each result in order."""

import contextlib
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from queue import Empty, SimpleQueue

from ginsim.bots.loading.sources import Source
from ginsim.running import tasks
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Chunk, Entrant, Played, Setup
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
    run: Run, findings: Findings, executor: Executor, sink: Sink, thorough: bool = False
) -> None:
    """Plays until every matchup has ended. A `thorough` run audits far more of its games."""
    while not run.finished:
        _play_on(run, findings, executor, sink, thorough)


def _play_on(run: Run, findings: Findings, executor: Executor, sink: Sink, thorough: bool) -> None:
    """Plays until the end, or until the plan has to change."""
    manifest, sources = run.manifest, findings.sources

    def setup(matchup: int) -> Setup:
        return setup_of(manifest, sources, matchup)._replace(thorough=thorough)

    schedule = Schedule(run, setup, _stopping_rule(run))
    playing: dict[Future[Played], Chunk] = {}
    done: SimpleQueue[Future[Played]] = SimpleQueue()
    clock = time.perf_counter()
    while True:
        # A spare chunk for each worker keeps it busy while the parent writes.
        slots = executor.slots
        while len(playing) < 2 * slots and (chunk := schedule.next_chunk(slots)):
            future = submit_chunk(executor, chunk, manifest, sources)
            playing[future] = chunk
            future.add_done_callback(done.put)
        if not any(map(schedule.wanted, playing.values())) and len(playing) < 2 * slots:
            return
        with contextlib.suppress(Empty):
            # The timeout lets Ctrl-C through on Windows, and notices workers that join.
            future = done.get(timeout=0.2)
            chunk, result = playing.pop(future), future.result()
            revised, dropped = findings.take_in(manifest, chunk.setup.matchup, result)
            run.forget(dropped)
            if revised:
                sink.revise(dropped)
            if dropped:
                return
            for played, ending in schedule.finish(chunk, result):
                last, clock = clock, time.perf_counter()
                entry = entry_of(chunk.setup.matchup, played, ending, clock - last)
                run.add(entry)
                sink.keep(entry, played.shards)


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
    experiment, old = manifest.experiment, manifest.begun_in_format == 1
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
        format_1=old,
        shared_modules=old and replay,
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
