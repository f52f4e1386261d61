"""The worker's task that loads a strategy and, if it can, compiles it."""

from ginsim.errors import InputError
from ginsim.plugins.compiling import why_not_compiled
from ginsim.plugins.params import bind
from ginsim.running.messages import TRANSLATING, Prepared, Request, Wreck
from ginsim.running.worker.workshop import Workshop


def prepare(workshop: Workshop, request: Request, wreck: Wreck | None) -> Prepared:
    """The strategy's files and parameters, and whether it runs compiled."""
    if wreck and wreck.loading:
        raise InputError(f"{request.name} can't be loaded: it {wreck.cause}.")
    strategy, source, uses = workshop.load(
        request.name, request.origin, request.game, request.params
    )
    for key in request.params.keys() & request.rules.keys() - strategy.params.keys():
        raise InputError(
            f"{key} is a rule, not a parameter of {request.name}. "
            f"Use --set {key}=... or --vary rules.{key}=..."
        )
    bind(request.name, strategy.params, request.params)
    if workshop.debug or strategy.cls:
        return Prepared(source, strategy.params, uses, False)
    with workshop.board.showing(TRANSLATING):
        why = f"compiling it {wreck.cause}" if wreck else why_not_compiled(strategy)
    return Prepared(source, strategy.params, uses, not why, why)
