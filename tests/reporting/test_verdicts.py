"""Real runs whose verdicts could mislead, each with the right answer."""

import re
from xml.etree import ElementTree

import pytest
from support.runs import bot, case, player

import ginsim

FLOAT_PARAM = "from typing import NamedTuple\nclass Params(NamedTuple):\n    limit: float = 0.0"


def row(results, name):
    return next(each for each in results.summary["standings"] if each["name"] == name)


def words_in(results, chart):
    return list(ElementTree.parse(results.path / "charts" / f"{chart}.svg").getroot().itertext())


@pytest.mark.slow
def test_a_bot_that_crashes_late_is_ranked_with_its_forfeits():
    field = ["simple", "eager", "greedy", "patient", "marjj"]
    results = ginsim.tournament(case("late_crash.py"), *field, games=100, seed=1)
    own = results.with_names(results.games).query("matchup < 5")
    crasher = row(results, "late_crash")
    assert crasher["games"] == len(own) == 500
    assert crasher["forfeits"] == (own.forfeited_by_name == "late_crash").sum() > 0
    assert crasher["win_rate"]["value"] == pytest.approx((own.winner == 0).mean())
    assert "late_crash forfeited " in results.summary["verdict"]
    for table in ("standings", "matchups", "outcomes", "per_hand"):
        assert "Forfeits" in results.table(table)


@pytest.mark.parametrize("until", [None, "decided"])
@pytest.mark.slow
def test_crashing_against_the_strong_does_not_raise_a_rating(until):
    field = ["random", "greedy:knock_at=0", "patient"]
    honest = bot("mine.py")
    quits = bot("quits/mine.py", knock="assert view.opponent_score == 0\nreturn True")
    runs = [ginsim.tournament(b, *field, games=2000, seed=1, until=until) for b in (honest, quits)]
    assert any(matchup["lost_by"] or matchup["stopped"] for matchup in runs[1].summary["matchups"])
    fair, crashing = (row(each, "mine")["elo"]["value"] for each in runs)
    assert crashing < fair


def test_identical_bots_at_a_table_of_three_are_level():
    results = ginsim.match("greedy", "greedy", "random", rules="rum500", games=3000, seed=1)
    assert results.summary["verdict"].startswith("Undecided")
    assert player(results)["win_rate"]["value"] == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("size", [{}, {"hands": 100_000}])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.slow
def test_a_table_of_three_stops_when_its_verdict_is_decided(size, order):
    table = ["tactician", "greedy", "random"][::order]
    results = ginsim.match(*table, rules="rummy", until="decided", seed=1, **size)
    assert results.summary["matchups"][0]["stopped"]
    assert results.summary["verdict"] == "tactician is the strongest of 3."


def test_equal_bots_that_often_draw_use_the_whole_budget():
    results = ginsim.match(*["random"] * 3, rules="rummy", hands=20_000, until="decided", seed=1)
    assert results.summary["hands"] == 20_001
    assert results.summary["verdict"].startswith("Undecided")


def test_net_points_are_a_players_own_less_the_mean_of_the_others():
    results = ginsim.match("greedy", "tactician", "random", rules="rum500", hands=600, seed=1)
    nets = results.hands.eval("score_1 - (score_0 + score_2) / 2")
    by_set, net = nets.groupby(results.hands.deal_set).mean(), player(results, 1)["net_points"]
    assert net["value"] == pytest.approx(nets.mean())
    assert net["high"] - net["value"] == pytest.approx(1.972 * by_set.sem(), rel=1e-3)


def test_single_hands_are_judged_by_points_and_not_by_how_many_are_won():
    results = ginsim.tournament("simple", "greedy", "eager", hands=100_000, seed=1)
    assert row(results, "simple")["win_rate"]["low"] > row(results, "greedy")["win_rate"]["high"]
    assert results.standings["net_points"].is_monotonic_decreasing
    assert row(results, "greedy")["rank_range"] == [1, 1]
    assert "Elo" not in results.summary["evidence"] and "Elo" not in results.table("standings")
    assert "Hands won %" in results.table("standings")


def test_stopping_on_points_waits_for_a_sample_and_can_ask_for_a_width():
    clear = ginsim.match("greedy", "random", hands=10**6, until="decided", seed=1)
    assert 200 <= clear.summary["hands"] < 300
    net = player(ginsim.match("greedy", "simple", hands=10**6, until_within=0.5, seed=1))[
        "net_points"
    ]
    assert 0.4 < net["high"] - net["value"] <= 0.5
    share = player(ginsim.match("greedy", "simple", hands=10**6, until_within="2%", seed=1))
    assert 0.03 < share["win_rate"]["high"] - share["win_rate"]["low"] <= 0.04


@pytest.mark.slow
def test_a_sweep_of_single_hands_picks_the_point_that_scores_most():
    vary = {"last_turn": "0..30:6"}
    results = ginsim.sweep(case("early_knocker.py"), "simple", vary=vary, hands=20_000, seed=1)
    assert results.summary["best"]["point"]["last_turn"] in (0, 6)


@pytest.mark.slow
def test_a_sweep_finds_the_best_parameters_under_each_setting_of_the_rules():
    vary = {"knock_at": "0..10:2", "rules.undercut_bonus": [0, 10, 25, 50]}
    results = ginsim.sweep(case("knocker.py"), "greedy", vary=vary, games=4000, seed=1, report=True)
    assert results.summary["best"] is None
    assert [best["point"]["knock_at"] for best in results.summary["best_by_rules"]] == [
        10,
        10,
        0,
        0,
    ]
    assert results.standings["rank"].tolist() == [1, 2, 3, 4, 5, 6] * 4
    curves = words_in(results, "sweep_curves")
    assert all(f"rules.undercut_bonus={bonus}" in curves for bonus in (0, 10, 25, 50))
    page = (results.path / "report.html").read_text(encoding="utf-8")
    assert len(re.findall(r'<th scope="row">\d+</th>', page)) == 24


def test_a_sweep_of_rules_alone_has_no_best():
    results = ginsim.sweep("patient", "eager", vary={"rules.undercut_bonus": [0, 30]}, seed=1)
    assert "best" not in results.summary["verdict"] and results.summary["best"] is None
    assert "Rank" not in results.table("standings")


def test_a_sweeps_table_has_a_column_for_each_key_and_text_stays_text():
    vary = {"knock_at": [0, 10], "score_weight": [0, 40]}
    table = ginsim.sweep("greedy", "simple", vary=vary, games=20, seed=1).table("standings")
    assert table[["knock_at", "score_weight"]].to_numpy().tolist()[-1] == ["10", "40"]
    assert sorted(table["Rank"]) == ["1", "2", "3", "4"]
    named = ginsim.match({"a\x1b[2J": "greedy", "b": "simple"}, games=2).table("standings")
    assert "\x1b" not in named.to_latex()


@pytest.mark.slow
def test_tuning_says_when_the_defaults_are_as_good():
    results = ginsim.tune("greedy", "simple", {"knock_at": "5..10"}, trials=8, games=20_000, seed=1)
    tuning = results.summary["tuning"]
    assert (
        results.summary["verdict"] == "Keep the defaults: they are better than any setting found."
    )
    assert tuning["best"] == "greedy" and tuning["gain"]["high"] < 0
    assert len(tuning["trials"]) > 3 and "The defaults" in str(
        results.chart("trials").legends[0].texts
    )


@pytest.mark.slow
def test_tuning_answers_with_a_value_that_was_given_and_goes_by_points():
    mine = bot("mine.py", FLOAT_PARAM, knock="return view.turn > 20 - 2 * params.limit > -1")
    results = ginsim.tune(
        mine, "random", {"limit": "2.99999,9.99999"}, trials=6, hands=2000, seed=1
    )
    tuning = results.summary["tuning"]
    assert {trial["params"]["limit"] for trial in tuning["trials"]} == {0.0, 2.99999, 9.99999}
    best = max(tuning["trials"][1:], key=lambda trial: trial["net_points"])
    assert tuning["challenger"] == f"mine.py:limit={best['params']['limit']}"


def test_games_that_never_end_are_not_taken_for_identical_bots():
    rules = {"target": 10_000, "max_hands": 50}
    summary = ginsim.match("greedy", "simple", set=rules, games=100, seed=1).summary
    assert "every game hit max_hands" in summary["verdict"]
    assert "identical" not in " ".join(summary["notes"])


@pytest.fixture(scope="module")
def dozen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dozen")
    field = {f"bot{k:02}": f"greedy:knock_at={k}" for k in range(11)}
    field["bad"] = bot(folder / "bad.py", draw="return 1 / 0")
    return ginsim.tournament(field, games=26, seed=1, out=folder / "run")


def test_small_standings_rest_on_all_of_a_strategys_games(dozen):
    rows = [each for each in dozen.summary["standings"] if each["name"] != "bad"]
    rare = sorted((each["big_gin_rate"]["value"], each["big_gin_rate"]["high"]) for each in rows)
    assert rare[0][0] == 0 < rare[-1][0]
    assert rare[0][1] < rare[-1][1] < 0.02
    assert all(None not in each["margin"].values() for each in rows)


@pytest.mark.slow
def test_the_page_for_a_dozen_names_marks_and_shows_them_all(dozen):
    dozen.report()
    names = [f"bot{k:02}" for k in range(11)]
    for chart in ("cross_table", "outcomes_by_matchup", "undercut_risk"):
        assert set(names) <= set(words_in(dozen, chart))
    assert sum("†" in word for word in words_in(dozen, "cross_table")) == 2 * 11 + 1
    for chart in ("ratings", "cross_table", "outcomes_by_strategy", "outcomes_by_matchup"):
        assert "bad (220 forfeits)" in words_in(dozen, chart)
        assert not any("nan" in word for word in words_in(dozen, chart))
