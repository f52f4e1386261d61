"""Charts and tables that go into a paper."""

import io
from pathlib import Path

import matplotlib
import pytest
from matplotlib.text import Text
from reporting.invented import InventedRun, round_robin, sweep

import ginsim
from ginsim.api.results import Results
from ginsim.errors import InputError
from ginsim.reporting.charts.figures import Look, drawn
from ginsim.reporting.charts.marks import row_panels


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    elos = {f"a_50%:depth=2,caution=0.{k}19,bold=true": 200 // k for k in (1, 2)} | {"c": -100}
    return Results(InventedRun(tmp_path_factory.mktemp("run"), round_robin(elos), 40))


@pytest.mark.parametrize(
    "name", ["ratings", "cross_table", "outcomes_by_strategy", "outcomes_by_matchup", "dealer"]
)
def test_a_chart_for_one_column_keeps_its_text_legible_and_on_the_page(field, name):
    figure = field.chart(name, width=3.4)
    figure.savefig(io.BytesIO(), format="png", dpi=figure.dpi)
    ink = figure.get_tightbbox()
    assert figure.get_figwidth() == 3.4
    assert figure.axes[0].get_position().width * 3.4 > 0.5
    assert ink.x0 >= 0 and ink.x1 <= 3.4
    assert min(text.get_size() for text in figure.findobj(Text) if text.get_text()) >= 6


def test_a_style_lasts_until_the_chart_is_saved_and_touches_nothing_else(field):
    before = dict(matplotlib.rcParams.copy())
    figure = field.chart("ratings", height=2, style={"font.family": "serif"})
    for name in ("one.pdf", "two.pdf"):
        field.chart("ratings", height=2, style={"font.family": "serif"}).savefig(name)
    data = Path("one.pdf").read_bytes()
    assert b"DejaVuSerif" in data and b"/Type3" not in data
    assert data == Path("two.pdf").read_bytes()
    assert figure.get_figheight() == 2 and figure._repr_png_().startswith(b"\x89PNG")
    assert dict(matplotlib.rcParams.copy()) == before


def test_names_that_differ_only_in_the_middle_stay_apart():
    names = [f"greedy:knock_at={k},score_weight=40" for k in range(2)]
    figure = drawn(lambda: row_panels(names, ["Elo"])[0], Look(width=3.4))
    assert len({label.get_text() for label in figure.axes[0].get_yticklabels()}) == 2


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda results: results.chart("rating"), "Did you mean 'ratings'?"),
        (lambda results: results.chart("ratings", width=86), "width can't be 86"),
        (lambda results: results.chart("ratings", style={"font.size": "big"}), "font.size"),
        (lambda results: results.table("standing"), "Did you mean 'standings'?"),
        (lambda results: results.with_names(results.standings), "no column matchup"),
    ],
)
def test_a_mistake_is_named(field, ask, message):
    with pytest.raises(InputError, match=message):
        ask(field)


def test_a_table_has_intervals_and_suits_latex(field):
    best = field.summary["standings"][0]["win_rate"]
    cell = "{:.1f}% ({:.1f} to {:.1f})".format(*(100 * best[k] for k in ("value", "low", "high")))
    assert field.table("standings").loc[0, "Win %"] == cell
    assert r"a\_50\%" in field.table("cross_table").to_latex(escape=True)


def test_rows_get_the_names_of_their_players_and_their_point(field, tmp_path):
    games = field.with_names(field.games)
    for row in field.summary["standings"]:
        won = (games["winner_name"] == row["name"]).sum()
        assert won == pytest.approx(row["win_rate"]["value"] * row["games"])
    assert field.with_names(field.matchups).equals(field.matchups)
    swept = Results(sweep(tmp_path, [({"k": 3, "turns": 1}, 0.5), ({"k": 7, "turns": 2}, 0.5)], 30))
    hands = swept.with_names(swept.hands)
    assert hands.groupby("matchup")[["k", "point.turns"]].max().to_numpy().tolist() == [
        [3, 1],
        [7, 2],
    ]
    assert hands["winner_name"].isna().equals(hands["winner"].isna())


def test_the_command_lists_and_writes_charts(cli):
    ginsim.match("greedy", "simple", games=20, jobs=1, out="run")
    assert cli("chart", "run").stdout.split() == ginsim.load("run").charts
    cli("chart", "run", "ratings", "--width", 3.4, "--out", "ratings.svg")
    assert 'width="244.8pt"' in Path("ratings.svg").read_text()
    cli("chart", "run", "ratings", "--width", "10.16cm", "--out", "ratings.svg")
    assert 'width="288pt"' in Path("ratings.svg").read_text()
    assert "ratings.pdf" in cli("chart", "run", "ratings", "--out", "x.doc", status=2).stderr
    assert "Can't write" in cli("chart", "run", "ratings", "--out", "no/x.pdf", status=2).stderr
