"""Runs from start to end: their rows, their sums, and what they don't depend on."""

import json
from pathlib import Path

import pandas as pd
import pytest
from support.runs import assert_same_run, bot

import ginsim
from ginsim.running.scheduling import schedule
from ginsim.running.storage.run import Run


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(schedule, "_MOST_HANDS_RECORDED", 250)


def test_rows_do_not_depend_on_jobs_or_chunks(request):
    options = {"games": 600, "seed": 5}
    one = ginsim.tournament("simple", "random", "greedy", jobs=1, **options)
    request.getfixturevalue("small_chunks")
    for jobs in (2, 4):
        other = ginsim.tournament("simple", "random", "greedy", jobs=jobs, **options)
        assert len(list((other.path / "hands").iterdir())) > 6
        assert_same_run(one.path, other.path)


def test_bots_that_use_global_generators_repeat_and_leave_the_deals_alone(small_chunks):
    top = """
        import random
        import numpy as np
        RNG = {"a": [np.random.default_rng()]}
        BIAS = random.random()
    """
    coin = "random.random() + np.random.rand() + RNG['a'][0].random() + BIAS"
    noisy = bot("noisy.py", top, knock=f"return {coin} < 2")
    runs = [ginsim.match(noisy, "simple", games=200, seed=5, jobs=jobs) for jobs in (1, 2)]
    assert_same_run(runs[0].path, runs[1].path)

    idle = bot("idle.py", top, knock=f"return {coin} + view.random() >= 0")
    runs = [ginsim.match(file, "simple", games=50, seed=5) for file in (idle, bot("sober.py"))]
    assert runs[0].hands.equals(runs[1].hands)


def test_the_summary_agrees_with_the_rows():
    results = ginsim.match("greedy", "simple", games=1001, seed=2, set={"gin_bonus": 40})
    hands, games = (pd.read_parquet(results.path / table) for table in ("hands", "games"))
    (matchup,) = json.loads((results.path / "summary.json").read_text())["matchups"]
    assert (matchup["games"], matchup["hands"]) == (len(games), len(hands))
    assert games.game.tolist() == list(range(1002))
    assert matchup["outcomes"] == hands.outcome.value_counts().to_dict()
    assert matchup["turns_per_hand"]["value"] == pytest.approx(hands.turns.mean())
    for position, player in enumerate(matchup["players"]):
        won = hands[hands.winner == position]
        margin = games[f"total_{position}"] - games[f"total_{1 - position}"]
        assert player["win_rate"]["value"] == pytest.approx((games.winner == position).mean())
        assert player["margin"]["value"] == pytest.approx(margin.mean())
        assert player["points_per_hand"]["value"] == pytest.approx(won.points.sum() / len(hands))
        assert player["gin_rate"]["value"] == pytest.approx(
            (won.outcome == "gin").sum() / len(hands)
        )
        assert won.groupby("game").points.sum().eq(games[f"points_{position}"], fill_value=0).all()
        half_width = 1.965 * margin.groupby(games.deal_set).mean().sem()
        assert player["margin"]["high"] - margin.mean() == pytest.approx(half_width, rel=1e-3)

    gins, dead = hands[hands.outcome == "gin"], hands[hands.outcome == "dead"]
    assert (gins.points == 40 + gins.defender_deadwood).all()
    assert len(dead) > 0
    assert dead[["knocker", "winner", "knocker_deadwood"]].isna().all(axis=None)
    assert (hands.hand == hands.groupby("game").cumcount()).all()
    assert hands[hands.hand == 0].dealer.tolist()[:4] == [0, 1, 1, 0]


def test_what_is_recorded_changes_no_figure():
    runs = {
        record: ginsim.match("greedy", "simple", games=100, seed=2, record=record)
        for record in ("hands", "games", "summary")
    }
    assert runs["hands"].summary["matchups"] == runs["summary"].summary["matchups"]
    assert runs["hands"].games.equals(runs["games"].games)
    assert not (runs["games"].path / "hands").exists()
    with pytest.raises(ginsim.InputError, match="record"):
        runs["summary"].games  # noqa: B018


def test_single_hands_write_no_games():
    results = ginsim.match("simple", "simple", hands=3000, seed=2)
    (matchup,) = results.summary["matchups"]
    assert matchup["games"] == matchup["hands"] == len(results.hands) == 3000
    assert matchup["draws"] == matchup["outcomes"]["dead"] > 0
    assert [player["name"] for player in matchup["players"]] == ["simple", "simple#2"]
    assert not (results.path / "games").exists()


def test_early_stopping_stops_at_the_same_deal_whatever_the_chunks(request):
    options = {"games": 100_000, "seed": 4, "until": "decided"}
    one = ginsim.tournament("simple", "eager", "greedy", jobs=1, **options)
    request.getfixturevalue("small_chunks")
    assert_same_run(
        one.path, ginsim.tournament("simple", "eager", "greedy", jobs=2, **options).path
    )
    matchups = one.summary["matchups"]
    assert [m["winner"] for m in matchups] == ["simple", "greedy", "greedy"]
    assert all(m["stopped"] and m["games"] < 20_000 for m in matchups)
    assert one.games.groupby("matchup").size().tolist() == [m["games"] for m in matchups]


def test_equal_bots_use_the_budget_and_stay_undecided():
    (matchup,) = ginsim.match("simple", "simple", games=2000, seed=4, until="decided").summary[
        "matchups"
    ]
    assert (matchup["games"], matchup["stopped"], matchup["winner"]) == (2000, False, None)


def test_until_within_reaches_its_width():
    (matchup,) = ginsim.match("greedy", "simple", seed=4, until_within="2%").summary["matchups"]
    rate = matchup["players"][0]["win_rate"]
    assert 0.03 < rate["high"] - rate["low"] <= 0.04


def test_each_point_of_a_sweep_is_the_match_with_those_values():
    vary = {"knock_at": "0..8:4", "rules.undercut_bonus": [10, 25]}
    results = ginsim.sweep("greedy", "simple", vary=vary, games=100, seed=6)
    points = [matchup["point"] for matchup in results.summary["matchups"]]
    assert points[2] == {"knock_at": 4, "rules.undercut_bonus": 10}
    assert len(points) == 6
    alone = ginsim.match(
        "greedy:knock_at=4", "simple", set={"undercut_bonus": 10}, games=100, seed=6
    )
    swept = results.hands.query("matchup == 2").reset_index(drop=True)
    pd.testing.assert_frame_equal(swept.assign(matchup=0), alone.hands, check_dtype=False)


def test_a_gauntlet_plays_one_against_each():
    results = ginsim.tournament(["simple", "eager"], gauntlet="greedy", games=10)
    pairs = [[p["name"] for p in matchup["players"]] for matchup in results.summary["matchups"]]
    assert pairs == [["greedy", "simple"], ["greedy", "eager"]]


def test_tuning_finds_the_best_value_and_confirms_it_on_fresh_deals():
    top = "from typing import NamedTuple\nclass Params(NamedTuple):\n    noise: float = 0.5"
    discard = """
        if view.random() < params.noise:
            return kit.random_card(view, view.legal_discards)
        return kit.best_discard(view)
    """
    file = bot("mine.py", top, discard=discard)
    results = ginsim.tune(
        file, ["simple", "eager"], {"noise": "0.0..1.0"}, trials=20, games=200, seed=1
    )
    tuning = results.summary["tuning"]
    assert tuning["best"].startswith("mine.py:noise=")
    assert float(tuning["best"].partition("=")[2]) < 0.1
    assert tuning["best"] in results.summary["verdict"]
    assert len(results.chart("trials").axes[0].lines[0].get_xdata()) == len(tuning["trials"])
    assert tuning["seed"] == 1 != results.summary["seed"]
    fresh = ginsim.match(tuning["best"], "eager", games=200, seed=results.summary["seed"])
    assert fresh.summary["matchups"][0]["players"] == results.summary["matchups"][1]["players"]
    assert (
        ginsim.run(results.path / "experiment.toml").summary["tuning"]["trials"] == tuning["trials"]
    )


def test_a_pair_to_tune_is_ambiguous_and_floats_lose_their_noise():
    with pytest.raises(ginsim.InputError, match=r"write '0..10', and .* \[0, 10\]"):
        ginsim.tune("greedy", "simple", {"knock_at": (0, 10)})
    swept = ginsim.sweep("marjj", "simple", vary={"future_decay": [0.1 * 3]}, hands=2, jobs=1)
    assert swept.standings.loc[0, "name"] == "future_decay=0.3"


def test_a_short_name_is_used_throughout_and_changes_no_play():
    options = {"games": 20, "seed": 1, "jobs": 1}
    plain = ginsim.match("greedy:knock_at=2", "simple", **options)
    named = ginsim.match({"my bot": ("greedy", {"knock_at": 2}), "base": "simple"}, **options)
    assert named.hands.equals(plain.hands)
    assert list(named.matchups["name"]) == ["my bot", "base"]
    assert_same_run(named.path, ginsim.run(named.path / "experiment.toml").path)
    swept = ginsim.sweep("greedy:as=x", "simple:as=x", vary={"knock_at": [1]}, **options)
    assert list(swept.matchups["name"]) == ["x", "x#2"]
    with pytest.raises(ginsim.InputError, match="can't name a player"):
        ginsim.match({"a,b": "greedy", "c": "simple"})


def test_a_short_name_picks_who_runs_the_gauntlet():
    players = {"b": "simple", "greedy": "greedy:knock_at=2"}
    (matchup,) = ginsim.tournament(players, gauntlet="greedy", hands=2, jobs=1).summary["matchups"]
    subject, other = matchup["players"]
    assert (subject["name"], subject["params"]["knock_at"], other["name"]) == ("greedy", 2, "b")


def test_the_rules_are_named_as_they_were_played(cli):
    vary = ["--vary", "rules=standard,classic", "--vary", "rules.box_bonus=1,2"]
    said = cli("sweep", "greedy", "simple", *vary, "--set", "target=9", "--hands", 2, "--no-report")
    assert "varied presets with target=9 and box_bonus varied" in " ".join(said.stdout.split())


def test_results_outlive_a_change_of_folder(monkeypatch):
    results = ginsim.match("greedy", "simple", games=4)
    monkeypatch.chdir("results")
    assert len(results.games) == 4


def test_opening_a_folder_runs_none_of_its_code(cli):
    file = bot("mine.py", "open('ran', 'w').close()")
    results = ginsim.match(file, "simple", games=4)
    Path("ran").unlink()
    Path(file).unlink()
    assert len(ginsim.load(results.path).hands) > 4
    cli("report", results.path)
    assert "--use-saved-sources" in cli("replay", results.path, "--game", 0, status=2).stderr

    manifest = Run.open(results.path).manifest
    manifest.strategies["mine"].path = "sources/mine/mine.py"
    (results.path / "run.json").write_bytes(manifest.text())
    assert "--use-saved-sources" in cli("resume", results.path, "--games", 8, status=2).stderr
    assert not Path("ran").exists()


def test_a_winner_on_points_that_wins_fewer_hands_is_pointed_out():
    summary = ginsim.match("greedy", "simple", hands=100_000, seed=1, record="summary").summary
    assert summary["verdict"] == "greedy beats simple."
    assert any("but greedy wins by more" in note for note in summary["notes"])
