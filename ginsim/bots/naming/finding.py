"""Finds a strategy's file: by its path, among the bundled bots or in ./strategies/."""

from pathlib import Path

from ginsim.bots.naming import paths
from ginsim.bots.naming.specs import Spec
from ginsim.engine.spec import Game
from ginsim.errors import InputError, unknown
from ginsim.games.registry import GAMES


def bundled_folder(game: Game) -> Path:
    """Where a game's bundled bots are."""
    return paths.BUNDLED / game.bundled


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
        if paths.is_far(spec.target):
            path = paths.locate(spec.target, Path())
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
