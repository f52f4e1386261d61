"""Tells a strategy's own code from ginsim's and from libraries."""

import os
import site
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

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
    # A library's Cython files have names that don't say where they are.
    return in_bots or not (filename.startswith(("<frozen", *_LIBRARIES)) or filename[-4:] == ".pyx")


def is_users_module(module: object) -> bool:
    """The same for a module. One that is no longer known by name was the user's."""
    if not isinstance(module, ModuleType):
        return module is None
    return module.__name__ == "__main__" or is_users(vars(module).get("__file__") or "<frozen")


def is_users_class(cls: type) -> bool:
    """The same for a class."""
    return is_users_module(sys.modules.get(cls.__module__))
