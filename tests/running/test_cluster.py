"""A real Dask scheduler and workers on loopback, each in a folder of its own."""

import contextlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from distributed import Client
from support.runs import GINSIM, assert_same_run, bot, command, ledger_lines, wait_for

import ginsim

DASK = [sys.executable, "-m", "dask"]


class Cluster(contextlib.ExitStack):
    def __init__(self, folders):
        super().__init__()
        self.folders = folders

    def start(self, *arguments, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        arguments = [*DASK, *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        process = subprocess.Popen(arguments, cwd=self.folders.mktemp("node"), **quiet, **options)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def add_worker(self, **options):
        before = len(self.client.nthreads())
        arguments = ["--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"]
        worker = self.start("worker", self.address, *arguments, **options)
        wait_for(lambda: len(self.client.nthreads()) > before)
        return worker


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory) as cluster:
        file = tmp_path_factory.mktemp("scheduler") / "address.json"
        ports = ["--port", "0", "--dashboard-address", "127.0.0.1:0"]
        cluster.start("scheduler", *ports, "--scheduler-file", str(file))
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        cluster.address = json.loads(file.read_text())["address"]
        cluster.client = cluster.enter_context(Client(cluster.address, set_as_default=False))
        cluster.workers = [cluster.add_worker() for _ in range(2)]
        yield cluster


def test_files_travel_and_lost_or_late_workers_change_nothing(cluster):
    top = """
        from pathlib import Path
        import helper
        DATA = int((Path(__file__).parent / "data.txt").read_text())
    """
    file = bot("bots/mine.py", top, knock="return kit.deadwood(view.hand) <= helper.LIMIT + DATA")
    Path("bots/helper.py").write_text("LIMIT = 2")
    Path("bots/data.txt").write_text("3")
    run = ["match", file, "simple", "--games", "400000", "--seed", "3", "--set", "gin_bonus=40"]
    run += ["--no-report", "--record", "games", "--out"]
    command(*run, "local")

    parent = subprocess.Popen([*GINSIM, *run, "remote", "--scheduler", cluster.address])
    wait_for(Path("remote/run.json").exists)
    shutil.rmtree("bots")  # The workers can't be reading this disk.
    wait_for(lambda: ledger_lines("remote") >= 3)
    assert parent.poll() is None
    cluster.workers.pop().kill()
    wait_for(lambda: len(cluster.client.nthreads()) == 1)
    cluster.workers.append(cluster.add_worker())
    assert parent.wait() == 0
    assert_same_run("local", "remote")
    wait_for(lambda: not any(psutil.Process(w.pid).children() for w in cluster.workers))


def test_faulty_bots_behave_as_they_do_locally(cluster):
    rare = "if kit.count(view.hand & kit.of_rank(13)) == 4:\n    {}\nreturn False"
    files = [
        bot(f"{name}.py", "import os, time", draw=rare.format(line))
        for name, line in [("hangs", "time.sleep(999)"), ("exits", "os._exit(1)")]
    ]
    options = {"gauntlet": "simple", "games": 1000, "seed": 3, "timeout": 0.5}
    local = ginsim.tournament(*files, "greedy", **options)
    remote = ginsim.tournament(*files, "greedy", **options, scheduler=cluster.client)
    assert [bool(matchup["fault"]) for matchup in remote.summary["matchups"]] == [True, True, False]
    assert_same_run(local.path, remote.path)
    assert cluster.client.status == "running"


def test_a_worker_with_another_engine_is_refused(cluster, cli, tmp_path):
    other = shutil.copytree(Path(ginsim.__file__).parent, tmp_path / "other" / "ginsim")
    with (other / "gin" / "scoring.py").open("a") as file:
        file.write("CHANGED = True\n")
    stranger = cluster.add_worker(env={"PYTHONPATH": str(other.parent)})
    try:
        refusal = cli("match", "simple", "eager", "--scheduler", cluster.address, status=2).stderr
    finally:
        stranger.kill()
    assert "Install the same ginsim" in refusal
    assert not Path("results").exists()


def test_a_local_run_listens_on_no_port():
    arguments = ["match", "simple", "simple", "--hands", "1e9", "--record", "summary"]
    parent = psutil.Popen([*GINSIM, *arguments, "--out", "run", "--jobs", "1"])
    try:
        wait_for(lambda: ledger_lines("run"))
        assert [c for p in [parent, *parent.children()] for c in p.net_connections("all")] == []
    finally:
        parent.kill()
        parent.wait()
