"""The versions of ginsim and of what it builds on."""

import platform
from importlib.metadata import version

import ginsim


def versions() -> dict[str, str]:
    """The versions that a run records."""
    libraries = {name: version(name) for name in ("numba", "numpy")}
    return {"ginsim": ginsim.__version__, "python": platform.python_version(), **libraries}
