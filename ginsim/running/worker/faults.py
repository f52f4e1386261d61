"""Works out, within a worker, which strategy went wrong, where and in what position."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ginsim.engine import Engine
from ginsim.errors import IllegalMoveError
from ginsim.plugins import blame, places
from ginsim.plugins.sources import PICKLED, Source
from ginsim.running.messages import Fault, Setup, Wreck
from ginsim.running.worker.workshop import Workshop
from ginsim.seating import NEW_GAME, NOBODY

_SECRET_LENGTH, _SECRET_FILE = 8, 16_384


def from_error(workshop: Workshop, setup: Setup, engine: Engine, error: BaseException) -> Fault:
    """The fault behind an exception that stopped play."""
    blame.pass_on_interrupt(error)
    if engine.table.watch.asked == NOBODY:
        raise error
    refused = isinstance(error, IllegalMoveError) and not error.args
    cause = engine.explain_refusal() if refused else blame.cause(error)
    return _fault(workshop, setup, engine, cause, blame.where(error))


def from_wreck(workshop: Workshop, setup: Setup, wreck: Wreck) -> Fault:
    """The fault that hung or crashed another worker."""
    engine = workshop.empty_table(setup, wreck)
    source = workshop.source(setup, engine.table.watch.asked)
    files = [str(source.original(name)) for name in source.code]
    return _fault(workshop, setup, engine, wreck.cause, blame.where_in_text(wreck.stack, files))


def _secrets(workshop: Workshop, source: Source) -> Iterator[tuple[str, str]]:
    """What could be a key in the environment or in a small data file, and a name for it."""
    yield from ((value, f"${name}") for name, value in os.environ.items())
    files = {name: data for name, data in source.files.items() if name not in source.code}
    for path in map(Path, workshop.read[source.digest] | workshop.uses[source.digest].data):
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
    workshop: Workshop, setup: Setup, engine: Engine, cause: str, where: str | None
) -> Fault:
    watch = engine.table.watch
    player, watch.asked = watch.asked, NOBODY
    strategy = workshop.strategy(setup, player)
    starting = watch.question == NEW_GAME
    name = "Strategy" if starting else engine.questions[watch.question].name
    code = getattr(strategy.functions.get(watch.question), "__code__", None)
    if code and not where:
        where = blame.show_line(code.co_filename, code.co_firstlineno)
    file = Path(getattr(strategy.module, "__file__", "its class"))
    # A fault is stored with the results, which must be fit to publish.
    folders = [file.absolute().parent, Path.cwd(), Path(os.path.expanduser("~"))]  # noqa: PTH111
    cause = places.without_folders(cause, folders)
    place, line, text = (where or str(file)).partition(", line ")
    return Fault(
        player=player,
        name=setup.entrants[player].name,
        cause=f"{name}() {_without(_secrets(workshop, workshop.source(setup, player)), cause)}",
        where=places.without_folders(place, folders) + line + text,
        deal_set=watch.deal_set,
        game=watch.deal_set * engine.players + watch.rotation,
        hand=watch.hand,
        position="before the deal" if starting else repr(engine.views[player]),
    )
