"""Plays huge batches of bot-against-bot rummy games, and reports the outcomes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ginsim.advice.api import advise as advise
    from ginsim.api.hands import deadwood as deadwood
    from ginsim.api.hands import showdown as showdown
    from ginsim.api.results import Results as Results
    from ginsim.api.runs import check as check
    from ginsim.api.runs import load as load
    from ginsim.api.runs import match as match
    from ginsim.api.runs import resume as resume
    from ginsim.api.runs import run as run
    from ginsim.api.runs import sweep as sweep
    from ginsim.api.runs import tournament as tournament
    from ginsim.api.runs import tune as tune
    from ginsim.errors import InputError as InputError
    from ginsim.errors import RunError as RunError

__version__ = "0.4.0"

# Each name is imported on first use, so that `ginsim --help` and workers start quickly.
_HOMES = {
    "api.runs": ("check", "load", "match", "resume", "run", "sweep", "tournament", "tune"),
    "api.hands": ("deadwood", "showdown"),
    "api.results": ("Results",),
    "advice.api": ("advise",),
    "errors": ("InputError", "RunError"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"ginsim.{home}"), name)
    raise AttributeError(f"module 'ginsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
