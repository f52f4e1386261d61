"""Imports a strategy file and its helpers as private modules.

Each folder that they come from becomes a package with a name of its own. None stays on `sys.path`,
where a `random.py` would break other imports and two bots' `helper.py` would be taken for one.
"""

import builtins
import importlib
import os
import sys
from collections.abc import Sequence
from importlib import resources
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ginsim.native import store

_PREFIX = "ginsim_bot_"
_BUNDLED = "ginsim.strategies"
_NEVER_HELPERS = sys.stdlib_module_names | {"ginsim", "numba", "numpy"}
_importers: dict[str, "Importer"] = {}
"""By the name of each private package."""


def is_private(module_name: str) -> bool:
    """Whether a module is a strategy's file or one of its helpers."""
    return module_name.startswith(_PREFIX)


def family(module: ModuleType) -> list[ModuleType]:
    """A strategy's module, and then the helpers that it has imported."""
    stem = module.__name__.partition(".")[0].rpartition("_")[0]
    helpers = [m for name, m in sys.modules.items() if is_private(stem) and name.startswith(stem)]
    return list(dict.fromkeys([module, *helpers]))


def forget_aliases() -> None:
    """Takes helpers out of `sys.modules` under their plain names."""
    for name, module in list(sys.modules.items()):
        if not is_private(name) and is_private(str(getattr(module, "__name__", ""))):
            del sys.modules[name]


class Importer:
    """The imports of one strategy file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stem = _PREFIX + store.digest(str(path))
        self._outer_path = list(sys.path)
        self._added: list[Path] = []
        """The folders that the strategy has put on `sys.path`."""

    def load(self) -> ModuleType:
        """Runs the file afresh."""
        forget_aliases()
        for name in [name for name in sys.modules if name.startswith(self._stem)]:
            del sys.modules[name]
        importlib.invalidate_caches()
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        stem = self._path.stem if self._path.stem.isidentifier() else "strategy"
        name = f"{self._package(self._path.parent)}.{stem}"
        spec = ModuleSpec(name, _Loader(name, str(self._path)), origin=str(self._path))
        spec.has_location = True
        module = sys.modules[name] = module_from_spec(spec)
        sys.meta_path.append(self)
        try:
            _Loader(name, str(self._path)).exec_module(module)
        finally:
            self._note_added()
            sys.meta_path.remove(self)
            sys.path[:] = self._outer_path
        return module

    def folder_of(self, name: str) -> Path | None:
        """The folder in which this top-level name is a helper, if it is one."""
        if name in _NEVER_HELPERS:
            return None
        folders = [self._path.parent, *self._added]
        for folder in folders:
            if (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file():
                return folder
        # Failing all else: a plain folder, or one of the packages that the file lies in.
        folders += [parent.parent for parent in self._path.parents if parent.name == name]
        found = next((folder for folder in folders if (folder / name).is_dir()), None)
        return found if found and not PathFinder.find_spec(name, self._outer_path) else None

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
            package = self._package(Path(str(resources.files(_BUNDLED))))
            return builtins.__import__(package + name.removeprefix(_BUNDLED), scope, None, names)
        if level or not (folder := self.folder_of(top)):
            return builtins.__import__(name, scope, None, names, level)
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
            self._added = [Path(p).resolve() for p in sys.path if p not in self._outer_path]

    def _package(self, folder: Path) -> str:
        name = f"{self._stem}_{store.digest(os.path.relpath(folder, self._path.parent))[:6]}"
        if name not in sys.modules:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            sys.modules[name] = module_from_spec(spec)
            _importers[name] = self
        return name


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Never from a .pyc file, which misses an edit that keeps the size within the same second.
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        importer = _importers[self.name.partition(".")[0]]
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": importer.import_name}
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if is_private(name) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec
