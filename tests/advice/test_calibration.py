"""The predicted chance of an undercut, against what became of real knocks."""

from collections import defaultdict
from statistics import fmean

import pytest
from support.tables import table

from ginsim import kit
from ginsim.advice.adviser import Adviser, Pair
from ginsim.advice.messages import Typed
from ginsim.advice.query import DEFAULT_POLICY
from ginsim.games.gin.rules import GinRules
from ginsim.games.gin.state import Phase
from ginsim.running.executors.local import Local
from ginsim.running.notices import Notices

pytestmark = pytest.mark.slow


def as_typed(view):
    """A discard decision as a person would type it, with none of the hand's history."""
    return Typed(
        hand=kit.show(view.hand),
        upcard="",
        pile=" ".join(map(kit.show_card, view.pile)),
        opponent_has=kit.show(view.opponent_known),
        taken=kit.show(view.hand & ~view.legal_discards),
        first_upcard="",
        score=(view.score, view.opponent_score),
        dealer=view.i_dealt,
    )


def knocks(name, seed):
    """Each knock of endless self-play: its third of the stock, position, discard and fate."""
    engine = table(name, name, seed=seed)
    state, public = engine.table, engine.table.public
    for deal_set in range(10**9):
        engine.start_game(2 * deal_set)
        while not state.game_over:
            engine.step(one_move=True)
            while public.phase != Phase.OVER:
                view = engine.views[public.mover]
                if public.phase == Phase.DISCARD and kit.deadwood(view.hand) <= 20:
                    typed = as_typed(view)
                engine.step(one_move=True)
            if view.last_hand.outcome in (kit.KNOCK, kit.UNDERCUT):
                third = min((31 - view.stock_size) // 10, 2)
                yield third, typed, view.upcard, view.last_hand.outcome == kit.UNDERCUT


def calibration(name, each, samples, seed):
    """For each third: the mean predicted chance and the true share, over `each` knocks."""
    found, rules = defaultdict(list), GinRules()
    with Local(1, 30, lambda: None) as executor:
        adviser = Adviser(executor, rules, Notices())
        bots = Pair(*[adviser.load(name, {})] * 2)
        for number, (third, typed, card, undercut) in enumerate(knocks(name, seed)):
            if len(found[third]) < each:
                advice = adviser.weigh(adviser.read(typed), bots, bots, number, samples)
                chances = {move["move"]: move["undercut"]["value"] for move in advice["moves"]}
                found[third].append((chances[f"discard {kit.show_card(card)}, knock"], undercut))
            if min(len(found[third]) for third in range(3)) == each:
                return [tuple(map(fmean, zip(*found[third], strict=True))) for third in range(3)]
    raise AssertionError


@pytest.mark.parametrize(("name", "late"), [(DEFAULT_POLICY, 0.15), ("greedy", 0.3)])
def test_the_chance_of_an_undercut_is_right_in_each_third_of_the_hand(name, late):
    thirds = calibration(name, each=700, samples=6, seed=1)
    for predicted, happened in thirds:
        assert predicted == pytest.approx(happened, abs=0.05)
    assert thirds[2][1] > late, "late knocks are far from safe, as uniform samples would have it"
