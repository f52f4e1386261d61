"""A worker process: runs the tasks that arrive on its standard input, until that is closed."""

import atexit
import contextlib
import faulthandler
import gc
import mmap
import os
import pickle
import shutil
import signal
import sys
import threading
import traceback
from _thread import interrupt_main
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from ginsim.bots import tracebacks
from ginsim.errors import InputError, InternalError, RunError
from ginsim.running.messages import ENDING_SECONDS
from ginsim.running.worker import console, protection
from ginsim.running.worker.state import WorkerState

_LEAVING_SECONDS = 1.0
"""How long a worker that is told to end in mid-task has to leave that task."""


class _Ended(BaseException):
    """The parent has closed the pipe, or is gone."""


class _Server:
    def __init__(self, status: Path, debug: bool) -> None:
        self._folder = status.parent
        self._inbox, self._outbox = _take_over_streams()
        self._messages: SimpleQueue[bytes | None] = SimpleQueue()
        self._ending, self._left = threading.Event(), threading.Event()
        with status.open("r+b") as file:
            self._state = WorkerState(mmap.mmap(file.fileno(), 0), debug)
        protection.protect([self._inbox.fileno(), self._outbox.fileno()])
        tracebacks.user_at_hand = debug
        if debug:
            sys.stdin, sys.stdout = console.streams(self._send, self._receive)
        else:
            sys.breakpointhook = _refuse_breakpoint

    def serve(self) -> None:
        """Returns when it is time to end, so that Python closes files and runs `atexit`."""
        signal.signal(signal.SIGINT, self._interrupted)
        atexit.register(self._last_of_all)
        threading.Thread(target=self._listen, daemon=True).start()
        # A broken pipe means that the parent has gone.
        with contextlib.suppress(_Ended, OSError):
            try:
                while True:
                    self._send(_reply(self._state, self._receive()))
            finally:
                self._left.set()
        if any(not each.daemon for each in threading.enumerate()[1:]):
            # Python would wait for a strategy's thread, which may never end, before all else.
            atexit._run_exitfuncs()
            _signal_group("SIGKILL")
            os._exit(0)

    def _receive(self) -> bytes:
        if (message := self._messages.get()) is None:
            raise _Ended
        return message

    def _send(self, message: object) -> None:
        pickle.dump(message, self._outbox, pickle.HIGHEST_PROTOCOL)
        self._outbox.flush()

    def _interrupted(self, *_: object) -> None:
        if self._ending.is_set() and not self._left.is_set():
            sys.unraisablehook = lambda _: None  # This may land in a callback of the compiler's.
            raise _Ended

    def _listen(self) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(self._inbox))
        # The parent may have been killed, and a worker must not outlive it even in mid-task.
        shutil.rmtree(self._folder, ignore_errors=True)
        if self._state.has_users_code:
            self._ending.set()
            self._messages.put(None)
            interrupt_main()
            if self._left.wait(_LEAVING_SECONDS):
                threading.Event().wait(ENDING_SECONDS)
        _signal_group("SIGKILL")
        os._exit(0)

    def _last_of_all(self) -> None:
        self._state.flush()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _signal_group("SIGTERM")  # Ends the programs that strategies have started.


def main(status_path: str, stack_path: str, debug: bool) -> None:
    """Serves a parent, which watches `status_path` and reads `stack_path` after a death."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(FileNotFoundError):  # The run has ended already.
        stack = os.open(stack_path, os.O_WRONLY)
        faulthandler.enable(stack)
        if hasattr(faulthandler, "register"):
            faulthandler.register(signal.SIGTERM, stack, chain=True)
        worker = _Server(Path(status_path), debug)
        gc.freeze()  # Numba's many objects needn't be searched again, as they would be at the end.
        worker.serve()


def _signal_group(name: str) -> None:
    with contextlib.suppress(AttributeError):  # Only POSIX has process groups.
        os.killpg(os.getpid(), getattr(signal, name))


def _reply(worker: WorkerState, task: bytes) -> Any:
    try:
        return worker.run(*pickle.loads(task))
    except (InputError, RunError, KeyboardInterrupt) as error:
        return error
    except MemoryError:
        return RunError("A worker ran out of memory. Try fewer --jobs.")
    except (Exception, InternalError):
        return RunError(f"A worker failed within ginsim itself:\n{traceback.format_exc()}")


def _take_over_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the pipes to the parent for tasks. What strategies print goes to standard error."""
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return inbox, outbox


def _refuse_breakpoint() -> None:
    raise RuntimeError("breakpoint() needs --debug")
