"""Starts one worker process, gives it tasks, and watches its time and its memory.

A process pool can only time a whole task, and imports the user's main script in each worker. Here
the limit is per decision, read from the table that the worker keeps in shared memory.
"""

import contextlib
import mmap
import os
import pickle
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import psutil

import ginsim
from ginsim.bots.loading.sources import Source
from ginsim.jit import settings
from ginsim.running.messages import (
    AUDITING,
    CEILING,
    COMPILING,
    ENDING_SECONDS,
    HEADER_BYTES,
    LOADING,
    RETIRING,
    SHARED_BYTES,
    TRANSLATING,
    UNTRIED,
    WATCH_BYTES,
    Call,
    Crash,
    InputWanted,
    Written,
    overran,
)

# The worker takes this very ginsim. The parent's other paths come last, so they shadow nothing.
_START = """
import sys
status, stack, debug, home, *paths = sys.argv[1:]
sys.path.insert(0, home)
import ginsim
sys.path = sys.path[1:] + [path for path in paths if path not in sys.path[1:]]
from ginsim.running.worker.main import main
main(status, stack, debug == "True")
"""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_HOME = Path(ginsim.__file__).parents[1]
_LOOK_SECONDS, _LONGEST_GAP = 0.02, 0.5
_LEAST_WAIT = 0.5
"""A worker finds shorter overruns itself, when the decision ends, and needn't die of them."""
_LARGE, _RESERVE = 1 << 30, 1 << 28
"""A large worker is killed before the machine's free memory runs out."""
_LOADING_FACTOR = 10
"""How many decisions' time a strategy may take to import."""
COMPILING_SECONDS = 60.0
"""How long a strategy may take to compile, before it runs as plain Python instead."""
_UNTRIED_SECONDS = 2.0
"""A decision that takes this long is given up, if compiling its strategy might cure it."""
_WINDOWS_CRASHES = 0xC000_0000


class DiedError(Exception):
    """The worker is gone. `in_strategy` says whether a strategy's code was running."""

    def __init__(self, crash: Crash, in_strategy: bool, from_outside: bool) -> None:
        super().__init__(crash.cause)
        self.crash, self.in_strategy, self.from_outside = crash, in_strategy, from_outside


class _State(NamedTuple):
    """A worker at one moment."""

    doing: bytes
    decisions: int
    asked: int
    ceiling: int
    watch: bytes

    @property
    def deciding(self) -> bool:
        return self.asked >= 0


class WorkerProcess:
    """A worker process, used by one thread at a time."""

    def __init__(self, timeout: float, on_compiling: Callable[[], None], debug: bool) -> None:
        self._timeout, self._on_compiling = timeout, on_compiling
        self._folder = tempfile.TemporaryDirectory(prefix="ginsim-", ignore_cleanup_errors=True)
        status, self._stack = Path(self._folder.name, "status"), Path(self._folder.name, "stack")
        with status.open("w+b") as file:
            file.write(bytes(SHARED_BYTES))
            file.flush()
            self._status = mmap.mmap(file.fileno(), 0)
        self._stack.touch()
        self._set_idle()
        self._sent: set[str] = set()
        self._stopped: tuple[_State, Literal["timeout", "memory"], str] | None = None
        self._starved = False
        self._closed = threading.Event()
        paths = [str(Path(path).absolute()) for path in sys.path]
        environment = _ONE_THREAD | os.environ | {"PYTHONHASHSEED": "0"}
        for name in settings.affecting(environment):
            del environment[name]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, status, self._stack, str(debug), _HOME, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        threading.Thread(target=self._watch, daemon=True).start()

    def run(self, call: Call, sources: Iterable[Source], crashes: Sequence[Crash]) -> Any:
        """The task's result. Its exception is raised here, and DiedError if the worker dies."""
        assert self._process.stdout
        new = [source for source in sources if source.digest not in self._sent]
        self._sent.update(source.digest for source in new)
        began = time.monotonic()
        try:
            self._send(pickle.dumps((call, new, crashes)))
            while isinstance(reply := pickle.load(self._process.stdout), Written | InputWanted):
                if isinstance(reply, Written):
                    print(reply.text, end="", flush=True)
                else:
                    self._send(_typed_line().encode())
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise self._how_it_died(time.monotonic() - began) from None
        if isinstance(reply, BaseException):
            raise reply
        return reply

    @property
    def retiring(self) -> bool:
        """Whether it has grown so large that it should get no more tasks."""
        return bool(self._status[RETIRING])

    def _send(self, message: bytes) -> None:
        assert self._process.stdin
        # As bytes, so that the thread which listens there has nothing to import.
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def end(self) -> None:
        """Asks the process to end, even in mid-task. Any thread may call this."""
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def wait(self) -> None:
        """Gives the process time to end, and then kills all that is left of it."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(ENDING_SECONDS)
        self.kill()

    def kill(self) -> None:
        """Ends the process at once, with any that it started. Any thread may call this."""
        self._closed.set()
        with contextlib.suppress(AttributeError, OSError):  # Only POSIX has process groups.
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        """Ends the process and frees what it used."""
        self.kill()
        with contextlib.suppress(OSError), self._process:
            pass
        self._status.close()
        self._folder.cleanup()

    def _set_idle(self) -> None:
        struct.pack_into("qq", self._status, HEADER_BYTES, 0, -1)

    def _state(self) -> _State:
        start = self._status[: HEADER_BYTES + WATCH_BYTES]
        (ceiling,) = struct.unpack_from("q", start, CEILING)
        decisions, asked = struct.unpack_from("qq", start, HEADER_BYTES)
        return _State(start[:CEILING], decisions, asked, ceiling, start[HEADER_BYTES:])

    def _limit(self, state: _State) -> float:
        if state.doing[TRANSLATING]:
            return COMPILING_SECONDS
        if state.doing[COMPILING] or not (state.deciding or state.doing[LOADING]):
            return float("inf")
        if state.doing[LOADING]:
            return max(self._timeout * _LOADING_FACTOR, 20)
        untried = state.doing[UNTRIED] >> state.asked & 1
        return min(self._timeout, _UNTRIED_SECONDS) if untried else self._timeout

    def _watch(self) -> None:
        last, waited, looked = None, 0.0, time.monotonic()
        with contextlib.suppress(ValueError, psutil.Error):  # The worker has gone.
            process = psutil.Process(self._process.pid)
            while not self._closed.wait(_LOOK_SECONDS):
                state, now = self._state(), time.monotonic()
                # A longer gap between two looks means that the machine was asleep.
                waited = waited + min(now - looked, _LONGEST_GAP) if state[:3] == last else 0.0
                last, looked = state[:3], now
                if state.doing[COMPILING]:
                    self._on_compiling()
                if self._process.poll() is not None:
                    self.kill()  # A process that it forked could keep the pipe open.
                elif waited >= max(limit := self._limit(state), _LEAST_WAIT):
                    said = (
                        f"took more than {limit:g} s"
                        if state.doing[TRANSLATING]
                        else overran(limit)
                    )
                    self._stop(state, "timeout", said)
                elif state.ceiling:
                    self._check_memory(process.memory_info().rss)

    def _check_memory(self, resident: int) -> None:
        state = self._state()
        if 0 < state.ceiling < resident and not state.doing[COMPILING]:
            self._stop(state, "memory", "held too much memory")
        elif resident > _LARGE and psutil.virtual_memory().available < _RESERVE:
            self._starved = True
            self.kill()

    def _stop(self, state: _State, kind: Literal["timeout", "memory"], cause: str) -> None:
        self._stopped = state, kind, cause
        self._process.terminate()  # The worker writes its stack as it goes.
        self._closed.wait(1 if kind == "timeout" else _LOOK_SECONDS)
        self.kill()

    def _how_it_died(self, seconds: float) -> DiedError:
        self.wait()  # It may be alive, and only have sent what can't be read.
        code = self._process.wait()
        ending = f"ended the process with exit status {code}"
        if self._starved:
            ending = "left the machine short of memory. Try fewer --jobs, or a lower --memory"
        elif code < 0:
            ending = f"crashed the process ({signal.strsignal(-code)})"
        # Play may have gone on between the look that condemned the worker and its death.
        state, kind, cause = self._stopped or (self._state(), "crash", ending)
        stack = self._stack.read_text(errors="replace") if self._stack.exists() else ""
        loading, auditing = bool(state.doing[LOADING]), bool(state.doing[AUDITING])
        table = state.watch + self._status[HEADER_BYTES + WATCH_BYTES :].rstrip(b"\0")
        crash = Crash(kind, cause, loading, auditing, seconds, table, stack)
        in_strategy = state.deciding or loading or state.doing[TRANSLATING] or kind == "memory"
        from_outside = may_have_been_killed(code) and not self._stopped
        return DiedError(crash, bool(in_strategy) and not self._starved, from_outside)


def may_have_been_killed(code: int, system: str = os.name) -> bool:
    """On Windows, whoever ends a process picks its exit status, so only a crash is surely not."""
    if system == "nt":
        return code < _WINDOWS_CRASHES
    return -code in (signal.SIGTERM, getattr(signal, "SIGKILL", None))


def _typed_line() -> str:
    try:
        return input() + "\n"
    except EOFError:
        return ""
