import numpy as np
import pytest
from support.tables import table

from ginsim.games.gin.dealing import close_hand
from ginsim.games.gin.rules import Outcome
from ginsim.jit.kernels import Kernel

CLOSE_HAND = Kernel(close_hand, stored=False)


def game_of(hands, **rules):
    """Puts hands, each a winner and points, on the score sheet. Also gives each one's dealer."""
    engine = table(**rules)
    state, dealers = engine.table, []
    engine.start_game(0)
    for winner, points, *outcome in hands:
        assert not state.game_over
        result = state.public.result
        result.winner, result.points = winner, points
        result.outcome = outcome[0] if outcome else Outcome.KNOCK
        dealers.append(state.public.dealer)
        CLOSE_HAND(state)
    assert state.game_over
    return (state.game.total[:2], state.game.reached_target, state.game.winner), dealers


DEAD = (-1, 0, Outcome.DEAD)
OVERTAKEN = [(0, 52), *[(1, 13)] * 7, (0, 52)]
SHUTOUT = [(0, 30), DEAD, (0, 30), (0, 30), (0, 20)]


def test_the_higher_grand_total_wins():
    assert game_of(OVERTAKEN)[0] == ([254, 266], 0, 1)
    assert game_of(OVERTAKEN, winner="first_to_target")[0] == ([254, 266], 0, 0)


def test_a_tie_goes_to_whoever_reached_the_target():
    assert game_of([*[(0, 13)] * 6, (0, 1), (1, 52), (1, 52)])[0] == ([254, 254], 1, 1)


@pytest.mark.parametrize(("rules", "total"), [("standard", 420), ("classic", 390), ("eaai", 110)])
def test_a_shutout_survives_a_dead_hand(rules, total):
    assert game_of(SHUTOUT, rules=rules)[0] == ([total, 0], 0, 0)


def test_a_knock_for_nothing_gets_no_box_and_spoils_no_shutout():
    assert game_of([(1, 0), (0, 100)], undercut_on_tie=False)[0] == ([325, 0], 0, 0)


def test_a_game_that_ends_on_an_undercut_gives_the_defender_the_bonus():
    engine = table("simple", "patient")
    batch = engine.play(engine.new_buffers(), range(200))
    last = batch.hands[np.cumsum(batch.games["hands"]) - 1]
    games = batch.games[last["outcome"] == Outcome.UNDERCUT]
    assert len(games) > 50
    assert (games["reached_target"] == 1).all()
    assert (games["total"][:, 1] >= games["points"][:, 1] + 100 + 25).all()


@pytest.mark.parametrize(
    ("rule", "dealers"),
    [("alternate", [0, 1, 1, 0, 1]), ("loser", [0, 1, 1, 1, 0]), ("winner", [0, 0, 0, 0, 1])],
)
def test_who_deals_next(rule, dealers):
    assert game_of([(0, 5), DEAD, (0, 5), (1, 5), (1, 99)], next_dealer=rule)[1] == dealers


def test_a_single_hand_has_no_bonuses():
    assert game_of([(1, 120)], single_hand=True)[0] == ([0, 120], -1, 1)
    assert game_of([DEAD], single_hand=True)[0] == ([0, 0], -1, -1)
