"""Each rule in which 500 Rum differs from basic Rummy, played from a scripted position."""

import pytest
from games.rummy.staging import Scene, new_engine

from ginsim.games.rummy.state import Ask
from ginsim.kit import rummy


@pytest.mark.parametrize(("players", "size"), [(2, 13), (3, 7), (4, 7)])
def test_the_deal(players, size):
    engine = new_engine("rum500", players)
    engine.start_game(0)
    engine.step(one_move=True)
    assert [rummy.count(view.hand) for view in engine.views] == [size] * players


def test_everyone_sees_the_whole_pile():
    scene = Scene("rum500", "9c", "8h", "7d", pile="3c Ks 5d")
    assert {tuple(map(rummy.show_card, view.pile)) for view in scene.views} == {("3c", "Ks", "5d")}


@pytest.mark.parametrize(("meld", "points"), [("As 2s 3s", 6), ("Qs Ks As", 35), ("As Ah Ac", 45)])
def test_an_ace_counts_15_or_1_at_the_low_end(meld, points):
    scene = Scene("rum500", "As Ah Ac 2s 3s Qs Ks", "9c").run(f"stock, play {meld}")
    assert scene.view.player(0).points_down == points


@pytest.mark.parametrize(
    ("melds", "points"),
    [
        ("2s 3s 4s", 1),
        ("Js Qs Ks", 15),
        ("Ac Ad Ah", 15),
        ("2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks", 15),
    ],
)
def test_so_does_an_ace_that_is_laid_off(melds, points):
    scene = Scene("rum500", "As 9h", "9c", melds=melds).run(f"stock, play As {melds}")
    assert scene.view.player(0).points_down == points
    assert scene.view.melds == [rummy.parse(f"As {melds}")]


def test_a_low_ace_keeps_its_value_when_the_king_completes_the_suit():
    low = "As 2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs"
    scene = Scene("rum500", f"{low} Ks 9h", "9c").run(f"stock, play {low}, play {low} Ks")
    assert scene.view.player(0).points_down == 85
    assert scene.view.melds == [rummy.of_suit(rummy.SPADES)]


def test_no_run_turns_the_corner():
    scene = Scene("rum500", "Ks As 2s 3s Kh 2c", "9c", melds="Ah 2h 3h | Qc Kc Ac", stock="9d")
    scene.run("stock")
    for play in ["Ks As 2s", "Kh Ah 2h 3h", "Qc Kc Ac 2c"]:
        assert "neither a run nor a set" in scene.refusal(f"play {play}")
    assert scene.view.fits == rummy.parse("4h Jc")


def test_a_deep_card_comes_with_all_above_it_and_goes_down_at_once():
    scene = Scene("rum500", "9c 9d 4h", "8h", pile="3c 9h Kd Js").run("take 9h")
    assert (scene.hand(), scene.pile) == ("4h Js Kd", "3c")
    assert scene.view.melds == [rummy.parse("9c 9d 9h")]
    assert scene.views[1].player(1).known == rummy.parse("Kd Js")
    assert scene.run("discard Js").pile == "3c Js"


def test_the_meld_may_use_cards_that_lay_above_it():
    scene = Scene("rum500", "9c 4h", "8h", pile="9h Kd 9s").run("take 9h")
    assert scene.view.melds == [rummy.parse("9c 9h 9s")]


def test_a_deep_card_may_be_laid_off():
    scene = Scene("rum500", "4h", "8h", pile="8s Kd", melds="5s 6s 7s").run("take 8s")
    assert (scene.hand(), scene.view.player(0).points_down) == ("4h Kd", 8)


def test_the_top_card_need_not_go_down():
    scene = Scene("rum500", "9c 9d", "8h", pile="3c 9h").run("take 9h, done")
    assert "just taken" in scene.refusal("discard 9h")


@pytest.mark.parametrize(("hand", "pile"), [("9c 4h", "9d 9s Kd"), ("8s 4h", "9s Kd")])
def test_a_deep_card_that_cannot_go_down_at_once_is_refused(hand, pile):
    scene = Scene("rum500", hand, "8h", pile=pile, melds="5s 6s 7s")
    assert "can't put that card down at once" in scene.refusal("take 9s")


def test_the_pick_up_and_its_play_are_checked_before_any_card_moves():
    scene = Scene("rum500", "9c 9d 7h 8h 4c 4d 4s", "8c", pile="9h Kd").answering(*Ask)
    assert "9h must go on the table at once" in scene.refusal("take 9h, place 4c 4d 4s")
    assert "9h must go on the table at once" in scene.refusal("take 9h, place")
    assert "neither a run nor a set" in scene.refusal("take 9h, place 9h 9c Kd")
    assert scene.run("take 9h, place 7h 8h 9h").view.melds == [rummy.parse("7h 8h 9h")]


def test_left_to_the_engine_the_card_goes_where_most_points_can_follow():
    scene = Scene("rum500", "9c 9d 7h 8h Td Jd", "8c", pile="9h 2s").run("take 9h")
    assert scene.view.melds == [rummy.parse("7h 8h 9h")]


def test_a_pick_up_may_go_out_unless_a_discard_is_required():
    scene = Scene("rum500", "9c", "8h", pile="9h 9s").run("take 9h")
    assert scene.ending == ("out_without_discard", [27, -8])
    scene = Scene("rum500", "9c", "8h", pile="9h 9s", must_discard=True)
    assert "and keep a discard" in scene.refusal("take 9h")


def test_the_meld_of_a_pick_up_counts_towards_the_limit():
    scene = Scene("rum500", "9c 9d 4c 4d 4s", "8c", pile="9h Kd", melds_per_turn=1).run("take 9h")
    assert "melds_per_turn is 1" in scene.refusal("play 4c 4d 4s")


def test_each_scores_its_own_cards_down_less_those_held():
    scene = Scene("rum500", "5s 6s 7s Ah Kc", "8s", "Qd Jh", stock="3d Td")
    scene.run("stock, play 5s 6s 7s, discard Td, stock, play 5s 6s 7s 8s, discard 3d")
    assert scene.ending == ("out_with_discard", [18 - 25, 8, -20])
    assert scene.public.scores[:3] == [-7, 8, -20]


def test_there_is_no_doubling_and_going_out_need_not_win_the_hand():
    scene = Scene("rum500", "Qs Ks As 4h", "2c 2s", stock="2d 3h")
    scene.run("stock, play Qs Ks As, discard 4h, stock, play 2c 2d 2s")
    assert scene.ending == ("out_without_discard", [32, 6])
    assert (scene.result.went_out, scene.result.winner, scene.result.points) == (1, 0, 32)


def test_after_the_stock_play_goes_on_until_nothing_is_taken():
    scene = Scene("rum500", "4h 5c", "8h", pile="3c 9s Kd", stock="2d")
    scene.run("stock, discard 5c, take 5c, discard 8h, take 8h, discard 4h")
    assert scene.run("stock").ending == ("stock_ran_out", [-10, -5])
    assert (scene.result.winner, scene.result.went_out, scene.result.restocks) == (1, -1, 0)


def test_a_hand_at_max_turns_is_scored_as_it_stands():
    scene = Scene("rum500", "5s 6s 7s 4h", "Ah", max_turns=1).run(
        "stock, play 5s 6s 7s, discard 4h"
    )
    assert (scene.ending, scene.result.capped) == (("turn_limit", [16, -15]), True)


@pytest.mark.parametrize(
    ("before", "winner"),
    [([493, 0, 0], -1), ([494, 0, 0], 0), ([494, 510, 0], 1), ([494, 509, 0], -1)],
)
def test_the_highest_total_wins_once_the_target_is_reached_and_level_leaders_play_on(
    before, winner
):
    scene = Scene("rum500", "2c 2s", "9h", "3h")
    scene.public.scores[:3] = before
    scene.run("stock, play 2c 2d 2s")
    assert (scene.table.game_over, scene.table.game.winner) == (winner >= 0, winner)
