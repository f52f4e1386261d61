"""Plays a chunk of deal sets within a worker."""

import time

from ginsim.bots.loading import loader
from ginsim.engine.base import Engine
from ginsim.engine.batches import Buffers
from ginsim.engine.counters import look_size
from ginsim.running.messages import Chunk, Fault, FaultError, Played, Seen
from ginsim.running.tally import Sums, Tally
from ginsim.running.worker import faults
from ginsim.running.worker.audit import Auditor, Sample
from ginsim.running.worker.state import WorkerState


def play_chunk(worker: WorkerState, chunk: Chunk) -> Played:
    """Plays the chunk, or the part of it before a fault, and audits some of it."""
    setup, crash, fault = chunk.setup, worker.crash, None
    if crash and crash.auditing:
        worker.kept(Auditor).give_up(crash.seconds)
    elif crash:
        fault = faults.from_crash(worker, setup, crash)
    while True:
        if fault:
            before = range(chunk.deal_sets.start, fault.deal_set)
            chunk = chunk._replace(deal_sets=before, seconds=None)
        engine, sample = worker.table(setup), Sample()
        try:
            with faults.guard(worker, setup, engine):
                played = _play(engine, chunk, fault, sample)
            break
        except FaultError as error:
            fault = error.fault
    if worker.is_tainted():
        return played
    handed_over = [engine.table.seats[p].policy.handed_over for p in range(engine.players)]
    games = len(played.deal_sets) * engine.players
    # A task knows only of its latest crash, so it must not risk another.
    causes = {} if crash else worker.kept(Auditor).audit(chunk, sample, games, played.seconds)
    sources = [worker.source(setup, player) for player in range(engine.players)]
    uses = [loader.as_originals(source, worker.uses[source.digest]) for source in sources]
    seen = (
        Seen(uses[p], copy.state.changed, handed_over[p], causes.get(p))
        for p, copy in enumerate(worker.copies(setup))
    )
    return played._replace(seen=tuple(seen))


def _play(engine: Engine, chunk: Chunk, fault: Fault | None, sample: Sample) -> Played:
    shards = []
    if chunk.tables and chunk.deal_sets:
        from ginsim.running.worker.shards import Shard

        shards = [Shard(table, engine, chunk.setup.matchup) for table in chunk.tables]
    buffers = engine.new_buffers()
    rest = chunk.deal_sets
    engine.play(buffers, rest[:0])  # Loading the engine must not count towards the measured rate.
    began, cpu_began = time.perf_counter(), time.process_time()
    step = 1 if chunk.seconds else len(rest)
    while rest:
        batch = engine.play(buffers, rest[:step])
        sample.add(batch, engine.players)
        for shard in shards:
            shard.add(batch)
        rest = range(batch.deal_sets.stop, rest.stop)
        if chunk.seconds:
            spent = time.perf_counter() - began
            if spent > chunk.seconds:
                break
            step = int((rest.start - chunk.deal_sets.start) * min(chunk.seconds / spent, 30))
    played = range(chunk.deal_sets.start, rest.start)
    return Played(
        played,
        _tally(engine, buffers, len(played)),
        {shard.table: shard.finish() for shard in shards},
        time.process_time() - cpu_began,
        time.perf_counter() - began,
        fault,
        engine.table.watch.decisions,
    )


def _tally(engine: Engine, buffers: Buffers, deal_sets: int) -> Tally:
    counts = zip(engine.count_names(), buffers.sums.T.tolist(), strict=True)
    return Tally(
        deal_sets=deal_sets,
        counts={name: Sums(*sums) for name, sums in counts if any(sums)},
        blocks=buffers.blocks.tolist(),
        looks={
            look_size(i): scores for i, scores in enumerate(buffers.looks.tolist()) if any(scores)
        },
    )
