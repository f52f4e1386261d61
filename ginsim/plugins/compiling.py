"""Compiles a strategy's translated functions, behind a generated adapter."""

import contextlib
import re
import warnings
from functools import cache
from types import ModuleType
from typing import Any

from numba import types
from numba.core.errors import TypingError

from ginsim.engine import Engine
from ginsim.errors import InputError
from ginsim.native import store
from ginsim.native.exact.kinds import REFUSAL
from ginsim.native.jit import Kernel
from ginsim.native.records import numba_type
from ginsim.plugins import fallback, hints
from ginsim.plugins.blame import show_line, where_in_text
from ginsim.plugins.strategy import Strategy
from ginsim.plugins.translation.definitions import RefusedError
from ginsim.plugins.translation.names import is_in_kit, is_named_tuple, is_own
from ginsim.plugins.translation.program import Program

_PARAM_READERS = {
    int: "seat.policy.ints[{}]",
    bool: "seat.policy.ints[{}] != 0",
    float: "seat.policy.floats[{}]",
}
_ADAPTER = """
def decide(public, seat, question):
    used = begin(seat.mind)
    if not seat.policy.retired:
        view, params = View(public, seat), Params({values})
        try:
            {answers}
        except Exception:
            pass
    return in_python(({number}, public, seat, question, used))
"""
_REASON = re.compile(re.escape(REFUSAL).replace(r"\{\}", "(.*?)") + "$", re.M)


@cache
def why_not_compiled(strategy: Strategy) -> str | None:
    """Compiles the strategy if it can, and otherwise says what prevents it."""
    reach = strategy.reach
    if reach.random_at:
        return (
            "it uses a random generator, whose numbers would differ once compiled "
            f"(view.random() and view.random_below() do compile)\n  at {reach.random_at}"
        )
    codes = (function.__code__ for function in reach.functions)
    lines = [(code.co_filename, list(code.co_lines())) for code in codes]
    name = store.digest("refusal", reach.key, lines, strategy.engine, list(strategy.functions))
    if stored := store.read(name):
        return stored.decode()
    try:
        address(strategy)
    except Exception as error:
        why = "\n  ".join([_obstacle(strategy, error), *hints.for_compiling(reach.functions)])
        # Any other error may pass, as a lack of memory does.
        if isinstance(error, TypingError) and reach.complete:
            store.write(name, why.encode())
        return why
    return None


def _obstacle(strategy: Strategy, error: Exception) -> str:
    if isinstance(error, RefusedError):
        return f"ginsim doesn't compile {error}\n  at {show_line(error.file, error.line)}"
    files = {function.__code__.co_filename for function in strategy.reach.functions}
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
    reach = strategy.reach
    if reach.random_at or strategy.cls or not reach.uses_libraries:
        return bool(reach.random_at or reach.uses_libraries)
    try:
        adapter(strategy)
    except (RefusedError, TypeError):
        return True
    return False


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
    reach, engine = strategy.reach, strategy.engine
    if not is_named_tuple(strategy.params_type):
        raise TypeError("its Params replace methods of tuples")
    program, answers = Program(reach.key), []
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
    key = store.digest(engine.game.name, reach.key, answers, values, _policy_keys(strategy))
    number = int(key[:15], 16)
    source = _ADAPTER.format(
        values=", ".join(values),
        answers="\n            ".join(answers),
        number=number,
    )
    exec(source, scope)
    scope["decide"].__qualname__ += f"_{key}"
    fallback.strategies[number] = strategy
    return Kernel(scope["decide"], stored=reach.complete, whole=True)


def _policy_keys(strategy: Strategy) -> list[str]:
    """Makes the adapters of a strategy's policies, whose stored code may need plain Python too."""
    keys = []
    for module in strategy.reach.policies:
        with contextlib.suppress(InputError, RefusedError):
            policy = imported(module, strategy.engine)
            if module not in policy.reach.policies:
                adapter(policy)
                keys.append(policy.reach.key)
    return keys
