"""Finds a run a folder that it has to itself, with room for its rows."""

import contextlib
import itertools
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ginsim.errors import InputError
from ginsim.running.experiment import Experiment
from ginsim.running.folder.run import MANIFEST

_LOCK = ".lock"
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
    """Refuses games whose rows can't fit. A run that may stop early is let through."""
    rows = {"games": games, "hands": games * (1 if experiment.hands else _HANDS_A_GAME)}
    needed = sum(rows[table] * _BYTES_A_ROW[table] for table in experiment.tables)
    existing = next(
        path for path in (folder.absolute(), *folder.absolute().parents) if path.exists()
    )
    free = shutil.disk_usage(existing).free
    if needed > max(free, _TRIFLE) and not experiment.stops_early:
        raise InputError(
            f"This run's rows need at least {needed / 1e6:,.0f} MB, and the disk has "
            f"{free / 1e6:,.0f} MB free. Keep less with --record, or choose another --out."
        )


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
