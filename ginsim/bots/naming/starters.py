"""Gives a user a copy of a game's example strategy."""

import re
from pathlib import Path

from ginsim.bots.naming import finding
from ginsim.engine.spec import Game
from ginsim.errors import InputError


def write_starter(name: str, game: Game, as_class: bool) -> Path:
    """Writes a new strategy under a name or at a path, and never over another file."""
    if name.endswith(".py"):
        path = Path(name).expanduser()
    elif not re.fullmatch(r"[^\W_][\w-]*", name):
        raise InputError(
            f"{name!r} can't name a strategy. Use letters, digits, - and _, starting with a letter "
            "or a digit; or give a path that ends in .py."
        )
    elif name.lower() in finding.bundled(game):
        raise InputError(f"There is already a strategy called {name.lower()}. Choose another name.")
    else:
        path = finding.local_folder(game) / f"{name}.py"
    starter = finding.bundled_folder(game) / ("_starter_class.py" if as_class else "_starter.py")
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(starter.read_bytes())
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from None
    return path
