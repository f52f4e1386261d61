"""The page, the charts and the CSV tables, as they are written to the folder."""

import csv
import re
from xml.etree import ElementTree

import matplotlib
import pytest
from reporting.invented import OTHER_GAME, InventedRun, round_robin, sweep

from ginsim.api.results import Results
from ginsim.reporting.sections import Chart, Contents
from ginsim.reporting.summary import summarize

HOSTILE = "<b>=$x$[red]"


def report(run):
    return Results(run).report().read_text(encoding="utf-8")


def charts(run):
    return {path.stem for path in (run.path / "charts").glob("*.png")}


def planned(run):
    """The names of the charts, and the remarks, with nothing drawn."""
    parts = [part for _, section in Contents(run, summarize(run)).sections() for part in section]
    names = {part.name for part in parts if isinstance(part, Chart)}
    return names, " ".join(part for part in parts if isinstance(part, str))


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    field = {HOSTILE: 300, "=1+1": 0, "_-\x1b[2J\x00": -20, "@ランダム": -5000}
    run = InventedRun(tmp_path_factory.mktemp("run"), round_robin(field), 40)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 40}):
        before = dict(matplotlib.rcParams.copy())
        page = report(run)
        assert dict(matplotlib.rcParams.copy()) == before
    return run, page


def test_the_page_leads_with_the_verdict_and_says_how_to_repeat_the_run(hostile):
    run, page = hostile
    assert "<h1>&lt;b&gt;=$x$[red] is the strongest of 4.</h1>" in page
    assert "<pre>ginsim tournament</pre>" in page
    own = [path.read_text(encoding="utf-8") for path in (run.path / "entrants").iterdir()]
    assert len(own) == 4
    assert not any(HOSTILE in each or "\x1b" in each for each in (page, *own))


def test_the_page_is_self_contained(hostile):
    run, page = hostile
    links = re.findall(r'(?:src|href)="(.{5})', page)
    assert links.count("data:") == len(charts(run)) == 11
    assert all(link == "data:" or link.startswith(("#", "entra")) for link in links)


def test_names_stay_text_in_charts(hostile):
    run, _ = hostile
    for name in ("ratings", "cross_table", "outcomes_by_strategy", "undercut_risk", "dealer"):
        texts = ElementTree.parse(run.path / "charts" / f"{name}.svg").getroot().itertext()
        assert {HOSTILE, r"_-\x1b[2J\x00"} <= set(texts)


def test_names_stay_text_in_csv_and_numbers_stay_numbers(hostile):
    run, _ = hostile
    cells = set()
    for path in (run.path / "tables").iterdir():
        cells.update(*csv.reader(path.read_text(encoding="utf-8").splitlines()))
    assert {HOSTILE, "'=1+1", "'@ランダム"} <= cells
    risky = [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert risky and all(float(cell) <= 0 for cell in risky)


def test_another_game_gets_its_own_charts(tmp_path):
    run = InventedRun(tmp_path, [("abc", (1, 2, 1))], 30, game=OTHER_GAME)
    page = report(run)
    assert {"activities", "outcomes_by_turn", "point_sources", "dealer"} <= charts(run)
    assert "Stock ran out" in page and "ndercut" not in page


@pytest.mark.parametrize("sets", [0, 1])
def test_next_to_no_games_still_make_a_page(tmp_path, sets):
    page = report(InventedRun(tmp_path, [("ab", (1, 0))], sets))
    assert ("Undecided" if sets else "No result") in page
    assert not re.search(r"\b(nan|None)\b", page)


def test_a_sweep_over_one_key_gets_curves(tmp_path):
    run = sweep(tmp_path, [({"k": k}, 0.5 - k / 20) for k in range(4)], 30, record="summary")
    report(run)
    assert charts(run) == {"sweep_curves", "sweep_outcomes", "convergence"}


def test_a_sweep_over_more_keys_gets_heat_maps_even_with_holes(tmp_path):
    points = [
        {"k": k, "rules.shutout": shutout, "bold": bold}
        for k in (0.5, 1.0, 2.0)
        for shutout in ("none", "double_points")
        for bold in (True, False)
    ]
    run = sweep(tmp_path, [(point, point["k"] / 3) for point in points], 20, record="summary")
    run.forget([0])
    assert "Other keys are held at " in report(run)
    assert {"sweep_map", "sweep_curves", "sweep_outcomes"} <= charts(run)


def test_a_large_field_gets_no_more_charts(tmp_path):
    run = InventedRun(tmp_path, round_robin({f"b{k}": k for k in range(10)}), 5, record="summary")
    report(run)
    assert len(charts(run)) == 5


@pytest.mark.parametrize(("record", "lengths"), [("games", True), ("summary", False)])
def test_what_was_not_recorded_is_left_out_with_the_reason(tmp_path, record, lengths):
    names, remarks = planned(InventedRun(tmp_path, [("ab", (1, 2))], 20, record=record))
    assert {"ratings", "outcomes_by_strategy", "outcomes_by_matchup"} <= names
    assert ("lengths" in names) == lengths and "undercut_risk" not in names
    assert f"--record {record}" in remarks
