"""A real Dask scheduler and workers on loopback, each in a folder of its own."""

import contextlib
import importlib
import json
import os
import platform
import shutil
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest
from distributed import Client
from support.runs import (
    GINSIM,
    assert_same_run,
    bot,
    command,
    ledger_lines,
    other_ginsim,
    player,
    wait_for,
)

import ginsim
from ginsim.running.executors import cluster as executors
from ginsim.running.executors import remote
from ginsim.running.notices import Notices

pytestmark = pytest.mark.slow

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

    def add_worker(self, *extra, **options):
        before = self.client.nthreads().keys()
        arguments = ["--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"]
        worker = self.start("worker", self.address, *arguments, *extra, **options)
        wait_for(lambda: self.client.nthreads().keys() - before)
        (worker.address,) = self.client.nthreads().keys() - before
        return worker

    def remove(self, worker):
        worker.kill()
        wait_for(lambda: worker.address not in self.client.nthreads())

    @contextlib.contextmanager
    def visitor(self, *extra, **options):
        worker = self.add_worker(*extra, **options)
        try:
            yield worker
        finally:
            self.remove(worker)


@contextlib.contextmanager
def without_workers(folders):
    with Cluster(folders) as cluster:
        file = folders.mktemp("scheduler") / "address.json"
        ports = ["--port", "0", "--dashboard-address", "127.0.0.1:0"]
        cluster.scheduler = cluster.start("scheduler", *ports, "--scheduler-file", str(file))
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        cluster.address = json.loads(file.read_text())["address"]
        client = Client(cluster.address, set_as_default=False, timeout=5)
        cluster.client = cluster.enter_context(client)
        yield cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with without_workers(tmp_path_factory) as cluster:
        cluster.workers = [cluster.add_worker() for _ in range(2)]
        yield cluster


@pytest.fixture
def empty(tmp_path_factory):
    with without_workers(tmp_path_factory) as cluster:
        yield cluster


OTHER_PLAY = "games/gin/rules.py", "play_version=", "play_version=99"
BROKEN = "__init__.py", "from importlib import", "from no_such_library import"


@pytest.fixture
def chores(monkeypatch):
    """A module of tasks. `env` is the environment of a worker that has it."""
    Path("chores.py").write_text(
        "import pathlib, time\n"
        "def echo(worker, value): return value\n"
        "def wait(worker, started, go):\n"
        "    pathlib.Path(started).touch()\n"
        "    while not pathlib.Path(go).exists(): time.sleep(0.01)\n"
        "    return 'done'\n"
        "class Unreadable:\n"
        "    def __reduce__(self): return int, ('from another Python',)\n"
        "class Local:  # It gets as far as the Dask worker.\n"
        "    def __reduce__(self): return Unreadable, ()\n"
        "def local(worker): return Local()\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    module = importlib.import_module("chores")
    module.env = os.environ | {"PYTHONPATH": str(Path.cwd())}
    return module


def executor_on(cluster):
    return executors.Cluster(cluster.client, 10, Notices())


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


@pytest.mark.parametrize(("edit", "has"), [(OTHER_PLAY, "gin 99"), (BROKEN, "no usable ginsim")])
def test_another_ginsim_is_refused_at_the_start(cluster, cli, edit, has):
    with cluster.visitor(env=other_ginsim(*edit)) as stranger:
        refusal = cli("match", "simple", "eager", "--scheduler", cluster.address, status=2).stderr
    assert f"The Dask worker {stranger.address} has" in refusal
    assert has in refusal
    assert "Install the same ginsim" in refusal
    assert not Path("results").exists()


def test_another_ginsim_that_joins_later_is_named_and_left_out(empty):
    run = ["match", "greedy", "simple", "--games", "200000", "--seed", "3", "--no-report"]
    run += ["--record", "games", "--out"]
    command(*run, "local")
    first, said = empty.add_worker(), Path("said")
    with said.open("w") as stderr:
        arguments = [*GINSIM, *run, "remote", "--scheduler", empty.address]
        parent = subprocess.Popen(arguments, stderr=stderr)
    empty.callback(parent.kill)
    wait_for(lambda: ledger_lines("remote"))
    empty.remove(first)
    strangers = [empty.add_worker(env=other_ginsim(*edit)) for edit in (OTHER_PLAY, BROKEN)]
    wait_for(lambda: said.read_text().count("left out") == 2)
    empty.add_worker()
    assert parent.wait(120) == 0
    assert [said.read_text().count(f"{s.address} has") for s in strangers] == [1, 1]
    assert_same_run("local", "remote")


def test_tasks_outlive_all_their_workers_while_the_parent_only_waits(empty, chores, tmp_path):
    with executor_on(empty) as executor:
        early = executor.submit(chores.wait, [], str(tmp_path / "started"), str(tmp_path / "go"))
        with empty.visitor(env=chores.env):
            wait_for(Path("started").exists)
        late = executor.submit(chores.echo, [], 7)
        Path("go").touch()
        empty.add_worker(env=chores.env)
        assert (early.result(60), late.result(60)) == ("done", 7)


def test_a_result_that_is_lost_with_its_worker_is_made_again(empty, chores, monkeypatch):
    first, ended = empty.add_worker(env=chores.env), executors.Cluster._ended

    def too_late(*arguments):
        empty.remove(first)
        ended(*arguments)

    monkeypatch.setattr(executors.Cluster, "_ended", too_late)
    with executor_on(empty) as executor:
        future = executor.submit(chores.echo, [], 7)
        first.wait(60)
        empty.add_worker(env=chores.env)
        assert future.result(60) == 7


def test_another_ginsim_at_a_known_address_is_left_out(empty, chores, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = "--worker-port", str(spare.getsockname()[1])
    first = empty.add_worker(*port, env=chores.env)
    with executor_on(empty) as executor:
        with monkeypatch.context() as unseen:
            unseen.setattr("ginsim.running.executors.vetting.Workers.recount", lambda _: [])
            empty.remove(first)
            empty.add_worker(*port, env=other_ginsim(*OTHER_PLAY))
        future = executor.submit(chores.echo, [], 7)
        wait_for(lambda: f"{first.address} has ginsim" in capsys.readouterr().err)
        empty.add_worker(env=chores.env)
        assert future.result(60) == 7


class Unreadable:
    def __reduce__(self):
        return int, ("from another Python",)


def test_a_pickle_that_cannot_be_read_is_an_error_that_names_both_pythons(
    empty, chores, monkeypatch
):
    worker, theirs = empty.add_worker(env=chores.env), platform.python_version()
    monkeypatch.setattr(remote.platform, "python_version", lambda: "3.99.0")
    with executor_on(empty) as executor:
        job = str(executor.submit(chores.echo, [], Unreadable()).exception(60))
        reply = executor.submit(chores.local, []).exception(60)
        assert executor.submit(chores.echo, [], 7).result(60) == 7
    assert f"{worker.address}, on Python {theirs}, can't read a job from Python 3.99.0" in job
    assert isinstance(reply, ginsim.RunError)
    assert f"Python 3.99.0, can't read a Dask worker's reply from Python {theirs}" in str(reply)


def test_a_lost_scheduler_fails_a_task_that_no_worker_has_had(empty, chores):
    with executor_on(empty) as executor:
        future = executor.submit(chores.echo, [], 7)
        empty.scheduler.kill()
        assert isinstance(future.exception(60), ConnectionError)


@pytest.mark.skipif(sys.platform != "linux", reason="psutil lists sockets fully only on Linux")
def test_a_local_run_listens_on_no_port():
    arguments = ["match", "simple", "simple", "--hands", "1e9", "--record", "summary"]
    parent = psutil.Popen([*GINSIM, *arguments, "--out", "run", "--jobs", "1"])
    try:
        wait_for(lambda: ledger_lines("run"))
        assert [c for p in [parent, *parent.children()] for c in p.net_connections("all")] == []
    finally:
        parent.kill()
        parent.wait()


def test_a_bot_that_is_late_as_plain_python_is_compiled_there(cluster, monkeypatch):
    monkeypatch.delenv("GINSIM_COMPILE")
    knock = f"""
        view.game_memory[0] += 1
        total = {uuid.uuid4().int >> 70}
        for step in range(5_000_000 if view.game_memory[0] == 1 else 0):
            total = (total + step * view.turn) & 1023
        return total >= 0
    """
    options = {"games": 4, "seed": 1, "timeout": 0.1, "scheduler": cluster.address}
    mine = player(ginsim.match(bot("mine.py", knock=knock), "simple", **options))
    assert mine["compiled"] and not mine["forfeits"]
