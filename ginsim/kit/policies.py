"""Seats a bot that a strategy has imported at a playout table, from Python or compiled code."""

from collections.abc import Sequence
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from ginsim.gin.engine import GinEngine
from ginsim.native.calls import link
from ginsim.plugins import compiling
from ginsim.plugins.params import bind
from ginsim.plugins.strategy import Strategy
from ginsim.seating import MAX_PARAMS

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
    if params is None:
        return _with_defaults(strategy)
    if not isinstance(params, strategy.params_type):
        raise TypeError(f"the policy {strategy.name} needs its own Params, not {params!r}")
    return _with_defaults(strategy, False)._replace(**_numbers(params))


@cache
def _compiled(module: ModuleType) -> Strategy:
    strategy = compiling.imported(module, GinEngine)
    if reason := "it is a class" if strategy.cls else compiling.why_not_compiled(strategy):
        raise ValueError(f"the policy {strategy.name} must compile, but {reason}")
    return strategy


@cache
def _with_defaults(strategy: Strategy, needed: bool = True) -> Player:
    values = bind(strategy.name, strategy.params, {}).values() if needed else ()
    questions = sum(1 << code for code in strategy.functions)
    return Player(compiling.address(strategy), questions, **_numbers(tuple(values)))


def _numbers(values: Sequence[float]) -> dict[str, Any]:
    """Each parameter as both kinds of number. The bot's adapter reads the kind that it declares."""
    ints, floats = np.zeros(MAX_PARAMS, np.int64), np.zeros(MAX_PARAMS)
    for index, value in enumerate(values):
        ints[index], floats[index] = value if abs(value) < 1 << 63 else 0, value
    return {"ints": ints, "floats": floats}


@intrinsic  # type: ignore[untyped-decorator]
def _linked(typing_context: Any, module: Any) -> Any:
    strategy = _compiled(module.pymod)
    code = compiling.adapter(strategy).compiled(*compiling.adapter_arguments(strategy))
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
    strategy = _compiled(bot[0].pymod)
    if len(bot) != 2 or bot[1].instance_class is not strategy.params_type:
        return None
    questions = _with_defaults(strategy, False).questions
    return lambda bot: Player(
        _linked(bot[0]),
        questions,
        np.array(_all_as(bot[1], np.int64)),
        np.array(_all_as(bot[1], np.float64)),
    )
