"""The worker's task that plays a chunk of deal sets."""

import time

from ginsim.engine import Engine, Sheet
from ginsim.plugins.blame import STRATEGY_ERRORS
from ginsim.running.messages import Chunk, Fault, Played, Wreck
from ginsim.running.tally import Sums, Tally
from ginsim.running.worker import faults
from ginsim.running.worker.workshop import Workshop
from ginsim.scoresheet import look_size


def play_chunk(workshop: Workshop, chunk: Chunk, wreck: Wreck | None) -> Played:
    """Plays the chunk, or the part of it before a fault."""
    fault = wreck and faults.from_wreck(workshop, chunk.setup, wreck)
    while True:
        if fault:
            before = range(chunk.deal_sets.start, fault.deal_set)
            chunk = chunk._replace(deal_sets=before, seconds=None)
        engine = workshop.table(chunk.setup)
        try:
            return _play(engine, chunk, fault)
        except STRATEGY_ERRORS as error:
            fault = faults.from_error(workshop, chunk.setup, engine, error)


def _play(engine: Engine, chunk: Chunk, fault: Fault | None) -> Played:
    shards = []
    if chunk.tables and chunk.deal_sets:
        from ginsim.running.worker.shards import Shard

        shards = [Shard(table, engine, chunk.setup.matchup) for table in chunk.tables]
    sheet = engine.new_sheet()
    rest = chunk.deal_sets
    engine.play(sheet, rest[:0])  # Loading the engine must not count towards the measured rate.
    began, cpu_began = time.perf_counter(), time.process_time()
    step = 1 if chunk.seconds else len(rest)
    while rest:
        batch = engine.play(sheet, rest[:step])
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
        _tally(engine, sheet, len(played)),
        {shard.table: shard.finish() for shard in shards},
        time.process_time() - cpu_began,
        time.perf_counter() - began,
        fault,
    )


def _tally(engine: Engine, sheet: Sheet, deal_sets: int) -> Tally:
    counts = zip(engine.count_names(), sheet.sums.T.tolist(), strict=True)
    return Tally(
        deal_sets=deal_sets,
        counts={name: Sums(*sums) for name, sums in counts if any(sums)},
        blocks=sheet.blocks.tolist(),
        looks={
            look_size(i): scores for i, scores in enumerate(sheet.looks.tolist()) if any(scores)
        },
    )
