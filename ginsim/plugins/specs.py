"""Reads a strategy as users name it (`greedy:knock_at=4`, `bots/mine.py`), and finds its file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from ginsim.catalog import GAMES
from ginsim.errors import InputError, unknown
from ginsim.game import Game
from ginsim.plugins.params import spell


class Spec(NamedTuple):
    """A name or path, and the parameters after its colon."""

    target: str
    params: Mapping[str, object]

    @classmethod
    def parse(cls, text: str) -> "Spec":
        """Splits `greedy:knock_at=4,score_weight=0`. A colon within a path is left alone."""
        found = re.fullmatch(r"(.+?):\s*(\w+\s*=[^/\\]*|\w*)", text.strip())
        if not found:
            return cls(text.strip(), {})
        return cls(found[1].strip(), parse_pairs(re.split("[,:]", found[2]), text))

    @property
    def is_path(self) -> bool:
        """Whether the target is a file's path and not a name."""
        return self.target.lower().endswith(".py") or Path(self.target).name != self.target

    @property
    def name(self) -> str:
        """The strategy's name, without folder or parameters."""
        return Path(self.target).stem if self.is_path else self.target

    def __str__(self) -> str:
        pairs = ",".join(f"{key}={spell(value)}" for key, value in self.params.items())
        return f"{self.target}:{pairs}" if pairs else self.target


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


def bundled_folder(game: Game) -> Path:
    """Where a game's bundled bots are."""
    return Path(str(resources.files("ginsim.strategies"))) / game.bundled


def local_folder(game: Game) -> Path:
    """Where a user's bots for a game are found by name."""
    return Path("strategies", game.bundled)


def bundled(game: Game) -> dict[str, Path]:
    """The bots that come with ginsim, by name."""
    return _bots_in(bundled_folder(game))


def local(game: Game) -> dict[str, Path]:
    """The bots in ./strategies/, by name."""
    return _bots_in(local_folder(game))


def find(spec: Spec, game: Game) -> Path:
    """The file that a spec means."""
    if spec.is_path:
        path = Path(spec.target).expanduser()
        if path.is_file():
            return path.resolve()
        if near := _bots_in(path.parent):
            raise unknown("strategy file", spec.target, (f"{path.parent / n}.py" for n in near))
        raise InputError(f"There is no strategy file {spec.target}.")
    ours, theirs = bundled(game), local(game)
    for name in (spec.target, spec.target.lower()):
        if name in ours and name in theirs and ours[name].read_bytes() != theirs[name].read_bytes():
            raise InputError(
                f"{name} means two different files: {ours[name]} and {theirs[name]}. "
                "Give a path, or rename yours."
            )
        if path_found := theirs.get(name) or ours.get(name):
            return path_found
    if Path(f"{spec.target}.py").is_file():
        raise InputError(f"Unknown strategy {spec.target!r}. Did you mean {spec.target}.py?")
    for other in GAMES.values():
        if spec.target in bundled(other) | local(other):
            raise InputError(
                f"{spec.target} plays {other.title}, not {game.title}. "
                f"Choose from: {', '.join(ours | theirs)}. In a match, --rules picks the game."
            )
    raise unknown("strategy", spec.target, ours | theirs)


def _bots_in(folder: Path) -> dict[str, Path]:
    files = sorted(folder.glob("*.py"))
    return {path.stem: path.resolve() for path in files if not path.name.startswith(("_", "."))}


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
