"""What `advise` is asked, as plain validated data."""

import os
import re
from collections.abc import Set
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from ginsim.advice.messages import Typed
from ginsim.bots.naming.params import Value
from ginsim.errors import InputError
from ginsim.games.registry import DEFAULT_PRESET
from ginsim.options import Options, without_none
from ginsim.running.experiments.experiment import (
    DEFAULT_TIMEOUT,
    RulesName,
    Seed,
    Timeout,
    fresh_seed,
)

DEFAULT_POLICY = "champion"
MAX_SAMPLES = 1_000_000
_TYPED = (*Typed._fields[1:], "rules", "set")
_SINGLE_CARDS = ("upcard", "taken", "first_upcard")
_CARDS = ("hand", "pile", "opponent_has", *_SINGLE_CARDS)
_RECORDED = ("game", "turn", "matchup", "use_saved_sources")


class Conditions(Options):
    """The options that `advise` and `play` share."""

    rules: RulesName = DEFAULT_PRESET
    set: dict[str, Value | str] = Field(default={})
    policy: str = DEFAULT_POLICY
    seed: Seed = Field(default_factory=fresh_seed)
    timeout: Timeout = DEFAULT_TIMEOUT


class Query(Conditions):
    """Typed cards, or a turn of a game in `folder`. docs/reference/advice.md has the keys."""

    hand: str | int | None = None
    upcard: str = ""
    pile: str = ""
    opponent_has: str = ""
    taken: str = ""
    first_upcard: str = ""
    score: tuple[int, int] = (0, 0)
    dealer: bool = False

    folder: Path | None = None
    game: int | None = None
    turn: int | None = None
    matchup: int | None = None
    use_saved_sources: bool = False

    opponent: str | None = None
    samples: Annotated[int, Field(ge=2, le=MAX_SAMPLES)] | None = None
    debug: bool = False

    @classmethod
    def of(cls, subject: Any, options: dict[str, Any]) -> Self:
        """The query about `subject`, which is cards, a results folder or None."""
        given = without_none(options)
        if subject is not None:
            recorded = given.keys() & {"hand", "game", "turn"} or _is_folder(subject)
            given["folder" if recorded else "hand"] = subject
        for key in _CARDS if "folder" not in given else ():
            if not isinstance(given.get(key, ""), str):
                given[key] = _as_text(key, given[key])
        return cls.checked(given, "option")

    @property
    def typed(self) -> Typed:
        """The typed position."""
        return Typed(**{key: getattr(self, key) for key in Typed._fields})._replace(
            hand=str(self.hand)
        )

    @property
    def hand_number(self) -> int:
        """Which hand of the recorded game."""
        if not re.fullmatch(r"-?[0-9]{1,9}", str(self.hand).strip()):
            raise InputError(
                f"With a results folder, --hand is a number from 0, not {self.hand!r}."
            )
        return int(str(self.hand))

    @field_validator("score", mode="before")
    @classmethod
    def _two_scores(cls, value: Any) -> Any:
        text = "-".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        if found := re.fullmatch(r"\s*(\d{1,9})(?:\s*(?:[-–−—:,/]|to)\s*|\s+)(\d{1,9})\s*", text):
            return int(found[1]), int(found[2])
        raise InputError(f"The score {value!r} should be yours and the opponent's, as in 40-75.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = self.model_dump(exclude_defaults=True)
        for key in given.keys() & (_TYPED if self.folder else _RECORDED):
            needs = "is for a typed hand, not" if self.folder else "needs"
            raise InputError(f"--{key.replace('_', '-')} {needs} a results folder.")
        if self.folder and None in (self.game, self.hand, self.turn):
            raise InputError("Say which position of the run: --game N --hand K --turn T.")
        if self.hand is None:
            raise InputError(
                'Give your cards, as in --hand "As 2s 3s ..." --upcard 7h, or a results folder '
                "with --game N --hand K --turn T."
            )
        return self


def _as_text(key: str, cards: Any) -> str:
    from ginsim.cards.notation import as_text  # It brings Numba, which typed text can do without.

    if key == "pile" and isinstance(cards, Integral | Set):
        raise InputError("The pile's order matters. Give it as a list, from the bottom up.")
    return as_text([cards] if key in _SINGLE_CARDS else cards)


def _is_folder(subject: Any) -> bool:
    if isinstance(subject, str):
        return os.path.isdir(subject) or ("/" in subject and " " not in subject)  # noqa: PTH112
    return isinstance(subject, os.PathLike)
