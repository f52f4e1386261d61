"""Both games through the commands and the Python API, as a user meets them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from games.rummy.staging import Scene, new_engine, seat_bots
from support.runs import assert_same_run

import ginsim
from ginsim.bots.naming import finding
from ginsim.bots.seating.seats import seat_callback
from ginsim.errors import IllegalMoveError, InputError
from ginsim.games.rummy.rules import RUMMY
from ginsim.games.rummy.state import Ask
from ginsim.reporting.charts.field import fair_share

QUICK = {"seed": 1, "jobs": 1, "report": False}
BOTS = ["tactician", "greedy", "random"]


@pytest.mark.parametrize("preset", RUMMY.presets)
@pytest.mark.slow
def test_tactician_beats_greedy_and_greedy_beats_random(preset):
    matchups = ginsim.tournament(*BOTS, rules=preset, games=400, **QUICK).summary["matchups"]
    assert len(matchups) == 3
    for matchup in matchups:
        assert matchup["players"][0]["win_rate"]["low"] > 0.6


@pytest.mark.parametrize(("preset", "players"), [("rummy", 6), ("rum500", 3)])
def test_rows_and_summary_agree(preset, players):
    results = ginsim.match(*(BOTS * 2)[:players], rules=preset, games=60, **QUICK)
    hands, games, (matchup,) = results.hands, results.games, results.summary["matchups"]
    assert (len(games), len(hands)) == (60, matchup["hands"])
    assert hands["outcome"].value_counts().to_dict() == matchup["outcomes"]
    for position, player in enumerate(matchup["players"]):
        scores = hands[f"score_{position}"]
        assert scores.groupby(hands["game"]).sum().tolist() == games[f"total_{position}"].tolist()
        assert player["points_per_hand"]["value"] == pytest.approx(scores.mean())
        went_out = (hands["went_out"] == position).mean()
        assert player["went_out_per_hand"]["value"] == pytest.approx(went_out)
    for name in RUMMY.activities.keys() - {"went_out"}:
        total = sum(player[f"{name}_per_hand"]["value"] for player in matchup["players"])
        assert total == pytest.approx(hands[name].mean())


def test_a_single_hand_is_won_by_its_top_scorer():
    results = ginsim.match("greedy", "random", rules="rum500", hands=2000, **QUICK)
    hands, (matchup,) = results.hands, results.summary["matchups"]
    lead = hands["score_0"] - hands["score_1"]
    assert matchup["draws"] == (lead == 0).sum() == hands["winner"].isna().sum() > 0
    won = (lead > 0).mean() + (lead == 0).mean() / 2
    assert matchup["players"][0]["win_rate"]["value"] == pytest.approx(won)


def test_equal_bots_split_every_deal_set():
    summary = ginsim.match(*["greedy"] * 4, rules="rum500", games=40, **QUICK).summary
    assert [p["win_rate"]["value"] for p in summary["matchups"][0]["players"]] == [0.25] * 4


def test_a_seat_is_not_called_strength_and_shuffling_takes_its_edge_away():
    table = {"rules": "rum500", "games": 3000, **QUICK}
    named = ginsim.match(
        "greedy", "greedy", "random", set={"seat_order": "as_named"}, **table
    ).summary
    assert named["verdict"] == "In this seat order, greedy does better than any other player."
    assert any("seat_order=shuffled" in note for note in named["notes"])
    mixed = ginsim.match("greedy", "greedy", "random", **table)
    assert mixed.summary["verdict"].startswith("Undecided") and not mixed.summary["notes"]
    first, second = mixed.standings["win_rate"][:2]
    assert first - second < 0.04


def test_shuffled_seats_still_give_each_player_every_hand():
    engine = seat_bots(new_engine("rummy", 4, seat_order="shuffled"), ["greedy"] * 4)
    circles = set()
    for deal_set in range(40):
        dealt = []
        for rotation in range(4):
            engine.start_game(deal_set * engine.players + rotation)
            engine.step(one_move=True)
            dealt.append([(view.hand, view.dealer) for view in engine.views])
        assert len({frozenset(own) for own in zip(*dealt, strict=True)}) == 1
        circles.add(tuple(engine.table.public.circle[:4]))
    assert len(circles) == 6


def test_the_charts_line_for_equal_players_allows_for_dead_hands():
    summary = ginsim.match(*["greedy"] * 6, rules="rummy", hands=120, **QUICK).summary
    (matchup,) = summary["matchups"]
    assert matchup["draws"] == matchup["outcomes"]["dead"] > 0
    assert fair_share(summary) == pytest.approx(100 * matchup["players"][0]["win_rate"]["value"])


@pytest.mark.parametrize("preset", RUMMY.presets)
def test_bots_play_the_same_compiled_and_plain(preset):
    def logs(compiled):
        engine = seat_bots(new_engine(preset, 3, max_hands=3), BOTS, compiled)
        return [log.tolist() for log in engine.hands_of(1)]

    assert logs(True) == logs(False)


def test_both_starters_play_as_greedy_does(cli):
    cli("new", "plain", "--rules", "rummy")
    cli("new", "classy", "--class", "--rules", "rummy")
    results = ginsim.match("plain", "classy", "greedy", rules="rum500", games=9, **QUICK)
    players = results.summary["matchups"][0]["players"]
    assert [player["compiled"] for player in players] == [True] * 3
    assert len({player["points_per_hand"]["value"] for player in players}) == 1


def test_options_reach_any_number_of_workers_and_a_replay(cli):
    run = ["match", *BOTS, "--rules", "rummy", "--games", 60, "--seed", 2, "--no-report"]
    run += [
        "--set",
        "call_rummy=true",
        "--set",
        "melds_per_turn=1",
        "--set",
        "seat_order=as_named",
        "--out",
    ]
    cli(*run, "one", "--jobs", 1)
    cli(*run, "two", "--jobs", 2)
    assert_same_run("one", "two")
    hands = pd.read_parquet("one/hands")
    row = hands[(hands["calls"] > 0) & (hands["restocks"] > 0)].iloc[0]
    text = cli("replay", "one", "--game", row["game"], "--hand", row["hand"]).stdout
    assert text.count("calls rummy, and lays off") == row["calls"]
    assert "as a penalty" in text and "makes the pile a new stock" in text


def test_the_report_of_500_rum_counts_every_players_score_and_the_pick_ups(cli):
    run = ["match", *BOTS, "--rules", "rum500", "--games", 30, "--seed", 1, "--jobs", 1]
    summary = json.loads(cli(*run, "--out", "run", "--json").stdout)
    sources = pd.read_csv("run/tables/point_sources.csv").groupby("name")["value"].sum()
    for row in summary["standings"]:
        assert sources[row["name"]] == pytest.approx(row["points_per_hand"]["value"])
    depths = pd.read_csv("run/tables/pick_up_depths.csv", index_col="cards")["count"]
    counted = pd.read_parquet("run/hands")["deepest_pick_up"].value_counts()
    assert depths[depths > 0].to_dict() == counted.to_dict()
    page = Path("run/report.html").read_text()
    assert "Never happened: went rummy" in page


@pytest.mark.parametrize(("preset", "most"), [("rummy", 6), ("rum500", 4)])
def test_too_many_players_is_an_error(preset, most):
    with pytest.raises(InputError, match=f"2 to {most} strategies"):
        ginsim.match(*["greedy"] * (most + 1), rules=preset, **QUICK)


def test_a_bot_of_the_other_game_is_an_error():
    gin_greedy = finding.bundled_folder(RUMMY).parent / "greedy.py"
    for bot in ("simple", str(gin_greedy)):
        with pytest.raises(InputError, match="plays gin rummy, not Rummy"):
            ginsim.match(bot, "greedy", rules="rummy", **QUICK)
    with pytest.raises(InputError, match="plays Rummy, not gin rummy"):
        ginsim.match(str(finding.bundled(RUMMY)["greedy"]), "greedy", **QUICK)


@pytest.mark.parametrize(
    ("question", "answer", "reason"),
    [
        (Ask.DRAW, 13, "returned 13, which is not a card of the pile or STOCK"),
        (Ask.PLAY, -1, "returned -1, which is not a meld as a set of cards"),
        (Ask.PLAY, 55, "If it meant the card 8s, it needs layoff(card, meld)"),
        (Ask.DISCARD, 64, "returned 64, which is not a card"),
        (Ask.CALL, 2, "returned 2, which is not True or False"),
    ],
)
def test_a_senseless_int_is_explained(question, answer, reason):
    scene = Scene("rum500", "8s Qh", "9h", melds="5s 6s 7s")
    answers = {Ask.DRAW: -1, Ask.PLAY: 0, Ask.DISCARD: 55, Ask.CALL: 0, question: answer}
    for player in range(2):
        seat_callback(scene.engine, player, answers.get, answers)
    with pytest.raises(IllegalMoveError):
        scene.engine.step()
    assert reason in scene.engine.explain_refusal()


@pytest.mark.parametrize("answer", [True, None, [1, 99], "stack", 3.0])
def test_an_answer_of_another_type_is_explained(answer):
    engine = new_engine("rummy")
    for question, wanted in [(Ask.DRAW, "a card of the pile or STOCK"), (Ask.PLAY, "or DONE")]:
        engine.table.watch.question = question
        with pytest.raises(IllegalMoveError) as raised:
            engine.questions[question].read(None, answer)
        assert engine.explain_refusal(raised.value).startswith(f"returned {answer!r}, which is not")
        assert engine.explain_refusal(raised.value).endswith(wanted)
