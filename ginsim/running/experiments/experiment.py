"""An experiment as plain validated data, the same from the command line, a file or Python."""

import os
import re
import secrets
import shlex
import subprocess
from collections.abc import Callable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from ginsim.bots.naming import paths
from ginsim.bots.naming.params import Value
from ginsim.bots.naming.specs import Spec
from ginsim.errors import InputError
from ginsim.games.registry import DEFAULT_PRESET, PRESETS
from ginsim.options import Options, plain_keys, plain_name, read_toml, spell, without_none
from ginsim.running.experiments.axes import read_axes

MAX_SIZE = 10**12
MAX_STRATEGIES = 100
DEFAULT_GAMES = 1_000
DEFAULT_BUDGET = 1_000_000
DEFAULT_TIMEOUT = 30.0
DEFAULT_TRIALS = 50

Size = Annotated[int, Field(ge=1, le=MAX_SIZE)]
Seed = Annotated[int, Field(ge=0, lt=1 << 63)]
Timeout = Annotated[float, Field(gt=0)]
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


class Experiment(Options):
    """Everything that decides a run's results. docs/reference/experiment-files.md has each key."""

    kind: Literal["match", "tournament", "sweep", "tune"]
    strategies: list[str] = Field(default=[], max_length=MAX_STRATEGIES)
    gauntlet: str | None = None
    against: list[str] = Field(default=[], max_length=MAX_STRATEGIES)
    rules: RulesName = DEFAULT_PRESET
    games: Size | None = None
    hands: Size | None = None
    seed: Seed | None = None
    record: Literal["hands", "games", "summary"] = "hands"
    until: Literal["decided"] | None = None
    until_within: float | None = None
    timeout: Timeout = DEFAULT_TIMEOUT
    trials: int = Field(default=DEFAULT_TRIALS, ge=1, le=10_000)
    set: dict[str, Value | str] = Field(default={})
    vary: dict[str, list[Value | str] | str] = Field(default={})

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
            target = str(path.parent / Path(spec.target).expanduser())
            stays = not spec.is_path or paths.is_far(spec.target)
            return spec if stays else spec._replace(target=target)

        rules = experiment.rules
        if plain_name(rules) not in PRESETS and rules.lower().endswith(".toml"):
            rules = str(path.parent / rules)
        return experiment.with_specs(beside).model_copy(update={"rules": rules})

    def changed(self, values: Mapping[str, Any]) -> Self:
        """A copy with other values for those of these settings that aren't None."""
        given = without_none(values)
        kept = self.settings()
        if given.keys() & {"games", "hands"}:
            kept |= {"games": None, "hands": None}
        return self.of(
            kept | given | {"set": plain_keys(self.set) | plain_keys(given.get("set", {}))}
        )

    def with_specs(self, change: Callable[[Spec], Spec]) -> Self:
        """A copy with each strategy named as `change` says."""

        def changed(texts: list[str]) -> list[str]:
            return [str(change(Spec.parse(text))) for text in texts]

        gauntlet = self.gauntlet and changed([self.gauntlet])[0]
        update = {"strategies": changed(self.strategies), "against": changed(self.against)}
        return self.model_copy(update=update | {"gauntlet": gauntlet})

    @property
    def size(self) -> int:
        """The games or single hands of each matchup; with early stopping, the most."""
        return self.hands or self.games or (DEFAULT_BUDGET if self.stops_early else DEFAULT_GAMES)

    @property
    def stops_early(self) -> bool:
        """Whether a matchup ends once its result is clear."""
        return bool(self.until or self.until_within)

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
                    item = f"{item[0]}={','.join(map(spell, _listed(item[1])))}"
                words += [f"--{key.replace('_', '-')}", spell(item)]
        return typed(words)

    @field_validator("strategies", "against", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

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
    def _share(cls, value: Any) -> Any:
        found = re.fullmatch(r"±?\s*(\d*\.?\d+(?:e-\d+)?)\s*(%?)", str(value).strip())
        share = float(Decimal(found[1]) / (100 if found[2] else 1)) if found else 0
        if value is not None and not 0 < share < 0.5:
            raise InputError(
                f"until_within can't be {value!r}: it is a half-width of the win rate, above 0 "
                "and below 50%. Write it as 0.5% or 0.005."
            )
        return share or None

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
