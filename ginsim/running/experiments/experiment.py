"""An experiment as plain validated data, the same from the command line, a file or Python."""

import os
import re
import secrets
import shlex
import subprocess
from collections.abc import Callable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from ginsim.bots.naming import paths
from ginsim.bots.naming.params import Value
from ginsim.bots.naming.specs import Spec, quoted
from ginsim.errors import InputError
from ginsim.games.registry import DEFAULT_PRESET, PRESETS
from ginsim.options import Options, plain_keys, plain_name, read_toml, spell, without_none
from ginsim.running.experiments.axes import read_axes

MAX_SIZE = 10**12
MAX_STRATEGIES = 100
DEFAULT_GAMES = 1_000
DEFAULT_BUDGET = 1_000_000
DEFAULT_TIMEOUT = 30.0
DEFAULT_MEMORY = "2GB"
DEFAULT_TRIALS = 50
_LEAST_MEGABYTES, _MOST_MEGABYTES = 16, 1 << 30

Size = Annotated[int, Field(ge=1, le=MAX_SIZE)]
Seed = Annotated[int, Field(ge=0, lt=1 << 63)]
Timeout = Annotated[float, Field(ge=0.001)]
RulesName = Annotated[
    str, BeforeValidator(lambda v: os.fspath(v) if isinstance(v, os.PathLike) else v)
]
"""A preset, or the path of a rules file."""


def typed(words: list[str], system: str = os.name) -> str:
    """A command as it is typed on this system. cmd.exe knows only double quotes."""
    return subprocess.list2cmdline(words) if system == "nt" else shlex.join(words)


def fresh_seed() -> int:
    """A seed that is short enough to type."""
    return secrets.randbelow(10**9)


class Within(NamedTuple):
    """How exactly a figure must be known for a matchup to stop."""

    of: Literal["win_rate", "net_points"]
    amount: float


class Experiment(Options):
    """Everything that decides a run's results. docs/reference/experiment-files.md has each key."""

    kind: Literal["match", "tournament", "sweep", "tune"]
    strategies: list[str] = Field(default=[], max_length=MAX_STRATEGIES)
    gauntlet: list[str] = Field(default=[], max_length=MAX_STRATEGIES)
    against: list[str] = Field(default=[], max_length=MAX_STRATEGIES)
    rules: RulesName = DEFAULT_PRESET
    games: Size | None = None
    hands: Size | None = None
    seed: Seed | None = None
    record: Literal["hands", "games", "summary"] = "hands"
    until: Literal["decided"] | None = None
    until_within: str | float | None = None
    """A share of the wins, as a percentage; or for single hands, a number of points."""
    timeout: Timeout = DEFAULT_TIMEOUT
    memory: str = DEFAULT_MEMORY
    trials: int = Field(default=DEFAULT_TRIALS, ge=1, le=10_000)
    set: dict[str, Value] = Field(default={})
    vary: dict[str, list[Value] | str] = Field(default={})

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """The experiment with these settings; None stands for a setting's default."""
        return cls.given(values, "setting")

    @classmethod
    def read(cls, path: Path) -> Self:
        """The experiment in a TOML file. Paths in it start from the file's folder."""
        values = read_toml(path)
        try:
            values = plain_keys(values)
            if isinstance(table := values.get("rules"), dict):
                changes = plain_keys(table)
                values["rules"] = changes.pop("preset", DEFAULT_PRESET)
                values["set"] = changes | cls.of({"kind": "match", "set": values.get("set")}).set
            experiment = cls.of(values)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

        def beside(spec: Spec) -> Spec:
            target = path.parent / Path(spec.target).expanduser()
            if paths.is_far(spec.target) or not spec.is_path:
                return spec
            return spec._replace(target=str(target) + "/" * target.is_dir())

        rules = experiment.rules
        if plain_name(rules) not in PRESETS and rules.lower().endswith(".toml"):
            rules = str(path.parent / rules)
        return experiment.with_specs(beside).model_copy(update={"rules": rules})

    def changed(self, values: Mapping[str, Any]) -> Self:
        """A copy with other values for those of these settings that aren't None."""
        given = without_none(values)
        kept = self.settings()
        in_points = self.within and self.within.of == "net_points"
        if in_points and "games" in given and "until_within" not in given:
            raise InputError("until_within is in points a hand, so it needs --hands.")
        if given.keys() & {"games", "hands"}:
            kept |= {"games": None, "hands": None}
        return self.of(
            kept | given | {"set": plain_keys(self.set) | plain_keys(given.get("set", {}))}
        )

    def with_specs(self, change: Callable[[Spec], Spec]) -> Self:
        """A copy with each strategy named as `change` says."""

        def changed(texts: list[str]) -> list[str]:
            return [str(change(Spec.parse(text))) for text in texts]

        keys = "strategies", "gauntlet", "against"
        return self.model_copy(update={key: changed(getattr(self, key)) for key in keys})

    @property
    def size(self) -> int:
        """The games or single hands of each matchup; with early stopping, the most."""
        return self.hands or self.games or (DEFAULT_BUDGET if self.stops_early else DEFAULT_GAMES)

    @property
    def stops_early(self) -> bool:
        """Whether a matchup ends once its result is clear."""
        return bool(self.until or self.until_within)

    @property
    def within(self) -> Within | None:
        """What `until_within` asks."""
        if isinstance(self.until_within, str):
            return Within("win_rate", float(Decimal(self.until_within[:-1]) / 100))
        return Within("net_points", self.until_within) if self.until_within else None

    @property
    def memory_bytes(self) -> int:
        """What each player may hold."""
        return int(self.memory[:-2]) << (30 if self.memory.endswith("GB") else 20)

    @property
    def tables(self) -> tuple[str, ...]:
        """The folders of rows that the run writes."""
        wanted = {"hands": ("hands", "games"), "games": ("games",), "summary": ()}[self.record]
        return tuple(table for table in wanted if not (self.hands and table == "games"))

    def settings(self) -> dict[str, Any]:
        """The settings that differ from their defaults, as an experiment file holds them."""
        return self.model_dump(exclude_defaults=True)

    def command(self) -> str:
        """The shell command that repeats the run."""
        settings = self.settings()
        words = ["ginsim", settings.pop("kind"), *settings.pop("strategies", [])]
        for key, value in settings.items():
            for item in value.items() if isinstance(value, dict) else _listed(value):
                if isinstance(item, tuple):
                    name, given = item
                    listed = ",".join(map(quoted, given)) if isinstance(given, list) else given
                    item = f"{name}={spell(listed)}"
                words += [f"--{key.replace('_', '-')}", spell(item)]
        return typed(words)

    @field_validator("strategies", "gauntlet", "against", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else [] if value is None else value

    @field_validator("memory", mode="before")
    @classmethod
    def _size(cls, value: Any) -> str:
        found = re.fullmatch(r"(\d{1,12}(?:\.\d+)?)\s*([MG])(?:I?B)?", str(value).strip().upper())
        megabytes = round(float(found[1]) * (1_024 if found[2] == "G" else 1)) if found else 0
        if not _LEAST_MEGABYTES <= megabytes <= _MOST_MEGABYTES:
            raise InputError(
                f"memory can't be {value!r}: write a size with its unit, such as 500MB or 4GB, "
                f"of at least {_LEAST_MEGABYTES}MB."
            )
        return f"{megabytes}MB" if megabytes % 1_024 else f"{megabytes // 1_024}GB"

    @field_validator("games", "hands", mode="before")
    @classmethod
    def _count(cls, value: Any) -> Any:
        if isinstance(value, str) and re.fullmatch(r"\d{1,3}(,\d{3})+", value):
            return value.replace(",", "")
        if isinstance(value, str) and re.fullmatch(r"\d+(\.\d+)?[eE]\+?\d\d?", value):
            return format(Decimal(value), "f")
        if isinstance(value, str) and re.fullmatch(r"\d+\.\d{3}", value):
            raise InputError(f"{value} is ambiguous as a count. Write it without the point.")
        return value

    @field_validator("until_within", mode="before")
    @classmethod
    def _half_width(cls, value: Any, info: ValidationInfo) -> Any:
        found = re.fullmatch(r"±?\s*(\d*\.?\d+(?:e-\d+)?)\s*(%?)", str(value).strip())
        number = Decimal(found[1]) if found else Decimal(0)
        if found and number and not found[2] and info.data.get("hands"):
            return float(number)
        percent = number if found and found[2] else 100 * number
        if value is not None and not 0 < percent < 50:
            raise InputError(
                f"until_within can't be {value!r}: it is a half-width of the win rate, above 0 "
                "and below 50%, such as 0.5%. With --hands, a plain number is points a hand."
            )
        return f"{percent.normalize():f}%" if percent else None

    @field_validator("vary", mode="before")
    @classmethod
    def _axes(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, Mapping):
            return value
        return read_axes(value, keep_spans=info.data.get("kind") == "tune")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.games and self.hands:
            raise InputError("Give either games or hands, not both.")
        if self.hands and self.record == "games":
            raise InputError("Single hands have no rows of games. Record hands or summary.")
        for key, kinds in _ONLY_FOR.items():
            if key in self.settings() and self.kind not in kinds:
                raise InputError(
                    f"{key} is a setting of {' and '.join(kinds)}, not of {self.kind}."
                )
        if self.kind in ("sweep", "tune") and not self.vary:
            raise InputError(f"Say what to {self.kind}, as in --vary knock_at=0..10.")
        if self.kind == "tune" and (len(self.strategies) != 1 or not self.against):
            raise InputError("Tuning takes one strategy, and at least one opponent as --against.")
        return self


_ONLY_FOR = {
    "gauntlet": ("tournament",),
    "vary": ("sweep", "tune"),
    "against": ("tune",),
    "trials": ("tune",),
    "until": ("match", "tournament", "sweep"),
    "until_within": ("match", "tournament", "sweep"),
}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
