"""Finds a run a folder that it has to itself, with room for its rows."""

import contextlib
import errno
import itertools
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ginsim.errors import InputError
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.storage.run import MANIFEST

_LOCK = ".lock"
_NO_LOCKS = {errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}
# The low ends of what runs take, so that no run which would fit is refused.
_BYTES_A_ROW = {"hands": 5, "games": 4}
_HANDS_A_GAME = 5
_TRIFLE = 10**6


def check_free(out: Path) -> None:
    """Refuses a folder that a new run can't have to itself."""
    if (out / MANIFEST).exists():
        raise InputError(
            f"{out} already holds a run. Choose another --out, or continue that run with "
            f"`ginsim resume {out}`."
        )
    if out.exists() and (not out.is_dir() or any(p.name[0] != "." for p in out.iterdir())):
        raise InputError(f"{out} is not an empty folder. Choose another --out.")


def check_space(experiment: Experiment, games: int, folder: Path) -> None:
    """Refuses a disk without locks, or without room for the rows unless the run may stop early."""
    rows = {"games": games, "hands": games * (1 if experiment.hands else _HANDS_A_GAME)}
    needed = sum(rows[table] * _BYTES_A_ROW[table] for table in experiment.tables)
    existing = next(
        path for path in (folder.absolute(), *folder.absolute().parents) if path.exists()
    )
    _check_locks(existing, folder)
    free = shutil.disk_usage(existing).free
    if needed > max(free, _TRIFLE) and not experiment.stops_early:
        raise InputError(
            f"This run's rows need at least {needed / 1e6:,.0f} MB, and the disk has "
            f"{free / 1e6:,.0f} MB free. Keep less with --record, or choose another --out."
        )


def _check_locks(existing: Path, folder: Path) -> None:
    """Refuses `folder` if a file in `existing`, which is on the same disk, can't be locked.

    filelock can't be asked. By its version, it takes such a disk for one that another writer holds,
    raises, or falls back on a marker file that a killed run would leave behind.
    """
    if sys.platform != "win32":
        import fcntl

        try:
            with tempfile.TemporaryFile(prefix=".", dir=existing) as probe:
                fcntl.flock(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # Any other cause is reported by the write that meets it.
            if error.errno in _NO_LOCKS:
                raise InputError(
                    f"The file system of {folder} can't lock files (flock: {error.strerror}), so "
                    "two runs could write there at once. Use a local disk: name a folder there "
                    "with --out, or copy a run there to resume it."
                ) from None


def _new_folder(kind: str) -> Path:
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{kind}"
    for number in itertools.count(1):
        path = Path("results", stem if number == 1 else f"{stem}-{number}")
        with contextlib.suppress(FileExistsError):
            path.mkdir(parents=True)
            break
    return path


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other writers out. The system frees the lock if this process is killed."""
    _check_locks(folder, folder)
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another ginsim is writing to {folder}. Wait for it, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def claimed(out: Path | None, kind: str) -> Iterator[Path]:
    """The locked, empty folder `out`, or else a new one in results/."""
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
        folder = out or _new_folder(kind)
    except OSError as error:
        raise InputError(f"Can't make {error.filename}: {error.strerror}. Try --out.") from None
    with locked(folder):
        check_free(folder)
        yield folder
