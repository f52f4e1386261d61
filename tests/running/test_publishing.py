"""A results folder holds no secret and no absolute path, and never mixes two different bots."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.runs import assert_same_run, bot, case, command

import ginsim
from ginsim.bots.naming import paths
from ginsim.running.executors import local, process
from ginsim.running.experiments import experiment

SMALL = {"games": 20, "seed": 1, "jobs": 1}


def holds(folder, text):
    """The files in which a text occurs, in their contents or in their names."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return [
        path.name
        for path in files
        if text.encode() in path.read_bytes() or text in path.relative_to(folder).as_posix()
    ]


def saved(results):
    return sorted(path.name for path in results.path.glob("sources/**/*") if path.is_file())


def test_data_that_is_first_read_in_play_is_hashed(cli):
    file = case("late_data") + "/late.py"
    folder = ginsim.match(file, "simple", **SMALL).path
    Path("late_data/limit.txt").write_text("0")
    assert "limit.txt has been edited" in cli("resume", folder, "--games", 40, status=2).stderr
    Path("late_data/limit.txt").write_text("10\n")
    ginsim.resume(folder, games=40, jobs=1)
    assert_same_run(folder, ginsim.match(file, "simple", **SMALL | {"games": 40}).path)


def test_late_data_is_saved_on_request(cli):
    results = ginsim.match(case("late_data") + "/late.py", "simple", **SMALL, save_data=True)
    assert saved(results) == ["late.py", "limit.txt", "simple.py"]
    shutil.rmtree("late_data")
    cli("resume", results.path, "--games", 40, "--use-saved-sources", "--no-report")


def test_data_that_changes_in_mid_run_stops_it():
    Path("limit.txt").write_text("10")
    knock = """
        if view.turn == 29:
            subprocess.run(["cp", "other.txt", "limit.txt"])
        return view.turn < int(Path("limit.txt").read_text()) - 10
    """
    Path("other.txt").write_text("11")
    file = bot(
        "mine.py",
        "import subprocess\nfrom pathlib import Path\nPath('limit.txt').read_text()",
        knock=knock,
    )
    with pytest.raises(ginsim.RunError, match=r"limit\.txt, which has changed"):
        ginsim.match(file, "patient", games=1000, seed=1, jobs=1)


def test_a_variable_is_hashed(cli, monkeypatch):
    monkeypatch.setenv("KNOCK_AT", "0000000010")
    folder = ginsim.match(case("from_environment.py"), "simple", **SMALL).path
    assert holds(folder, "0000000010") == []
    assert holds(folder, hashlib.sha256(b"0000000010").hexdigest()) == []
    cli("resume", folder, "--games", 22, "--no-report")
    monkeypatch.setenv("KNOCK_AT", "0")
    assert "variable KNOCK_AT" in cli("resume", folder, "--games", 40, status=2).stderr


def test_a_program_that_a_bot_starts_is_hashed(cli):
    Path("limit.py").write_text("print(10)")
    top = """
        import functools, subprocess, sys
        @functools.cache
        def limit():
            return int(subprocess.check_output([sys.executable, "-S", "limit.py"]))
    """
    file = bot("mine.py", top, knock="return kit.deadwood(view.hand) <= limit()")
    folder = ginsim.match(file, "simple", **SMALL).path
    assert holds(folder, str(Path(sys.executable).parent)[1:]) == []
    cli("resume", folder, "--games", 22, "--no-report")
    Path("limit.py").write_text("print(0)")
    assert "limit.py has been edited" in cli("resume", folder, "--games", 40, status=2).stderr


@pytest.mark.parametrize("record", ["hands", "summary"])
@pytest.mark.slow
def test_a_change_that_no_hash_shows_is_refused_by_playing(cli, record):
    Path("flags").mkdir()
    file = bot("mine.py", "import os\nEAGER = not os.listdir('flags')", knock="return EAGER")
    folder = ginsim.match(file, "simple", **SMALL, record=record).path
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    Path("flags/patient").touch()
    assert "now come out differently" in cli("resume", folder, "--games", 40, status=2).stderr
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


@pytest.mark.slow
def test_an_edit_to_ginsim_is_refused_only_if_play_differs(tmp_path):
    folder = ginsim.match("eager", "eager", **SMALL).path
    other = shutil.copytree(Path(ginsim.__file__).parent, tmp_path / "other" / "ginsim")
    env = os.environ | {"PYTHONPATH": str(other.parent)}
    resume = ["resume", folder, "--no-report", "--jobs", 1, "--games"]
    with (other / "cards" / "sets.py").open("a") as file:
        file.write("# A comment.\n")
    command(*resume, 22, env=env)
    bits = other / "jit" / "bits.py"
    bits.write_text(
        bits.read_text().replace("ctpop(mask)", "ctpop(builder.shl(mask, mask.type(4)))")
    )
    assert "now come out differently" in command(*resume, 40, env=env, status=2).stderr


def test_a_key_in_a_script_or_beside_a_bot_stays_out():
    case("secrets")
    env = os.environ | {"MY_API_KEY": "not-a-real-key"}
    subprocess.run([sys.executable, "secrets/script.py"], env=env, check=True)
    results = ginsim.match("secrets/remote.py", "simple", **SMALL, report=True)
    assert saved(results) == ["remote.py", "simple.py"]
    assert len(list(Path("results").glob("*/run.json"))) == 2
    assert holds("results", "not-a-real-key") == []


@pytest.mark.parametrize("save_data", [False, True])
def test_what_is_hidden_or_linked_to_it_stays_out(save_data):
    Path(".private").mkdir()
    for name in ("inside.py", "linked.py", "token.txt"):
        Path(".private", name).write_text("KEY = 'not-a-real-key'")
    Path("linked.py").symlink_to(".private/linked.py")
    Path("token.txt").symlink_to(".private/token.txt")
    top = "import sys\nsys.path.append('.private')\nimport inside, linked\nopen('token.txt').read()"
    results = ginsim.match(bot("mine.py", top), "simple", **SMALL, save_data=save_data)
    assert saved(results) == ["mine.py", "simple.py"]
    assert results.moves(games=0).game.eq(0).all()


def test_no_absolute_path_is_kept_even_after_a_fault(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "not-a-real-key")
    top = "import os\nfrom ginsim.strategies import greedy\nfrom pathlib import Path"
    knock = """
        if view.turn == 17:
            Path(__file__).with_name(os.environ["MY_TOKEN"]).read_text()
        return True
    """
    file = Path(bot("my bots/mine.py", top, knock=knock)).resolve()
    done = cli("match", file, "simple", "--seed", 1, "--out", "run", status=1)
    assert "No such file or directory: '$MY_TOKEN'\n  at mine.py, line" in done.stderr
    for text in (tmp_path.name, str(paths.BUNDLED.parent)[1:], "not-a-real-key"):
        assert holds("run", text) == []


def test_a_key_from_a_file_stays_out_of_a_fault():
    Path(".env").write_text("KEY=not-a-real-key\n")
    top = "KEY = open('.env').read().strip()[4:]"
    file = bot("mine.py", top, knock="raise OSError(f'401 for ?key={KEY}')  # 2 /3/ 4")
    results = ginsim.match(file, "simple", **SMALL)
    fault = results.summary["matchups"][0]["fault"]
    assert fault["cause"].endswith("?key=<from .env>")
    assert fault["where"].endswith("# 2 /3/ 4")
    assert holds(results.path, "not-a-real-key") == []


def test_a_folder_and_its_bots_can_be_moved_together_or_apart(cli, monkeypatch):
    file = bot("study/bots/mine.py", "from helper import LIMIT", knock="return view.turn < LIMIT")
    Path("study/bots/helper.py").write_text("LIMIT = 9")
    ginsim.match(file, "simple", **SMALL, out="study/run")
    shutil.copytree("study/run", "alone")
    assert ginsim.load("alone").moves(games=3).game.eq(3).all()
    Path("deep").mkdir()
    Path("study").rename("deep/moved")
    assert ginsim.load("deep/moved/run").moves(games=3).game.eq(3).all()
    ginsim.resume("deep/moved/run", games=40, jobs=1)
    assert_same_run("deep/moved/run", ginsim.run("deep/moved/run/experiment.toml", jobs=1).path)


def test_a_bot_that_is_far_from_the_folder_is_found_by_a_hash(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "alice"))
    file = Path(bot("alice/bots/mine.py")).resolve()
    Path("scratch").mkdir()
    monkeypatch.chdir("scratch")
    folder = ginsim.match(file, "simple", **SMALL, report=True).path
    assert holds(folder, "alice") == []
    ginsim.resume(folder, games=40, jobs=1)
    assert_same_run(folder, ginsim.run(folder / "experiment.toml", jobs=1).path)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_helper_on_the_python_path_is_each_bots_own_and_is_saved_for_both(monkeypatch, jobs):
    Path("lib").mkdir()
    Path("lib/common.py").write_text("KNOCKS = []")
    monkeypatch.setenv("PYTHONPATH", str(Path("lib").resolve()))
    knock = "common.KNOCKS.append(1)\nreturn len(common.KNOCKS) < 3"
    files = [bot(f"bots/{name}.py", "import common", knock=knock) for name in "ab"]
    results = ginsim.match(*files, **SMALL | {"jobs": jobs})
    assert saved(results) == ["a.py", "b.py", "common.py", "common.py"]
    proper = bot("proper.py", knock="view.game_memory[0] += 1\nreturn view.game_memory[0] < 3")
    assert results.hands.equals(ginsim.match(proper, proper, **SMALL).hands)
    shutil.rmtree("lib")
    assert results.moves(games=3, use_saved_sources=True).game.eq(3).all()


def test_what_a_bot_wrote_is_flushed_and_atexit_runs():
    with Path(file := case("keeps_log.py")).open("a") as text:
        text.write("import atexit\natexit.register(lambda: LOG.write('the end\\n'))\n")
    hands = ginsim.match(file, "simple", games=40, seed=1).hands
    lines = Path("turns.log").read_text().splitlines()
    assert len(lines) > len(hands.query("knocker == 0 and knocker_deadwood > 0")) > 0
    assert "the end" in lines


def test_a_new_bot_in_a_checkout_is_the_users_own(cli):
    assert Path(ginsim.__file__).resolve().parent / "strategies" == paths.BUNDLED
    cli("new", "mine")
    assert (
        '"bundled": false' in (ginsim.match("mine", "mine", hands=2).path / "run.json").read_text()
    )


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "200000 100000"}, 2),
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "250000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_containers_quota_limits_the_workers(monkeypatch, tmp_path, files, cores):
    Path("cpu").mkdir()
    for name, text in files.items():
        Path(name).write_text(text + "\n")
    monkeypatch.setattr(local, "_CONTROL_GROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert local.usable_cores() == cores


def test_windows_gets_its_own_quotes_and_deaths():
    assert experiment.typed(["ginsim", "resume", "my run"], "nt") == 'ginsim resume "my run"'
    assert process.may_have_been_killed(1, "nt")
    assert not process.may_have_been_killed(0xC000_0005, "nt")
