"""Which ginsim, and which engine, a process has."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

import ginsim
from ginsim.catalog import GAMES

_PLAY = (
    *("answers.py", "cards.py", "engine.py", "melds.py", "scoresheet.py", "seating.py"),
    *("streams.py", "tables.py", "views.py", "kit/*.py", "plugins/seats.py"),
    *(f"{game}/*.py" for game in GAMES),
)


@cache
def engine_digest() -> str:
    """A digest of all of ginsim's code that can affect how a deal is played."""
    package, digest = Path(ginsim.__file__).parent, hashlib.sha256()
    for pattern in _PLAY:
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


def versions() -> dict[str, str]:
    """The versions that a run records."""
    libraries = {name: version(name) for name in ("numba", "numpy")}
    return {"ginsim": ginsim.__version__, "python": platform.python_version(), **libraries}
