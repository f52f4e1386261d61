"""Before a run is resumed: checks that its strategies still play as they did, and mends damage."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future

from ginsim.errors import InputError
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Chunk, Played
from ginsim.running.scheduling import runner
from ginsim.running.scheduling.findings import Findings
from ginsim.running.scheduling.schedule import Ending
from ginsim.running.storage import writer
from ginsim.running.storage.ledger import Entry, sound_entries
from ginsim.running.storage.run import LEDGER, Run, shown

_LEAST_SECONDS, _SHARE = 0.5, 0.02
"""What checking more than the first stretch of each matchup may cost."""
_CHECKS_A_STRATEGY = _SECOND_LOOKS = 3

Stretch = tuple[Entry, Mapping[str, bytes] | None]
"""A line of the ledger, with its shards if they must be written."""


class Rechecker:
    """Plays stored stretches again, to see whether they come out the same."""

    def __init__(self, run: Run, findings: Findings, executor: Executor) -> None:
        self._run, self._findings, self._executor = run, findings, executor

    def stale(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those of a sample of the entries that now come out differently."""
        started = [(entry, self.again(entry, ())) for entry in self._sample(entries)]
        return [entry for entry, future in started if self.differs(entry, future.result())]

    def _sample(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """The first stretches of the matchups that will play on, and some of the latest."""
        manifest, seconds = self._run.manifest, 0.0
        first: dict[int, Entry] = {}
        last: dict[int, Entry] = {}
        for entry in entries:
            if entry.stop > entry.start and self._is_repeatable(entry):
                last[entry.matchup] = entry
                first.setdefault(entry.matchup, entry)
                seconds += entry.cpu_seconds
        checks: Counter[str] = Counter()
        budget = max(_LEAST_SECONDS, _SHARE * seconds)
        chosen = set()
        # Matchups that check two strategies at once come first, so that fewer are needed.
        for needs in (max, min):
            for matchup, entry in first.items():
                keys, end = [p.strategy for p in manifest.matchups[matchup].players], last[matchup]
                plays_on = end.stop < manifest.deal_sets(matchup) and not (
                    end.stopped or end.lost_by
                )
                wanted = plays_on or needs(checks[key] for key in keys) < _CHECKS_A_STRATEGY
                if wanted and matchup not in chosen:
                    chosen.add(matchup)
                    checks.update(keys)
                    yield entry
                    if end is not entry and end.cpu_seconds < budget:
                        budget -= end.cpu_seconds
                        yield end

    def _is_repeatable(self, entry: Entry) -> bool:
        manifest = self._run.manifest
        players = manifest.matchups[entry.matchup].players
        return all(manifest.strategies[player.strategy].repeatable for player in players)

    def again(self, entry: Entry, tables: tuple[str, ...]) -> Future[Played]:
        """Starts to play an entry's deal sets."""
        return self.play(entry.matchup, range(entry.start, entry.stop), tables, entry)

    def play(
        self, matchup: int, deal_sets: range, tables: tuple[str, ...], known: Entry | None = None
    ) -> Future[Played]:
        """Starts to play all of these deal sets."""
        manifest, sources = self._run.manifest, self._findings.sources
        chunk = Chunk(runner.setup_of(manifest, sources, matchup), deal_sets, tables, first=True)
        chunk = chunk.again(known.forfeits, known.faults) if known else chunk.again((), ())
        return runner.submit_chunk(self._executor, chunk, manifest, sources)

    def differs(self, entry: Entry, played: Played) -> bool:
        """A strategy that only now shows itself not to be repeatable is marked, and may differ."""
        manifest = self._run.manifest
        players = manifest.matchups[entry.matchup].players
        records = [manifest.strategies[player.strategy] for player in players]
        for player, record, seen in zip(players, records, played.seen, strict=True):
            self._findings.inputs[player.strategy].add(seen.uses)
            record.repeatable &= seen.cause != "unrepeatable"
        if played.tally == entry.tally or not self._is_repeatable(entry):
            return False
        again = [self.again(entry, ()) for _ in range(_SECOND_LOOKS)]
        if all(future.result().tally == played.tally for future in again):
            return True
        for record in [each for each in records if not each.compiled] or records:
            record.repeatable = False
        return False


def repaired(run: Run, findings: Findings, executor: Executor) -> Run:
    """The run after its files agree with its ledger. Only what was damaged is played again.

    It refuses to add to a run whose stored deal sets now come out differently.
    """
    rechecker = Rechecker(run, findings, executor)
    if not run.finished:
        for entry in rechecker.stale(filter(run.fits, sound_entries(run.path / LEDGER))):
            raise _changed(run, entry)
    sound = Run(run.manifest, run.path)
    writer.rewrite(sound, _stretches(sound, rechecker))
    return sound


def _changed(run: Run, entry: Entry) -> InputError:
    names = " v ".join(player.name for player in run.manifest.matchups[entry.matchup].players)
    return InputError(
        f"{shown(run.path)} can't be resumed: deal sets {entry.start} to {entry.stop - 1} of "
        f"{names} now come out differently. Something that decides play has changed, such as a "
        "library, a service or ginsim itself. Put it back, or start a new run from the folder's "
        "experiment.toml."
    )


def _stretches(sound: Run, rechecker: Rechecker) -> Iterator[Stretch]:
    """Each stretch in turn. `sound` must count each before the next is asked for."""
    folder, tables = sound.path, sound.manifest.experiment.tables
    for entry in filter(sound.fits, sound_entries(folder / LEDGER)):
        progress, size = sound.matchups[entry.matchup], max(entry.stop - entry.start, 1_000)
        while progress.tally.deal_sets < entry.start and not progress.over:
            lost = range(progress.tally.deal_sets, entry.start)[: 8 * size]
            played = rechecker.play(entry.matchup, lost, tables).result()
            yield runner.entry_of(entry.matchup, played, Ending(), played.seconds), played.shards
        if progress.tally.deal_sets != entry.start or progress.over:
            continue
        if all(entry.is_whole(folder, table) for table in entry.shards):
            yield entry, None
            continue
        played = rechecker.again(entry, tables).result()
        if rechecker.differs(entry, played):
            raise _changed(sound, entry)
        again = runner.entry_of(entry.matchup, played, Ending(), played.seconds)
        same = played.tally == entry.tally
        yield entry.model_copy(update={"shards": again.shards}) if same else again, played.shards
