"""Validates what users write (rules and experiments), with one clear message for a mistake."""

import re
import reprlib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from ginsim.errors import InputError, unknown

MAX_TURNS = 1_000
MAX_HANDS = 10_000
MAX_SETTINGS_BYTES = 1 << 20

Bonus = Annotated[int, Field(ge=0, le=1_000)]
Target = Annotated[int, Field(ge=1, le=10_000, description="Points that end the game")]
MaxTurns = Annotated[int, Field(ge=1, le=MAX_TURNS, description="Turns after which a hand stops")]
MaxHands = Annotated[
    int, Field(ge=1, le=MAX_HANDS, description="Hands after which a game is drawn")
]


def plain_name(text: str) -> str:
    """A key or a choice as ginsim spells it: `Gin-Bonus` is `gin_bonus`."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def read_toml(path: Path) -> dict[str, Any]:
    """The contents of a rules or experiment file."""
    try:
        if path.stat().st_size > MAX_SETTINGS_BYTES:
            raise InputError(f"{path} is over the limit of 1 MB for a rules or experiment file.")
        # Text that was copied from a web page brings no-break spaces.
        return tomllib.loads(path.read_text(encoding="utf-8-sig").replace("\xa0", " "))
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def plain_keys(values: Mapping[str, Any]) -> dict[str, Any]:
    """The same values under plain names, none of which may occur twice."""
    plain: dict[str, Any] = {}
    for key, value in values.items():
        if plain_name(key) in plain:
            raise InputError(f"{plain_name(key)} is given twice.")
        plain[plain_name(key)] = value
    return plain


class Options(BaseModel):
    """Named settings, checked as a whole."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, values: Mapping[str, Any], kind: str) -> Self:
        """The settings, or an InputError about the first bad one. `kind` says what a key is."""
        try:
            return cls.model_validate(plain_keys(values))
        except ValidationError as failure:
            error = failure.errors()[0]
        if isinstance(cause := error.get("ctx", {}).get("error"), InputError):
            raise cause
        key = str(error["loc"][0])
        if error["type"] == "extra_forbidden":
            raise unknown(kind, key, cls.model_fields)
        if error["type"] == "missing":
            raise InputError(f"The {kind} {key} is missing.")
        reason = error["msg"].replace("Input should", "it should")
        raise InputError(
            f"{key} can't be {reprlib.repr(error['input'])}: {reason[0].lower()}{reason[1:]}."
        )

    @classmethod
    def choices(cls, key: str) -> tuple[str, ...]:
        """The names that a setting may take, or none if it is a number or a switch."""
        kind = cls.model_fields[key].annotation
        options = [part for part in (kind, *get_args(kind)) if get_origin(part) is Literal]
        return get_args(options[0]) if options else ()

    @field_validator("*", mode="before")
    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> Any:
        key = str(info.field_name)
        if isinstance(value, bool) and cls.model_fields[key].annotation is not bool:
            raise InputError(f"{key} can't be {value!r}: it takes a value, not true or false.")
        if (choices := cls.choices(key)) and value is not None:
            if plain_name(str(value)) not in choices:
                raise unknown(key, value, choices)
            return plain_name(str(value))
        return value

    @classmethod
    def number_types(cls) -> dict[str, type]:
        """The type of each of `numbers`."""
        return {k: bool if f.annotation is bool else int for k, f in cls.model_fields.items()}

    def numbers(self) -> dict[str, int]:
        """Each setting as the engine holds it: a choice becomes its place among the choices."""
        return {
            key: choices.index(value) if (choices := self.choices(key)) else value
            for key, value in self
        }
