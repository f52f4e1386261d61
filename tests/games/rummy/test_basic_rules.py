"""Each rule of basic Rummy, played from a scripted position."""

import pytest
from games.rummy.staging import Scene, new_engine, seat_bots

from ginsim.engine.state import history_of
from ginsim.kit import rummy


@pytest.mark.parametrize(("players", "size"), [(2, 10), (3, 7), (4, 7), (5, 6), (6, 6)])
def test_the_deal(players, size):
    engine = new_engine("rummy", players)
    engine.start_game(0)
    engine.step(one_move=True)
    view = engine.views[0]
    assert [rummy.count(each.hand) for each in engine.views] == [size] * players
    assert (view.pile, view.stock_size) == ([view.upcard], 51 - size * players)


def test_the_dealers_left_starts_and_the_deal_rotates_even_after_a_dead_hand():
    engine = seat_bots(new_engine("rummy", 3, max_turns=4, max_hands=5), ["greedy"] * 3)
    logs = list(engine.hands_of(3))
    assert [result.dealer for result in history_of(engine.table.public)[:5]] == [1, 2, 0, 1, 2]
    assert [log["player"][0] for log in logs] == [2, 0, 1, 2, 0]


def test_each_player_gets_each_seat_of_a_deal_once():
    engine, dealt = new_engine("rummy", 4), []
    for rotation in range(4):
        engine.start_game(6 * engine.players + rotation)
        engine.step(one_move=True)
        dealt.append([(view.hand, view.dealer) for view in engine.views])
    assert dealt == [dealt[0][turn:] + dealt[0][:turn] for turn in range(4)]


@pytest.mark.parametrize("meld", ["As 2s 3s", "2s 3s 4s 5s", "Qs Qh Qc", "Qs Qh Qc Qd"])
def test_runs_and_sets_are_melds(meld):
    scene = Scene("rummy", "As 2s 3s 4s 5s Qs Qh Qc Qd Ks", "9c").run(f"stock, play {meld}")
    assert scene.view.melds == [rummy.parse(meld)]


@pytest.mark.parametrize("cards", ["Qs Ks As", "Ks As 2s", "2s 3s", "As 2s 4s", "2d 3s 4s"])
def test_other_cards_are_not(cards):
    scene = Scene("rummy", "As 2s 3s 4s Qs Ks", "9c").run("stock")
    assert "neither a run nor a set" in scene.refusal(f"play {cards}")


def test_a_play_needs_cards_of_the_hand():
    scene = Scene("rummy", "As 2s 3s 9h", "4s").run("stock")
    assert "can't play 4s" in scene.refusal("play 2s 3s 4s")


def test_a_turn_draws_the_top_of_the_stock_or_of_the_pile():
    assert Scene("rummy", "9c", "8h", stock="3d 4d").run("stock").hand() == "4d 9c"
    scene = Scene("rummy", "9c 9d", "8h", pile="9h Kd")
    assert "not the top card" in scene.refusal("take 9h")
    assert "not in the pile" in scene.refusal("take 8h")
    assert (scene.run("take Kd").hand(), scene.pile) == ("9c 9d Kd", "9h")


def test_melds_and_layoffs_come_in_any_order_and_number():
    scene = Scene("rummy", "8s 9s Jc Jd Jh Js 3c 4c 5c Qh", "8h", melds="5s 6s 7s")
    scene.run("stock, play 5s 6s 7s 8s, play Jc Jd Jh, play 5s 6s 7s 8s 9s, play 3c 4c 5c")
    scene.run("play Jc Jd Jh Js, discard Qh")
    assert (scene.hand(), scene.waiting_for) == ("2d", (1, "draw"))


def test_melding_and_laying_off_are_optional():
    scene = Scene("rummy", "8s Jc Jd Jh", "8h", melds="5s 6s 7s").run("stock, done, discard 2d")
    assert scene.hand() == "8s Jc Jd Jh"


def test_a_layoff_may_go_on_an_opponents_meld():
    scene = Scene("rummy", "5s 6s 7s Qh", "8s 9h")
    scene.run("stock, play 5s 6s 7s, discard Qh, stock, play 5s 6s 7s 8s")
    assert scene.view.player(1).put_down == rummy.parse("8s")


def test_a_layoff_names_its_meld():
    for meld, fits in [("5s 6s 7s 8s", "4s 9s"), ("8c 8d 8h 8s", "4s")]:
        scene = Scene("rummy", "8s Qh", "9h", melds="5s 6s 7s | 8c 8d 8h")
        scene.run(f"stock, play {meld}")
        assert scene.view.fits == rummy.parse(fits)


@pytest.mark.parametrize("play", ["8c 8d 8s", "6s 7s 8s", "5s 6s 7s 8s 9s Ts Js", "5s 6s 7s"])
def test_table_cards_never_move(play):
    scene = Scene("rummy", "8s Qh", "9h", melds="5s 6s 7s | 9s Ts Js | 8c 8d 8h").run("stock")
    assert "one whole meld of the table and one card" in scene.refusal(f"play {play}")


def test_runs_that_touch_stay_two_melds():
    scene = Scene("rummy", "8s Qh", "9h", melds="5s 6s 7s | 9s Ts Js")
    scene.run("stock, play 8s 9s Ts Js")
    assert list(map(rummy.show, scene.view.melds)) == ["5s 6s 7s", "8s 9s Ts Js"]


def test_the_card_just_taken_is_no_discard_unless_it_is_the_only_one():
    scene = Scene("rummy", "9c 8d", "8h").run("take Kd")
    assert "just taken" in scene.refusal("discard Kd")
    assert "not in its hand" in scene.refusal("discard 8h")
    scene = Scene("rummy", "9c 9d 9h", "8h", going_rummy=False)
    assert scene.run("take Kd, play 9c 9d 9h, discard Kd").ending == ("out_with_discard", [8, 0])


def test_one_meld_a_turn_leaves_layoffs_unlimited():
    scene = Scene("rummy", "3c 4c 5c 6c 7c Jc Jd Jh Qh", "8h 9d", melds_per_turn=1)
    scene.run("stock, play 3c 4c 5c, play 3c 4c 5c 6c, play 3c 4c 5c 6c 7c")
    assert "melds_per_turn is 1" in scene.refusal("play Jc Jd Jh")
    scene.run("done, discard Qh, stock, discard 8h, take 8h, play Jc Jd Jh")
    assert scene.hand() == "2d 8h"


def test_who_goes_out_scores_all_the_other_hands_and_needs_no_discard():
    scene = Scene("rummy", "2c 2s", "Ah Kc", "7d Td", going_rummy=False)
    assert scene.run("stock, play 2c 2d 2s").ending == ("out_without_discard", [28, 0, 0])
    assert (scene.result.went_out, scene.result.winner, scene.result.points) == (0, 0, 28)


def test_melds_still_in_a_hand_count_against_it():
    scene = Scene("rummy", "2c 2s", "Kc Kh Ks", going_rummy=False).run("stock, play 2c 2d 2s")
    assert scene.result.points == 30


def test_must_discard():
    scene = Scene("rummy", "2c 2s 2h", "9h", stock="2d", must_discard=True, going_rummy=False)
    assert "no card to discard" in scene.run("stock").refusal("play 2c 2d 2h 2s")
    assert "no card to discard" in scene.run("play 2c 2d 2h").refusal("play 2c 2d 2h 2s")
    assert scene.run("done, discard 2s").ending == ("out_with_discard", [9, 0])


def test_going_rummy_doubles():
    scene = Scene("rummy", "2c 2s 5h 6h 7h", "9h").run("stock, play 2c 2d 2s, play 5h 6h 7h")
    assert scene.ending == ("went_rummy", [18, 0])


def test_a_layoff_in_an_earlier_turn_spoils_going_rummy():
    scene = Scene("rummy", "8s 2c 2s", "9h", stock="2d Qs Jh", melds="5s 6s 7s")
    scene.run("stock, play 5s 6s 7s 8s, discard Jh, stock, discard Qs, stock, play 2c 2d 2s")
    assert scene.ending == ("out_without_discard", [9, 0])


def test_going_rummy_lifts_the_limit_on_melds_and_must_then_be_finished():
    scene = Scene("rummy", "2c 2s 5h 6h 7h 8h Jc Jd Jh Js Qs", "9d", melds_per_turn=1)
    scene.run("stock, play 2c 2d 2s")
    scene.run("play 5h 6h 7h")
    assert "must go out" in scene.refusal("done")
    scene.run("play Jc Jd Jh Js, play 5h 6h 7h 8h, discard Qs")
    assert scene.ending == ("went_rummy", [18, 0])


def test_a_rummy_in_progress_refuses_a_play_that_would_spoil_it():
    scene = Scene("rummy", "2c 2s 5h 6h 7h Jc Jd Jh Js Qs Ks", "9d", melds_per_turn=1)
    scene.run("stock, play 2c 2d 2s, play 5h 6h 7h")
    assert "must go out" in scene.refusal("play Jc Jd Jh Js")


def test_without_going_rummy_the_limit_on_melds_holds():
    scene = Scene("rummy", "2c 2s 5h 6h 7h", "9d", melds_per_turn=1, going_rummy=False)
    assert "melds_per_turn is 1" in scene.run("stock, play 2c 2d 2s").refusal("play 5h 6h 7h")


PILE = "3c 5d 7h 9s Jc Kd"


def test_an_unshuffled_pile_is_turned_over_and_its_top_card_turned_up():
    scene = Scene("rummy", "Ah", "As", pile=PILE, stock="", reshuffle=False).run("stock")
    assert (scene.pile, scene.hand(), scene.view.stock_size) == ("3c", "Ah 5d", 4)
    assert (scene.view.restocks, scene.view.restocked) == (1, rummy.parse(PILE))


def test_the_shuffle_comes_from_the_deals_seed():
    def order(seed):
        scene = Scene("rummy", "Ah", "As", pile=PILE, stock="", seed=seed).run("stock")
        return scene.view.upcard, scene.view.drawn, *scene.table.pack[:4]

    assert order(1) == order(1)
    assert sorted(order(1)) == rummy.cards(rummy.parse(PILE))
    assert len({order(seed)[0] for seed in range(40)}) == 6


def test_the_upcard_may_be_taken_while_the_stock_is_empty():
    scene = Scene("rummy", "Ah", "As", pile=PILE, stock="").run("take Kd")
    assert (scene.view.restocks, scene.hand()) == (0, "Ah Kd")


def test_a_hand_is_dead_after_max_restocks():
    scene = Scene("rummy", "Ah", "As", pile="3c 5d", stock="", reshuffle=False)
    assert scene.run("stock, discard 5d, stock").ending == ("dead", [0, 0])
    assert (scene.result.restocks, scene.result.winner, scene.result.capped) == (1, -1, False)
    scene = Scene("rummy", "Ah", "As", pile="3c 5d", stock="", reshuffle=False, max_restocks=2)
    assert scene.run("stock, discard 5d, stock").view.restocks == 2


def test_a_hand_is_dead_with_too_few_cards_to_restock():
    assert Scene("rummy", "Ah", "As", stock="").run("stock").ending == ("dead", [0, 0])


def test_a_hand_is_dead_after_max_turns():
    scene = Scene("rummy", "Ah", "9s", max_turns=2).run("take Kd, discard Ah, take Ah, discard 9s")
    assert (scene.ending, scene.result.capped) == (("dead", [0, 0]), True)


@pytest.mark.parametrize(("before", "winner"), [(90, -1), (91, 0)])
def test_first_to_the_target_wins(before, winner):
    scene = Scene("rummy", "2c 2s", "9h", going_rummy=False)
    scene.public.scores[:2] = before, 99
    game = scene.run("stock, play 2c 2d 2s").table.game
    assert (scene.table.game_over, game.winner, game.reached_target) == (not winner, winner, winner)
    assert game.total[:2] == game.points[:2] == [before + 9, 99]


def test_a_game_is_drawn_after_max_hands():
    table = Scene("rummy", "2c 2s", "9h", max_hands=1).run("stock, play 2c 2d 2s").table
    assert (table.game_over, table.game.winner, table.game.capped) == (True, -1, True)
