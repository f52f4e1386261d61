"""What the summary says of runs whose truth is known, and of runs with next to nothing in them."""

import json

import pytest
from reporting.invented import OTHER_GAME, InventedRun, round_robin, sweep

from ginsim.reporting.summary import summarize
from ginsim.stats.sequential import confidence_sequence

FIELD = {"weak": -200, "strong": 200, "middling": 0}


def estimates(node):
    if isinstance(node, dict) and node.keys() == {"value", "low", "high"}:
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from estimates(child)


def column(summary, key):
    return [row[key] for row in summary["standings"]]


def said(summary):
    return " ".join([summary["verdict"], summary["evidence"], *summary["notes"]])


def test_a_match_counts_what_its_rows_hold(tmp_path):
    run = InventedRun(tmp_path, round_robin({"weak": 0, "strong": 150}), 300)
    summary, (hands, games) = summarize(run), run.rows[0]
    (matchup,) = summary["matchups"]
    strong, own = matchup["players"][1], hands[hands["winner"] == 1]
    assert summary["verdict"] == "strong beats weak."
    assert (matchup["games"], matchup["hands"]) == (600, len(hands))
    assert matchup["outcomes"] == hands["outcome"].value_counts().to_dict()
    assert strong["win_rate"]["value"] == pytest.approx(games["winner"].mean())
    assert strong["margin"]["value"] == pytest.approx(games.eval("total_1 - total_0").mean())
    assert strong["gin_rate"]["value"] == (own["outcome"] == "gin").sum() / len(hands)
    assert strong["points_per_hand"]["value"] == own["points"].sum() / len(hands)
    top, bottom = column(summary, "elo")
    assert top["low"] == -bottom["high"] == pytest.approx(strong["elo_difference"]["low"] / 2)


@pytest.mark.parametrize("until", [None, "decided"])
@pytest.mark.parametrize("sets", [0, 1, 2, 10])
@pytest.mark.parametrize("chances", [(1, 0), (0, 1), (1, 1), (1, 0, 0)])
def test_the_ends_give_no_nan_and_no_zero_width(tmp_path, chances, sets, until):
    names = "abc"[: len(chances)]
    summary = summarize(InventedRun(tmp_path, [(names, chances)], sets, until=until))
    assert "NaN" not in json.dumps(summary) and "Infinity" not in json.dumps(summary)
    for each in estimates(summary):
        assert sets > 1 or each["low"] is each["high"] is None
        if None not in each.values():
            assert each["low"] <= each["value"] <= each["high"] and each["low"] < each["high"]


def test_a_clean_sweep_has_one_bound(tmp_path):
    summary = summarize(InventedRun(tmp_path, [("ab", (1, 0))], 10))
    assert summary["verdict"] == "a beats b."
    assert [elo["high"] is None for elo in column(summary, "elo")] == [True, False]
    assert "the gap may be far larger" in said(summary)


def test_split_pairs_suggest_identical_bots(tmp_path):
    run = InventedRun(tmp_path, [("ab", (1, 1))], 50)
    tally = run.matchups[0].tally
    tally.looks = {50: [0, 0, 50, 0, 0]}
    for position in (0, 1):
        tally.counts[f"players.{position}.score"] = tally["none"]._replace(y=100, yy=200)
    summary = summarize(run)
    assert summary["verdict"].startswith("Undecided")
    assert "may be identical" in said(summary)


def test_a_tournament_is_ranked_and_repeats_exactly(tmp_path):
    run = InventedRun(tmp_path, round_robin(FIELD), 300)
    summary = summarize(run)
    assert summary["verdict"] == "strong is the strongest of 3."
    assert column(summary, "name") == ["strong", "middling", "weak"]
    assert column(summary, "rank_range") == [[1, 1], [2, 2], [3, 3]]
    assert summary["cycles"] == []
    run.seconds = 99
    assert {**summarize(run), "timing": None} == {**summary, "timing": None}


def test_a_cycle_is_named(tmp_path):
    tables = [
        (("rock", "paper"), (1, 3)),
        (("rock", "blade"), (3, 1)),
        (("paper", "blade"), (1, 3)),
    ]
    summary = summarize(InventedRun(tmp_path, tables, 300))
    (cycle,) = summary["cycles"]
    assert "rock beats blade beats paper" in " beats ".join(cycle * 2)
    assert summary["verdict"].startswith("Undecided")


def test_a_gauntlet_counts_its_results(tmp_path):
    tables = [("ab", (3, 1)), ("ac", (1, 3)), ("ad", (1, 1))]
    summary = summarize(InventedRun(tmp_path, tables, 100, gauntlet=["a"]))
    assert summary["verdict"] == "a beats 1 of 3 opponents, loses to 1 and can't be told from 1."


def test_a_strategy_with_no_games_yet_has_no_rank(tmp_path):
    run = InventedRun(tmp_path, round_robin(FIELD), 100)
    run.finished = False
    run.forget([1, 2])
    summary = summarize(run)
    assert column(summary, "rank") == [1, 2, None]
    assert column(summary, "games") == [200, 200, 0]
    assert summary["standings"][2]["elo"] == {"value": None, "low": None, "high": None}
    assert "unfinished" in said(summary)


def test_a_stopping_rule_widens_every_interval(tmp_path):
    run = InventedRun(tmp_path, round_robin(FIELD), 300)
    plain = summarize(run)
    run.manifest.experiment = run.manifest.experiment.model_copy(update={"until": "decided"})
    watched = summarize(run)
    sequence = confidence_sequence(run.matchups[0].tally.scores(), 0.05 / 3)
    assert watched["matchups"][0]["players"][0]["win_rate"] == sequence._asdict()
    for narrow, wide in zip(estimates(plain), estimates(watched), strict=True):
        assert wide["high"] - wide["low"] > narrow["high"] - narrow["low"]


@pytest.mark.parametrize("until", [None, "decided"])
def test_a_sweep_allows_for_having_picked_the_best(tmp_path, until):
    chances = [({"k": k}, chance) for k, chance in enumerate([0.3, 0.6, 0.598])]
    summary = summarize(sweep(tmp_path, chances, 500, until=until))
    assert summary["best"]["point"] == {"k": 1}
    assert column(summary, "could_be_best") == [True, True, False]
    assert summary["standings"][2]["difference_from_best"]["high"] < -0.15
    assert until or summary["best"]["win_rate"]["low"] < column(summary, "win_rate")[0]["low"]
    assert "flatters" in said(summary)


def test_a_table_of_three_gets_shares_and_the_games_own_counts(tmp_path):
    summary = summarize(InventedRun(tmp_path, [("abc", (1, 4, 1))], 200, game=OTHER_GAME))
    assert summary["verdict"] == "In this seat order, b does better than any other player."
    assert column(summary, "elo") == [None] * 3
    assert column(summary, "rank_range") == [[1, 1], [2, 3], [2, 3]]
    assert sum(rate["value"] for rate in column(summary, "win_rate")) == pytest.approx(1)
    assert {"went_rummy_rate", "melds_per_hand"} <= summary["matchups"][0]["players"][0].keys()
