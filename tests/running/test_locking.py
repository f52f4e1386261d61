"""A run needs a folder that it can lock."""

import errno
import os
from pathlib import Path

import pytest

import ginsim
from ginsim.running.storage import locking

fcntl = pytest.importorskip("fcntl", reason="flock is POSIX's")


@pytest.fixture(params=["ENOLCK", "EOPNOTSUPP", "ENOSYS"])
def lose_flock(request, monkeypatch):
    """Makes flock fail from then on, and returns the system's words for the failure."""
    number = getattr(errno, request.param)

    def flock(*_):
        raise OSError(number, os.strerror(number))

    return lambda: monkeypatch.setattr(fcntl, "flock", flock) or os.strerror(number)


def test_a_new_run_is_refused_before_it_leaves_anything(cli, lose_flock):
    cause = lose_flock()
    (said,) = cli("match", "simple", "eager", status=2).stderr.splitlines()
    assert f"The file system of results can't lock files (flock: {cause})" in said
    assert "--out" in said
    assert list(Path().iterdir()) == []


def test_a_folder_is_never_taken_without_its_lock(lose_flock):
    with locking.claimed(Path("run"), "match"):
        pass
    lose_flock()
    with (
        pytest.raises(ginsim.InputError, match="The file system of run can't lock files"),
        locking.locked(Path("run")),
    ):
        pass


def test_a_held_lock_is_still_put_down_to_another_writer():
    with (
        locking.claimed(Path("run"), "match") as folder,
        pytest.raises(ginsim.InputError, match="Another ginsim is writing"),
        locking.locked(folder),
    ):
        pass
