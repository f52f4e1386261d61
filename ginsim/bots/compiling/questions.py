"""Writes the one function that puts any of a game's questions to a strategy, and translates it."""

from typing import Any

from ginsim.bots.compiling.stand_ins import primitives, seats
from ginsim.bots.compiling.translation.definitions import RefusedError, written
from ginsim.bots.compiling.translation.program import translated
from ginsim.bots.naming.params import constructed_with_params
from ginsim.bots.strategy import NoParams, Strategy
from ginsim.engine.decisions import NEW_GAME
from ginsim.jit.exact.code import Function
from ginsim.jit.exact.images import Images
from ginsim.jit.exact.kinds import Kind

_READERS = {
    int: "seat.policy.ints[{0}]",
    bool: "seat.policy.ints[{0}] != 0",
    float: "seat.policy.floats[{0}]",
    str: "text_with(seat.policy.ints[{0}], texts_{0})",
}


def translated_for(
    strategy: Strategy, kinds: list[Kind], keeps: bool, texts: list[str]
) -> tuple[Function, Images]:
    """The code that answers, given a view, its seat and a question. `texts` are for parameters."""
    found = strategy.dependencies
    if found.random_at and found.dispatchers:
        raise RefusedError("a strategy that has both random numbers and @njit functions", "", 0)
    scope: dict[str, Any] = {"root": primitives.root, "text_with": seats.text_with}
    scope |= {"Params": strategy.params_type, "Strategy": strategy.cls, "as_melds": seats.as_melds}
    values = []
    for index, (name, param) in enumerate(strategy.params.items()):
        values.append(f"{name}={_READERS[param.kind].format(index)}")
        scope[f"texts_{index}"] = param.choices or (*dict.fromkeys(texts), "")
    params, lines = f"Params({', '.join(values)})", ["root(True)"]
    if keeps:
        start = ["root(True)", "root().key = seat.memory.stream.key", *_start(strategy, params)]
        # Plain Python too looks the methods up only once.
        names = [strategy.engine.questions[code].name for code in strategy.functions]
        start += [f"root().{name} = root().bot.{name}" for name in names if strategy.cls]
        params, lines = "root().params", [f"if question == {NEW_GAME}: {'; '.join(start)}"]
    for code, function in strategy.functions.items():
        question = strategy.engine.questions[code]
        answer = (
            f"answer_{code}(view, {params})"
            if strategy.takes_params(code)
            else f"answer_{code}(view)"
        )
        answer = f"root().{question.name}(view)" if strategy.cls else answer
        answer = answer if question.read in seats.READERS else f"as_melds({answer})"
        scope[f"answer_{code}"] = function
        scope[f"read_{code}"] = seats.READERS.get(question.read) or primitives.of_numba(
            question.read
        )
        lines.append(f"if question == {code}: return read_{code}(seat, {answer})")
    text = "\n    ".join(["def answer(view, seat, question):", *lines, "return 0"])
    return translated(written(text, scope), kinds, found)


def _start(strategy: Strategy, params: str) -> list[str]:
    """What `Strategy.instance` does."""
    if not strategy.cls:
        return [f"root().params = {params}"]
    if strategy.params_type is NoParams:
        return ["root().bot = Strategy()"]
    if constructed_with_params(strategy.cls):
        return [f"root().bot = Strategy({params})"]
    return ["root().bot = Strategy()", f"object.__setattr__(root().bot, 'params', {params})"]
