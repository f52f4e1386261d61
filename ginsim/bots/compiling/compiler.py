"""Compiles a strategy's translated functions, behind a generated adapter."""

import contextlib
import re
import warnings
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any

from numba import TypingError, UnsupportedBytecodeError, UnsupportedError, types

from ginsim.bots.compiling import fallback, hints
from ginsim.bots.compiling.translation.definitions import RefusedError
from ginsim.bots.compiling.translation.names import is_in_kit, is_named_tuple, is_own
from ginsim.bots.compiling.translation.program import Program
from ginsim.bots.naming.params import Value
from ginsim.bots.strategy import Strategy
from ginsim.bots.tracebacks import show_line, where_in_text
from ginsim.engine.base import Engine
from ginsim.errors import InputError, InternalError
from ginsim.jit import disk_cache
from ginsim.jit.exact.kinds import REFUSAL
from ginsim.jit.kernels import Kernel
from ginsim.jit.records import numba_type

_PARAM_READERS = {
    int: "seat.policy.ints[{}]",
    bool: "seat.policy.ints[{}] != 0",
    float: "seat.policy.floats[{}]",
}
_ADAPTER = """
def decide(public, seat, question):
    used = begin(seat.memory)
    if not seat.policy.retired:
        view, params = View(public, seat), Params({values})
        try:
            {answers}
        except Exception:
            pass
    return in_python(({number}, public, seat, question, used))
"""
_UNSUPPORTED = RefusedError, UnsupportedError, UnsupportedBytecodeError
_THE_STRATEGYS = *_UNSUPPORTED, TypingError, TypeError, ValueError
"""What a strategy's own code can bring about while it is compiled."""
_REASON = re.compile(re.escape(REFUSAL).replace(r"\{\}", "(.*?)") + "$", re.M)


@cache
def why_not_compiled(strategy: Strategy) -> str | None:
    """Compiles the strategy if it can, and otherwise says what prevents it."""
    dependencies = strategy.dependencies
    if dependencies.random_at:
        return (
            "it uses a random generator, whose numbers would differ once compiled "
            f"(view.random() and view.random_below() do compile)\n  at {dependencies.random_at}"
        )
    if strategy.cls:
        return "it is a class"
    name = _verdict_name(strategy)
    if stored := disk_cache.read(name):
        return stored.decode()
    try:
        address(strategy)
    except _THE_STRATEGYS as error:
        why = "\n  ".join(
            [_obstacle(strategy, error), *hints.for_compiling(dependencies.functions)]
        )
        if isinstance(error, TypingError) and dependencies.complete:
            disk_cache.write(name, why.encode())
        return why
    except (Exception, InternalError) as error:
        said = f"{type(error).__name__}: {error}".splitlines()[0]
        return f"ginsim's compiler failed, through no fault of the strategy ({said})"
    if dependencies.complete:
        disk_cache.write(name, b"")
    return None


def _obstacle(strategy: Strategy, error: Exception) -> str:
    if isinstance(error, RefusedError):
        return f"ginsim doesn't compile {error}\n  at {show_line(error.file, error.line)}"
    files = {function.__code__.co_filename for function in strategy.dependencies.functions}
    place, reason = where_in_text(str(error), files), _REASON.search(str(error))
    if reason:
        why = f"ginsim doesn't compile {reason[1]}"
    elif place:
        why = "Numba can't compile this line"
    else:
        why = "Numba can't compile what its functions return, or how they are defined"
    return f"{why}\n  at {place}" if place else why


def draws_random_numbers(strategy: Strategy) -> bool:
    """Whether it might draw on Python's or NumPy's global generator, compiled or not."""
    dependencies = strategy.dependencies
    if dependencies.random_at or strategy.cls or not dependencies.uses_libraries:
        return bool(dependencies.random_at or dependencies.uses_libraries)
    try:
        adapter(strategy)
    except (RefusedError, TypeError):
        return True
    return False


def keeps_state(strategy: Strategy) -> bool:
    """Whether its machine code knows more than its seat holds.

    Plain Python then can't take over within a game, so a trip is a TripError in play.
    """
    return bool(strategy.cls or strategy.dependencies.random_at)


def seat(engine: Engine, player: int, strategy: Strategy, params: Mapping[str, Value]) -> None:
    """Lets the strategy's machine code play at `player`."""
    policy = engine.table.seats[player].policy
    policy.code = address(strategy)
    policy.questions = sum(1 << code for code in strategy.functions)
    for index, (key, param) in enumerate(strategy.params.items()):
        (policy.floats if param.kind is float else policy.ints)[index] = params[key]


def is_stored(strategy: Strategy) -> bool:
    """Whether an earlier run has left its machine code, or the reason why it has none."""
    return disk_cache.read(_verdict_name(strategy)) is not None


def seconds_to_compile(strategy: Strategy) -> float:
    """About how long `why_not_compiled` will take, if nothing is stored."""
    return 1.5


def _verdict_name(strategy: Strategy) -> str:
    dependencies = strategy.dependencies
    codes = (function.__code__ for function in dependencies.functions)
    lines = [(code.co_filename, list(code.co_lines())) for code in codes]
    return disk_cache.digest(
        "verdict", dependencies.key, lines, strategy.engine, list(strategy.functions)
    )


def address(strategy: Strategy) -> int:
    """Where the strategy's machine code starts."""
    with warnings.catch_warnings(action="ignore"):
        return adapter(strategy).address(*adapter_arguments(strategy))


def adapter_arguments(strategy: Strategy) -> tuple[Any, ...]:
    """The types that the engine passes: the public record, the seat and the question."""
    return *map(numba_type, strategy.engine.view_type.__annotations__.values()), types.int64


@cache
def imported(module: ModuleType, engine: type[Engine]) -> Strategy:
    """A strategy that another has imported."""
    return Strategy(module.__name__.rpartition(".")[2], module, engine)


@cache
def adapter(strategy: Strategy) -> Kernel:
    """The function that the engine calls, which puts each question to the strategy."""
    dependencies, engine = strategy.dependencies, strategy.engine
    if any(param.kind is str for param in strategy.params.values()):
        raise TypeError("it has a parameter that is a string")
    if not is_named_tuple(strategy.params_type):
        raise TypeError("its Params replace methods of tuples")
    program, answers = Program(dependencies.key), []
    scope: dict[str, Any] = vars(fallback) | {"View": engine.view_type}
    scope |= {"Params": strategy.params_type, "__name__": __name__}
    for code, function in strategy.functions.items():
        if not (is_own(function) or is_in_kit(function)):
            raise TypeError(f"{function!r} is no plain function")
        answer = program.translate(function) if is_own(function) else function
        scope |= {f"answer_{code}": answer, f"read_{code}": engine.questions[code].read}
        arguments = "view, params" if strategy.takes_params(code) else "view"
        answers.append(
            f"if question == {code}: return read_{code}(seat, answer_{code}({arguments}))"
        )
    values = [_PARAM_READERS[p.kind].format(i) for i, p in enumerate(strategy.params.values())]
    key = disk_cache.digest(
        engine.game.name, dependencies.key, answers, values, _policy_keys(strategy)
    )
    number = int(key[:15], 16)
    source = _ADAPTER.format(
        values=", ".join(values),
        answers="\n            ".join(answers),
        number=number,
    )
    exec(source, scope)
    scope["decide"].__qualname__ += f"_{key}"
    fallback.strategies[number] = strategy
    return Kernel(scope["decide"], stored=dependencies.complete, whole=True)


def _policy_keys(strategy: Strategy) -> list[str]:
    """Makes the adapters of a strategy's policies, whose stored code may need plain Python too."""
    keys = []
    for module in strategy.dependencies.policies:
        with contextlib.suppress(InputError, RefusedError):
            policy = imported(module, strategy.engine)
            if module not in policy.dependencies.policies:
                adapter(policy)
                keys.append(policy.dependencies.key)
    return keys
