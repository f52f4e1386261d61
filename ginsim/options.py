"""Validates what users write (rules and experiments), with one clear message for a mistake."""

import re
import reprlib
import tomllib
from collections.abc import Mapping
from enum import IntEnum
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


class Choice(IntEnum):
    """Alternatives that users know by name, and the engine by a number from 0."""

    def __init__(self, value: int) -> None:
        if value != (place := len(type(self).__members__)):
            raise TypeError(f"{self.name} must be {place}: a name's number is its place.")

    def __str__(self) -> str:
        return self.name.lower()

    @classmethod
    def labels(cls, **special: str) -> dict[str, str]:
        """Each name with its label in a chart, which is the name in words unless given here."""
        return {str(each): in_words(str(each)) for each in cls} | special


def in_words(name: str) -> str:
    """A name to open a sentence or a label: `big_gin` is `Big gin`."""
    return name.replace("_", " ").capitalize()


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


def without_none(values: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given."""
    return {key: value for key, value in values.items() if value is not None}


def spell(value: object) -> str:
    """A rule's or a parameter's value as a user would type it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def spell_pairs(values: Mapping[str, object], between: str = ", ") -> str:
    """Settings as a user would type them, such as 'knock_at=4, rules.big_gin=false'."""
    return between.join(f"{key}={spell(value)}" for key, value in values.items())


class Options(BaseModel):
    """Named settings, checked as a whole. `Annotated[str, SomeChoice]` takes one of its names."""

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
        reason = error["msg"].replace("Input should", "it should").partition(", unable to")[0]
        raise InputError(
            f"{key} can't be {reprlib.repr(error['input'])}: {reason[0].lower()}{reason[1:]}."
        )

    @classmethod
    def given(cls, values: Mapping[str, Any], kind: str = "option") -> Self:
        """The same for a command's options or a call's keywords, where None means the default."""
        return cls.checked(without_none(values), kind)

    @classmethod
    def choices(cls, key: str) -> tuple[str, ...]:
        """The names that a setting may take, or none if it is a number or a switch."""
        field = cls.model_fields[key]
        for part in (field.annotation, *get_args(field.annotation), *field.metadata):
            if get_origin(part) is Literal:
                return get_args(part)
            if isinstance(part, type) and issubclass(part, Choice):
                return tuple(map(str, part))
        return ()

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
