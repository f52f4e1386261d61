"""Reads from a function's bytecode which globals it uses, and how."""

import dis
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice, takewhile
from types import CodeType, MappingProxyType
from typing import NamedTuple

_CHANGERS = frozenset(
    name
    for cls, fixed in ((list, tuple), (deque, tuple), (set, frozenset), (Counter, MappingProxyType))
    for name in {*dir(cls), "fill"}
    - {*dir(fixed), "copy", "most_common", "total", "elements", "maxlen"}
)
"""The methods that change a container."""
_ITEM_CHANGES = ("STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


class Read(NamedTuple):
    """One place where a global, or a variable of a function around this one, is read."""

    name: str
    attributes: list[str]
    """Those that follow it, as in `np.random.rand`."""
    line: int
    changes: bool
    """Whether the expression that starts here plainly changes a container."""


def nested(code: CodeType) -> Iterator[CodeType]:
    """A code object, and all that are defined within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def reads(code: CodeType) -> Iterator[Read]:
    """Each such place."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    targets = {_start(step) for step in steps if _changes(step)}
    for index, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            following = islice(steps, index + 1, None)
            loads = takewhile(lambda each: each.opname in _ATTRIBUTE_LOADS, following)
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            yield Read(step.argval, [each.argval for each in loads], line, _start(step) in targets)


def names_in(code: CodeType, instruction: str) -> set[str]:
    """The names that instructions of one kind take, such as STORE_GLOBAL or IMPORT_NAME."""
    if dis.opmap[instruction] not in code.co_code[::2]:  # Taking code apart is slow.
        return set()
    return {step.argval for step in dis.get_instructions(code) if step.opname == instruction}


def _changes(step: dis.Instruction) -> bool:
    is_method = step.opname in _ATTRIBUTE_LOADS and step.argval in _CHANGERS
    return is_method or step.opname in _ITEM_CHANGES


def _start(step: dis.Instruction) -> object:
    """Where an instruction's expression starts. That of `a[b] = c` is where `a` is loaded."""
    return step.positions and (step.positions.lineno, step.positions.col_offset)
