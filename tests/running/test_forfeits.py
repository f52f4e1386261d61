"""What a fault costs, checked against the rows of the same bot without its bug."""

import json
import shutil

import pandas as pd
import pytest
from matplotlib.text import Text
from support.runs import assert_same_run, bot, player

import ginsim
from ginsim.games.registry import PRESETS, resolve
from ginsim.running.forfeits import IN_A_ROW, Forfeit, Strikes
from ginsim.running.scheduling import schedule

THREE_KINGS = "view.turn <= 2 and kit.count(view.hand & kit.of_rank(13)) >= 3"
RUMMY_BOT = """
from ginsim.kit import rummy as kit
def draw(view): return kit.best_draw(view)
def play(view): return kit.best_play(view)
def discard(view):
    assert {}
    return kit.best_discard(view)
"""


def fails(when=THREE_KINGS, how="raise ValueError('boom')", path="bad.py"):
    body = f"if {when}:\n    {how}\nreturn kit.best_discard(view)"
    return bot(path, "import os", discard=body)


def rummy_bot(tmp_path, sound):
    (tmp_path / "bad.py").write_text(RUMMY_BOT.format(sound))
    return "bad.py"


def test_a_fault_loses_its_game_and_all_else_is_played_as_without_it():
    size = {"games": 400, "seed": 1, "jobs": 1}
    sound, faulty = (ginsim.match(each, "simple", **size) for each in (bot("ok.py"), fails()))
    games, lost = faulty.games, faulty.games.query("forfeited_by == 0")
    assert len(games) == 400 and 30 < len(lost) == player(faulty)["forfeits"] < 200
    assert player(faulty, 1)["forfeits"] == 0
    assert (lost.winner == 1).all() and (lost.total_1 - lost.total_0 >= 812).all()
    whole = games.forfeited_by.isna()
    assert games[whole].astype(float).equals(sound.games[whole].astype(float))
    before_the_fault = sound.hands.hand < sound.hands.game.map(games.hands)
    assert faulty.hands.equals(sound.hands[before_the_fault].reset_index(drop=True))
    assert player(faulty)["win_rate"]["value"] == pytest.approx((games.winner == 0).mean())
    assert player(faulty)["margin"]["value"] == pytest.approx(
        games.eval("total_0 - total_1").mean()
    )
    own_gins = faulty.hands.query("winner == 0 and outcome == 'gin'")
    assert player(faulty)["gin_rate"]["value"] == len(own_gins) / len(faulty.hands)
    assert f"bad forfeited {len(lost)} games" in faulty.summary["verdict"]
    moves = faulty.moves(lost.game[:5])
    assert {*zip(moves.game, moves.hand, strict=True)} == {
        *faulty.hands.query("game in @lost.game[:5]")[["game", "hand"]].itertuples(index=False)
    }


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("unit", ["games", "hands"])
@pytest.mark.slow
def test_no_loss_in_play_costs_as_much_as_a_forfeit(preset, unit):
    game, rules = resolve(preset, {})
    results = ginsim.match("random", "greedy", rules=preset, seed=1, **{unit: 2000})
    if unit == "games":
        worst = results.games.eval("total_1 - total_0").abs().max()
    elif game.name == "gin":
        worst = results.hands.points.max()
    else:
        worst = results.hands.eval("score_1 - score_0").abs().max()
    # A hopeless player of 500 Rum can sink without limit, and a forfeit then starts from there.
    if (preset, unit) != ("rum500", "games"):
        assert worst < game.forfeit_points(rules, unit == "hands")
    assert results.summary["forfeit_points"] == game.forfeit_points(rules, unit == "hands")


@pytest.mark.slow
def test_giving_up_bad_hands_does_not_pay():
    quitter = fails("view.turn <= 2 and kit.deadwood(view.hand) > 75")
    sound, faulty = (ginsim.match(b, "simple", hands=4000, seed=1) for b in (bot("ok.py"), quitter))
    assert player(faulty)["forfeits"] == 4000 - len(faulty.hands) > 20
    for figure in ("net_points", "win_rate"):
        assert player(faulty)[figure]["value"] < player(sound)[figure]["value"]


@pytest.mark.parametrize("sound", ["view.turn < 18", "False"], ids=["late", "at once"])
@pytest.mark.slow
def test_at_a_larger_table_the_leader_among_the_others_wins(tmp_path, sound):
    bad = rummy_bot(tmp_path, sound)
    results = ginsim.match("greedy", bad, "greedy", rules="rum500", games=300, seed=1, jobs=1)
    lost = results.games.query("forfeited_by == 1")
    assert len(lost) > 10 and set(lost.winner) == {0, 2}
    best = lost[["points_0", "points_2"]].max(axis=1)
    assert (lost.points_0.where(lost.winner == 0, lost.points_2) == best).all()
    assert (lost.total_1 == lost.filter(like="points_").min(axis=1) - 896).all()
    melds = sum(player(results, p)["melds_per_hand"]["value"] or 0 for p in range(3))
    assert melds == pytest.approx(results.hands.melds.mean() if sound != "False" else 0)


def test_faults_in_a_row_lose_the_rest_which_narrows_no_interval():
    short, long = (
        ginsim.match(fails("True"), "simple", games=n, seed=1) for n in (IN_A_ROW, 10**6)
    )
    (matchup,) = long.summary["matchups"]
    assert (matchup["games"], matchup["unplayed"]) == (IN_A_ROW, 10**6 - IN_A_ROW)
    assert (matchup["lost_by"], matchup["winner"]) == (["bad"], "simple")
    assert player(long)["win_rate"] == player(short)["win_rate"]
    assert player(long)["win_rate"]["high"] > 0.3
    assert "and then the rest of the match" in long.summary["verdict"]


@pytest.mark.slow
def test_a_bot_that_ends_its_matchups_blurs_no_other_ranks():
    field, size = ["simple", "greedy:knock_at=0", "eager"], {"hands": 40_000, "seed": 1}
    results = ginsim.tournament(*field, fails("view.turn > 6"), **size)
    assert [row["rank_range"] for row in results.summary["standings"]] == [
        [1, 1],
        [2, 2],
        [3, 3],
        [4, 4],
    ]


@pytest.mark.parametrize("size", [{"games": 600}, {"hands": 600}])
@pytest.mark.slow
def test_whoever_gives_up_a_larger_table_is_last(tmp_path, size):
    results = ginsim.match(rummy_bot(tmp_path, "False"), "greedy", "random", rules="rummy", **size)
    last = results.summary["standings"][-1]
    assert (last["name"], last["rank_range"]) == ("bad", [3, 3])
    assert not [text for text in results.chart("ratings").findobj(Text) if "nan" in text.get_text()]


def test_an_error_in_compiled_code_is_not_called_slow(capfd):
    ginsim.match(fails("view.turn > 0"), "simple", games=2)
    assert "as plain Python" not in capfd.readouterr().err


def test_two_bots_that_always_fail_lose_the_rest_alike():
    results = ginsim.match(fails("True"), fails("True", path="worse.py"), seed=1)
    assert player(results)["win_rate"]["value"] == pytest.approx(0.5, abs=0.2)
    assert results.summary["verdict"].startswith("Undecided")


@pytest.mark.parametrize("until", [None, "decided"])
@pytest.mark.slow
def test_where_a_matchup_ends_depends_on_no_cut(monkeypatch, until):
    often = fails("view.turn <= 2 and kit.count(view.hand & kit.of_rank(13)) >= 1 and view.score")
    size = {"games": 20_000, "seed": 2, "until": until}
    whole = ginsim.match(often, "random", jobs=1, **size)
    monkeypatch.setattr(schedule, "_MOST_HANDS_RECORDED", 11)
    cut = ginsim.match(often, "random", jobs=2, **size)
    assert_same_run(whole.path, cut.path)
    if not until:
        lost = whole.games.forfeited_by.notna().rolling(IN_A_ROW).sum() == IN_A_ROW
        assert lost.idxmax() // 2 == whole.games.deal_set.max() > IN_A_ROW


def test_the_first_fault_of_each_kind_is_kept(cli):
    body = f"""
        if {THREE_KINGS}:
            raise ValueError(view.hand)
        if view.turn == 17:
            return kit.first(view.unseen)
        return kit.best_discard(view)
    """
    options = ["--games", 200, "--seed", 1, "--no-report", "--json"]
    done = cli("tournament", bot("bad.py", discard=body), "patient", "eager", *options, status=1)
    first = json.loads(done.stdout)["matchups"][0]
    assert sorted(fault["kind"] for fault in first["faults"]) == [
        "discard: ValueError on line 11",
        "discard: illegal",
    ]
    assert first["fault"] == min(first["faults"], key=lambda fault: fault["game"])
    assert done.stderr.count("to replay it: ginsim replay") == 2


@pytest.mark.slow
def test_a_run_with_forfeits_is_extended_and_mended_to_the_same_end():
    size = {"seed": 1, "jobs": 1}
    whole = ginsim.match(fails(), "simple", games=300, **size).path
    grown = ginsim.resume(ginsim.match("bad.py", "simple", games=100, **size), games=300).path
    assert_same_run(whole, grown)
    shutil.rmtree(grown / "hands")
    assert_same_run(whole, ginsim.resume(grown).path)


@pytest.mark.slow
def test_a_crash_forfeits_just_as_an_error_does():
    when = f"{THREE_KINGS} and view.score == view.opponent_score"
    size = {"games": 200, "seed": 1, "jobs": 2}
    raised = ginsim.match(fails(when), "simple", **size)
    crashed = ginsim.match(fails(when, "os._exit(3)", "crash/bad.py"), "simple", **size)
    assert player(crashed)["forfeits"] > 2
    pd.testing.assert_frame_equal(raised.games, crashed.games)
    pd.testing.assert_frame_equal(raised.hands, crashed.hands)
    assert len(crashed.moves()) == len(raised.moves())


@pytest.mark.parametrize(
    ("cause", "timeout", "ends_at"),
    [("timeout", 30, 2), ("timeout", 5, 12), ("timeout", 0.01, 30), ("crash", 30, 30)],
)
def test_rare_slow_faults_end_a_matchup_within_minutes(cause, timeout, ends_at):
    strikes = Strikes(timeout)
    ends = [strikes.add(Forfeit(1000 * count, 0, 1, cause)) for count in range(ends_at)]
    assert ends == [[]] * (ends_at - 1) + [[1]]
    assert not any(strikes.add(Forfeit(2 * count, 0, 0)) for count in range(1000))
