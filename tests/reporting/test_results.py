"""The Results that the Python calls return."""

import subprocess
import sys

import pytest
from reporting.invented import InventedRun, round_robin, sweep

from ginsim.api.results import Results
from ginsim.errors import InputError


def test_the_frames_agree_with_the_summary(tmp_path):
    results = Results(InventedRun(tmp_path, round_robin({"a": 0, "<b>": 300, "c": 100}), 50))
    best = results.summary["standings"][0]
    assert list(results.standings["name"]) == ["<b>", "c", "a"]
    assert results.standings.loc[0, "elo_low"] == best["elo"]["low"]
    assert list(results.matchups["against"]) == ["<b>", "a", "c", "a", "c", "<b>"]
    assert len(results.games) == results.summary["games"] == 300
    assert len(results.hands) == results.summary["hands"]
    assert "<b> is the strongest" in repr(results)
    assert "&lt;b&gt; is the strongest" in results._repr_html_()


def test_a_sweep_has_a_column_for_each_varied_key(tmp_path):
    chances = [({"k": 1, "margin": 5}, 0.2), ({"k": 2, "margin": 6}, 0.8)]
    standings = Results(sweep(tmp_path, chances, 30)).standings
    assert standings[["k", "point.margin"]].to_numpy().tolist() == [[2, 6], [1, 5]]


def test_rows_that_were_not_recorded_are_a_clear_error(tmp_path):
    results = Results(InventedRun(tmp_path, [("ab", (1, 1))], 5, record="games"))
    with pytest.raises(InputError, match="--record games, and these need --record hands"):
        _ = results.hands


def test_a_damaged_shard_is_a_clear_error(tmp_path):
    run = InventedRun(tmp_path, [("ab", (1, 1))], 5)
    run.shards("hands")[0].write_bytes(b"not Parquet")
    for read in (Results(run).report, lambda: Results(run).hands):
        with pytest.raises(InputError, match="can't be read"):
            read()


def test_printing_a_result_needs_no_heavy_library():
    code = "import sys, ginsim.api.results, ginsim.reporting.terminal; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    heavy = {"pandas", "matplotlib", "pyarrow", "numba", "scipy.stats", "scipy.optimize", "jinja2"}
    assert "ginsim.api.results" in loaded and not heavy & loaded
