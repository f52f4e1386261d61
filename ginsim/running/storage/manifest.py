"""What run.json holds: all that is fixed before the first deal."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, model_validator

from ginsim.bots.naming.params import Value
from ginsim.options import spell_pairs
from ginsim.running.experiments.experiment import Experiment

FORMAT = 3


class StrategyRecord(BaseModel):
    """One strategy as it was when the run began, and what its play has shown since."""

    path: str | None = None
    """Its file, as named from the results folder. A bundled bot or a Python object has none."""
    origin: str | None = None
    """The same by a hash of its folder, in case only the results are moved."""
    bundled: bool
    entry: str
    """The name of the strategy's own file among `files`."""
    files: dict[str, str]
    """The SHA-256 of the file, its helpers and the data that it loads, by their common folder."""
    code: list[str] = []
    search: list[str] = []
    inputs: dict[str, str] = {}
    """The same for all else that it has read or started, which workers aren't sent."""
    variables: dict[str, str | None] = {}
    """The same for the environment variables that it reads."""
    compiled: bool
    untried: bool = False
    """Whether it is plain only because the run has been too short for compiling to pay."""
    reloaded: bool = False
    """Whether it must be imported anew for each game."""
    repeatable: bool = True

    @model_validator(mode="after")
    def _files_stay_below_their_folder(self) -> Self:
        paths = [Path(name) for name in (*self.files, *self.search)]
        if self.entry not in self.files or any(p.anchor or ".." in p.parts for p in paths):
            raise ValueError("the files must lie below one folder, and include the entry")
        return self


class Player(BaseModel):
    """A strategy with its parameters. The name is unique within the run."""

    name: str
    strategy: str
    """The key in `Manifest.strategies`, and the folder in sources/."""
    params: dict[str, Value]


class Matchup(BaseModel):
    """Players who meet on every deal, once per seat rotation."""

    players: list[Player]
    rules: dict[str, Any]
    point: dict[str, Value] = {}
    """In a sweep, this matchup's value of each varied key."""


def label(names: Iterable[str], point: Mapping[str, object]) -> str:
    """What a matchup is called: its sweep point, or else its players."""
    return spell_pairs(point) or " v ".join(names)


class Trial(BaseModel):
    """Parameters that a tuning tried, and their mean results on its shared deals."""

    params: dict[str, Value]
    win_rate: float
    net_points: float | None = None
    forfeits: int = 0


class Tuning(BaseModel):
    """The search that chose the strategy which a run confirms on fresh deals."""

    experiment: Experiment
    best: str
    """The best of the trials but for the defaults, as a strategy spec."""
    defaults: str | None = None
    """The strategy as it was given, if the run compares that with `best`."""
    trials: list[Trial]


class LeftOut(BaseModel):
    """An entry of a folder that couldn't play."""

    name: str
    reason: str


def checksum(values: Mapping[str, Any]) -> str:
    """A hash of JSON values, however they were laid out."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


class Manifest(BaseModel):
    """The experiment as it was asked for, and the matchups that it came to."""

    format: int = FORMAT
    experiment: Experiment
    game: str
    rules: dict[str, Any]
    seed: int
    versions: dict[str, str]
    play_version: int
    """The game's. A run is resumed only under the same."""
    begun_in_format: int = FORMAT
    """A run keeps that format's ways, and the files that it stored, when it is resumed."""
    save_data: bool = False
    strategies: dict[str, StrategyRecord]
    matchups: list[Matchup]
    gauntlets: list[str] = []
    """The names of the players that meet all the others, unless everyone does."""
    left_out: list[LeftOut] = []
    tuning: Tuning | None = None

    @model_validator(mode="after")
    def _players_have_strategies(self) -> Self:
        used = {player.strategy for matchup in self.matchups for player in matchup.players}
        if not used or not used <= self.strategies.keys():
            raise ValueError("there must be matchups, and each player's strategy must be listed")
        if self.experiment.gauntlet and not self.gauntlets:  # Format 1 had one, and put it first.
            self.gauntlets = [self.matchups[0].players[0].name]
        return self

    def text(self) -> bytes:
        """The manifest as JSON, with a checksum of its values."""
        values = self.model_dump(mode="json")
        return json.dumps(values | {"checksum": checksum(values)}, indent=1).encode()

    def deal_sets(self, matchup: int) -> int:
        """How many deal sets a matchup plays unless it stops early."""
        return -(-self.experiment.size // len(self.matchups[matchup].players))
