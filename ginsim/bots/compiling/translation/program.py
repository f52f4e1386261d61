"""Translates a function and all that it calls, until the kinds of all their values have settled."""

import sys
from collections.abc import Sequence
from types import FunctionType

from ginsim.bots.compiling.translation.definitions import RefusedError
from ginsim.bots.compiling.translation.instances import Instance, Program
from ginsim.bots.compiling.translation.statements import translate
from ginsim.bots.dependencies import Dependencies
from ginsim.jit.exact.code import Function, Value
from ginsim.jit.exact.images import Images
from ginsim.jit.exact.kinds import Kind, Object

_MOST_ROUNDS = 60
_FRAMES = 10_000
"""The translator goes through a dozen of its own functions for each of a bot's."""


def translated(
    function: FunctionType, kinds: Sequence[Kind], found: Dependencies
) -> tuple[Function, Images]:
    """The code of a function for arguments of these kinds. If it has none, a RefusedError."""
    program, limit = Program(translate, found), sys.getrecursionlimit()
    routine, arguments = program.routine(function), list(map(Value, kinds))
    sys.setrecursionlimit(max(limit, _FRAMES))
    try:
        changes = -1
        while changes != Object.changes:
            changes, program.steps = Object.changes, 0
            program.round += 1
            main = program.instance(routine, arguments, resumes=False)
            if program.is_too_long or program.round > _MOST_ROUNDS:
                raise RefusedError("so much code, which would take minutes", *_place(main))
    finally:
        sys.setrecursionlimit(limit)
    if main.refusal:
        raise RefusedError(main.refusal.what, *_place(main))
    main.code.frees = True
    return main.code, program.images


def _place(main: Instance) -> tuple[str, int]:
    return (main.refusal and main.refusal.place) or ("", 0)
