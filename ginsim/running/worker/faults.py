"""Works out, within a worker, which strategy went wrong, where and in what position."""

import os
from pathlib import Path

from ginsim.engine import Engine
from ginsim.errors import IllegalMoveError
from ginsim.plugins import blame, places
from ginsim.running.messages import Fault, Setup, Wreck
from ginsim.running.worker.workshop import Workshop
from ginsim.seating import NEW_GAME, NOBODY

_SECRET_LENGTH = 8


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


def _publishable(text: str, home: Path) -> str:
    """A fault is stored with the results, so it goes without folders and variables' values."""
    text = places.without_folders(text, [home, Path.cwd(), Path(os.path.expanduser("~"))])  # noqa: PTH111
    for name, value in os.environ.items():
        if len(value) >= _SECRET_LENGTH and not value.isalpha():
            text = text.replace(value, f"${name}")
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
    home = file.absolute().parent
    return Fault(
        player=player,
        name=setup.entrants[player].name,
        cause=_publishable(f"{name}() {cause}", home),
        where=_publishable(where or str(file), home),
        deal_set=watch.deal_set,
        game=watch.deal_set * engine.players + watch.rotation,
        hand=watch.hand,
        position="before the deal" if starting else repr(engine.views[player]),
    )
