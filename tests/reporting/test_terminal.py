"""The terminal output at 80 columns."""

from io import StringIO

from reporting.invented import InventedRun, round_robin, sweep
from rich.console import Console

from ginsim.reporting.summary import summarize
from ginsim.reporting.terminal import show


def shown(run):
    output = StringIO()
    show(summarize(run), Console(file=output, width=80, color_system=None))
    return output.getvalue()


def test_names_stay_text(tmp_path):
    text = shown(InventedRun(tmp_path, round_robin({"<b>=$x$[red]": 300, ":cat:\x1b[2J": 0})))
    assert text.startswith("<b>=$x$[red] beats :cat:\\x1b[2J.\n")
    assert "\x1b" not in text
    assert text.count("\n<b>=$x$[red] ") >= 2


def test_a_wide_cross_table_is_split_and_no_figure_is_cut(tmp_path):
    elos = {f"a_rather_long_name:knock_at={k},patience=3": 10 * k for k in range(12)}
    text = shown(InventedRun(tmp_path, round_robin(elos), 10))
    cross_table = text.partition("against the column")[2].partition("* Decided")[0]
    assert max(map(len, text.splitlines())) <= 80
    assert "…" not in text
    assert cross_table.count("–") == 12


def test_a_long_sweep_shows_its_best_points(tmp_path):
    text = shown(sweep(tmp_path, [({"k": k}, 0.2 + k / 50) for k in range(30)], 50))
    assert "The best 12 of 30 points" in text
    assert len(text.splitlines()) < 50


def test_a_gauntlet_ranks_by_elo_alone_and_says_whose_opponents_differ(tmp_path):
    tables = [(("mine", other), (1, chance)) for other, chance in [("weak", 0.1), ("equal", 1)]]
    text = shown(InventedRun(tmp_path, tables, 50, gauntlet=["mine"]))
    assert "Win %" not in text.partition("Matchups")[0]
    assert "Only mine met the whole field" in " ".join(text.split())


def test_a_run_with_no_games_says_so(tmp_path):
    assert shown(InventedRun(tmp_path, [("ab", (1, 1))], 0)).startswith("No result")
