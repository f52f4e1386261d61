"""Says what a strategy did wrong, and on which line of its files."""

import inspect
import linecache
import re
import traceback
from bdb import BdbQuit
from collections.abc import Collection, Sized
from difflib import get_close_matches
from pathlib import Path
from typing import cast

from ginsim.bots.user_code import is_users

STRATEGY_ERRORS = (Exception, SystemExit, KeyboardInterrupt)
"""What a strategy may raise, which is then its fault."""

user_at_hand = True
"""Whether the user can interrupt this process. A worker that isn't for debugging says no."""

_GAPS = (
    "Cards run from 0 to 60 with gaps. kit.index(card) gives a number from 0 to 51, and "
    "kit.from_index(i) gives the card back."
)
_HINTS = {
    r"'int' (object )?(is not .*(iterable|subscriptable)|has no len)": (
        "A set of cards is an int: use kit.cards(s), kit.has(s, card) or kit.count(s)."
    ),
    r"index (5[2-9]|60) is out of bounds for axis \d+ with size 52\b": _GAPS,
    r"at most 16 cards|bits that are no card": (
        "To add a card, write s | kit.mask(card), and to remove one, s & ~kit.mask(card)."
    ),
}


def pass_on_interrupt(error: BaseException) -> None:
    """Raises KeyboardInterrupt if this is the user stopping the run."""
    if user_at_hand and isinstance(error, KeyboardInterrupt | BdbQuit):
        raise KeyboardInterrupt from None


def show_line(filename: str, line: int) -> str:
    """A place in a file, with the code that stands there."""
    linecache.checkcache(filename)
    code = linecache.getline(filename, line).strip()
    return f"{filename}, line {line}" + (f": {code}" if code else "")


def where(error: BaseException) -> str | None:
    """The innermost line of a user's file that the error passed through."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return show_line(error.filename, error.lineno)
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if line and is_users(frame.f_code.co_filename):
            return show_line(frame.f_code.co_filename, line)
    return None


def where_in_text(text: str, files: Collection[str]) -> str | None:
    """The first line of one of `files` that a compiler's message or a stack dump names."""
    place = place_in_text(text, files)
    return show_line(*place) if place else None


def place_in_text(text: str, files: Collection[str]) -> tuple[str, int] | None:
    """The same as a file and a number."""
    by_name = {Path(file).name: file for file in files}
    names = "|".join(map(re.escape, by_name))
    found = re.search(rf"""(?<![\w.-])({names})(?:", line | \(|:)(\d+)""", text) if files else None
    return (by_name[found[1]], int(found[2])) if found else None


def cause(error: BaseException) -> str:
    """What a strategy did, as words to follow the name of its function."""
    if isinstance(error, SystemExit):
        return f"called exit({error.code!r})"
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if hint := _hint(error):
        message = f"{message.rstrip('.')}. {hint}"
    return f"raised {type(error).__name__}" + (f": {message}" if message else "")


def describe(error: BaseException) -> str:
    """The cause and the place of an error in a user's file."""
    place = where(error)
    return f"it {cause(error)}" + (f"\n  at {place}" if place else "")


def _hint(error: BaseException) -> str | None:
    """Advice on an exception that a strategy raised."""
    if isinstance(error, AttributeError) and error.name:
        near = get_close_matches(error.name, dir(error.obj), n=1)
        return f"Did you mean {near[0]}?" if near else None
    if isinstance(error, IndexError) and "index out of range" in str(error):
        return _GAPS if _indexes_a_pack(error) else None
    return next((hint for sign, hint in _HINTS.items() if re.search(sign, str(error))), None)


def _indexes_a_pack(error: IndexError) -> bool:
    """Whether the line that failed names a list of 52. Python's message doesn't give the size."""
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-1:]:
        scope = {**frame.f_globals, **frame.f_locals}
        text = linecache.getline(frame.f_code.co_filename, line or 0)
        for path in re.findall(r"([\w.]+)\[", text):
            name, *attributes = path.split(".")
            value = scope.get(name)
            for attribute in attributes:
                value = inspect.getattr_static(value, attribute, None)
            if type(value) in (list, tuple) and len(cast(Sized, value)) == 52:
                return True
    return False
