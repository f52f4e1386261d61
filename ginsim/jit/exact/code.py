"""The form that a translated function has: blocks of operations on values that are set once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ginsim.jit.exact.kinds import NEVER, Choice, Kind

VARIES: Any = object()
"""In place of what a value is known to be, if only the running bot knows that."""


class Value:
    """An argument, a constant or the result of an operation."""

    __slots__ = ("kind", "known")

    def __init__(self, kind: Kind, known: Any = VARIES) -> None:
        self.kind = kind
        self.known = kind.values[0] if isinstance(kind, Choice) and len(kind.labels) == 1 else known


class Step(NamedTuple):
    """One operation."""

    result: Value
    emit: Callable[..., Any]
    arguments: Sequence[Value]
    place: int
    """A number for the user's line that it comes from, or 0 in a stand-in."""


class Jump(NamedTuple):
    """Goes on in another block, with a value for each of its parameters."""

    to: "Block"
    arguments: Sequence[Value] = ()


class Branch(NamedTuple):
    """Goes on in one of two blocks."""

    test: Value
    yes: "Block"
    no: "Block"


@dataclass(eq=False)
class Block:
    """Steps, and then a jump, a branch or the value to return. One without an end trips."""

    parameters: Sequence[Value] = ()
    steps: list[Step] = field(default_factory=list)
    end: Jump | Branch | Value | None = None
    place: int = 0
    """That of the trip."""


@dataclass(eq=False)
class Function:
    """A function for arguments of certain kinds, which are the parameters of its first block."""

    name: str
    blocks: list[Block] = field(default_factory=list)
    """In an order in which each value is made before it is used."""
    result: Kind = NEVER
    recursive: bool = False
    frees: bool = False
    """Whether it should give back the memory that it took, where it can."""
    rare: bool = False
    """Whether it is called too seldom to be worth pasting into its callers."""
