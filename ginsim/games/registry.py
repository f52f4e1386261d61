"""The games that ginsim plays, and the rules that a preset or a rules file picks."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ginsim.engine.spec import Game
from ginsim.errors import InputError, unknown
from ginsim.games.gin.rules import GIN, GinRules
from ginsim.games.rummy.rules import RUMMY
from ginsim.options import Options, plain_keys, plain_name, read_toml

if TYPE_CHECKING:
    from ginsim.engine.base import Engine

GAMES = {game.name: game for game in (GIN, RUMMY)}
PRESETS = {preset: game for game in GAMES.values() for preset in game.presets}
DEFAULT_PRESET = "standard"


def engine_of(game: Game) -> "type[Engine]":
    """The class that plays a game. It is imported on first use, since it needs Numba."""
    engine: type[Engine] = import_module(f"ginsim.games.{game.name}.engine").ENGINE
    return engine


def read_rules(rules: str, changes: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A preset and the changes to it, from the name of a preset or the path of a rules file."""
    if plain_name(rules) in PRESETS:
        return plain_name(rules), plain_keys(changes)
    path = Path(rules).expanduser()
    if path.suffix.lower() != ".toml" and not path.is_file():
        raise unknown("preset", rules, PRESETS)
    options = plain_keys(read_toml(path))
    preset = plain_name(str(options.pop("preset", DEFAULT_PRESET)))
    try:
        if preset not in PRESETS:
            raise unknown("preset", preset, PRESETS)
        resolve(preset, options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return preset, options | plain_keys(changes)


def resolve(rules: str, changes: Mapping[str, Any]) -> tuple[Game, Options]:
    """The game and its full rules."""
    preset, changes = read_rules(rules, changes)
    game = PRESETS[preset]
    return game, game.rules.checked({**game.presets[preset], **changes}, "rule")


def gin_rules(rules: str, changes: Mapping[str, Any]) -> GinRules:
    """The rules that a preset or file gives, which must be those of gin rummy."""
    _, resolved = resolve(rules, changes)
    if not isinstance(resolved, GinRules):
        raise InputError(f"This is for gin rummy only, so it can't use the rules {rules}.")
    return resolved
