"""Works out, within a worker, which strategy went wrong, where and in what position."""

from ginsim.engine import Engine
from ginsim.errors import IllegalMoveError
from ginsim.plugins import blame
from ginsim.plugins.sources import root_of
from ginsim.running.messages import Fault, Setup, Wreck
from ginsim.running.worker.workshop import Workshop
from ginsim.seating import NEW_GAME, NOBODY


def from_error(workshop: Workshop, setup: Setup, engine: Engine, error: BaseException) -> Fault:
    """The fault behind an exception that stopped play. It may deal the table anew."""
    blame.pass_on_interrupt(error)
    watch = engine.table.watch
    if watch.asked == NOBODY:
        raise error
    refused = isinstance(error, IllegalMoveError) and not error.args
    cause = engine.explain_refusal() if refused else blame.cause(error)
    fault = _fault(workshop, setup, engine, cause, blame.where(error))
    if refused or not setup.entrants[fault.player].compiled:
        return fault
    # Compiled code raises without a line, so the game is played again with this player plain.
    rotation = watch.rotation
    again = workshop.table(setup, plain=fault.player)
    try:
        for _ in again.hands_of(fault.deal_set, rotation):
            pass
    except blame.STRATEGY_ERRORS as plain_error:
        blame.pass_on_interrupt(plain_error)
        if (again.table.watch.asked, again.table.watch.hand) == (fault.player, fault.hand):
            return _fault(
                workshop, setup, again, blame.cause(plain_error), blame.where(plain_error)
            )
    return fault


def from_wreck(workshop: Workshop, setup: Setup, wreck: Wreck) -> Fault:
    """The fault that hung or crashed another worker."""
    engine = workshop.empty_table(setup, wreck)
    source = workshop.source(setup, engine.table.watch.asked)
    root = root_of(source.path, source.entry) if source.path else None
    files = [str(root / name) for name in source.files] if root else []
    return _fault(workshop, setup, engine, wreck.cause, blame.where_in_text(wreck.stack, files))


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
    return Fault(
        player=player,
        name=setup.entrants[player].name,
        cause=f"{name}() {cause}",
        where=where or str(workshop.source(setup, player).path or "its class"),
        deal_set=watch.deal_set,
        game=watch.deal_set * engine.players + watch.rotation,
        hand=watch.hand,
        position="before the deal" if starting else repr(engine.views[player]),
    )
