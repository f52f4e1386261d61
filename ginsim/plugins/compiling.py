"""Compiles a strategy's functions, with bounds checks, behind a generated adapter."""

import contextlib
import sys
import warnings
from functools import cache
from types import ModuleType
from typing import Any
from weakref import WeakSet

from numba import types
from numba.extending import register_jitable

from ginsim.engine import Engine
from ginsim.errors import InputError
from ginsim.native import store
from ginsim.native.jit import CALLEE_OPTIONS, Kernel
from ginsim.native.records import numba_type
from ginsim.plugins import hints
from ginsim.plugins.blame import where_in_text
from ginsim.plugins.strategy import Strategy

_PARAM_READERS = {
    int: "seat.policy.ints[{}]",
    bool: "seat.policy.ints[{}] != 0",
    float: "seat.policy.floats[{}]",
}
_registered: WeakSet[Any] = WeakSet()


def why_not_compiled(strategy: Strategy) -> str | None:
    """Compiles the strategy if it can, and otherwise says what prevents it."""
    if strategy.reach.random_at:
        return (
            "it uses a random generator, whose numbers would differ once compiled "
            f"(view.random() and view.random_below() do compile)\n  at {strategy.reach.random_at}"
        )
    try:
        address(strategy)
    except Exception as error:
        files = {function.__code__.co_filename for function in strategy.reach.functions}
        if place := where_in_text(str(error), files):
            why = f"Numba can't compile this line\n  at {place}"
        else:
            why = "Numba can't compile what its functions return, or how they are defined"
        return "\n  ".join([why, *hints.for_compiling(strategy.reach.functions)])
    return None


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
    key = strategy.reach.key
    for function in strategy.reach.functions:
        if function not in _registered:
            _registered.add(function)
            # The linker takes equal names for equal code, and this code has its globals frozen in.
            function.__qualname__ += f"_{key}"
            register_jitable(boundscheck=True, **CALLEE_OPTIONS)(function)

    module = ModuleType(f"ginsim_adapter_{strategy.engine.game.name}_{key}")
    scope = vars(module)
    scope |= {"View": strategy.engine.view_type, "Params": strategy.params_type}
    values = (_PARAM_READERS[p.kind].format(i) for i, p in enumerate(strategy.params.values()))
    lines = [
        "def decide(public, seat, question):",
        "    view = View(public, seat)",
        f"    params = Params({', '.join(values)})",
    ]
    for code, answer in strategy.functions.items():
        scope |= {f"answer_{code}": answer, f"read_{code}": strategy.engine.questions[code].read}
        arguments = "view, params" if strategy.takes_params(code) else "view"
        lines.append(
            f"    if question == {code}: return read_{code}(seat, answer_{code}({arguments}))"
        )
    source = "\n".join([*lines, "    return 0"])
    exec(source, scope)
    scope["decide"].__qualname__ += f"_{store.digest(source, _policy_keys(strategy))}"
    # Stored machine code finds its module by name.
    sys.modules[module.__name__] = module
    return Kernel(scope["decide"], stored=strategy.reach.complete, whole=True)


def _policy_keys(strategy: Strategy) -> list[str]:
    """Makes the adapters of a strategy's policies, whose modules its stored code names too."""
    keys = []
    for module in strategy.reach.policies:
        with contextlib.suppress(InputError):
            policy = imported(module, strategy.engine)
            if module not in policy.reach.policies:
                adapter(policy)
                keys.append(policy.reach.key)
    return keys
