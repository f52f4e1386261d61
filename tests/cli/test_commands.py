import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.runs import bot, command

HAND, OTHER = "5c 6c 7c 3d 9d 9h Jh Qh Kh 9s", "4d 5d Kd 4h 6h Th As 2s 3s 4s"
MATCH = ["match", "greedy", "simple"]
SWEEP = ["sweep", "greedy", "simple", "--vary"]


def test_a_match_prints_json_and_writes_a_whole_folder(cli):
    summary = json.loads(cli(*MATCH, "--games", 50, "--json").stdout)
    (folder,) = Path("results").iterdir()
    assert summary == json.loads((folder / "summary.json").read_text())
    assert {path.name for path in folder.iterdir()} >= {
        *("run.json", "sources", "hands", "games", "report.html", "charts", "tables")
    }
    player = summary["matchups"][0]["players"][0]
    for key in ("win_rate", "margin", "points_per_hand", "knock_rate", "undercut_rate"):
        assert player[key]["low"] < player[key]["value"] < player[key]["high"]
    assert f"--seed {summary['seed']}" in (folder / "report.html").read_text()


def test_hand(cli):
    assert json.loads(cli("hand", *HAND.split(), "--json").stdout)["deadwood"] == 3
    found = json.loads(cli("hand", HAND, "--against", OTHER, "--json").stdout)
    assert (found["outcome"], found["points"], found["winner"]) == ("knock", 18, "knocker")
    assert ["5c", "6c", "7c"] in found["melds"]
    text = cli("hand", f"{HAND} Ks", "--against", OTHER).stdout
    assert "Discard   Ks" in text
    assert "Lays off  Th" in text


def test_rules(cli):
    assert "oklahoma" in cli("rules").stdout
    assert (
        json.loads(cli("rules", "Classic", "--set", "target=50", "--json").stdout)["target"] == 50
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mtach"], "Did you mean 'match'?"),
        (["match", "gredy", "simple"], "Did you mean 'greedy'?"),
        (["match", "nowhere/x.py", "simple"], "no strategy file"),
        (["match", "greedy:knockat=4", "simple"], "Did you mean 'knock_at'?"),
        (["match", "greedy:knock_at=4.5", "simple"], "should be a whole number"),
        (["match", "greedy:knock_at", "simple"], "key=value"),
        (["match", "greedy", "greedy:knock_at=1" + "0" * 20], "18 digits"),
        (["match", "eager:knock_at=4", "simple"], "eager has no parameters"),
        (["match", "greedy"], "exactly 2 strategies, not 1"),
        ([*MATCH, "eager"], "exactly 2 strategies, not 3"),
        ([*MATCH, "--rules", "oklahomma"], "Did you mean 'oklahoma'?"),
        ([*MATCH, "--rules", "none.toml"], "Can't read none.toml"),
        ([*MATCH, "--set", "ginbonus=4"], "Did you mean 'gin_bonus'?"),
        ([*MATCH, "--set", "gin_bonus"], "key=value"),
        ([*MATCH, "--set", "gin_bonus=-1"], "gin_bonus can't be '-1'"),
        ([*MATCH, "--set", "target=1", "--set", "target=2"], "given twice"),
        ([*MATCH, "--set", "big_gin=maybe"], "big_gin can't be 'maybe'"),
        ([*MATCH, "--games", "0"], "games can't be '0'"),
        ([*MATCH, "--games", "lots"], "games can't be 'lots'"),
        ([*MATCH, "--games", "1e13"], "less than or equal to 1000000000000"),
        ([*MATCH, "--games", "2", "--hands", "2"], "not both"),
        ([*MATCH, "--jobs", "0"], "jobs can't be '0'"),
        ([*MATCH, "--seed", "-1"], "seed can't be '-1'"),
        ([*MATCH, "--timeout", "nan"], "timeout can't be 'nan'"),
        ([*MATCH, "--record", "hand"], "Did you mean 'hands'?"),
        ([*MATCH, "--until", "done"], "Choose from: decided"),
        ([*MATCH, "--out", __file__], "not an empty folder"),
        (["tournament", "greedy"], "at least two"),
        (["tournament", *["greedy"] * 101], "at most 100"),
        (SWEEP[:-1], "--vary"),
        ([*SWEEP, "knock_at=0-10"], "Write a span as 0..10"),
        ([*SWEEP, "knock_at=1:10"], "Write a span as 1..10"),
        ([*SWEEP, "as=1,2"], "can't be varied"),
        (["match", "greedy:knock_at=0-10", "simple"], "can't be '0-10'"),
        (["match", "greedy:name=mine", "simple"], "write as=mine"),
        ([*SWEEP, "knock_at=9..1"], "is empty"),
        ([*SWEEP, "knock_at=0.0..1.0"], "needs a step"),
        ([*SWEEP, "knock_at=1,1"], "listed twice"),
        ([*SWEEP, "gin_bonus=1,2"], "--vary rules.gin_bonus"),
        ([*SWEEP, "rules.gin_bonus=1,2", "--set", "gin_bonus=3"], "both fixed and varied"),
        ([*SWEEP, "knock_at=0..200", "--vary", "score_weight=0..200"], "limit is 10,000"),
        (["tune", "greedy", "--vary", "knock_at=0..10"], "--against"),
        (["hand", HAND.replace("3d", "5c")], "5c appears twice"),
        (["report", "nowhere"], "not a results folder"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(cli, arguments, message):
    done = cli(*arguments, status=2)
    assert message in done.stderr
    assert done.stderr.count("Error:") == 1
    assert len(done.stderr) < 400
    assert (done.stdout, list(Path().iterdir())) == ("", [])


def test_output_survives_a_locale_without_its_symbols():
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "±" in command(*MATCH, "--games", 20, "--no-report", env=env, encoding="utf-8").stdout


def test_a_hostile_name_stays_text(cli):
    name = "<b>=$x$[red]"
    file = bot(f"{name}.py")
    assert name in cli("match", file, "simple", "--games", 20, "--out", "run").stdout
    assert "<b>=" not in Path("run/report.html").read_text()
    assert name in cli("replay", "run", "--game", 0).stdout
    assert "\x1b" not in cli("match", "\x1b[2Jbot", "simple", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [(["--help"], {"numpy", "pydantic", "rich"}), ([*MATCH, "--no-report"], {"numba", "pandas"})],
)
def test_the_parent_imports_no_more_than_it_needs(arguments, unused):
    code = f"import sys, ginsim.cli; ginsim.cli.main({arguments}, standalone_mode=False)"
    code += "; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not unused & set(done.stdout.splitlines()[-1].split())
