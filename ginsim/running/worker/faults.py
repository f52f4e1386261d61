"""Works out, within a worker, which strategy went wrong, where and in what position."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ginsim.bots import tracebacks
from ginsim.bots.loading.sources import PICKLED, Source
from ginsim.bots.naming import paths
from ginsim.engine.base import Engine
from ginsim.engine.decisions import NEW_GAME, NOBODY, OverrunError
from ginsim.errors import IllegalMoveError
from ginsim.running.messages import Crash, Fault, FaultError, Setup, overgrew, overran
from ginsim.running.worker.state import WorkerState

_SECRET_FILE = 16_384


class Blame(NamedTuple):
    """What the player who was deciding did, and where. Faults of one `kind` have one cause."""

    kind: str
    cause: str
    where: str | None


def blame(engine: Engine, error: BaseException) -> Blame:
    """What an error in play says of a strategy. ginsim's own errors are raised again."""
    tracebacks.pass_on_interrupt(error)
    watch, where = engine.table.watch, tracebacks.where(error)
    if watch.asked == NOBODY:
        raise error
    if isinstance(error, OverrunError):
        return Blame(f"{_function(engine)}: timeout", overran(watch.limit / 1e9), None)
    if isinstance(error, IllegalMoveError):
        return Blame(f"{_function(engine)}: illegal", engine.explain_refusal(error), where)
    line = where and where.partition(", line ")[2].partition(":")[0]
    kind = f"{_function(engine)}: {type(error).__name__}" + (f" on line {line}" if line else "")
    return Blame(kind, tracebacks.cause(error), where)


@contextlib.contextmanager
def guard(worker: WorkerState, setup: Setup, engine: Engine) -> Iterator[None]:
    """Turns what a strategy raises into a FaultError."""
    try:
        yield
    except tracebacks.STRATEGY_ERRORS as error:
        raise FaultError(described(worker, setup, engine, blame(engine, error))) from None


@contextlib.contextmanager
def guarded_table(
    worker: WorkerState, setup: Setup, engine: Engine | None = None
) -> Iterator[Engine]:
    """A table under `guard`, for a task that ends at any fault, be that its earlier crash."""
    if worker.crash:
        raise FaultError(from_crash(worker, setup, worker.crash))
    engine = engine or worker.table(setup)
    with guard(worker, setup, engine):
        yield engine


def from_crash(worker: WorkerState, setup: Setup, crash: Crash) -> Fault:
    """The fault that hung or crashed another worker."""
    engine = worker.empty_table(setup, crash)
    source = worker.source(setup, engine.table.watch.asked)
    files = [str(source.original(name)) for name in source.code]
    where = tracebacks.where_in_text(crash.stack, files)
    cause = overgrew(setup.memory) if setup.memory and crash.kind == "memory" else crash.cause
    return described(
        worker, setup, engine, Blame(f"{_function(engine)}: {crash.kind}", cause, where)
    )


def _function(engine: Engine) -> str:
    question = engine.table.watch.question
    return "Strategy" if question == NEW_GAME else engine.questions[question].name


def _secrets(worker: WorkerState, source: Source) -> Iterator[tuple[str, str]]:
    """What could be a key in a small data file, and a name for it."""
    files = {name: data for name, data in source.files.items() if name not in source.code}
    for path in map(Path, worker.read[source.digest] | worker.uses[source.digest].data):
        with contextlib.suppress(OSError):
            files[path.name] = path.read_bytes() if path.stat().st_size < _SECRET_FILE else b""
    for name, data in files.items():
        if len(data) < _SECRET_FILE and name != PICKLED:
            words = re.findall(r"[\w+/.-]+", data.decode(errors="replace"))
            yield from ((word, f"<from {Path(name).name}>") for word in words)


def described(worker: WorkerState, setup: Setup, engine: Engine, blame: Blame) -> Fault:
    """The fault of the player who is deciding, in full."""
    kind, cause, where = blame
    watch = engine.table.watch
    player, watch.asked = watch.asked, NOBODY
    strategy = worker.strategy(setup, player)
    code = getattr(strategy.functions.get(watch.question), "__code__", None)
    if code and not where:
        where = tracebacks.show_line(code.co_filename, code.co_firstlineno)
    file = Path(getattr(strategy.module, "__file__", "its class"))
    # A fault is stored with the results, which must be fit to publish.
    folders = [file.absolute().parent, Path.cwd(), Path(os.path.expanduser("~"))]  # noqa: PTH111
    secrets = _secrets(worker, worker.source(setup, player))
    cause = paths.without_secrets(paths.without_folders(cause, folders), secrets)
    place, line, text = (where or str(file)).partition(", line ")
    return Fault(
        player=player,
        name=setup.entrants[player].name,
        cause=f"{_function(engine)}() {cause}",
        kind=kind,
        where=paths.without_folders(place, folders) + line + text,
        deal_set=watch.deal_set,
        game=watch.deal_set * engine.players + watch.rotation,
        hand=watch.hand,
        position="before the deal" if watch.question == NEW_GAME else repr(engine.views[player]),
    )
