"""Finds the entries in a folder of strategies, such as those that a class has handed in."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ginsim.bots.naming import finding, paths
from ginsim.bots.naming.specs import Spec
from ginsim.engine.spec import Game
from ginsim.errors import InputError

_MAIN_FILES = ("strategy", "bot", "main")
_MISTAKES = (".ipynb", ".zip", ".py.txt")
"""What people hand in where a Python file was wanted."""


class Entry(NamedTuple):
    """A file or a subfolder, and either the strategy in it or why there is none."""

    path: Path
    spec: Spec
    problem: str | None = None


def folder_of(spec: Spec, game: Game) -> Path | None:
    """The folder that a spec means, if it means one. The name of a bot comes first."""
    path = Path(spec.target).expanduser()
    if paths.is_far(spec.target):
        path = paths.locate(spec.target, Path())
    named = not spec.is_path and spec.target in finding.bundled(game) | finding.local(game)
    return path if spec.target and path.is_dir() and not named else None


def entries(spec: Spec, folder: Path) -> list[Entry]:
    """In the order of their names. Those that start with _ or . are no entries."""
    if spec.params or spec.alias:
        raise InputError(f"{spec.target} is a folder, so it takes no parameters and no as=.")
    if not (found := list(_entries(folder))):
        raise InputError(f"The folder {spec.target} has no Python files to play.")
    return found


def _entries(folder: Path) -> Iterator[Entry]:
    for path in _listed(folder):
        name = path.name.lower()
        if path.is_dir():
            yield from _in_subfolder(path)
        elif name.endswith(".py"):
            yield Entry(path, Spec(str(path), {}))
        elif name.endswith(_MISTAKES):
            yield Entry(path, Spec(str(path), {}, path.name), "It is not a Python file (.py).")


def _in_subfolder(folder: Path) -> Iterator[Entry]:
    files = [path for path in _listed(folder) if path.suffix.lower() == ".py"]
    main = [path for path in files if path.stem.lower() in (folder.name.lower(), *_MAIN_FILES)]
    name = " ".join(folder.name.translate(dict.fromkeys(map(ord, ",:\\"), " ")).split()) or "entry"
    if len(chosen := main or files) == 1:
        yield Entry(folder, Spec(str(chosen[0]), {}, name))
    elif files:
        problem = (
            "It has several Python files. Name just one of them strategy.py, bot.py or main.py."
        )
        yield Entry(folder, Spec(str(folder), {}, name), problem)


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith(("_", ".")))
    except OSError as error:
        raise InputError(f"Can't read {folder}: {error.strerror}.") from None
