"""A worker process: runs the tasks that arrive on its standard input, until that is closed."""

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
from ginsim.running.workshop import Workshop


def main(board_path: str, stack_path: str) -> None:
    """Serves a parent, which watches `board_path` and reads `stack_path` after a death."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    inbox, outbox = _take_over_streams()
    tasks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(inbox, tasks, Path(board_path)), daemon=True).start()
    sys.breakpointhook = _refuse_breakpoint
    with Path(board_path).open("r+b") as board, Path(stack_path).open("w") as stack:
        faulthandler.enable(stack)
        if hasattr(faulthandler, "register"):
            faulthandler.register(signal.SIGTERM, stack, chain=True)
        workshop = Workshop(mmap.mmap(board.fileno(), 0))
        while True:
            reply: Any
            try:
                reply = workshop.run(*pickle.loads(tasks.get()))
            except InputError as error:
                reply = error
            except MemoryError:
                reply = RunError("A worker ran out of memory. Try fewer --jobs.")
            except Exception:
                reply = RunError(f"A worker failed within ginsim itself:\n{traceback.format_exc()}")
            pickle.dump(reply, outbox, pickle.HIGHEST_PROTOCOL)
            outbox.flush()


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
        os._exit(0)


def _refuse_breakpoint() -> None:
    raise RuntimeError("breakpoint() needs --debug")
