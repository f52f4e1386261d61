"""Loads a strategy within a worker and, if it can, compiles it."""

from ginsim.bots.compiling.compiler import why_not_compiled
from ginsim.bots.naming.params import bind
from ginsim.errors import InputError
from ginsim.running.messages import TRANSLATING, Prepared, Request, overgrew
from ginsim.running.worker.state import WorkerState


def prepare(worker: WorkerState, request: Request) -> Prepared:
    """The strategy's files and parameters, and whether it runs compiled."""
    crash = worker.crash
    if crash and crash.loading:
        cause = (
            overgrew(request.memory) if request.memory and crash.kind == "memory" else crash.cause
        )
        raise InputError(f"{request.name} can't be loaded: it {cause}.")
    strategy, source, uses = worker.load(
        request.name, request.origin, request.game, request.params, request.memory
    )
    for key in request.params.keys() & request.rules.keys() - strategy.params.keys():
        raise InputError(
            f"{key} is a rule, not a parameter of {request.name}. "
            f"Use --set {key}=... or --vary rules.{key}=..."
        )
    if request.twice:
        try:
            worker.import_again(source)
        except InputError as error:
            raise InputError(f"Each worker imports it, and at the second import {error}") from None
    bind(request.name, strategy.params, request.params)
    if worker.debug:
        return Prepared(source, strategy.params, uses, False)
    with worker.status.showing(TRANSLATING):
        why = f"compiling it {crash.cause}" if crash else why_not_compiled(strategy)
    return Prepared(source, strategy.params, uses, not why, why)
