from collections import Counter
from pathlib import Path

import numba
import numpy as np
import pytest
from llvmlite import ir
from support.runs import bot
from support.tables import stack, sums, table

import ginsim
from ginsim import kit
from ginsim.bots.compiling.policies import policy_of
from ginsim.bots.dependencies import Dependencies
from ginsim.bots.loading import loader
from ginsim.bots.naming import finding
from ginsim.games.gin.state import Ask
from ginsim.strategies import greedy, simple

MINE = "5c 6c 7c 9d 9h 9s Jh Qh 2d Ad"
THEIRS = "2c 4d 6h 8s Tc Qd Ks 3s 5h"


def after_a_turn(held="7d", buried="4s"):
    """I passed, the opponent took As and threw Ks, and I am to draw."""
    engine = stack(table("greedy", "greedy"), MINE, f"{THEIRS} {held}", "As", f"Kh 3c {buried}")
    for answer in (0, 1, kit.parse_card("Ks")):
        engine.step(answer, one_move=True)
    return engine


def test_swapping_hidden_cards_changes_no_sample_and_no_playout():
    def seen(engine):
        view = engine.views[0]
        worlds = [kit.sample(view), kit.sample(view, np.arange(64))] * 10
        playouts = kit.playout_table(view, simple, greedy)
        return [(w, kit.stock(view, w), kit.play_out(playouts, w, False)) for w in worlds]

    assert seen(after_a_turn("7d", "4s")) == seen(after_a_turn("4s", "7d"))


def test_no_timer_is_left_running_in_the_memory_that_a_playout_table_gets():
    view = after_a_turn().views[0]
    size = kit.playout_table(view, simple, greedy).nbytes
    for _ in range(20):
        used = [np.ones(size + 64 * extra, np.uint8) for extra in range(4)]
        del used
        played = kit.playout_table(view, simple, greedy)[1]
        assert not played["seats"]["policy"]["timer"]["credit"].any()


def test_samples_fit_the_view_and_are_uniform():
    view = after_a_turn().views[0]
    held, on_top = Counter(), Counter()
    for _ in range(4_000):
        world = kit.sample(view)
        stock = kit.stock(view, world)
        assert (kit.count(world.opponent), len(stock)) == (10, view.stock_size)
        assert world.opponent + sum(map(kit.mask, stock)) == view.unseen | view.opponent_known
        held.update(kit.cards(world.opponent))
        on_top[stock[0]] += 1
    assert held.pop(kit.parse_card("As")) == 4_000
    # Forty unseen cards, each within four standard errors.
    assert list(held.values()) == pytest.approx([900] * 40, abs=106)
    assert list(on_top.values()) == pytest.approx([100] * 40, abs=40)


def test_weights_favour_cards_and_zero_is_a_last_resort():
    view = after_a_turn().views[0]
    sure, (one, three) = kit.parse("2c 3c 4c 8c 9c Tc Jc Qc"), kit.cards(kit.parse("3h 4h"))
    weights = [1e12 * (sure >> card & 1) for card in range(64)]
    assert kit.sample(view, weights).opponent & sure == sure
    weights[one], weights[three] = 1, 3
    last = Counter(kit.sample(view, weights).opponent & ~sure & view.unseen for _ in range(2_000))
    assert last == pytest.approx({1 << one: 500, 1 << three: 1_500}, abs=80)


def test_a_playout_of_the_true_cards_is_the_real_hand():
    engine, checked = table("greedy", "greedy"), 0
    state = engine.table
    for deal_set in range(40):
        engine.start_game(2 * deal_set)
        state.public.scores[:] = deal_set, 20
        engine.step(one_move=True)
        for _ in range(deal_set % 9):
            engine.step(one_move=True)
        me = state.public.mover
        view, world = engine.views[me], kit.World(state.seats[1 - me].hand, deal_set)
        before = bytes(state)
        playout = kit.play_out(kit.playout_table(view, greedy, greedy), world)
        assert bytes(state) == before
        state.pack[: view.stock_size] = kit.stock(view, world)[::-1]
        engine.step()
        real = view.last_hand
        assert playout[1:] == (real.outcome, real.i_knocked, real.i_won)
        assert playout.points == (real.points if real.i_won else -real.points)
        checked += playout.points != 0
    assert checked > 30


def test_policies_take_parameters_and_start_each_playout_afresh():
    view = after_a_turn().views[0]
    worlds = [kit.sample(view) for _ in range(100)]

    def outcomes(policy, order):
        playouts = kit.playout_table(view, policy, policy)
        return {world: kit.play_out(playouts, world) for world in order}

    assert outcomes(simple, worlds) == outcomes(simple, worlds[::-1])
    assert kit.KNOCK in {playout.outcome for playout in outcomes(simple, worlds).values()}
    waiting = outcomes((simple, simple.Params(knock_at=0)), worlds)
    assert kit.KNOCK not in {playout.outcome for playout in waiting.values()}


def test_compiled_code_seats_a_policy_with_the_same_parameters():
    def seated():
        return (
            policy_of(greedy),
            policy_of((greedy, greedy.Params())),
            policy_of((greedy, greedy.Params(knock_at=9))),
            policy_of((greedy, greedy.Params(9, 7))),
        )

    for players in (seated(), numba.njit(seated)()):
        assert [list(each.ints) for each in players] == [[4, 40], [4, 40], [9, 40], [9, 7]]


def test_a_bots_key_is_the_same_before_and_after_compiling():
    number = ir.IntType(47)
    before = Dependencies([number]).key
    assert str(number) == "i47"  # Which the type then keeps.
    assert Dependencies([number]).key == before


def test_bad_arguments_are_named():
    engine = after_a_turn()
    view = engine.views[0]
    playouts, world = kit.playout_table(view, greedy, greedy), kit.sample(view)
    for call, words in [
        (lambda: kit.sample(view, [1.0] * 52), "each card"),
        (lambda: kit.sample(view, np.full(64, np.nan)), "finite"),
        (lambda: kit.play_out(playouts, world, 7), "True or False"),
        (lambda: kit.play_out(playouts, kit.World(view.hand, 0)), "ten cards"),
        (lambda: kit.playout_table(view, "greedy", greedy), "imported bot"),
        (lambda: kit.playout_table(view, (greedy, simple.Params()), greedy), "its own Params"),
        (lambda: kit.playout_table(view, np, greedy), "has no draw"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            call()
    engine.step(1, one_move=True)
    with pytest.raises(ValueError, match="legal_discards"):
        kit.play_out(kit.playout_table(view, greedy, greedy), world, kit.parse_card("Ks"))
    engine.step()
    with pytest.raises(ValueError, match="hand is over"):
        kit.sample(view)


def test_playouts_leave_the_real_game_as_it_was():
    def plain(view, question):
        return kit.best_discard(view) if question == Ask.DISCARD else question == Ask.KNOCK

    def dreamer(view, question):
        kit.play_out(kit.playout_table(view, greedy, simple), kit.sample(view))
        return plain(view, question)

    assert sums(table(dreamer, "simple"), 1) == sums(table(plain, "simple"), 1)


PLAYS_OUT = """
table = kit.playout_table(view, sibling, (sibling, sibling.Params(0, 0.5)))
return kit.play_out(table, kit.sample(view, np.ones(64)), False).outcome == kit.KNOCK
"""
SIBLING = """
from typing import NamedTuple
class Params(NamedTuple):
    knock_at: int = {}
    spare: float = 0.0
"""


@pytest.mark.slow
def test_an_edit_to_a_compiled_bots_policy_takes_effect():
    searcher = bot("bots/mine.py", "import numpy as np\nimport sibling", knock=PLAYS_OUT)

    def knock_rate(knock_at):
        knock = "return kit.deadwood(view.hand) <= params.knock_at"
        bot("bots/sibling.py", SIBLING.format(knock_at), knock=knock)
        matchup = ginsim.match(searcher, "patient", hands=400, seed=1, jobs=1).summary["matchups"][
            0
        ]
        assert matchup["players"][0]["compiled"]
        return matchup["players"][0]["knock_rate"]["value"]

    assert knock_rate(10) > knock_rate(0) == 0


def test_a_bots_key_covers_a_bundled_policy(monkeypatch):
    def knock(view):
        return kit.playout_table(view, greedy, greedy)

    keys = [Dependencies([knock]).key]
    monkeypatch.setitem(greedy.Params._field_defaults, "knock_at", 5)
    keys.append(Dependencies([knock]).key)
    monkeypatch.setattr(greedy, "danger", lambda card, view: 0)
    assert len({*keys, Dependencies([knock]).key}) == 3


def test_a_policys_illegal_move_is_not_taken_for_the_bots_own():
    broken, *_ = loader.read(Path(bot("broken.py", discard="return 99")).resolve())
    view = after_a_turn().views[0]
    with pytest.raises(ValueError, match="a policy failed"):
        kit.play_out(kit.playout_table(view, broken, greedy), kit.sample(view))


def test_search_is_short_and_beats_its_rollout_policy():
    assert len(Path(finding.bundled(table().game)["search"]).read_text().splitlines()) < 100
    counts = sums(table("search", "greedy"), 400)
    assert counts["players.0.score"] / 2 / counts["games"] > 0.55
