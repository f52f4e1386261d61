"""The errors that ginsim shows to users as one message, and helpers that word them."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user gave can't be used. The command exits with status 2."""


class RunError(RuntimeError):
    """A run could not go on. The command exits with status 1."""


class InternalError(BaseException):
    """ginsim itself failed while a strategy was deciding. No strategy may catch it or be blamed."""


class IllegalMoveError(Exception):
    """A strategy answered with a move that the rules don't allow, or that can't be read.

    In the second case, its argument is that answer as text.
    """


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that isn't among `known`, with the near match if there is one."""
    names = list(known)
    near = get_close_matches(str(name).lower(), names, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(names) or 'none'}.")


def printable(text: object) -> str:
    """The text with control characters spelt out, so that it can't act on a terminal or a file."""
    if (whole := str(text)).isprintable():
        return whole
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in whole)


def harmless(message: object) -> str:
    """A message with control characters other than line ends spelt out, for a terminal."""
    return "\n".join(map(printable, str(message).split("\n")))
