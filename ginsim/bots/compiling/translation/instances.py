"""What the translators of one bot share: each function's instances, and the bot's constants."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NamedTuple

from ginsim.bots.compiling.stand_ins.lists import List
from ginsim.bots.compiling.translation.constants import form_of
from ginsim.bots.compiling.translation.rewrites import rewritten
from ginsim.bots.compiling.translation.routines import Routine
from ginsim.bots.dependencies import Dependencies
from ginsim.jit.exact.borders import Borders
from ginsim.jit.exact.code import Function, Value
from ginsim.jit.exact.images import Images
from ginsim.jit.exact.kinds import Kind, Object

_MOST_STEPS = 100_000


class Refusal(NamedTuple):
    """Something that isn't compiled. It has a place once it has reached a user's own code."""

    what: str
    place: tuple[str, int] | None


@dataclass(eq=False)
class Instance:
    """A routine for arguments of certain kinds. Its notes last from one round to the next."""

    routine: Routine
    arguments: Sequence[Value]
    resumes: bool
    """Whether this is the body of a generator, whose one argument is its frame."""
    code: Function
    round: int = -1
    refusal: Refusal | None = None
    sites: dict[Hashable, Object] = field(default_factory=dict)
    """The kind of the objects that are made at each place."""
    loops: dict[Hashable, dict[str, Kind]] = field(default_factory=dict)
    """The kinds of the variables that each loop changes."""
    doubtful: set[str] = field(default_factory=set)
    """The variables that are read where they may not be set."""


class Root:
    """The class of the one object that holds all that a bot keeps."""


class Program:
    """One bot."""

    def __init__(self, translate: "Callable[[Program, Instance], None]", found: Dependencies):
        self._translate, self.found = translate, found
        self.images, self.borders, self.root = Images(form_of), Borders(List), Object(Root)
        self.open: list[Instance] = []
        self.round = self.steps = 0
        self.made: dict[Hashable, Any] = {}
        """Constants that the translator works out, which must be the same in every round."""
        self._routines: dict[FunctionType, Routine] = {}
        self._instances: dict[Hashable, Instance] = {}

    @property
    def is_too_long(self) -> bool:
        """Whether this round has written more than LLVM could compile in good time."""
        return self.steps > _MOST_STEPS

    def routine(self, function: FunctionType) -> Routine:
        """A function, rewritten."""
        if function not in self._routines:
            self._routines[function] = Routine(rewritten(function), function)
        return self._routines[function]

    def instance(self, routine: Routine, arguments: Sequence[Value], resumes: bool) -> Instance:
        """The translation of a routine in this round. Known arguments are a part of it."""
        key = routine, resumes, *((each.kind, id(each.known)) for each in arguments)
        if key not in self._instances:
            self._instances[key] = Instance(routine, arguments, resumes, Function(routine.name))
        instance = self._instances[key]
        if instance in self.open:
            instance.code.recursive = True
        elif instance.round != self.round:
            instance.round = self.round
            self.open.append(instance)
            self._translate(self, instance)
            self.open.pop()
        return instance
