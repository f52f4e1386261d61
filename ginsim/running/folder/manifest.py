"""What run.json holds: all that is fixed before the first deal."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, model_validator

from ginsim.options import spell_pairs
from ginsim.plugins.params import Value
from ginsim.running.experiment import Experiment

FORMAT = 1


class StrategyRecord(BaseModel):
    """One strategy file as it was when the run began."""

    path: str | None
    """Where the file was, or None for a bundled bot and for one that was made in Python."""
    bundled: bool
    entry: str
    """The name of the strategy's own file among `files`."""
    files: dict[str, str]
    """The SHA-256 of the file, its helpers and its data, by path from their common folder."""
    compiled: bool

    @model_validator(mode="after")
    def _files_stay_below_their_folder(self) -> Self:
        paths = [Path(name) for name in self.files]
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
    point: dict[str, Value | str] = {}
    """In a sweep, this matchup's value of each varied key."""


def label(names: Iterable[str], point: Mapping[str, object]) -> str:
    """What a matchup is called: its sweep point, or else its players."""
    return spell_pairs(point) or " v ".join(names)


class Trial(BaseModel):
    """Parameters that a tuning tried, and their mean win rate on its shared deals."""

    params: dict[str, Value]
    win_rate: float


class Tuning(BaseModel):
    """The search that chose the strategy which a run confirms on fresh deals."""

    experiment: Experiment
    best: str
    """The winner, as a strategy spec."""
    trials: list[Trial]


class Manifest(BaseModel):
    """The experiment as it was asked for, and the matchups that it came to."""

    format: int = FORMAT
    experiment: Experiment
    game: str
    rules: dict[str, Any]
    seed: int
    versions: dict[str, str]
    engine: str
    """A digest of how the engine plays; a run is resumed or replayed only by an equal one."""
    strategies: dict[str, StrategyRecord]
    matchups: list[Matchup]
    tuning: Tuning | None = None

    @model_validator(mode="after")
    def _players_have_strategies(self) -> Self:
        used = {player.strategy for matchup in self.matchups for player in matchup.players}
        if not used or not used <= self.strategies.keys():
            raise ValueError("there must be matchups, and each player's strategy must be listed")
        return self

    def deal_sets(self, matchup: int) -> int:
        """How many deal sets a matchup plays unless it stops early."""
        return -(-self.experiment.size // len(self.matchups[matchup].players))
