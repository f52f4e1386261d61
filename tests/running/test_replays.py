import json
from pathlib import Path

import pytest
from support.runs import bot, case

import ginsim
from ginsim import kit

FIRST_GAME_ONLY = """
from ginsim import kit

class Strategy:
    def __init__(self):
        self.games = 0
    def draw(self, view):
        self.games += view.opening and not view.earlier_hands
        return kit.improves(view.hand, view.upcard)
    def discard(self, view):
        return kit.best_discard(view)
    def knock(self, view):
        return self.games <= 1
"""


def test_a_replay_is_the_recorded_game(cli):
    results = ginsim.match("greedy", "simple", games=40, seed=8, set={"gin_bonus": 40})
    row = results.hands.query("outcome == 'gin' and hand > 0").iloc[0]
    told = json.loads(cli("replay", results.path, "--game", row.game, "--json").stdout)
    recorded = results.hands[results.hands.game == row.game]
    assert [hand["points"] for hand in told["hands"]] == recorded.points.tolist()
    assert told["result"]["total_0"] == results.games.total_0[row.game]
    hand = told["hands"][row.hand]
    assert hand["points"] == 40 + hand["shown"][1 - hand["knocker"]]["deadwood"]
    assert hand["moves"][0]["held"].split() == hand["dealt"][1 - hand["dealer"]]

    text = cli("replay", results.path, "--game", row.game, "--hand", row.hand).stdout
    assert text.count("Hand ") == 2  # The heading, and the column of hands.
    assert f"wins {row.points}" in text
    assert " | ".join(map(" ".join, hand["shown"][hand["knocker"]]["melds"])) in text
    for bad in (
        ["--game", 40],
        ["--game", -1],
        ["--game", 0, "--hand", 99],
        ["--game", 0, "--matchup", 1],
    ):
        cli("replay", results.path, *bad, status=2)


def test_moves_has_a_row_for_each_decision():
    results = ginsim.tournament("greedy", "simple", "eager", games=6, seed=8, record="games")
    moves = results.moves(games=[4, 1], matchup=1)
    assert set(zip(moves.matchup, moves.game, strict=True)) == {(1, 1), (1, 4)}
    discards = moves[moves.action == "discard"]
    assert all(
        card in kit.show(held).split()
        for card, held in zip(discards.card, discards.held, strict=True)
    )
    taken = moves[moves.action == "take"]
    assert (taken.card == taken.upcard).all()

    everything = results.moves()
    turns = sum(m["turns_per_hand"]["value"] * m["hands"] for m in results.summary["matchups"])
    assert everything.action.isin(["take", "draw"]).sum() == round(turns)
    with pytest.raises(ginsim.InputError, match="no game 6"):
        results.moves(games=range(7))


def test_an_edited_bot_is_replayed_only_from_its_saved_copy(cli):
    file = bot(
        "mine.py", "from helper import LIMIT", knock="return kit.deadwood(view.hand) <= LIMIT"
    )
    Path("helper.py").write_text("LIMIT = 3")
    results = ginsim.match(file, "simple", games=4, seed=8)
    before = cli("replay", results.path, "--game", 2).stdout
    Path("helper.py").write_text("LIMIT = 9")
    refusal = cli("replay", results.path, "--game", 2, status=2).stderr
    assert "helper.py has been edited" in refusal
    assert "--use-saved-sources" in refusal
    assert cli("replay", results.path, "--game", 2, "--use-saved-sources").stdout == before


def test_a_class_starts_each_game_afresh(cli):
    Path("fresh.py").write_text(FIRST_GAME_ONLY)
    results = ginsim.match("fresh.py", "simple", games=10, seed=8, jobs=1)
    told = json.loads(cli("replay", results.path, "--game", 7, "--json").stdout)
    game = results.hands.query("game == 7")
    assert [hand["points"] for hand in told["hands"]] == game.points.tolist()
    assert len(game.query("knocker == 0 and knocker_deadwood > 0")) > 0


def test_a_replay_that_differs_from_the_rows_is_refused(cli, monkeypatch):
    results = ginsim.match(case("from_environment.py"), "simple", games=10, seed=8, jobs=1)
    monkeypatch.setenv("KNOCK_AT", "10")
    cli("replay", results.path, "--game", 7)
    monkeypatch.setenv("KNOCK_AT", "0")
    assert "differs from the rows" in cli("replay", results.path, "--game", 7, status=1).stderr
