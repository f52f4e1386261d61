"""A loaded strategy in either of its two forms, checked against what its game will ask of it."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

from ginsim.bots import tracebacks
from ginsim.bots.declared_params import declared_params
from ginsim.bots.dependencies import Dependencies
from ginsim.bots.naming.params import Value, constructed_with_params
from ginsim.engine.base import Engine
from ginsim.errors import InputError
from ginsim.games.registry import GAMES, engine_of
from ginsim.jit.njit import make_safe
from ginsim.options import spell_pairs


class NoParams(NamedTuple):
    """What the functions of a file without `Params` are given."""


class Strategy:
    """A module's functions, or its class `Strategy`, by the question that each answers."""

    def __init__(self, name: str, module: ModuleType, engine: type[Engine]) -> None:
        self.name, self.module, self.engine = name, module, engine
        self.cls: type | None = self._own_class()
        self.params_type: Any = getattr(module, "Params", getattr(self.cls, "Params", NoParams))
        self.params = declared_params(name, self.params_type, module)
        self.functions: dict[int, Callable[..., Any]] = {
            int(code): function
            for code, question in engine.questions.items()
            if callable(function := getattr(self.cls or module, question.name, None))
        }
        self._check_functions()

    @cached_property
    def dependencies(self) -> Dependencies:
        """All the code and values that the strategy's decisions depend on."""
        dependencies = Dependencies([self.params_type, self.cls, *self.functions.values()])
        for number, dispatcher in enumerate(dependencies.dispatchers):
            make_safe(dispatcher, f"{dependencies.key}_{number}" if dependencies.complete else None)
        return dependencies

    def takes_params(self, code: int) -> bool:
        """Whether a function of the file form is written as `(view, params)`."""
        return code in self._with_params

    @cached_property
    def _with_params(self) -> set[int]:
        return {code for code, function in self.functions.items() if _accepts(function, 2)}

    def check_params(self, values: Mapping[str, Value]) -> None:
        """Refuses what its `Params` refuses, as a dataclass may in `__post_init__`."""
        try:
            self.params_type(**values)
        except Exception as error:
            raise InputError(
                f"{self.name} can't take {spell_pairs(values)}: {tracebacks.describe(error)}"
            ) from None

    def instance(self, values: Mapping[str, Value]) -> Any:
        """A fresh object of the class form."""
        assert self.cls
        if self.params_type is NoParams:
            return self.cls()
        if self._constructed_with_params:
            return self.cls(self.params_type(**values))
        made = self.cls()
        object.__setattr__(made, "params", self.params_type(**values))  # It may be frozen.
        return made

    @cached_property
    def _constructed_with_params(self) -> bool:
        return self.cls is not None and constructed_with_params(self.cls)

    def _own_class(self) -> type | None:
        """The class `Strategy`, unless the file has only imported it to build a bot of its own."""
        cls, home = getattr(self.module, "Strategy", None), self.module.__name__
        if not isinstance(cls, type):
            return None
        if cls.__module__ == home:
            return cls
        own = {k: v for k, v in vars(self.module).items() if getattr(v, "__module__", "") == home}
        if any(question.name in own for question in self.engine.questions.values()):
            return None
        for name, value in own.items():
            if isinstance(value, type) and issubclass(value, cls):
                raise InputError(
                    f"{self.name} imports Strategy and defines {name}, so it is unclear which "
                    f"plays. End the file with: Strategy = {name}"
                )
        return cls

    def _check_functions(self) -> None:
        if missing := self._missing(self.engine):
            title = self.engine.game.title
            for other in GAMES.values():
                if not self._missing(engine_of(other)):
                    raise InputError(
                        f"{self.name} plays {other.title}, not {title}. Pick the game with --rules."
                    )
            holder = "class Strategy of " if self.cls else ""
            raise InputError(
                f"The {holder}strategy {self.name} has no {' or '.join(missing)}, which {title} "
                "needs. `ginsim new NAME` writes a working example."
            )
        for code, function in self.functions.items():
            if not (_accepts(function, 2) or _accepts(function, 1)):
                form = "self, view" if self.cls else "view, params"
                name = self.engine.questions[code].name
                raise InputError(f"{name} in {self.name} must be written as {name}({form}).")

    def _missing(self, engine: type[Engine]) -> list[str]:
        return [
            f"{question.name}()"
            for question in engine.questions.values()
            if question.required and not hasattr(self.cls or self.module, question.name)
        ]


def _accepts(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    return True
