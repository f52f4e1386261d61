"""Each rule on calling "rummy", played from a scripted position."""

import pytest
from games.rummy.staging import Scene

from ginsim.errors import IllegalMoveError
from ginsim.games.registry import resolve
from ginsim.games.rummy.state import Ask
from ginsim.kit import rummy

RUN = "5s 6s 7s"


def test_calls_are_on_in_500_rum_and_off_in_basic_rummy():
    assert [
        (r.call_rummy, r.call_penalty) for _, r in map(resolve, ["rum500", "rummy"], [{}, {}])
    ] == [
        (True, 0),
        (False, 2),
    ]
    scene = Scene("rummy", "8s Qh", "9h", melds=RUN).run("stock, done, discard 8s")
    assert scene.waiting_for == (1, "draw")


def test_the_others_are_asked_in_turn_order_until_one_calls():
    scene = Scene("rum500", "Jc", "8s Qh", "9h", "3c", melds=RUN)
    scene.run("stock, discard Jc, stock, done, discard 8s, decline, decline, decline")
    assert scene.asked[-3:] == [(2, "call"), (3, "call"), (0, "call")]
    assert (scene.pile, scene.waiting_for) == ("Kd Jc 8s", (2, "draw"))


def test_the_caller_lays_off_and_scores_and_play_goes_on_at_the_discarders_left():
    scene = Scene("rum500", "8s Qh", "9h", "3c", "Jc", melds=RUN)
    scene.run("stock, done, discard 8s, decline, call")
    assert (scene.view.melds, scene.pile) == ([rummy.parse(f"{RUN} 8s")], "Kd")
    assert [scene.view.player(player).points_down for player in range(4)] == [0, 0, 8, 0]
    assert (scene.hand(0), scene.hand(2), scene.waiting_for) == ("2d Qh", "3c", (1, "draw"))


def test_a_strategy_without_call_always_calls():
    scene = Scene("rum500", "8s Qh", "9h", melds=RUN).answering(Ask.DRAW, Ask.PLAY, Ask.DISCARD)
    assert scene.run("stock, done, discard 8s").view.player(1).points_down == 8


def test_the_caller_may_name_the_meld():
    def placing(meld):
        scene = Scene("rum500", "As Qh", "2c 2h", melds="2s 3s 4s | Ac Ad Ah", stock="9d")
        return scene.answering(*Ask), f"stock, done, discard As, call, place {meld}"

    scene, script = placing("As 2c 2h")
    with pytest.raises(IllegalMoveError):
        scene.run(script)
    assert "can't play 2c 2h" in scene.engine.explain_refusal()
    assert (scene.pile, scene.hand(1)) == ("Kd As", "2c 2h")
    scene, script = placing("As 2s 3s 4s")
    assert scene.run(script).view.player(1).points_down == 1


def test_a_call_may_empty_the_pile():
    scene = Scene("rum500", "8s Qh", "9h", melds=RUN).run("take Kd, done, discard 8s, call")
    assert (scene.views[1].upcard, scene.views[1].legal_takes) == (rummy.NO_CARD, 0)


def test_in_basic_rummy_the_discarder_draws_the_penalty_and_the_caller_scores_nothing():
    scene = Scene("rummy", "8s Qh", "2c 2s", melds=RUN, stock="2h 3d 4h Jc", call_rummy=True)
    assert scene.run("stock, done, discard 8s, call").hand() == "3d 4h Jc Qh"
    assert [move.card for move in scene.views[1].moves[-2:]] == [rummy.NO_CARD] * 2
    assert scene.run("stock, play 2c 2h 2s").ending == ("out_without_discard", [0, 27])


def test_a_penalty_draws_on_an_empty_stock_as_any_draw_does():
    rules = {"melds": RUN, "stock": "Jc", "call_rummy": True, "call_penalty": 2, "reshuffle": False}
    script = "stock, done, discard 8s, call"
    scene = Scene("rummy", "8s Qh", "9h", pile="3d 4h Kd", **rules).run(script)
    assert (scene.hand(), scene.pile) == ("4h Jc Qh Kd", "3d")
    assert Scene("rummy", "8s Qh", "9h", **rules).run(script).ending == ("dead", [0, 0])
    assert Scene("rum500", "8s Qh", "9h", **rules).run(script).waiting_for == (1, "draw")


def test_a_card_that_becomes_playable_in_the_pile_cannot_be_called():
    scene = Scene("rum500", "9s Qh", "8s 3c", "Jc", melds=RUN).run("stock, discard 9s")
    scene.run(f"stock, play {RUN} 8s, discard 3c")
    assert rummy.has(scene.view.fits & scene.view.pile_cards, rummy.parse_card("9s"))
    assert "call" not in {question for _, question in [*scene.asked, scene.waiting_for]}


def test_a_turned_up_card_cannot_be_called():
    rules = {"melds": RUN, "call_rummy": True, "reshuffle": False}
    scene = Scene("rummy", "Qh", "9h", pile="8s 3d Kd", stock="", **rules).run("stock")
    assert (scene.pile, scene.waiting_for) == ("8s", (0, "discard"))


@pytest.mark.parametrize("preset", ["rummy", "rum500"])
def test_a_discard_that_goes_out_cannot_be_called(preset):
    scene = Scene(preset, "8s 2c 2s", "9h", melds=RUN, call_rummy=True, going_rummy=False)
    scene.run("stock, play 2c 2d 2s, done, discard 8s")
    assert (scene.ending[0], scene.result.calls, scene.pile) == ("out_with_discard", 0, "Kd 8s")
