"""The streamed counts, against pandas on the same rows."""

import pandas as pd
import pytest
from reporting.invented import InventedRun, round_robin

from ginsim.reporting import rows
from ginsim.reporting.breakdowns import EVERYONE, Breakdowns, convergence
from ginsim.running.samples import samples_of


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return InventedRun(tmp_path_factory.mktemp("run"), round_robin({"a": 0, "b": 50, "c": 99}), 300)


@pytest.fixture(scope="module")
def tables(run):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rows, "_BATCH", 1000)
        return Breakdowns(rows.RowCounts(run, samples_of(run), "cba"), samples_of(run))


@pytest.fixture(scope="module")
def hands(run):
    """All the hands, with players by name."""
    named = []
    for (own, _), sample in zip(run.rows, samples_of(run), strict=True):
        names = dict(enumerate(sample.names))
        columns = {key: own[key].map(names) for key in ("dealer", "winner", "knocker")}
        named.append(own.assign(**columns, players="".join(sample.names)))
    return pd.concat(named)


def counts(table, *keys):
    return table[table["count"] > 0].set_index(list(keys))["count"].to_dict()


def test_turns_and_outcomes(tables, hands):
    assert counts(tables.hand_lengths(), "turns") == hands["turns"].value_counts().to_dict()
    by_turn = tables.outcomes_by_turn()
    assert counts(by_turn, "turns", "outcome") == hands.value_counts(["turns", "outcome"]).to_dict()
    assert list(by_turn.groupby("turns")["value"].sum()) == pytest.approx([1] * 29)


def test_points(tables, hands):
    binned = hands.assign(points=hands["points"] // 5 * 5).value_counts(["outcome", "points"])
    assert counts(tables.points(), "outcome", "points_from") == binned[binned > 0].to_dict()


def test_point_sources(run, tables, hands):
    found = counts(tables.point_sources(run.game.winning_outcomes), "name", "source")
    games_won = sum((games["winner"] == 0).sum() for _, games in run.rows[:2])
    assert found["a", "bonuses"] == 100 * games_won
    assert (
        hands.groupby(["winner", "outcome"], observed=True)["points"].sum().to_dict().items()
        <= found.items()
    )


def test_undercut_risk(tables, hands):
    risk = tables.undercut_risk().set_index(["name", "knocker_deadwood"])["value"]
    knocks = hands[hands["knocker_deadwood"] == 7]
    undercut = knocks["outcome"] == "undercut"
    assert risk[EVERYONE, 7] == undercut.mean()
    assert risk["b", 7] == undercut[knocks["knocker"] == "b"].mean()


def test_dealer(tables, hands):
    shares = tables.dealer().set_index(["name", "role"])["value"]
    own = hands[hands["players"].str.contains("a")]
    won = (own["winner"] == "a").groupby(own["dealer"] == "a").mean()
    assert (shares["a", "non-dealer"], shares["a", "dealer"]) == tuple(won)
    edge = shares[EVERYONE, "dealer"] - shares[EVERYONE, "non-dealer"]
    assert tables.dealer_edge().loc[0, "value"] == pytest.approx(edge)


def test_matchups_on_the_same_deals_do_not_narrow_an_interval(run, tables):
    alone = Breakdowns(rows.RowCounts(run, samples_of(run)[:1], "ab"), samples_of(run))
    assert list(alone.hand_lengths()["high"]) == pytest.approx(list(tables.hand_lengths()["high"]))


def test_convergence_ends_at_the_result(run):
    sample = samples_of(run)[0]
    assert tuple(convergence([sample]).iloc[-1][["value", "low", "high"]]) == sample.win_rate()
