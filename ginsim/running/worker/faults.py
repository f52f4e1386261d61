"""Works out, within a worker, which strategy went wrong, where and in what position."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ginsim.bots import tracebacks
from ginsim.bots.loading.sources import PICKLED, Source
from ginsim.bots.naming import paths
from ginsim.engine.base import Engine
from ginsim.engine.decisions import NEW_GAME, NOBODY
from ginsim.errors import IllegalMoveError
from ginsim.running.messages import Crash, Fault, FaultError, Setup
from ginsim.running.worker.state import WorkerState

_SECRET_LENGTH, _SECRET_FILE = 8, 16_384


@contextlib.contextmanager
def guard(worker: WorkerState, setup: Setup, engine: Engine) -> Iterator[None]:
    """Turns what a strategy raises into a FaultError. ginsim's own errors pass through."""
    try:
        yield
    except tracebacks.STRATEGY_ERRORS as error:
        tracebacks.pass_on_interrupt(error)
        if engine.table.watch.asked == NOBODY:
            raise
        cause = (
            engine.explain_refusal(error)
            if isinstance(error, IllegalMoveError)
            else tracebacks.cause(error)
        )
        raise FaultError(_fault(worker, setup, engine, cause, tracebacks.where(error))) from None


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
    return _fault(worker, setup, engine, crash.cause, tracebacks.where_in_text(crash.stack, files))


def _secrets(worker: WorkerState, source: Source) -> Iterator[tuple[str, str]]:
    """What could be a key in the environment or in a small data file, and a name for it."""
    yield from ((value, f"${name}") for name, value in os.environ.items())
    files = {name: data for name, data in source.files.items() if name not in source.code}
    for path in map(Path, worker.read[source.digest] | worker.uses[source.digest].data):
        with contextlib.suppress(OSError):
            files[path.name] = path.read_bytes() if path.stat().st_size < _SECRET_FILE else b""
    for name, data in files.items():
        if len(data) < _SECRET_FILE and name != PICKLED:
            words = re.findall(r"[\w+/.-]+", data.decode(errors="replace"))
            yield from ((word, f"<from {Path(name).name}>") for word in words)


def _without(secrets: Iterable[tuple[str, str]], text: str) -> str:
    for secret, name in secrets:
        if len(secret) >= _SECRET_LENGTH and not secret.isalpha():
            text = text.replace(secret, name)
    return text


def _fault(
    worker: WorkerState, setup: Setup, engine: Engine, cause: str, where: str | None
) -> Fault:
    watch = engine.table.watch
    player, watch.asked = watch.asked, NOBODY
    strategy = worker.strategy(setup, player)
    starting = watch.question == NEW_GAME
    name = "Strategy" if starting else engine.questions[watch.question].name
    code = getattr(strategy.functions.get(watch.question), "__code__", None)
    if code and not where:
        where = tracebacks.show_line(code.co_filename, code.co_firstlineno)
    file = Path(getattr(strategy.module, "__file__", "its class"))
    # A fault is stored with the results, which must be fit to publish.
    folders = [file.absolute().parent, Path.cwd(), Path(os.path.expanduser("~"))]  # noqa: PTH111
    cause = paths.without_folders(cause, folders)
    place, line, text = (where or str(file)).partition(", line ")
    return Fault(
        player=player,
        name=setup.entrants[player].name,
        cause=f"{name}() {_without(_secrets(worker, worker.source(setup, player)), cause)}",
        where=paths.without_folders(place, folders) + line + text,
        deal_set=watch.deal_set,
        game=watch.deal_set * engine.players + watch.rotation,
        hand=watch.hand,
        position="before the deal" if starting else repr(engine.views[player]),
    )
