"""Reads a strategy as users name it (`greedy:knock_at=4`, `bots/mine.py`)."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ginsim.bots.naming import paths
from ginsim.errors import InputError
from ginsim.options import spell

_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
"""A string as JSON writes it."""
_PAIRS = re.compile(rf"(.+?):\s*(\w+\s*=(?:{_QUOTED}|[^/\\])*+|\w*)")


class Spec(NamedTuple):
    """A name or path, the parameters after its colon, and what `as=` there calls the player."""

    target: str
    params: Mapping[str, object]
    alias: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Spec":
        """Splits `greedy:knock_at=4,score_weight=0`. A colon within a path is left alone."""
        found = _PAIRS.fullmatch(text.strip())
        if not found:
            return cls(text.strip(), {})
        pairs = parse_pairs(split(found[2], ",:"), text)
        return cls(found[1].strip(), {}).given({key: unquoted(pairs[key]) for key in pairs})

    def given(self, values: Mapping[str, object]) -> "Spec":
        """The same strategy with these parameters too. Being a keyword, `as` is never one."""
        params = {**self.params, **values}
        alias = params.pop("as", self.alias)
        if alias is not None and not re.fullmatch(r"[^,:/\\\n]+", str(alias).strip()):
            raise InputError(f"{alias!r} can't name a player: write some text without , : / or \\.")
        return Spec(self.target, params, alias if alias is None else str(alias).strip())

    @property
    def is_path(self) -> bool:
        """Whether the target is a file's path and not a name."""
        return self.target.lower().endswith(".py") or Path(self.target).name != self.target

    @property
    def name(self) -> str:
        """The strategy's name, without folder or parameters."""
        return Path(self.target).stem if self.is_path else self.target

    @property
    def label(self) -> str:
        """What the player is called in results."""
        return self.alias or str(self._replace(target=self.name))

    def __str__(self) -> str:
        values = {**self.params, **({"as": self.alias} if self.alias else {})}
        pairs = ",".join(f"{key}={quoted(value)}" for key, value in values.items())
        return f"{self.target}:{pairs}" if pairs else self.target


def publishable(spec: Spec) -> Spec:
    """The same strategy from the working folder, by a name that holds no absolute path."""
    path = Path(spec.target).expanduser()
    if not (spec.is_path and (path.anchor or ".." in path.parts)):
        return spec
    return spec._replace(target=paths.name_of(paths.locate(str(path), Path.cwd()), Path.cwd()))


def quoted(value: object) -> str:
    """A value as it is typed. A string that would otherwise be misread is put in double quotes."""
    text = spell(value)
    is_plain = text == text.strip() and text.isprintable() and re.fullmatch(r'[^,:/\\"]+', text)
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def unquoted(text: str) -> str:
    """The string that was typed so."""
    return str(json.loads(text)) if re.fullmatch(_QUOTED, text) else text


def split(text: str, separators: str) -> list[str]:
    """The parts of a list, whose separators don't count within double quotes."""
    return re.findall(rf"(?:{_QUOTED}|[^{separators}])+", text)


def parse_pairs(pairs: Iterable[str], within: str) -> dict[str, str]:
    """Texts of the form `key=value` as a dict. `within` names them in an error."""
    found: dict[str, str] = {}
    for pair in filter(str.strip, pairs):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals and value):
            raise InputError(f"{pair.strip()!r} in {within} should have the form key=value.")
        if key in found:
            raise InputError(f"{key} is given twice in {within}.")
        found[key] = value
    return found


class Numbering:
    """Makes names unique: a repeated `simple` becomes `simple#2`."""

    def __init__(self) -> None:
        # Keys name folders, which some systems don't tell apart by case.
        self._taken: Counter[str] = Counter()

    def unique(self, name: str) -> str:
        """The name, numbered if it is taken."""
        self._taken[name.lower()] += 1
        count = self._taken[name.lower()]
        return name if count == 1 else self.unique(f"{name}#{count}")
