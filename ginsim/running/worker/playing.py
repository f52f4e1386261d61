"""Plays a chunk of deal sets within a worker."""

import time
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ginsim.bots.loading import loader
from ginsim.engine.base import Engine
from ginsim.engine.batches import Buffers
from ginsim.engine.counters import look_size
from ginsim.running.messages import RETIRING, Chunk, Played, Seen, Setup
from ginsim.running.tally import Sums, Tally, Times
from ginsim.running.worker.audit import Auditor, Sample
from ginsim.running.worker.referee import Referee
from ginsim.running.worker.state import WorkerState
from ginsim.running.worker.untried import Untried

_OWN_BYTES = 512 << 20


def play_chunk(worker: WorkerState, chunk: Chunk) -> Played:
    """Plays the chunk, or a first part of it, and audits some of that."""
    setup, crash = chunk.setup, worker.crash
    players = range(len(setup.entrants))
    if crash and crash.auditing:
        worker.kept(Auditor).give_up(crash.seconds)
    untried, referee = Untried(worker, chunk), Referee(worker, chunk)
    engine, sample = worker.table(setup, may_trip=True), Sample()
    worker.hold_to_limits(engine, setup)
    with untried.watching(engine):
        played = _play(worker, engine, referee, chunk, sample)
    if worker.is_tainted():
        return played
    handed_over = Counter({p: engine.table.seats[p].policy.handed_over for p in players})
    # Compiled code leaves its errors to plain Python too.
    handed_over -= Counter(each.player for each in played.forfeits if each.cause == "error")
    handed_over += referee.trips.decisions
    lines = {
        p: worker.strategy(setup, p).dependencies.line_of(engine.table.seats[p].policy.tripped_at)
        for p in +handed_over
    }
    games = len(played.deal_sets) * engine.players - len(played.forfeits)
    causes = {}
    if not crash:  # A strategy that has just killed a worker could do so again in the audit.
        with worker.status.allowing(setup.memory and 2 * setup.memory + _OWN_BYTES):
            causes = worker.kept(Auditor).audit(chunk, sample, games, played.seconds)
    if setup.memory and worker.status.resident() > 3 * setup.memory + _OWN_BYTES:
        worker.status.flags[RETIRING] = 1  # It has loaded many large strategies, or one leaks.
    sources = [worker.source(setup, player) for player in players]
    uses = [loader.as_originals(source, worker.uses[source.digest]) for source in sources]
    changed = [
        copy.state.changed or worker.kept(Auditor).changed.get(source.digest, [])
        for copy, source in zip(worker.copies(setup), sources, strict=True)
    ]
    seen = (
        Seen(uses[p], changed[p], handed_over[p], lines.get(p), causes.get(p), untried.costs.get(p))
        for p in players
    )
    return played._replace(seen=tuple(seen))


def _play(
    worker: WorkerState, engine: Engine, referee: Referee, chunk: Chunk, sample: Sample
) -> Played:
    shards = []
    if chunk.tables:
        from ginsim.running.worker.shards import Shard

        shards = [Shard(table, engine, chunk.setup.matchup) for table in chunk.tables]
    buffers = engine.new_buffers()
    rest = range(chunk.deal_sets.start, referee.stop)
    engine.play(buffers, rest[:0])  # Loading the engine must not count towards the measured rate.
    began, cpu_began = time.perf_counter(), time.process_time()
    step = 1 if chunk.seconds else len(rest)
    with worker.status.allowing(referee.room()):
        while rest:
            batch = referee.play(engine, buffers, rest[: max(step, 1)])
            with worker.status.aside():
                sample.add(batch, engine.players)
                for shard in shards:
                    shard.add(batch)
            rest = range(batch.deal_sets.stop, referee.stop)
            if chunk.seconds:
                spent = time.perf_counter() - began
                if spent > chunk.seconds:
                    break
                step = int((rest.start - chunk.deal_sets.start) * min(chunk.seconds / spent, 30))
    played = range(chunk.deal_sets.start, rest.start)
    forfeits, faults = referee.found(played)
    return Played(
        deal_sets=played,
        tally=_tally(engine, chunk.setup, buffers, len(played)),
        shards={shard.table: shard.finish() for shard in shards},
        cpu_seconds=time.process_time() - cpu_began,
        seconds=time.perf_counter() - began,
        forfeits=forfeits,
        faults=faults,
        wasted=referee.wasted,
        times=[Times(*engine.times(player)) for player in range(engine.players)],
        decisions=engine.table.watch.decisions,
    )


def _tally(engine: Engine, setup: Setup, buffers: Buffers, deal_sets: int) -> Tally:
    """The sums that this kind of run keeps. Between two players, the net is the margin."""
    has_net = engine.players > 2 and setup.format != 1
    kept = {
        name: column
        for column, name in enumerate(engine.count_names())
        if buffers.sums[1, column] and (has_net or not name.endswith(".net"))
    }
    sums, used = buffers.sums.T.tolist(), np.flatnonzero(buffers.looks[:, 0].any(axis=1)).tolist()

    def by_look(numbers: NDArray[Any]) -> dict[int, list[int]]:
        return {look_size(look): numbers[look].ravel().tolist() for look in used}

    tally = Tally(
        deal_sets=deal_sets,
        counts={name: Sums(*sums[column]) for name, column in kept.items()},
        blocks=buffers.blocks[0].tolist(),
        looks=by_look(buffers.looks[:, 0, :-2]),
    )
    if has_net:
        tally.other_looks = by_look(buffers.looks[:, 1:, :-2])
    if setup.single_hand and setup.format != 1:
        tally.net_blocks = buffers.blocks[1].tolist()
        tally.net_looks = by_look(buffers.looks[:, :, -2:])
    if setup.pooled and setup.format != 1:
        groups = buffers.groups[: np.flatnonzero(buffers.groups.any(axis=1))[-1] + 1].T.tolist()
        tally.groups = {name: groups[column] for name, column in kept.items()}
    return tally
