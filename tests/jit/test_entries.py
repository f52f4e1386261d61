"""Plain Python enters the machine code of the kit and the views directly."""

import copy
import inspect
import sys

import numpy as np
import pytest
from support.tables import table

from ginsim import kit
from ginsim.bots.loading import loader
from ginsim.bots.naming import finding
from ginsim.bots.naming.params import bind
from ginsim.bots.seating import seats
from ginsim.bots.strategy import Strategy
from ginsim.games.registry import engine_of, resolve
from ginsim.jit.kernels import behind
from ginsim.kit import rummy


def python_calls(action):
    """The names of the Python functions that an action runs, besides itself."""
    names = []
    sys.setprofile(lambda frame, event, _: event == "call" and names.append(frame.f_code.co_name))
    try:
        action()
    finally:
        sys.setprofile(None)
    return names[1:]


def test_a_call_with_ints_runs_no_python():
    view, card = table().views[0], np.int8(3)

    def action():
        return kit.cards(7), kit.deadwood(view.hand), kit.has(7, card)

    before = hash(kit.has)
    assert {str(action()) for _ in range(2_100)} == {"([0, 1, 2], 0, False)"}
    assert python_calls(action) == []
    assert hash(kit.has) == before


def test_a_view_of_another_kind_is_not_read_as_memory():
    with pytest.raises(AttributeError, match="layout"):
        rummy.best_discard(table().views[0])
    with pytest.raises(AttributeError):
        kit.best_discard(kit.View.__new__(kit.View))


def test_a_copy_of_a_view_reads_its_own_records():
    engine = table()
    engine.table.seats[0].hand = 7
    copied = copy.deepcopy(engine.views[0])
    engine.table.seats[0].hand = 1
    assert {copied.hand for _ in range(2_100)} == {7}


def test_results_leak_no_memory():
    engine = table("simple", "simple")
    engine.start_game(0)
    engine.step()
    view = engine.views[0]

    def blocks():
        for _ in range(3_000):
            assert view.moves and view.last_move and kit.cards(view.hand)
        return sys.getallocatedblocks()

    assert -blocks() + blocks() < 100


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["standard", "rum500"])
def test_each_member_of_a_view_gives_what_its_python_does(preset):
    game, rules = resolve(preset, {})
    engine = engine_of(game)(rules, 2, 1, False)
    greedy = Strategy("greedy", loader.read(finding.bundled(game)["greedy"])[0], type(engine))
    for player in range(2):
        seats.seat(engine, player, greedy, bind("greedy", greedy.params, {}), False)
    engine.start_game(0)
    engine.step()
    for _ in range(9):
        engine.step(one_move=True)
    view = engine.views[0]
    arguments = {"player": [1], "pick_up": [view.pile[0]], "random_below": [9]}
    for name, member in inspect.getmembers(type(view)):
        if name[0] != "_" and name not in view._live:
            call, given = getattr(member, "fget", member), [view, *arguments.get(name, [])]
            for _ in range(2_001):
                call(*given)
            found = []
            for function in call, behind(call):
                view._seat.memory.stream.used = 0
                found.append(repr(function(*given)))
            assert found[0] == found[1], name
            assert behind(call).__name__ not in python_calls(lambda: call(*given))  # noqa: B023
