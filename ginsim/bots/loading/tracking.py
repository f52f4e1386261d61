"""Finds what a strategy depends on: what it imports, opens and starts, and its environment."""

import ast
import contextlib
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from ginsim.bots.loading.importing import Importer
from ginsim.bots.loading.uses import Uses
from ginsim.bots.user_code import is_users

_NO_DATA = ("/dev/", "/proc/", "/sys/")
_STARTS = {"subprocess.Popen": 1, "os.posix_spawn": 1, "os.exec": 1, "os.spawn": 2, "os.system": 0}
"""Where each event has the command."""
_EVENTS = frozenset({"open", "sqlite3.connect", "ctypes.dlopen", "exec", "pdb.Pdb", *_STARTS})
_LOOK_UPS = ("get", "getenv", "__contains__")

_listeners: list[Callable[[], Uses | None]] = []


@contextlib.contextmanager
def noting(whose: Callable[[], Uses | None]) -> Iterator[None]:
    """Notes each use in what `whose` then returns."""
    _install()
    environ: Any = type(os.environ)
    look_up = environ.__getitem__

    def noted(self: Any, name: str) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_name in _LOOK_UPS and not _is_users(frame):
            frame = frame.f_back
        if _is_users(frame) and (uses := whose()):
            uses.variables.add(os.fsdecode(name))
        return look_up(self, name)

    _listeners.append(whose)
    environ.__getitem__ = noted
    try:
        yield
    finally:
        environ.__getitem__ = look_up
        _listeners.pop()


def imported_files(files: Iterable[Path], importer: Importer) -> set[Path]:
    """These Python files and the helpers that they import, even within a function."""
    found, waiting = set(), list(files)
    while waiting:
        file = waiting.pop()
        if file in found or not file.is_file():
            continue
        found.add(file)
        with contextlib.suppress(SyntaxError, ValueError):
            for folder, parts in _imports(file, importer):
                for end in range(1, len(parts) + 1):
                    module = folder.joinpath(*parts[:end])
                    waiting += [module.with_suffix(".py"), module / "__init__.py"]
    return found


def _imports(file: Path, importer: Importer) -> Iterator[tuple[Path, list[str]]]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, start = getattr(node, "level", 0), getattr(node, "module", None) or ""
            for alias in node.names:
                parts = f"{start}.{alias.name}".strip(".").split(".")
                if folder := file.parents[level - 1] if level else importer.folder_of(parts[0]):
                    yield folder, parts


@cache
def _install() -> None:
    sys.addaudithook(_note)


def _note(event: str, details: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _listeners or not (uses := _listeners[-1]()):
        return
    if event == "pdb.Pdb":
        uses.debugger = True
    elif event == "exec":
        if is_users(name := getattr(details[0], "co_filename", "")) and name.endswith(".py"):
            uses.code.add(_whole(name))
    elif not _is_strategy_calling(sys._getframe(1)):
        return
    elif event in _STARTS:
        folder = details[2] if event == "subprocess.Popen" else None
        uses.programs.update(_named_in(details[_STARTS[event]], folder))
    elif isinstance(details[0], str | bytes | os.PathLike):
        path, flags = _whole(details[0]), details[2] if event == "open" else os.O_RDWR
        if event == "ctypes.dlopen":
            uses.programs.add(path)
            return
        if not (flags & (os.O_WRONLY | os.O_APPEND | os.O_TRUNC) or path.startswith(_NO_DATA)):
            uses.data.add(path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            uses.written.add(path)


def _whole(path: Any, folder: Any = None) -> str:
    # Not resolved, so that a copy has the name of the link by which the strategy opens it.
    return os.path.normpath(Path.cwd() / os.fsdecode(folder or "") / os.fsdecode(path))


def _named_in(command: Any, folder: Any) -> Iterator[str]:
    """The files that a command names: its program, and such arguments as a script or a shell's."""
    given = [command] if isinstance(command, str | bytes | os.PathLike) else command
    for word in map(os.fsdecode, given):
        parts = [word]
        with contextlib.suppress(ValueError):  # It isn't a shell's command.
            parts += shlex.split(word, posix=os.name == "posix") if " " in word else []
        for part in parts:
            path = _whole(part, folder)
            # Unlike pathlib, this takes a word that is too long to be a path.
            if found := path if os.path.isfile(path) else shutil.which(part):  # noqa: PTH113
                yield _whole(found)


def _is_users(frame: FrameType) -> bool:
    return is_users(frame.f_code.co_filename)


def _is_strategy_calling(frame: FrameType | None) -> bool:
    """Whether the strategy itself wants the file, not a library that it imports or the compiler."""
    while frame:
        name = frame.f_globals.get("__name__") or ""
        if name.startswith(("importlib._bootstrap", "_frozen_importlib", "ginsim.", "numba.")):
            return False
        if name == "linecache":  # A warning or a traceback is being shown.
            return False
        if _is_users(frame):
            return True
        frame = frame.f_back
    return False
