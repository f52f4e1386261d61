"""A worker process: runs the tasks that arrive on its standard input, until that is closed."""

import contextlib
import faulthandler
import mmap
import os
import pickle
import shutil
import signal
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from ginsim.errors import InputError, RunError
from ginsim.running.worker.workshop import Workshop


def main(board_path: str, stack_path: str) -> None:
    """Serves a parent, which watches `board_path` and reads `stack_path` after a death."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    inbox, outbox = _take_over_streams()
    tasks: SimpleQueue[bytes] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(inbox, tasks, Path(board_path)), daemon=True)
    listener.start()
    sys.breakpointhook = _refuse_breakpoint
    try:
        with Path(board_path).open("r+b") as board, Path(stack_path).open("w") as stack:
            faulthandler.enable(stack)
            if hasattr(faulthandler, "register"):
                faulthandler.register(signal.SIGTERM, stack, chain=True)
            workshop = Workshop(mmap.mmap(board.fileno(), 0))
            while True:
                pickle.dump(_reply(workshop, tasks.get()), outbox, pickle.HIGHEST_PROTOCOL)
                outbox.flush()
    except OSError:
        listener.join(5)  # If this is because the parent has gone, the listener ends the process.
        raise


def _reply(workshop: Workshop, task: bytes) -> Any:
    try:
        return workshop.run(*pickle.loads(task))
    except InputError as error:
        return error
    except MemoryError:
        return RunError("A worker ran out of memory. Try fewer --jobs.")
    except Exception:
        return RunError(f"A worker failed within ginsim itself:\n{traceback.format_exc()}")


def _take_over_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the pipes to the parent for tasks. What strategies print goes to standard error."""
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return inbox, outbox


def _listen(inbox: BinaryIO, tasks: SimpleQueue[bytes], board: Path) -> None:
    try:
        while True:
            tasks.put(pickle.load(inbox))
    finally:
        # The parent is gone, perhaps killed, and a worker must not outlive it even in mid-task.
        shutil.rmtree(board.parent, ignore_errors=True)
        with contextlib.suppress(AttributeError):  # Only POSIX has process groups.
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)


def _refuse_breakpoint() -> None:
    raise RuntimeError("breakpoint() needs --debug")
