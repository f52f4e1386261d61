"""Seats a bot that a strategy has imported at a playout table, from Python or compiled code."""

from functools import cache, lru_cache
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from ginsim.bots.compiling import compiler
from ginsim.bots.strategy import Strategy
from ginsim.games.gin.engine import GinEngine
from ginsim.jit.calls import link
from ginsim.jit.kernels import jitable

Bot = ModuleType | tuple[ModuleType, Any]
"""A bot's module, or that and an instance of its `Params`."""


class Player(NamedTuple):
    """What goes into a seat's `Policy`."""

    code: int
    questions: int
    ints: NDArray[np.int64]
    floats: NDArray[np.float64]


def player(bot: Bot) -> Player:
    """The bot, compiled."""
    module, params = bot if isinstance(bot, tuple) and len(bot) == 2 else (bot, None)
    if not isinstance(module, ModuleType):
        raise TypeError(f"a policy is an imported bot, or a pair (bot, its Params), not {bot!r}")
    strategy = _compiled(module)
    if not isinstance(params, strategy.params_type | None):
        raise TypeError(f"the policy {strategy.name} needs its own Params, not {params!r}")
    return _player(strategy, tuple(params or ()))


@cache
def _compiled(module: ModuleType) -> Strategy:
    strategy = compiler.imported(module, GinEngine)
    if reason := "it is a class" if strategy.cls else compiler.why_not_compiled(strategy):
        raise ValueError(f"the policy {strategy.name} must compile, but {reason}")
    return strategy


@lru_cache(maxsize=64)
def _player(strategy: Strategy, given: tuple[float, ...]) -> Player:
    """Each parameter is held as both kinds of number. The adapter reads the kind declared."""
    defaults = [param.default for param in strategy.params.values()][len(given) :]
    values = [*given, *(default for default in defaults if default is not None)]
    if len(values) < len(strategy.params):
        raise ValueError(f"the policy {strategy.name} needs its Params, since some have no default")
    ints = np.array([value if abs(value) < 1 << 63 else 0 for value in values], np.int64)
    questions = sum(1 << code for code in strategy.functions)
    return Player(compiler.address(strategy), questions, ints, np.array(values, np.float64))


@intrinsic  # type: ignore[untyped-decorator]
def _linked(typing_context: Any, module: Any) -> Any:
    strategy = _compiled(module.pymod)
    code = compiler.adapter(strategy).compiled(*compiler.adapter_arguments(strategy))
    return types.int64(module), lambda context, builder, *_: link(context, builder, code)


@intrinsic  # type: ignore[untyped-decorator]
def _all_as(typing_context: Any, values: Any, number: Any) -> Any:
    alike = types.UniTuple(number.instance_type, len(values))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        given = zip(cgutils.unpack_tuple(builder, args[0]), values, strict=True)
        cast = [context.cast(builder, value, kind, alike.dtype) for value, kind in given]
        return context.make_tuple(builder, alike, cast)

    return alike(values, number), emit


@overload(player, strict=False, inline="always")  # type: ignore[untyped-decorator]
def _player_while_compiling(bot: Any) -> Any:
    if isinstance(bot, types.Module):
        _, questions, ints, floats = player(bot.pymod)
        return lambda bot: Player(_linked(bot), questions, ints.copy(), floats.copy())
    strategy, given = _compiled(bot[0].pymod), len(bot[1])
    if len(bot) != 2 or bot[1].instance_class is not strategy.params_type:
        return None
    if not given:
        return lambda bot: player(bot[0])
    # Numba leaves out of a NamedTuple the fields that were left to their defaults.
    _, questions, ints, floats = _player(strategy, (0,) * given)
    return lambda bot: Player(
        _linked(bot[0]),
        questions,
        _starting_with(_all_as(bot[1], np.int64), ints),
        _starting_with(_all_as(bot[1], np.float64), floats),
    )


@jitable
def _starting_with(first: tuple[float, ...], values: NDArray[Any]) -> NDArray[Any]:
    changed = values.copy()
    for index, value in enumerate(first):
        changed[index] = value
    return changed
