"""Reads a results folder. Nothing in it is ever run as code."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from ginsim.engine.spec import Game
from ginsim.errors import InputError
from ginsim.games.registry import GAMES
from ginsim.running.experiments.experiment import MAX_SIZE
from ginsim.running.forfeits import Forfeit, Strikes
from ginsim.running.messages import Fault
from ginsim.running.storage.ledger import Entry, Stretch, sound_entries
from ginsim.running.storage.manifest import FORMAT, Manifest, checksum
from ginsim.running.tally import Tally, Times

MANIFEST, LEDGER, SUMMARY = "run.json", "ledger.jsonl", "summary.json"
SOURCES = "sources"
REPORTED = ".report-files"
"""Lists the files of the report, which further play would outdate."""


class _Format(BaseModel):
    format: int


@dataclass
class Progress:
    """How far a matchup has come. Its deal sets are always an unbroken run from the first."""

    tally: Tally = field(default_factory=Tally)
    faults: list[Fault] = field(default_factory=list)
    """Each player's first of each kind."""
    strikes: Strikes | None = None
    lost_by: list[int] = field(default_factory=list)
    stopped: bool = False
    times: list[Times] = field(default_factory=list)
    reused_hands: int | None = None
    stretches: list[Stretch] = field(default_factory=list)

    @property
    def over(self) -> bool:
        """Whether it has ended early, by the stopping rule or by faults."""
        return self.stopped or bool(self.lost_by)


class Run:
    """A run's manifest and sums, finished or not."""

    def __init__(self, manifest: Manifest, path: Path = Path()) -> None:
        self.manifest, self.path = manifest, path.absolute()
        self.matchups = [Progress() for _ in manifest.matchups]
        self.seconds = self.cpu_seconds = 0.0
        self._whole: set[Path] = set()

    @classmethod
    def open(cls, path: Path | str, *, skip_damage: bool = False) -> Self:
        """The run in a folder. With `skip_damage`, what a damaged ledger lost is unplayed."""
        run = cls(_read_manifest(Path(path).expanduser()), Path(path).expanduser())
        try:
            with (run.path / LEDGER).open("rb") as ledger:
                for number, line in enumerate(ledger, 1):
                    # A last line without its end was being written when the run stopped.
                    if line.endswith(b"\n") and not run.add_line(line) and not skip_damage:
                        raise run._damaged(
                            f"line {number} of {LEDGER} is unreadable or out of place"
                        )
        except FileNotFoundError:
            if not skip_damage:
                raise run._damaged(f"{LEDGER} is missing") from None
        return run

    @property
    def game(self) -> Game:
        """The game that was played."""
        return GAMES[self.manifest.game]

    @property
    def finished(self) -> bool:
        """Whether every matchup has come to its end."""
        return not any(self.unplayed(matchup) for matchup in range(len(self.matchups)))

    @property
    def hands(self) -> int:
        """How many have been played in all matchups."""
        return sum(progress.tally["hands"].y for progress in self.matchups)

    def ledger_stamp(self) -> tuple[int, int]:
        """Changes whenever the folder's ledger does."""
        status = (self.path / LEDGER).stat()
        return status.st_size, status.st_mtime_ns

    def unplayed(self, matchup: int) -> range:
        """The deal sets that a matchup has yet to play."""
        progress = self.matchups[matchup]
        return range(
            progress.tally.deal_sets, 0 if progress.over else self.manifest.deal_sets(matchup)
        )

    @property
    def reused_matchups(self) -> int:
        """How many were taken over from an earlier run, in whole or in part."""
        return sum(progress.reused_hands is not None for progress in self.matchups)

    def forfeit_points(self, matchup: int) -> int:
        """What a forfeit loses by."""
        rules = self.game.rules.checked(self.manifest.matchups[matchup].rules, "rule")
        return self.game.forfeit_points(rules, self.manifest.experiment.hands is not None)

    def first_faults(self) -> list[tuple[int, Fault]]:
        """Each player's first fault of each kind, with its matchup."""
        firsts: dict[tuple[str, str], tuple[int, Fault]] = {}
        for matchup, progress in enumerate(self.matchups):
            for fault in progress.faults:
                firsts.setdefault((fault.name, fault.kind or fault.cause), (matchup, fault))
        return list(firsts.values())

    def forfeits(self, matchups: Collection[int]) -> dict[int, list[Forfeit]]:
        """Every forfeit of these matchups, from the ledger."""
        found: dict[int, list[Forfeit]] = {matchup: [] for matchup in matchups}
        if any(self.matchups[matchup].faults for matchup in matchups):
            for entry in sound_entries(self.path / LEDGER):
                found.get(entry.matchup, []).extend(entry.forfeits)
        return found

    def add(self, entry: Entry) -> None:
        """Counts the next stretch of a matchup."""
        progress = self.matchups[entry.matchup]
        progress.tally.add(entry.tally)
        progress.lost_by, progress.stopped = entry.lost_by, entry.stopped
        for forfeit in entry.forfeits:
            progress.strikes = progress.strikes or Strikes(self.manifest.experiment.timeout)
            progress.strikes.add(forfeit)
        known = {(fault.player, fault.kind) for fault in progress.faults}
        progress.faults += [f for f in entry.faults if (f.player, f.kind) not in known]
        progress.times = list(map(Times.joined, entry.times, progress.times)) or entry.times
        progress.stretches.append(
            Stretch(**{key: getattr(entry, key) for key in Stretch.model_fields})
        )
        if entry.reused:
            progress.reused_hands = (progress.reused_hands or 0) + entry.tally["hands"].y
        else:
            self.seconds += entry.seconds
            self.cpu_seconds += entry.cpu_seconds

    def forget(self, matchups: Iterable[int]) -> None:
        """Counts these matchups as unplayed."""
        for matchup in matchups:
            self.matchups[matchup] = Progress()

    def fits(self, entry: Entry) -> bool:
        """Whether a line of a ledger could be one of this run's."""
        return (
            entry.matchup in range(len(self.matchups))
            and entry.stop - entry.start == entry.tally.deal_sets
            and entry.stop <= MAX_SIZE
            and {*entry.lost_by, *(fault.player for fault in entry.faults)}
            <= {*range(len(self.manifest.matchups[entry.matchup].players))}
            and entry.shards.keys() <= set(self.manifest.experiment.tables)
        )

    def add_line(self, line: bytes) -> bool:
        """Counts a line of the ledger, if it is sound and follows on from those before."""
        entry = Entry.from_line(line)
        if not (entry and self.fits(entry)):
            return False
        if follows := entry.start == self.matchups[entry.matchup].tally.deal_sets:
            self.add(entry)
        return follows

    def shards(
        self, table: str, matchup: int | None = None, deal_sets: range = range(MAX_SIZE)
    ) -> list[Path]:
        """The Parquet files of `hands` or `games` that hold any of these deal sets, in order."""
        paths = []
        for progress in self.matchups if matchup is None else [self.matchups[matchup]]:
            for stretch in progress.stretches:
                if (
                    table in stretch.shards
                    and stretch.start < deal_sets.stop
                    and deal_sets.start < stretch.stop
                ):
                    path = stretch.shard_path(self.path, table)
                    if path not in self._whole and not stretch.is_whole(self.path, table):
                        raise self._damaged(f"{table}/{path.name} is missing, cut short or altered")
                    self._whole.add(path)
                    paths.append(path)
        return paths

    def _damaged(self, problem: str) -> InputError:
        path = shown(self.path)
        return InputError(f"{path} is damaged: {problem}. `ginsim resume {path}` plays that again.")


def shown(path: Path) -> str:
    """A path as a user would type it here."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _read_manifest(path: Path) -> Manifest:
    try:
        text = (path / MANIFEST).read_bytes()
        if (found := _Format.model_validate_json(text).format) > FORMAT:
            raise InputError(
                f"{path} has format {found}, and this ginsim reads up to format {FORMAT}. "
                "Upgrade ginsim to open it."
            )
        values = json.loads(text)
        if found == 1:  # Every release that wrote it played as version 1 of its game does.
            values |= {"play_version": 1, "begun_in_format": 1}
            if isinstance(asked := values.get("experiment"), dict) and asked.get("until_within"):
                asked["until_within"] = f"{100 * asked['until_within']:.12f}%"  # Never points.
        sealed = values.pop("checksum", None)
        manifest = Manifest.model_validate(values | {"format": FORMAT})
        if found > 1 and sealed != checksum(values):
            raise InputError(
                f"{path / MANIFEST} is damaged or has been edited, so it no longer says what was "
                "played. Put it back as it was, or start a new run from experiment.toml."
            )
    except OSError as error:
        reason = f"it has no {MANIFEST}" if path.is_dir() else str(error.strerror).lower()
        raise InputError(f"{path} is not a results folder: {reason}.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "its text"
        raise InputError(f"{path / MANIFEST} is damaged at {place}: {problem['msg']}.") from None
    if manifest.game not in GAMES:
        raise InputError(f"{path} is of the game {manifest.game!r}. Upgrade ginsim to open it.")
    return manifest
