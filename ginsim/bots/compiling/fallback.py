"""Makes in plain Python the decisions on which a strategy's compiled code has tripped.

All that a compiled strategy knows is in its seat. So once what it wrote there during the decision
is undone, plain Python finds the seat as the game so far has left it.
"""

from typing import Any

from ginsim.bots.strategy import Strategy
from ginsim.engine.decisions import MEMORY_SIZE, Memory, Policy, Undo
from ginsim.jit import view_types
from ginsim.jit.calls import by_name
from ginsim.jit.exact.kinds import labelled
from ginsim.jit.kernels import inlined

strategies: dict[int, Strategy] = {}
"""Those that are compiled, by the number that their machine code gives for itself."""


@inlined
def begin(memory: Memory) -> int:
    """Starts a decision, and returns how many random numbers have been used."""
    memory.hand_undo.saved = memory.game_undo.saved = 0
    return memory.stream.used


def _decide(number: int, public_at: int, seat_at: int, question: int, used: int) -> int:
    strategy = strategies[number]
    view = view_types.at(strategy.engine.view_type, public_at, seat_at)
    seat = view._seat
    memory, policy = seat.memory, seat.policy
    memory.stream.used = used
    _undo(memory.hand_memory, memory.hand_undo)
    _undo(memory.game_memory, memory.game_undo)
    policy.handed_over += 1
    arguments: list[Any] = [view]
    if strategy.takes_params(question):
        values = (
            _value(policy, index, param.kind)
            for index, param in enumerate(strategy.params.values())
        )
        arguments.append(strategy.params_type(**dict(zip(strategy.params, values, strict=True))))
    return strategy.engine.questions[question].read(seat, strategy.functions[question](*arguments))


def _value(policy: Policy, index: int, kind: type) -> Any:
    if kind is str:
        return labelled[policy.ints[index]]
    return policy.floats[index] if kind is float else kind(policy.ints[index])


def _undo(memory: list[int], undo: Undo) -> None:
    saved = undo.saved
    for index in range(MEMORY_SIZE if saved else 0):
        if saved >> index & 1:
            memory[index] = undo.values[index]


in_python = by_name(_decide)
"""Plain Python's answer, for a strategy's number, the two records, the question and `begin`."""
