"""Real processes are stopped in every way, and must end as an unbroken run does."""

import json
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support.runs import (
    GINSIM,
    assert_same_run,
    bot,
    command,
    gone,
    ledger_lines,
    other_ginsim,
    wait_for,
)

import ginsim
from ginsim.running.scheduling import schedule

pytestmark = pytest.mark.slow

RUN = ["tournament", "simple", "greedy", "eager", "--games", "60000", "--seed", "9"]
RUN += ["--set", "gin_bonus=40", "--no-report", "--jobs", "2", "--out"]
SMALL = {"games": 400, "seed": 9}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    command(*RUN, folder)
    return folder


def shard_times(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).glob("*/*.parquet")}


def started(arguments, moment):
    """A run that has got some way, and its workers."""
    parent = subprocess.Popen([*GINSIM, *arguments], stderr=subprocess.PIPE, text=True)
    wait_for(lambda: ledger_lines("run") >= 2)
    time.sleep(random.Random(moment).uniform(0, 0.15))
    return parent, psutil.Process(parent.pid).children()


@pytest.mark.parametrize(
    ("moment", "stop"),
    [(0, signal.SIGINT), (1, signal.SIGHUP), (2, signal.SIGKILL), (3, signal.SIGKILL)],
)
def test_a_stopped_run_resumes_to_the_same_end(cli, unbroken, moment, stop):
    parent, workers = started([*RUN, "run"], moment)
    parent.send_signal(stop)
    said = parent.communicate()[1]
    assert workers
    wait_for(lambda: all(gone(worker.pid) for worker in workers))
    if stop != signal.SIGKILL:
        assert parent.returncode == 130
        assert "ginsim resume run" in said
    assert "Traceback" not in said
    partial = ginsim.load("run")
    assert 0 < len(partial.games) == partial.summary["games"] < 180_000
    if stop == signal.SIGINT:
        assert "unfinished" in cli("report", "run").stdout
        assert "unfinished" in Path("run/report.html").read_text()
    kept, written = Path("run/ledger.jsonl").read_bytes(), shard_times("run")
    kept = kept[: kept.rindex(b"\n") + 1]
    cli("resume", "run", "--no-report")
    assert_same_run("run", unbroken)
    # Each line has its own timings, so a stretch that was played again would have another.
    assert Path("run/ledger.jsonl").read_bytes().startswith(kept)
    assert len(written.items() & shard_times("run").items()) >= 2 * kept.count(b"\n")


def test_a_killed_worker_is_replaced(unbroken):
    parent, workers = started([*RUN, "run"], 7)
    workers[0].kill()
    parent.communicate()
    assert parent.returncode == 0
    assert_same_run("run", unbroken)


def test_a_hung_worker_does_not_outlive_a_killed_parent():
    file = bot("hang.py", knock="while view.score > 60 and view.turn > 25: pass\nreturn False")
    arguments = ["match", file, file, "--games", "100000", "--seed", "1", "--out", "run"]
    parent = subprocess.Popen([*GINSIM, *arguments, "--jobs", "1"])
    wait_for(lambda: any(sum(c.cpu_times()) > 3 for c in psutil.Process(parent.pid).children()))
    workers = psutil.Process(parent.pid).children()
    parent.kill()
    parent.wait()
    wait_for(lambda: all(gone(worker.pid) for worker in workers))


@pytest.mark.skipif(sys.platform != "linux", reason="psutil sets limits only on Linux")
def test_a_full_disk_stops_the_run_cleanly(cli, unbroken):
    parent, _ = started([*RUN, "run"], 3)
    # Writes now fail part way through, as they do on a full disk.
    limit = Path("run/ledger.jsonl").stat().st_size + 100
    psutil.Process(parent.pid).rlimit(resource.RLIMIT_FSIZE, (limit, limit))
    said = parent.communicate()[1]
    assert parent.returncode == 1
    assert "ginsim resume run" in said
    assert "Traceback" not in said
    cli("resume", "run", "--no-report")
    assert_same_run("run", unbroken)


def test_a_huge_run_starts_at_once_and_keeps_other_writers_out(cli):
    huge = ["match", "simple", "simple", "--hands", "1e12", "--out", "run"]
    assert "--record" in cli(*huge[:-2], "--out", "none", status=2).stderr
    assert not Path("none").exists()
    parent, _ = started([*huge, "--record", "summary", "--jobs", "1"], 0)
    try:
        assert "Another ginsim is writing" in cli("resume", "run", status=2).stderr
        assert (
            "already holds a run"
            in cli("match", "simple", "eager", "--out", "run", status=2).stderr
        )
    finally:
        parent.kill()
        parent.communicate()


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def retype(path):
    path.write_bytes(path.read_bytes().replace(b'"turns":[', b'"turns":[1', 1))


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("hands/*", cut),
        ("hands/*", flip),
        ("games/*", Path.unlink),
        ("ledger.jsonl", cut),
        ("ledger.jsonl", retype),
        ("ledger.jsonl", Path.unlink),
    ],
)
def test_damage_is_mended(monkeypatch, pattern, damage):
    monkeypatch.setattr(schedule, "_MOST_HANDS_RECORDED", 150)
    whole, hurt = (ginsim.match("greedy", "simple", **SMALL, jobs=1).path for _ in range(2))
    files = sorted(hurt.glob(pattern))
    written = shard_times(hurt)
    damage(files[len(files) // 2])
    if damage is not cut or "*" in pattern:
        with pytest.raises(ginsim.InputError, match="ginsim resume"):
            results = ginsim.load(hurt)
            assert results.hands.empty or results.games.empty
    lines = ledger_lines(hurt)
    ginsim.resume(hurt, jobs=1)
    assert_same_run(hurt, whole)
    untouched = {path.name for path, _ in written.items() & shard_times(hurt).items()}
    again = {path.name for path in written} - untouched
    if "*" in pattern:
        assert again == {files[len(files) // 2].name}
    elif damage is retype:
        assert again == {min(written).name}
    elif damage is cut:
        assert len(untouched) == lines > 0 and max(untouched) < min(again)


@pytest.mark.parametrize("place", ["middle", "end"])
def test_a_damaged_line_costs_only_its_own_stretch(monkeypatch, place):
    monkeypatch.setattr(schedule, "_MOST_HANDS_RECORDED", 150)
    hurt = ginsim.match("greedy", "simple", **SMALL | {"games": 440}, jobs=1).path
    whole = shutil.copytree(hurt, "whole")
    first, *others = (hurt / "ledger.jsonl").read_bytes().splitlines(keepends=True)
    assert len(others) > 5
    at = len(first) // 2 if place == "middle" else len(first) - 1
    (hurt / "ledger.jsonl").write_bytes(b"".join([first[:at], b"x", first[at + 1 :], *others]))
    written = {path: path.stat().st_mtime_ns for path in sorted(hurt.glob("hands/*"))}
    ginsim.resume(hurt, jobs=1)
    assert [path for path in written if path.stat().st_mtime_ns != written[path]] == [min(written)]
    assert (hurt / "ledger.jsonl").read_bytes().splitlines(keepends=True)[1:] == others
    assert_same_run(hurt, whole)


def test_a_finished_run_can_be_extended(cli):
    whole = ginsim.match("greedy", "simple", **SMALL).path
    grown = ginsim.match("greedy", "simple", **SMALL | {"games": 51}).path
    assert "can't be below" in cli("resume", grown, "--games", 10, status=2).stderr
    assert "--games" in cli("resume", grown, "--hands", 1000, status=2).stderr
    page = ginsim.load(grown).report()
    (grown / "charts" / "mine.png").touch()
    cli("resume", grown, "--no-report")
    assert page.exists()
    cli("resume", grown, "--games", 400, "--no-report")
    assert [path.name for path in grown.glob("[ct]*/*")] == ["mine.png"]
    assert not page.exists()
    assert_same_run(grown, whole)
    assert (grown / "experiment.toml").read_text() == (whole / "experiment.toml").read_text()


def test_older_results_write_the_report_of_the_folder_as_it_is():
    short = ginsim.match("greedy", "simple", games=30, seed=1, jobs=1)
    ginsim.resume(short, games=60, jobs=1)
    assert "of 60 games" in short.report().read_text(encoding="utf-8")
    assert len(short.games) == 30


def test_extending_says_which_matchups_get_no_more_games(cli):
    stopped = ginsim.match("greedy", "random", until="decided", games=4000, seed=1, jobs=1)
    said = cli("resume", stopped.path, "--games", 8000, "--no-report").stderr
    assert "gets no more games. That is 1 of this run's 1." in said


def test_a_changed_strategy_or_engine_is_refused(cli):
    file = bot("mine.py")
    whole = ginsim.match(file, "simple", **SMALL).path
    folder = ginsim.match(file, "simple", **SMALL | {"games": 10}).path
    bot("mine.py", knock="return False")
    assert "mine.py has been edited" in cli("resume", folder, "--games", 400, status=2).stderr
    env = other_ginsim("games/gin/rules.py", "play_version=", "play_version=9")
    refused = command("resume", folder, "--use-saved-sources", env=env, status=2)
    assert "other games for the same seed" in refused.stderr
    assert ginsim.load(folder).summary["finished"]
    ginsim.resume(folder, games=400, use_saved_sources=True)
    assert_same_run(folder, whole)


def test_a_newer_or_damaged_manifest_gets_a_clear_message(cli):
    folder = ginsim.match("greedy", "simple", games=2).path
    manifest = json.loads((folder / "run.json").read_text())
    for text, message in [
        (json.dumps(manifest | {"format": 99, "matchups": "new"}), "Upgrade ginsim"),
        (json.dumps(manifest)[:200], "run.json is damaged"),
        (json.dumps(manifest | {"matchups": []}), "run.json is damaged"),
        ("[]", "run.json is damaged"),
        (json.dumps(manifest).replace('"knock_at": 4', '"knock_at": 5'), "has been edited"),
    ]:
        (folder / "run.json").write_text(text)
        assert message in cli("report", folder, status=2).stderr
        assert message in cli("resume", folder, "--games", 4, status=2).stderr
    (folder / "run.json").write_text(json.dumps(manifest, indent=8), newline="\r\n")
    assert ginsim.load(folder).summary["games"] == 2
    assert "not a results folder" in cli("resume", ".", status=2).stderr
