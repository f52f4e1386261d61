"""Seats a bot that a strategy has imported at a playout table, from Python or compiled code."""

from functools import cache, lru_cache
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload
from numpy.typing import NDArray

from ginsim.bots.compiling import compiler
from ginsim.bots.strategy import Strategy
from ginsim.games.gin.engine import GinEngine
from ginsim.jit.calls import all_as, linker
from ginsim.jit.kernels import jitable

Bot = ModuleType | tuple[ModuleType, Any]
"""A bot's module, or that and an instance of its `Params`."""


class CompiledBot(NamedTuple):
    """What goes into a seat's `Policy`."""

    code: int
    questions: int
    ints: NDArray[np.int64]
    floats: NDArray[np.float64]


def policy_of(bot: Bot) -> CompiledBot:
    """The bot, compiled."""
    module, params = bot if isinstance(bot, tuple) and len(bot) == 2 else (bot, None)
    if not isinstance(module, ModuleType):
        raise TypeError(f"a policy is an imported bot, or a pair (bot, its Params), not {bot!r}")
    strategy = _compiled(module)
    if not isinstance(params, strategy.params_type | None):
        raise TypeError(f"the policy {strategy.name} needs its own Params, not {params!r}")
    return _policy(strategy, tuple(params or ()))


@cache
def _compiled(module: ModuleType) -> Strategy:
    strategy = compiler.imported(module, GinEngine)
    if compiler.keeps_state(strategy):
        raise ValueError(
            f"the policy {strategy.name} must be functions that use neither `random` nor a global "
            "that changes"
        )
    if any(param.kind is str for param in strategy.params.values()):
        raise ValueError(f"the policy {strategy.name} can't have a parameter that is a string")
    if reason := compiler.why_not_compiled(strategy):
        raise ValueError(f"the policy {strategy.name} must compile, but {reason}")
    return strategy


@lru_cache(maxsize=64)
def _policy(strategy: Strategy, given: tuple[float, ...]) -> CompiledBot:
    """Each parameter is held as both kinds of number. The adapter reads the kind declared."""
    defaults = [param.default for param in strategy.params.values()][len(given) :]
    values: list[Any] = [*given, *(default for default in defaults if default is not None)]
    if len(values) < len(strategy.params):
        raise ValueError(f"the policy {strategy.name} needs its Params, since some have no default")
    ints = np.array([value if abs(value) < 1 << 63 else 0 for value in values], np.int64)
    questions = sum(1 << code for code in strategy.functions)
    return CompiledBot(compiler.address(strategy), questions, ints, np.array(values, np.float64))


def _machine_code(module: ModuleType) -> Any:
    strategy = _compiled(module)
    return compiler.adapter(strategy).compiled(*compiler.adapter_arguments(strategy))


_linked = linker(_machine_code)


@overload(policy_of, strict=False, inline="always")  # type: ignore[untyped-decorator]
def _policy_while_compiling(bot: Any) -> Any:
    if isinstance(bot, types.Module):
        _, questions, ints, floats = policy_of(bot.pymod)
        return lambda bot: CompiledBot(_linked(bot), questions, ints.copy(), floats.copy())
    strategy, given = _compiled(bot[0].pymod), len(bot[1])
    if len(bot) != 2 or bot[1].instance_class is not strategy.params_type:
        return None
    if not given:
        return lambda bot: policy_of(bot[0])
    # Numba leaves out of a NamedTuple the fields that were left to their defaults.
    _, questions, ints, floats = _policy(strategy, (0,) * given)
    return lambda bot: CompiledBot(
        _linked(bot[0]),
        questions,
        _starting_with(all_as(bot[1], np.int64), ints),
        _starting_with(all_as(bot[1], np.float64), floats),
    )


@jitable
def _starting_with(first: tuple[float, ...], values: NDArray[Any]) -> NDArray[Any]:
    changed = values.copy()
    for index, value in enumerate(first):
        changed[index] = value
    return changed
