"""Imports a strategy file and its helpers as private modules.

Each folder that they come from becomes a package with a name of its own. None stays on `sys.path`,
where a `random.py` would break other imports and two bots' `helper.py` would be taken for one.
"""

import builtins
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ginsim.bots.naming.paths import BUNDLED
from ginsim.bots.user_code import is_users
from ginsim.jit import disk_cache

_PREFIX = "ginsim_bot_"
_BUNDLED = "ginsim.strategies"
_NEVER_HELPERS = sys.stdlib_module_names | {"ginsim", "numba", "numpy"}
_importers: dict[str, "Importer"] = {}
"""By the name of each private package."""


def is_private(module_name: str) -> bool:
    """Whether a module is a strategy's file or one of its helpers."""
    return module_name.startswith(_PREFIX)


def on_later_imports(module: ModuleType, tell: Callable[[ModuleType], object]) -> None:
    """Has each helper that a loaded strategy imports from now on passed to `tell`."""
    if importer := _importers.get(module.__name__.partition(".")[0]):
        importer.tell = tell


def forget_aliases() -> None:
    """Takes helpers out of `sys.modules` under their plain names."""
    for name, module in list(sys.modules.items()):
        if not is_private(name) and is_private(str(getattr(module, "__name__", ""))):
            del sys.modules[name]


class Importer:
    """The imports of one strategy file."""

    def __init__(
        self, path: Path, copy: str = "", search: Sequence[Path] = (), bundled: Path = BUNDLED
    ) -> None:
        """`search` has folders in which its helpers were found before."""
        self.path, self._search, self._bundled = path, list(search), bundled
        self._stem = _PREFIX + disk_cache.digest(str(path), copy)
        self._outer_path = list(sys.path)
        self._added: list[Path] = []
        """The folders that the strategy has put on `sys.path`."""
        self._folders: dict[str, Path | None] = {}
        self.searched: set[Path] = set()
        """The folders, other than its own, in which helpers were found."""
        self.shared: set[str] = set()
        """The files of the user's own modules that it can't have a copy of."""
        self.tell: Callable[[ModuleType], object] = id

    def load(self) -> ModuleType:
        """Runs the file afresh."""
        forget_aliases()
        for name in [name for name in sys.modules if name.startswith(self._stem)]:
            del sys.modules[name]
        importlib.invalidate_caches()
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        stem = self.path.stem if self.path.stem.isidentifier() else "strategy"
        name = f"{self._package(self.path.parent)}.{stem}"
        spec = ModuleSpec(name, _Loader(name, str(self.path)), origin=str(self.path))
        spec.has_location = True
        module = sys.modules[name] = module_from_spec(spec)
        sys.meta_path.append(self)
        try:
            _Loader(name, str(self.path)).exec_module(module)
        finally:
            self._note_added()
            sys.meta_path.remove(self)
            sys.path[:] = self._outer_path
        return module

    def folder_of(self, name: str) -> Path | None:
        """The folder in which this top-level name is a helper, if it is one."""
        if name in _NEVER_HELPERS:
            return None
        if name not in self._folders:
            self._folders[name] = self._find(name)
        if (folder := self._folders[name]) and folder != self.path.parent:
            self.searched.add(folder)
        return folder

    def _find(self, name: str) -> Path | None:
        folders = [self.path.parent, *self._search, *self._added]
        for folder in folders:
            if (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file():
                return folder
        if spec := PathFinder.find_spec(name, self._outer_path):
            return _folder_on_path(spec)
        # Failing all else: a plain folder, or one of the packages that the file lies in.
        folders += [parent.parent for parent in self.path.parents if parent.name == name]
        return next((folder for folder in folders if (folder / name).is_dir()), None)

    def import_name(
        self, name: str, scope: Any = None, _: Any = None, names: Any = (), level: int = 0
    ) -> ModuleType:
        """The strategy's `__import__`."""
        self._note_added()
        top = name.partition(".")[0]
        if level and level > scope["__package__"].count(".") + 1:
            package = self._package(Path(scope["__file__"]).parents[level - 1])
            return builtins.__import__(f"{package}.{name}".strip("."), scope, None, names)
        if names and not level and f"{name}.".startswith(f"{_BUNDLED}."):
            # As helpers, bundled bots are hashed, and a run notices an upgrade that changes them.
            package = self._package(self._bundled)
            return builtins.__import__(package + name.removeprefix(_BUNDLED), scope, None, names)
        if level or not (folder := self.folder_of(top)):
            module = builtins.__import__(name, scope, None, names, level)
            file = not (level or top in _NEVER_HELPERS) and getattr(module, "__file__", None)
            if file and file.endswith(".py") and is_users(file):
                self.shared.add(file)
            return module
        package = self._package(folder)
        helper = builtins.__import__(f"{package}.{name}", scope, None, names or ["__name__"])
        # pickle imports a class's module through here, and then looks for it by its plain name.
        if is_private(getattr(sys.modules.get(name), "__name__", _PREFIX)):
            sys.modules[name] = helper
        return helper if names else sys.modules[f"{package}.{top}"]

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        """While the file loads, lets `importlib` and libraries find its helpers too."""
        return ModuleSpec(name, self) if self.folder_of(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Part of being a loader."""

    def exec_module(self, stand_in: ModuleType) -> None:
        """Puts the private module in the place of a stand-in."""
        sys.modules[stand_in.__name__] = self.import_name(stand_in.__name__)

    def _note_added(self) -> None:
        if self in sys.meta_path:
            added = [Path(p).absolute() for p in sys.path if p not in self._outer_path]
            if (added := [Path(os.path.normpath(folder)) for folder in added]) != self._added:
                self._added, self._folders = added, {}

    def _package(self, folder: Path) -> str:
        name = f"{self._stem}_{disk_cache.digest(str(folder))[:6]}"
        if name not in sys.modules:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            sys.modules[name] = module_from_spec(spec)
            _importers[name] = self
        return name


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Never from a .pyc file, which misses an edit that keeps the size within the same second.
        return _compiled(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        importer = _importers[self.name.partition(".")[0]]
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": importer.import_name}
        super().exec_module(module)
        importer.tell(module)


@lru_cache(maxsize=256)
def _compiled(text: bytes, path: str) -> CodeType:
    return compile(text, path, "exec", dont_inherit=True)


def _folder_on_path(spec: ModuleSpec) -> Path | None:
    """The folder of `sys.path` with this module, if it is the user's and can be loaded twice."""
    inside = [Path(each) for each in spec.submodule_search_locations or ()]
    place = inside[0] if inside else Path(spec.origin or "")
    if not is_users(str(place)) or not (
        place.is_dir() or (place.suffix == ".py" and place.exists())
    ):
        return None
    extensions = (file for suffix in EXTENSION_SUFFIXES for file in place.rglob(f"*{suffix}"))
    return None if any(extensions) else place.parent.absolute()


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if is_private(name) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec
