"""Finds the line of a user's file that an error came from."""

import linecache
import os
import re
import site
import sys
import sysconfig
import traceback
from bdb import BdbQuit
from collections.abc import Collection
from pathlib import Path
from types import ModuleType

from ginsim.errors import IllegalMoveError
from ginsim.plugins import hints

STRATEGY_ERRORS = (Exception, SystemExit, KeyboardInterrupt)
"""What a strategy may raise, which is then its fault."""

user_at_hand = True
"""Whether the user can interrupt this process. A worker that isn't for debugging says no."""

_GINSIM = Path(__file__).parent.parent
_STDLIB = [sysconfig.get_path(key) for key in ("stdlib", "platstdlib")]
_SITES = [*site.getsitepackages(), site.getusersitepackages()]
_ON_PATH = [Path(each).absolute() for each in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
_INSTALLED = [folder for folder in _ON_PATH if any(folder.glob("*.dist-info"))]
"""Clusters often install libraries into folders of PYTHONPATH."""
_LIBRARIES = tuple(f"{folder}{os.sep}" for folder in (_GINSIM, *_STDLIB, *_SITES, *_INSTALLED))


def is_users(filename: str) -> bool:
    """Whether a file belongs to a strategy, and not to ginsim or a library."""
    in_bots = filename.startswith(f"{_GINSIM / 'strategies'}{os.sep}")
    return in_bots or not filename.startswith(("<frozen", *_LIBRARIES))


def is_users_module(module: object) -> bool:
    """The same for a module. One that is no longer known by name was the user's."""
    if not isinstance(module, ModuleType):
        return module is None
    return module.__name__ == "__main__" or is_users(vars(module).get("__file__") or "<frozen")


def is_users_class(cls: type) -> bool:
    """The same for a class."""
    return is_users_module(sys.modules.get(cls.__module__))


def pass_on_interrupt(error: BaseException) -> None:
    """Raises KeyboardInterrupt if this is the user stopping the run."""
    if user_at_hand and isinstance(error, KeyboardInterrupt | BdbQuit):
        raise KeyboardInterrupt from None


def show_line(filename: str, line: int) -> str:
    """A place in a file, with the code that stands there."""
    linecache.checkcache(filename)
    code = linecache.getline(filename, line).strip()
    return f"{filename}, line {line}" + (f": {code}" if code else "")


def where(error: BaseException) -> str | None:
    """The innermost line of a user's file that the error passed through."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return show_line(error.filename, error.lineno)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.lineno and is_users(frame.filename):
            return show_line(frame.filename, frame.lineno)
    return None


def where_in_text(text: str, files: Collection[str]) -> str | None:
    """The first line of one of `files` that a compiler's message or a stack dump names."""
    by_name = {Path(file).name: file for file in files}
    names = "|".join(map(re.escape, by_name))
    found = re.search(rf"""(?<![\w.-])({names})(?:", line | \(|:)(\d+)""", text) if files else None
    return show_line(by_name[found[1]], int(found[2])) if found else None


def cause(error: BaseException) -> str:
    """What a strategy did, as words to follow the name of its function."""
    if isinstance(error, IllegalMoveError):
        return str(error)
    if isinstance(error, SystemExit):
        return f"called exit({error.code!r})"
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if hint := hints.for_error(error):
        message = f"{message.rstrip('.')}. {hint}"
    return f"raised {type(error).__name__}" + (f": {message}" if message else "")


def describe(error: BaseException) -> str:
    """The cause and the place of an error in a user's file."""
    place = where(error)
    return f"it {cause(error)}" + (f"\n  at {place}" if place else "")
