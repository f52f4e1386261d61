"""Takes over from an earlier run the matchups that a new one would only play again."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from ginsim.bots.loading.sources import Source, hash_of
from ginsim.errors import InputError
from ginsim.running.executors.base import Executor
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.scheduling.findings import Findings
from ginsim.running.scheduling.repair import Rechecker, Stretch
from ginsim.running.storage.inputs import hash_of_variable
from ginsim.running.storage.ledger import Entry, Stored, sound_entries
from ginsim.running.storage.manifest import Manifest, Matchup, StrategyRecord
from ginsim.running.storage.run import LEDGER, Run, shown


class Earlier:
    """The run that is reused. Nothing in its folder is run or changed."""

    def __init__(self, path: Path) -> None:
        self._run = Run.open(path, skip_damage=True)
        self._taken: list[tuple[Entry, int]] = []
        """Each line of its ledger that is reused, with the number of the new matchup."""
        self._why_none = "it has none with the same players, files, parameters and rules"

    def fills_in(self, experiment: Experiment) -> Experiment:
        """The experiment with this run's seed and size, unless it has its own."""
        if experiment.kind == "tune":
            raise InputError("A tuning picks its matchups as it goes, so it can't --reuse a run.")
        old, values = self._run.manifest.experiment, {}
        if experiment.seed is None:
            values["seed"] = self._run.manifest.seed
        # A budget that was never meant to be played out is no size for a run that doesn't stop.
        if not (experiment.games or experiment.hands) and (
            experiment.stops_early or not old.stops_early
        ):
            values["hands" if old.hands else "games"] = old.size
        return experiment.changed(values)

    def choose(self, run: Run, findings: Findings, executor: Executor) -> None:
        """Finds the matchups that are unchanged, and plays a sample of them again to be sure."""
        old, new = self._run.manifest, run.manifest
        before, now = _setting(old), _setting(new)
        if differing := [key for key in now if now[key] != before[key]]:
            self._why_none = f"it differs in its {' and '.join(differing)}"
        elif not set(new.experiment.tables) <= set(old.experiment.tables):
            self._why_none = "it recorded fewer rows"
        else:
            self._taken = list(self._candidates(run, self._same_strategies(findings)))
            entries = [_renumbered(entry, number) for entry, number in self._taken]
            stale = Rechecker(run, findings, executor).stale(entries)
            changed = {p.strategy for entry in stale for p in new.matchups[entry.matchup].players}
            changed |= {key for key, record in new.strategies.items() if not record.repeatable}
            if changed:
                self._why_none = "its games now come out differently"
            self._taken = [
                (entry, number)
                for entry, number in self._taken
                if changed.isdisjoint(player.strategy for player in new.matchups[number].players)
            ]

    def stretches(self, run: Run) -> Iterator[Stretch]:
        """What was chosen, for the new run to count. A matchup's rows end at any damage."""
        for entry, number in self._taken:
            tables = run.manifest.experiment.tables
            if entry.start != run.matchups[number].tally.deal_sets:
                continue
            if all(entry.is_whole(self._run.path, table) for table in tables):
                shards = {table: self._shard(entry, table, number) for table in tables}
                stored = {table: Stored.of(data) for table, data in shards.items()}
                yield _renumbered(entry, number, shards=stored), shards

    def notice(self, run: Run) -> str:
        """What was taken over, once the new run has counted it."""
        reused, folder = run.reused_matchups, shown(self._run.path)
        if not reused:
            return f"No matchup is reused from {folder}: {self._why_none}."
        return f"Reused {reused:,} of {len(run.matchups):,} matchups from {folder}."

    def _same_strategies(self, findings: Findings) -> dict[str, list[str]]:
        """For each strategy, the earlier ones that are just like it. It takes on their records."""
        same: dict[str, list[str]] = defaultdict(list)
        for key, new in findings.records.items():
            for old_key, old in self._run.manifest.strategies.items():
                if old.repeatable and _is_unchanged(old, new, findings.sources[key]):
                    same[key].append(old_key)
                    new.inputs |= old.inputs
                    new.variables |= old.variables
                    new.reloaded = old.reloaded
                    if not old.untried:  # Its rows may need machine code's speed, or be rid of it.
                        new.compiled = old.compiled and (new.compiled or new.untried)
                        new.untried = False
        return same

    def _candidates(self, run: Run, same: Mapping[str, list[str]]) -> Iterator[tuple[Entry, int]]:
        earlier = {
            (_key(matchup), *(player.strategy for player in matchup.players)): number
            for number, matchup in enumerate(self._run.manifest.matchups)
        }
        numbers: dict[int, list[int]] = defaultdict(list)
        for number, matchup in enumerate(run.manifest.matchups):
            keys = product([_key(matchup)], *(same[player.strategy] for player in matchup.players))
            if found := next(filter(earlier.__contains__, keys), None):
                numbers[earlier[found]].append(number)
        for entry in filter(self._run.fits, sound_entries(self._run.path / LEDGER)):
            for number in numbers[entry.matchup]:
                if entry.stop <= run.manifest.deal_sets(number):
                    names = [player.name for player in run.manifest.matchups[number].players]
                    faults = [f.model_copy(update={"name": names[f.player]}) for f in entry.faults]
                    yield entry.model_copy(update={"faults": faults}), number

    def _shard(self, entry: Entry, table: str, number: int) -> bytes:
        data = entry.shard_path(self._run.path, table).read_bytes()
        if number == entry.matchup:
            return data
        from ginsim.running.parquet import renumbered

        return renumbered(data, number)


def _renumbered(entry: Entry, number: int, **changes: Any) -> Entry:
    return entry.model_copy(update={"matchup": number, "reused": True, **changes})


def _setting(manifest: Manifest) -> dict[str, object]:
    """All that affects the rows or the sums of every matchup."""
    experiment = manifest.experiment
    return {
        "game": manifest.game,
        "version of ginsim": (manifest.play_version, manifest.begun_in_format),
        "seed": manifest.seed,
        "unit (--games or --hands)": experiment.hands is None,
        "--timeout": experiment.timeout,
        "--memory": experiment.memory,
        "stopping rule": (experiment.until, experiment.until_within),
        # The more matchups share the chance of a wrong stop, the later each stops.
        "number of matchups": len(manifest.matchups) if experiment.stops_early else None,
        "kind": experiment.kind == "tournament",
    }


def _is_unchanged(old: StrategyRecord, new: StrategyRecord, source: Source) -> bool:
    return (
        (old.entry, old.files) == (new.entry, new.files)
        and all(hash_of(source.original(name)) == known for name, known in old.inputs.items())
        and all(hash_of_variable(name, known) == known for name, known in old.variables.items())
    )


def _key(matchup: Matchup) -> str:
    return json.dumps(
        [[player.params for player in matchup.players], matchup.rules], sort_keys=True
    )
