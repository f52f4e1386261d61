"""Finds the files that a strategy depends on: those that it opens, and those that it imports."""

import ast
import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from ginsim.plugins.importing import Importer, is_private

_opened: list[set[Path]] = []


@contextlib.contextmanager
def opened_files() -> Iterator[set[Path]]:
    """Yields a set, which gains each file that a strategy's own code opens to read."""
    _install()
    _opened.append(set())
    try:
        yield _opened[-1]
    finally:
        _opened.pop()


def is_hidden(file: Path, strategy: Path) -> bool:
    """Whether a file is one like .env or ~/.aws/credentials, which must stay where it is."""
    apart = (path for path in (file, *file.parents) if path not in strategy.parents)
    return any(path.name.startswith(".") for path in apart)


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
    if not _opened or event not in ("open", "sqlite3.connect") or isinstance(details[0], int):
        return
    writing = event == "open" and details[2] & os.O_WRONLY
    if not writing and _is_strategy_calling(sys._getframe(1)):
        # Not resolved, so that a copy has the name of the link by which the strategy opens it.
        path = Path(os.path.normpath(Path.cwd() / os.fsdecode(details[0])))
        if path.is_file() and path.stat().st_size:
            _opened[-1].add(path)


def _is_strategy_calling(frame: FrameType | None) -> bool:
    """Whether the strategy itself wants the file, not a library that it imports or the compiler."""
    while frame:
        name = frame.f_globals.get("__name__", "")
        if is_private(name):
            return True
        if name.startswith(("importlib._bootstrap", "_frozen_importlib", "ginsim.", "numba.")):
            return False
        frame = frame.f_back
    return False
