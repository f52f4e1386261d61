"""Results folders that released versions wrote. They are never regenerated."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

import ginsim
from ginsim.running.storage.manifest import FORMAT

STORED = Path(__file__).parents[1] / "data" / "runs"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_run_opens_whole(version):
    folder = shutil.copytree(STORED / f"format-{version}", "run")
    then = json.loads(Path(folder, "summary.json").read_text())
    results = ginsim.load(folder)
    assert (len(results.games), len(results.hands)) == (then["games"], then["hands"])
    for old, new in zip(then["matchups"], results.summary["matchups"], strict=True):
        assert (old["outcomes"], old["fault"]) == (new["outcomes"], new["fault"])
        for before, now in zip(old["players"], new["players"], strict=True):
            assert (before["name"], before["win_rate"]["value"]) == (
                now["name"],
                now["win_rate"]["value"],
            )
    assert any(matchup["fault"] for matchup in then["matchups"])
    assert results.summary["verdict"] in results.report().read_text().replace("&#39;", "'")


@pytest.mark.parametrize("name", ["format-1", "format-1-champion", "format-2", "format-3"])
def test_a_stored_run_replays(cli, name):
    folder = shutil.copytree(STORED / name, "run")
    told = json.loads(cli("replay", folder, "--matchup", 0, "--game", 1, "--json").stdout)
    rows = ginsim.load(folder).hands.query("matchup == 0 and game == 1")
    assert [hand["points"] for hand in told["hands"]] == rows.points.tolist()


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="its class is Python 3.11's bytecode")
def test_a_class_of_format_1_replays_though_its_view_has_moved(cli):
    folder = shutil.copytree(STORED / "format-1-class", "run")
    assert "A 396, simple 247" in cli("replay", folder, "--game", 0, "--use-saved-sources").stdout


@pytest.mark.slow
def test_an_older_rummy_run_replays_with_the_order_of_melds_that_its_bot_saw(cli):
    folder = shutil.copytree(STORED / "format-2-rummy", "run")
    told = cli("replay", folder, "--game", 1, "--use-saved-sources").stdout
    assert "Grand totals: lay 2, greedy 101" in told


def test_a_saved_class_names_nothing_of_ginsims_but_the_kit():
    from ginsim.kit import View, Winner, best_discard, improves

    class Mine:
        def draw(self, view: View):
            return improves(view.hand, view.upcard)

        def discard(self, view):
            return best_discard(view)

        def knock(self, view):
            return view.rules.winner == Winner.GRAND_TOTAL

    results = ginsim.match(Mine, "simple", games=2, jobs=1, save_data=True)
    assert results.summary["games"] == 2
    saved = (results.path / "sources" / "Mine" / "strategy.pickle").read_bytes()
    assert set(re.findall(rb"ginsim\.(\w+)(?=[.:])", saved)) == {b"kit"}


def test_a_fault_of_format_1_is_in_the_verdict():
    summary = ginsim.load(STORED / "format-1").summary
    assert "Faults of Faulty cut 2 matchups of this older run short." in summary["verdict"]


def test_a_run_of_format_1_can_be_extended():
    folder = shutil.copytree(STORED / "format-1-champion", "run")
    whole = ginsim.match("champion", "marjj", games=8, seed=5, jobs=1).path
    grown, fresh = ginsim.resume(folder, games=8, jobs=1), ginsim.load(whole)
    assert grown.summary | {"timing": None} == fresh.summary | {"timing": None}
    assert grown.hands.equals(fresh.hands) and grown.games.equals(fresh.games)


def test_what_a_new_run_may_not_vary_still_opens():
    folder = shutil.copytree(STORED / "format-1", "run")
    manifest = json.loads(Path(folder, "run.json").read_text())
    manifest["experiment"] |= {"kind": "sweep", "vary": {"knock_at": ["0-10"]}}
    Path(folder, "run.json").write_text(json.dumps(manifest))
    assert len(ginsim.load(folder).hands)
