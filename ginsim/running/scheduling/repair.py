"""Before a run is resumed: checks that its strategies still play as they did, and mends damage."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Future

from ginsim.errors import InputError
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Chunk, Played
from ginsim.running.scheduling import runner
from ginsim.running.scheduling.findings import Findings
from ginsim.running.storage import writer
from ginsim.running.storage.ledger import Entry, sound_entries
from ginsim.running.storage.run import LEDGER, Run, shown

_LEAST_SECONDS, _SHARE = 0.5, 0.02
"""What checking more than the first stretch of each matchup may cost."""
_CHECKS_A_STRATEGY = _SECOND_LOOKS = 3

Stretch = tuple[Entry, Mapping[str, bytes] | None]
"""A line of the ledger, with its shards if they must be written."""


class Repairer:
    """Plays stretches of a stored run again."""

    def __init__(self, run: Run, findings: Findings, executor: Executor) -> None:
        self._run, self._findings, self._executor = run, findings, executor

    def check(self) -> None:
        """Refuses to add to a run whose stored deal sets now come out differently."""
        if self._run.finished:
            return
        entries = list(self._sample())
        futures = [self._submit(e.matchup, range(e.start, e.stop), ()) for e in entries]
        for entry, future in zip(entries, futures, strict=True):
            self._compare(entry, future.result())

    def repaired(self) -> Run:
        """The run after its files agree with its ledger. Only what was damaged is played again."""
        sound = Run(self._run.manifest, self._run.path)
        writer.rewrite(sound, self._stretches(sound))
        return sound

    def _sample(self) -> Iterator[Entry]:
        """The first stretches of the matchups that will play on, and some of the latest."""
        run = self._run
        first: dict[int, Entry] = {}
        last: dict[int, Entry] = {}
        for entry in sound_entries(run.path / LEDGER):
            if entry.stop > entry.start and run.fits(entry) and self._is_repeatable(entry):
                last[entry.matchup] = entry
                first.setdefault(entry.matchup, entry)
        checks: Counter[str] = Counter()
        budget = max(_LEAST_SECONDS, _SHARE * run.cpu_seconds)
        for matchup, entry in first.items():
            keys = [player.strategy for player in run.manifest.matchups[matchup].players]
            if run.unplayed(matchup) or min(checks[key] for key in keys) < _CHECKS_A_STRATEGY:
                checks.update(keys)
                yield entry
                if last[matchup] is not entry and last[matchup].cpu_seconds < budget:
                    budget -= last[matchup].cpu_seconds
                    yield last[matchup]

    def _is_repeatable(self, entry: Entry) -> bool:
        manifest = self._run.manifest
        players = manifest.matchups[entry.matchup].players
        return all(manifest.strategies[player.strategy].repeatable for player in players)

    def _submit(self, matchup: int, deal_sets: range, tables: tuple[str, ...]) -> Future[Played]:
        manifest, sources = self._run.manifest, self._findings.sources
        chunk = Chunk(runner.setup_of(manifest, sources, matchup), deal_sets, tables, first=True)
        return runner.submit_chunk(self._executor, chunk, manifest, sources)

    def _compare(self, entry: Entry, played: Played) -> None:
        """A strategy that only now shows itself not to be repeatable is marked, and plays on."""
        manifest = self._run.manifest
        players = manifest.matchups[entry.matchup].players
        records = [manifest.strategies[player.strategy] for player in players]
        for player, record, seen in zip(players, records, played.seen, strict=True):
            self._findings.inputs[player.strategy].add(seen.uses)
            record.repeatable &= seen.cause != "unrepeatable"
        if played.tally == entry.tally or not self._is_repeatable(entry):
            return
        again = [self._submit(entry.matchup, played.deal_sets, ()) for _ in range(_SECOND_LOOKS)]
        if any(future.result().tally != played.tally for future in again):
            for record in [each for each in records if not each.compiled] or records:
                record.repeatable = False
        else:
            names = " v ".join(player.name for player in players)
            raise InputError(
                f"{shown(self._run.path)} can't be resumed: deal sets {entry.start} to "
                f"{entry.stop - 1} of {names} now come out differently. Something that decides "
                "play has changed, such as a library, a service or ginsim itself. Put it back, or "
                "start a new run from the folder's experiment.toml."
            )

    def _stretches(self, sound: Run) -> Iterator[Stretch]:
        """Each stretch in turn. `sound` must count each before the next is asked for."""
        folder, tables = sound.path, sound.manifest.experiment.tables
        for entry in filter(sound.fits, sound_entries(folder / LEDGER)):
            progress, size = sound.matchups[entry.matchup], max(entry.stop - entry.start, 1_000)
            while progress.tally.deal_sets < entry.start and not progress.fault:
                lost = range(progress.tally.deal_sets, entry.start)[: 8 * size]
                yield self._replacing(
                    entry.matchup, self._submit(entry.matchup, lost, tables).result()
                )
            if progress.tally.deal_sets != entry.start or progress.fault or progress.stopped:
                continue
            if all(entry.is_whole(folder, table) for table in entry.shards):
                yield entry, None
                continue
            played = self._submit(entry.matchup, range(entry.start, entry.stop), tables).result()
            self._compare(entry, played)
            again, shards = self._replacing(entry.matchup, played)
            same = played.tally == entry.tally
            yield entry.model_copy(update={"shards": again.shards}) if same else again, shards

    def _replacing(self, matchup: int, played: Played) -> Stretch:
        return runner.entry_of(matchup, played, False, played.seconds), played.shards
