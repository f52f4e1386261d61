"""The champion's strength, its sense of the score and the rules, and the parts that it rests on."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from support.tables import bundled, stack, sums, table

from ginsim import kit
from ginsim.games.gin.state import Phase

NEARLY_GIN = "2c 3c 4c 6d 7d 8d 9h Th Jh Ks"
SCATTERED = "Ac 7c 9c Qc 2d Qd 4h Kh 6s 8s"


def part(name):
    return import_module(f"{bundled('champion').module.__package__}._champion_{name}")


def stakes(scores=(0, 0), boxes=(0, 0), upcard="3h", for_game=True, **rules):
    """Each ending's worth to the first player, by (side, outcome, margin)."""
    engine = stack(table(**rules), NEARLY_GIN, SCATTERED, upcard)
    engine.table.public.scores[:], engine.table.public.boxes[:] = scores, boxes
    endings = part("stakes").ENDINGS
    worth = np.zeros(len(endings))
    part("stakes").set_stakes(engine.views[0], worth, for_game)
    return dict(zip(endings.tolist(), worth, strict=True))


@pytest.mark.parametrize(
    ("rules", "rival", "floor"),
    [("eaai", "marjj", 0.69), ("eaai", "greedy", 0.8), ("oklahoma", "patient", 0.75)],
)
def test_strength_floor(rules, rival, floor):
    counts = sums(table("champion", rival, rules=rules, seed=2027), 250)
    assert counts["players.0.score"] / (2 * counts["games"]) > floor


def test_it_plays_single_hands_for_points():
    counts = sums(table("champion", "simple", single_hand=True), 1000)
    assert counts["players.0.margin"] / counts["hands"] > 5


def test_its_weights_are_small():
    weights = Path(bundled("champion").module.__file__).with_suffix(".npz")
    assert weights.stat().st_size < 1_000_000


@pytest.mark.parametrize(("score", "knocks"), [(0, False), (99, True)])
def test_it_waits_for_gin_unless_any_win_takes_the_game(score, knocks):
    engine = stack(table("champion", "patient", rules="eaai"), NEARLY_GIN, SCATTERED, "Kd", "As")
    engine.table.public.scores[0] = score
    engine.table.public.turn = 5
    for answer in (0, 0, kit.parse_card("Ks")):
        engine.step(answer, one_move=True)
    assert engine.step(one_move=True) == knocks


def test_it_decides_the_same_without_the_plan_in_its_memory():
    engine, knocks = table("champion", "champion"), 0
    champion, public = bundled("champion").module, engine.table.public
    for deal_set in range(12):
        engine.start_game(2 * deal_set)
        engine.step(one_move=True)
        while public.phase != Phase.OVER:
            view = engine.views[public.mover]
            # After a take the plan is older than the take, and may differ by a hair.
            if public.phase == Phase.KNOCK and not public.just_taken:
                planned = champion.knock(view, champion.Params())
                view.hand_memory[:] = [0] * len(view.hand_memory)
                assert champion.knock(view, champion.Params()) == planned
                knocks += 1
            engine.step(one_move=True)
    assert knocks > 10


def test_points_beyond_the_target_are_worth_nothing():
    worth = stakes((95, 40), rules="eaai")
    assert worth[1, kit.KNOCK, 6] == worth[1, kit.GIN, 80] > worth[1, kit.KNOCK, 3] > 0


def test_reaching_the_target_is_a_loss_if_the_boxes_overtake_it():
    assert stakes((95, 91), (1, 7))[1, kit.KNOCK, 6] < 0
    assert stakes((95, 91), (1, 7), winner="first_to_target")[1, kit.KNOCK, 6] > 0


def test_the_stakes_follow_the_bonuses():
    worth = stakes(for_game=False, gin_bonus=40, undercut_bonus=10, undercut_on_tie=False)
    assert worth[1, kit.GIN, 0] == pytest.approx(worth[1, kit.KNOCK, 10] * 4)
    assert worth[-1, kit.UNDERCUT, 7] == pytest.approx(-worth[1, kit.KNOCK, 10] * 1.7)
    assert worth[-1, kit.UNDERCUT, 0] == 0


def test_a_spade_doubles_the_stakes():
    plain, doubled = (stakes((130, 0), upcard=card, rules="oklahoma") for card in ("3h", "3s"))
    assert plain[1, kit.KNOCK, 10] < plain[1, kit.GIN, 80]
    assert doubled[1, kit.KNOCK, 10] == doubled[1, kit.GIN, 80]


def test_a_game_that_is_all_but_decided_still_has_stakes():
    worth = stakes((0, 9000), target=10_000)
    assert worth[1, kit.GIN, 15] > worth[1, kit.KNOCK, 15] > 0.1 > -0.1 > worth[-1, kit.KNOCK, 15]


def test_its_quick_test_for_melds_agrees_with_the_kit():
    random, deck = np.random.default_rng(2), list(kit.cards(kit.DECK))
    for _ in range(200):
        hand = sum(1 << int(card) for card in random.choice(deck, 10, replace=False))
        melding = [card for card in kit.cards(kit.DECK & ~hand) if kit.makes_meld(hand, card)]
        assert list(kit.cards(part("shapes").melding(hand) & ~hand)) == melding
