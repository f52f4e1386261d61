"""A folder of entries, gauntlets within it, its pages, and reusing an earlier run."""

import json
import shutil
from pathlib import Path

import pytest
from support.runs import assert_same_run, bot

import ginsim

SIZE = {"games": 60, "seed": 1, "jobs": 1}


def entry(path, knock_at, top="", **bodies):
    return bot(path, top, **{"knock": f"return kit.deadwood(view.hand) <= {knock_at}"} | bodies)


def names(results):
    return sorted(results.standings["name"])


@pytest.fixture
def folder():
    for name, knock_at in [("ann", 10), ("bob", 5), ("cy", 2)]:
        entry(f"class/{name}.py", knock_at)
    return "class/"


@pytest.mark.slow
def test_entries_that_do_not_load_are_all_listed_and_the_rest_play(cli, folder):
    Path("class/dee.py").write_text("def draw(view:\n")
    entry("class/eve.py", 3, "import no_such_library")
    Path("class/fay.ipynb").write_text("{}")
    Path("class/notes.txt").write_text("Week 1")
    Path("class/shared.py").write_text("LIMIT = 7\n")
    entry("class/gus.py", "LIMIT", "from shared import LIMIT")
    entry("class/Hal, Jr/bot.py", "helper.LIMIT", "import helper")
    Path("class/Hal, Jr/helper.py").write_text("LIMIT = 1\n")
    entry("class/once.py", 3, "import os\nos.mkdir('made')")
    done = cli("tournament", "class", "--games", 20, "--seed", 1, "--out", "run", status=1)
    results = ginsim.load("run")
    assert names(results) == ["Hal Jr", "ann", "bob", "cy", "gus"]
    reasons = {each["name"]: each["reason"] for each in results.summary["left_out"]}
    assert list(reasons) == ["dee", "eve", "fay.ipynb", "once"]
    assert "SyntaxError" in reasons["dee"] and "no_such_library" in reasons["eve"]
    assert all(f"Left out {name}: " in done.stderr for name in reasons)
    assert str(Path.cwd()) not in Path("run/run.json").read_text()
    assert "no_such_library" in Path("run/entrants/eve.html").read_text(encoding="utf-8")
    Path("made").rmdir()
    assert_same_run("run", ginsim.run("run/experiment.toml").path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tournament", "empty/"], "has no Python files"),
        (["match", "class/"], "takes no folder"),
        (["tournament", "class/:knock_at=3"], "takes no parameters"),
        (["tournament", "broken/", "simple"], "at least two strategies that load"),
        (["tournament", "class/", "broken/a.py"], "can't be loaded"),
        (["tournament", "class/", "broken/", "--gauntlet", "a.py"], "doesn't load"),
        (["tournament", "class/", "--reuse", "empty"], "not a results folder"),
    ],
)
def test_a_mistake_is_named(cli, folder, arguments, message):
    Path("empty").mkdir()
    entry("broken/a.py", "(")
    assert message in cli(*arguments, status=2).stderr
    assert not Path("results").exists()


@pytest.mark.slow
def test_a_folder_is_checked_entry_by_entry(cli):
    entry("class/ann.py", 10)
    entry("class/bob.py", "1 / 0")
    entry("class/cy.py", "(")
    found = json.loads(cli("check", "class/", "--json", status=1).stdout)["strategies"]
    assert {name: each["passed"] for name, each in found.items()} == {
        "ann": True,
        "bob": False,
        "cy": False,
    }
    assert "ZeroDivisionError" in found["bob"]["checks"][0]["detail"]


@pytest.mark.parametrize("chosen", [("ann.py", "bob.py"), ("ann", "./class/bob.py")])
@pytest.mark.slow
def test_each_gauntlet_meets_every_other_player_once(folder, chosen):
    results = ginsim.tournament(folder, "simple", gauntlet=chosen, **SIZE)
    pairs = [" ".join(p["name"] for p in m["players"]) for m in results.summary["matchups"]]
    assert pairs == ["ann bob", "ann cy", "ann simple", "bob cy", "bob simple"]
    assert results.summary["gauntlet"] == ["ann", "bob"]
    assert results.summary["verdict"].count("of 3 opponents") == 2
    assert_same_run(results.path, ginsim.run(results.path / "experiment.toml").path)


def test_an_experiment_file_picks_its_gauntlet_by_a_file_name(folder):
    settings = 'kind = "tournament"\nstrategies = ["../class"]\ngauntlet = "cy.py"\ngames = 2'
    Path("plans").mkdir()
    Path("plans/week.toml").write_text(settings)
    assert ginsim.run("plans/week.toml").summary["gauntlet"] == "cy"


@pytest.mark.slow
def test_an_entrants_page_has_its_own_faults_and_no_one_elses_code(cli, folder):
    for name in ("dee", "eve"):
        line = f"assert view.turn != 15, 'the secret of {name}'\nreturn False"
        entry(f"class/{name}.py", 10, draw=line)
    results = ginsim.tournament(folder, out="run", report=True, **SIZE)
    pages = {p.stem: p.read_text(encoding="utf-8") for p in Path("run/entrants").iterdir()}
    assert sorted(pages) == names(results)
    for row in results.summary["standings"]:
        page = pages[row["name"]]
        assert f"{row['name']} is ranked {row['rank']} of 5." in page
        assert all(
            f'<th scope="row">{rival}</th>' in page for rival in pages.keys() - {row["name"]}
        )
        assert [name for name in ("dee", "eve") if f"secret of {name}" in page] == [
            row["name"]
        ] * bool(row["forfeits"])
        assert "a decision on average" in page and "Undercut" in page
    command = pages["dee"].partition("<code>ginsim ")[2].partition("<")[0]
    assert "the secret of dee" in cli(*command.split(), status=1).stderr


@pytest.mark.parametrize(
    "size", [{"games": 60}, {"hands": 300}, {"until": "decided", "games": 300}]
)
@pytest.mark.slow
def test_a_reused_run_equals_a_fresh_one(folder, size):
    entry("class/dee.py", 10, draw="assert view.turn != 15\nreturn False")
    first = ginsim.tournament(folder, seed=1, **size)
    entry("class/bob.py", 8)
    if "until" not in size:
        entry("class/abe.py", 0)  # Which gives every other matchup a new number.
    stopping = {"until": size.get("until")}
    again = ginsim.tournament(folder, reuse=first, **stopping)
    assert again.summary["timing"]["reused_matchups"] == 3
    assert_same_run(again.path, ginsim.tournament(folder, seed=1, **size).path)
    assert_same_run(again.path, ginsim.resume(again).path)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"seed": 2}, "its seed"),
        ({"timeout": 5}, "its --timeout"),
        ({"set": {"gin_bonus": 1}}, "none with the same"),
        ({"hands": 60}, "its unit"),
    ],
)
@pytest.mark.slow
def test_nothing_is_reused_from_another_experiment(capfd, folder, change, why):
    again = ginsim.tournament(folder, reuse=ginsim.tournament(folder, **SIZE).path, **change)
    assert again.summary["timing"]["reused_matchups"] == 0
    assert why in capfd.readouterr().err


@pytest.mark.parametrize("how", ["file", "variable", "unseen"])
@pytest.mark.slow
def test_a_bot_whose_code_is_the_same_but_plays_otherwise_is_played_again(monkeypatch, folder, how):
    reads = {
        "file": "int(open('limit.txt').read())",
        "variable": "int(os.environ['LIMIT'])",
        "unseen": "os.path.getsize('limit.txt')",
    }
    entry("class/dee.py", reads[how], "import os")
    Path("limit.txt").write_text("1")
    monkeypatch.setenv("LIMIT", "1")
    first = ginsim.tournament(folder, **SIZE)
    Path("limit.txt").write_text("00000008")
    monkeypatch.setenv("LIMIT", "8")
    again = ginsim.tournament(folder, reuse=first)
    assert again.summary["timing"]["reused_matchups"] == (0 if how == "unseen" else 3)
    assert_same_run(again.path, ginsim.tournament(folder, **SIZE).path)
    assert not again.hands.equals(first.hands)


@pytest.mark.slow
def test_entries_with_the_same_code_and_their_own_data_are_kept_apart(folder):
    for name, limit in [("yan", "1"), ("zed", "9")]:
        reads = "int((Path(__file__).parent / 'limit.txt').read_text())"
        entry(f"class/{name}/bot.py", reads, "from pathlib import Path")
        Path(f"class/{name}/limit.txt").write_text(limit)
    first = ginsim.tournament(folder, **SIZE)
    again = ginsim.tournament(folder, reuse=first)
    assert again.summary["timing"]["reused_matchups"] == 10
    assert_same_run(again.path, first.path)


@pytest.mark.parametrize("games", [20, 200])
@pytest.mark.slow
def test_a_damaged_run_of_another_size_still_gives_a_fresh_ones_rows(folder, games):
    first = ginsim.tournament(folder, **SIZE).path
    next((first / "hands").iterdir()).write_bytes(b"damaged")
    shutil.move("class", "week2")
    again = ginsim.tournament("week2/", reuse=first, games=games)
    assert_same_run(again.path, ginsim.tournament("week2/", **SIZE | {"games": games}).path)
