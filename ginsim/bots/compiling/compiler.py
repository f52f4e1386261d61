"""Compiles a strategy, behind an adapter that the engine calls."""

import contextlib
import dataclasses
import warnings
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from numba import types

from ginsim.bots.bytecode import nested
from ginsim.bots.compiling import fallback
from ginsim.bots.compiling.translation.definitions import RefusedError
from ginsim.bots.naming.params import Value
from ginsim.bots.strategy import Strategy
from ginsim.bots.tracebacks import show_line
from ginsim.engine.base import Engine
from ginsim.engine.decisions import NEW_GAME
from ginsim.errors import InputError, InternalError
from ginsim.jit import disk_cache
from ginsim.jit.exact import heap
from ginsim.jit.exact.kinds import Kind, label
from ginsim.jit.exact.lowering import entrance
from ginsim.jit.kernels import Kernel
from ginsim.jit.records import numba_type

_ENTER = f"enter(seat.policy, question == {NEW_GAME}, View(public, seat), seat, question)"
_KEEPING = f"""
def decide(public, seat, question):
    return {_ENTER}
"""
_HANDING_OVER = f"""
def decide(public, seat, question):
    used = begin(seat.memory)
    try:
        return {_ENTER}
    except Exception:
        pass
    return in_python((NUMBER, public, seat, question, used))
"""

_MOST_TEXTS = 100

_heaps: WeakKeyDictionary[Engine, dict[int, object]] = WeakKeyDictionary()
"""Keeps alive the heap of each player that has its own."""


@cache
def why_not_compiled(strategy: Strategy) -> str | None:
    """Compiles the strategy if it can, and otherwise says what prevents it."""
    name = _verdict_name(strategy)
    if stored := disk_cache.read(name):
        return stored.decode()
    why = ""
    try:
        address(strategy)
    except RefusedError as error:
        why = f"ginsim doesn't compile {error}"
        why += f"\n  at {show_line(error.file, error.line)}" if error.file else ""
    except (Exception, InternalError) as error:
        said = f"{type(error).__name__}: {error}".splitlines()[0]
        return f"ginsim's compiler failed, through no fault of the strategy ({said})"
    if strategy.dependencies.complete:
        disk_cache.write(name, why.encode())
    return why or None


def keeps_state(strategy: Strategy) -> bool:
    """Whether its machine code knows more than its seat holds.

    Plain Python then can't take over within a game, so a trip is a TripError in play.
    """
    found, params = strategy.dependencies, strategy.params_type
    changes_params = dataclasses.is_dataclass(params) and not params.__dataclass_params__.frozen  # type: ignore[union-attr]
    return bool(strategy.cls or found.random_at or found.rebound or found.changed or changes_params)


def seat(engine: Engine, player: int, strategy: Strategy, params: Mapping[str, Value]) -> None:
    """Lets the strategy's machine code play at `player`."""
    policy = engine.table.seats[player].policy
    try:
        policy.code = address(strategy, _new_texts(strategy, params))
    except RefusedError:
        policy.code = address(strategy)  # This trips on a text that it doesn't know.
    policy.questions = sum(1 << code for code in strategy.functions)
    if keeps_state(strategy):
        _heaps.setdefault(engine, {})[player] = own = heap.new()
        policy.heap, policy.questions = own.ctypes.data, policy.questions | 1 << NEW_GAME
    for index, (key, param) in enumerate(strategy.params.items()):
        value = label(params[key]) if param.kind is str else params[key]
        (policy.floats if param.kind is float else policy.ints)[index] = value


def _new_texts(strategy: Strategy, params: Mapping[str, Value]) -> tuple[str, ...]:
    """Machine code knows a string only as one of its constants, so these need code of their own."""
    given = {value for value in params.values() if isinstance(value, str)}
    return tuple(sorted(given - set(_usual_texts(strategy)))) if given else ()


def _usual_texts(strategy: Strategy) -> list[str]:
    """The values that its string parameters are likely to have."""
    declared = [each for p in strategy.params.values() for each in (p.default, *p.choices)]
    written = sorted(strategy.dependencies.texts, key=lambda text: (len(text), text))
    free = any(param.kind is str and not param.choices for param in strategy.params.values())
    return [each for each in declared if isinstance(each, str)] + written[: _MOST_TEXTS * free]


def is_stored(strategy: Strategy) -> bool:
    """Whether an earlier run has left its machine code, or the reason why it has none."""
    return disk_cache.read(_verdict_name(strategy)) is not None


def seconds_to_compile(strategy: Strategy) -> float:
    """About how long compiling and its first audit take, if nothing is stored.

    The figures lie a little above most of those for the bots of benchmarks/bots/.
    """
    found = strategy.dependencies
    size = sum(len(code.co_code) for each in found.functions for code in nested(each.__code__))
    return 1.8 + size / 6_000 + ("numpy" in found.libraries)


def _verdict_name(strategy: Strategy) -> str:
    key = strategy.dependencies.key
    return disk_cache.digest("verdict", key, strategy.engine, list(strategy.functions))


def address(strategy: Strategy, texts: tuple[str, ...] = ()) -> int:
    """Where the strategy's machine code starts."""
    with warnings.catch_warnings(action="ignore"):
        return adapter(strategy, texts).address(*adapter_arguments(strategy))


def adapter_arguments(strategy: Strategy) -> tuple[Any, ...]:
    """The types that the engine passes: the public record, the seat and the question."""
    return *map(numba_type, strategy.engine.view_type.__annotations__.values()), types.int64


@cache
def imported(module: ModuleType, engine: type[Engine]) -> Strategy:
    """A strategy that another has imported."""
    return Strategy(module.__name__.rpartition(".")[2], module, engine)


def adapter(strategy: Strategy, texts: tuple[str, ...] = ()) -> Kernel:
    """The function that the engine calls. `texts` are unusual values of string parameters."""
    return _adapter(strategy, texts)


@cache
def _adapter(strategy: Strategy, texts: tuple[str, ...]) -> Kernel:
    dependencies, engine, keeps = strategy.dependencies, strategy.engine, keeps_state(strategy)

    def translate(kinds: list[Kind]) -> Any:
        from ginsim.bots.compiling import questions  # Stored code needs none of the translator.

        return questions.translated_for(strategy, kinds, keeps, [*_usual_texts(strategy), *texts])

    shape = [(code, strategy.takes_params(code)) for code in strategy.functions]
    key = disk_cache.digest(
        engine.game.name, dependencies.key, shape, texts, _policy_keys(strategy)
    )
    scope: dict[str, Any] = vars(fallback) | {"View": engine.view_type, "__name__": __name__}
    scope |= {"enter": entrance(translate, keeps), "NUMBER": (number := int(key[:15], 16))}
    exec(_KEEPING if keeps else _HANDING_OVER, scope)
    scope["decide"].__qualname__ += f"_{key}"
    fallback.strategies[number] = strategy
    return Kernel(scope["decide"], stored=dependencies.complete, whole=True)


def _policy_keys(strategy: Strategy) -> list[str]:
    """Makes the adapters of a strategy's policies, whose stored code may need plain Python too."""
    keys = []
    for module in strategy.dependencies.policies:
        with contextlib.suppress(InputError):
            policy = imported(module, strategy.engine)
            if module not in policy.dependencies.policies:
                adapter(policy)
                keys.append(policy.dependencies.key)
    return keys
