"""Plays huge batches of bot-against-bot rummy games, and reports the outcomes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ginsim.advice.api import advise as advise
    from ginsim.api import check as check
    from ginsim.api import load as load
    from ginsim.api import match as match
    from ginsim.api import resume as resume
    from ginsim.api import run as run
    from ginsim.api import sweep as sweep
    from ginsim.api import tournament as tournament
    from ginsim.api import tune as tune
    from ginsim.errors import InputError as InputError
    from ginsim.errors import RunError as RunError
    from ginsim.hands import deadwood as deadwood
    from ginsim.hands import showdown as showdown
    from ginsim.results import Results as Results

__version__ = "0.3.0"

# Each name is imported on first use, so that `ginsim --help` and workers start quickly.
_HOMES = {
    **dict.fromkeys(
        ("check", "load", "match", "resume", "run", "sweep", "tournament", "tune"), "api"
    ),
    **dict.fromkeys(("InputError", "RunError"), "errors"),
    **dict.fromkeys(("deadwood", "showdown"), "hands"),
    "advise": "advice.api",
    "Results": "results",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ginsim' has no attribute {name!r}")
    return getattr(import_module(f"ginsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
