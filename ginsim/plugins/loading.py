"""Imports a strategy file with the helpers beside it, and notes which files it reads.

The file's folder becomes a package with a name of its own. It never goes on `sys.path`, where a
`random.py` would break other imports and two bots' `helper.py` would be taken for one.
"""

import ast
import atexit
import builtins
import contextlib
import importlib
import os
import pickle
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from ginsim.errors import InputError
from ginsim.native import store
from ginsim.plugins.blame import describe_error
from ginsim.plugins.sources import MAX_CODE_BYTES, PICKLED, Source, changed_files, root_of

PACKAGE_PREFIX = "ginsim_bot_"
_NEVER_HELPERS = sys.stdlib_module_names | {"ginsim", "numba", "numpy"}
_files_read: list[set[Path]] = []
"""While a strategy is being imported, the files that it has opened."""


def read(path: Path) -> tuple[ModuleType, Source]:
    """Imports the file as it is now."""
    if path.stat().st_size > MAX_CODE_BYTES:
        raise InputError(f"{path} is over the limit of 4 MB for a strategy file.")
    with _noting_files() as opened:
        module = _import(path)
    return module, Source.read(path, opened | _helpers(path))


def restore(source: Source) -> ModuleType:
    """Imports a strategy as it was when it was read, from copies if the files have changed."""
    if source.entry == PICKLED:
        module = ModuleType("strategy")
        vars(module).update(pickle.loads(source.files[PICKLED]))
        return module
    path = source.path
    if path is None or changed_files(root_of(path, source.entry), source.hashes):
        path = _unpacked(source) / source.entry
    module, found = read(path)
    if not set(found.hashes.values()) <= set(source.hashes.values()):
        raise InputError(
            f"{source.path} now loads other data than when the run began. Load data by a path "
            "from Path(__file__).parent, so that the run's own copy is used."
        )
    return module


def _unpacked(source: Source) -> Path:
    """A folder of copies. It has the same name in every process, so compiled code is shared."""
    folder = store.folder() / source.digest
    if changed_files(folder, source.hashes):
        try:
            draft = Path(tempfile.mkdtemp(dir=store.folder()))
        except OSError:
            draft = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, draft, ignore_errors=True)
        source.save(draft)
        with contextlib.suppress(OSError):
            draft.rename(folder)
        if draft.exists():
            return draft
    return folder


def _import(path: Path) -> ModuleType:
    package = PACKAGE_PREFIX + store.digest(str(path))
    for name in [name for name in sys.modules if name.startswith(package)]:
        del sys.modules[name]
    importlib.invalidate_caches()
    home = ModuleSpec(package, None, is_package=True)
    home.submodule_search_locations = [str(path.parent)]
    sys.modules[package] = module_from_spec(home)
    name = f"{package}.{path.stem if path.stem.isidentifier() else 'strategy'}"
    spec = spec_from_file_location(name, path, loader=_Loader(name, str(path)))
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    # What a file draws at random while it loads must be the same in every worker.
    random.seed(0)
    np.random.seed(0)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{path.name} can't be loaded: {describe_error(error)}") from None
    return module


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Never from a .pyc file, which misses an edit that keeps the size within the same second.
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import_beside}
        super().exec_module(module)

    def _import_beside(
        self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0
    ) -> ModuleType:
        package, top = self.name.partition(".")[0], name.partition(".")[0]
        if level or not _is_helper(top, Path(sys.modules[package].__path__[0])):
            return builtins.__import__(name, scope, None, names, level)
        helper = builtins.__import__(f"{package}.{name}", scope, None, names)
        return helper if names else sys.modules[f"{package}.{top}"]


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(PACKAGE_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def _is_helper(name: str, folder: Path) -> bool:
    if name in _NEVER_HELPERS:
        return False
    if (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file():
        return True
    return (folder / name).is_dir() and PathFinder.find_spec(name) is None


def _helpers(path: Path) -> set[Path]:
    """The Python files that a strategy imports from its folder, even within a function."""
    found, waiting = set(), [path]
    while waiting:
        file = waiting.pop()
        if file in found or not file.is_file():
            continue
        found.add(file)
        with contextlib.suppress(SyntaxError):
            for folder, parts in _imports(file, path.parent):
                for end in range(1, len(parts) + 1):
                    module = folder.joinpath(*parts[:end])
                    waiting += [module.with_suffix(".py"), module / "__init__.py"]
    return found


def _imports(file: Path, home: Path) -> Iterator[tuple[Path, list[str]]]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, start = getattr(node, "level", 0), getattr(node, "module", None) or ""
            for alias in node.names:
                parts = f"{start}.{alias.name}".strip(".").split(".")
                if level:
                    yield file.parents[level - 1], parts
                elif _is_helper(parts[0], home):
                    yield home, parts


@contextlib.contextmanager
def _noting_files() -> Iterator[set[Path]]:
    _install()
    _files_read.append(set())
    try:
        yield _files_read[-1]
    finally:
        _files_read.pop()


@cache
def _install() -> None:
    sys.meta_path.insert(0, _Finder)
    sys.addaudithook(_note_open)


def _note_open(event: str, details: tuple[Any, ...]) -> None:
    if event != "open" or not _files_read or isinstance(details[0], int):
        return
    if details[2] & (os.O_WRONLY | os.O_RDWR) or not _is_strategy_calling(sys._getframe(1)):
        return
    path = Path(os.fsdecode(details[0])).resolve()
    # A hidden file such as .env is more likely to hold secrets than to belong in a results folder.
    if path.is_file() and path.stat().st_size and not path.name.startswith("."):
        _files_read[-1].add(path)


def _is_strategy_calling(frame: FrameType | None) -> bool:
    """Whether the strategy itself wants the file, not a library that it imports or the compiler."""
    while frame:
        name = frame.f_globals.get("__name__", "")
        if name.startswith(PACKAGE_PREFIX):
            return True
        if name.startswith(("importlib._bootstrap", "_frozen_importlib", "ginsim.", "numba.")):
            return False
        frame = frame.f_back
    return False
