"""Plays what is left of a run on an executor, and hands on each result in order."""

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue

from ginsim.plugins.sources import Source
from ginsim.running.executors.base import Executor
from ginsim.running.folder.ledger import Entry, Stored
from ginsim.running.folder.manifest import Manifest
from ginsim.running.folder.run import Run
from ginsim.running.messages import Chunk, Entrant, Played, Setup
from ginsim.running.schedule import Schedule, StoppingRule

Sink = Callable[[Entry, Mapping[str, bytes]], None]
"""Is given each stretch that the run has counted, and its shards."""


def play(run: Run, sources: Mapping[str, Source], executor: Executor, sink: Sink) -> None:
    """Plays until every matchup has ended. `sources` has the manifest's keys."""
    setups = [setup_of(run.manifest, sources, number) for number in range(len(run.matchups))]
    schedule = Schedule(run, setups, _stopping_rule(run.manifest))
    playing: dict[Future[Played], Chunk] = {}
    done: SimpleQueue[Future[Played]] = SimpleQueue()
    clock = time.perf_counter()
    while True:
        # A spare chunk for each worker keeps it busy while the parent writes.
        slots = executor.slots
        while len(playing) < 2 * slots and (chunk := schedule.next_chunk(slots)):
            future = submit_chunk(executor, chunk, run.manifest, sources)
            playing[future] = chunk
            future.add_done_callback(done.put)
        if not any(map(schedule.wanted, playing.values())) and len(playing) < 2 * slots:
            return
        with contextlib.suppress(Empty):
            # The timeout lets Ctrl-C through on Windows, and notices workers that join.
            future = done.get(timeout=0.2)
            chunk = playing.pop(future)
            for played, stopped in schedule.finish(chunk, future.result()):
                last, clock = clock, time.perf_counter()
                entry = _entry(chunk.setup.matchup, played, stopped, clock - last)
                run.add(entry)
                sink(entry, played.shards)


def submit_chunk(
    executor: Executor, chunk: Chunk, manifest: Manifest, sources: Mapping[str, Source]
) -> Future[Played]:
    """Starts one chunk."""
    players = manifest.matchups[chunk.setup.matchup].players
    needed = [sources[player.strategy] for player in players]
    return executor.submit("ginsim.running.worker.playing:play_chunk", needed, chunk)


def setup_of(manifest: Manifest, sources: Mapping[str, Source], number: int) -> Setup:
    """A matchup as a worker needs it."""
    matchup = manifest.matchups[number]
    entrants = tuple(
        Entrant(
            p.name, sources[p.strategy].digest, p.params, manifest.strategies[p.strategy].compiled
        )
        for p in matchup.players
    )
    single_hand = manifest.experiment.hands is not None
    return Setup(number, manifest.game, matchup.rules, manifest.seed, single_hand, entrants)


def _entry(matchup: int, played: Played, stopped: bool, seconds: float) -> Entry:
    return Entry(
        matchup=matchup,
        start=played.deal_sets.start,
        stop=played.deal_sets.stop,
        shards={table: Stored.of(data) for table, data in played.shards.items()},
        tally=played.tally,
        stopped=stopped,
        fault=played.fault,
        seconds=seconds,
        cpu_seconds=played.cpu_seconds,
    )


def _stopping_rule(manifest: Manifest) -> StoppingRule | None:
    experiment = manifest.experiment
    if not experiment.stops_early:
        return None
    from ginsim.stats.sequential import should_stop

    rule: Callable[[Sequence[int]], bool] = partial(
        should_stop,
        matchups=len(manifest.matchups),
        decided=experiment.until is not None,
        within=experiment.until_within,
    )
    return rule
