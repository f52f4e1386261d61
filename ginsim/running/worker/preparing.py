"""Loads a strategy within a worker and, if that is wanted and possible, compiles it."""

from ginsim.bots.compiling import compiler
from ginsim.bots.naming import paths
from ginsim.bots.naming.params import bind
from ginsim.bots.slips import slips
from ginsim.bots.strategy import Strategy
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
    strategy.check_params(bind(request.name, strategy.params, request.params))
    bundled = bool(source.path and source.path.is_relative_to(paths.BUNDLED))
    found = () if bundled else slips(strategy, source)
    plain = Prepared(source, strategy.params, uses, found)
    if worker.debug or (request.compiling == "if stateless" and compiler.keeps_state(strategy)):
        return plain
    if request.compiling == "if bundled" and not bundled:
        return plain
    if request.compiling == "if stored" and not (bundled or crash or compiler.is_stored(strategy)):
        return plain._replace(untried=True)
    why = _why_plain(worker, strategy)
    return plain._replace(compiled=not why, why_plain=why)


def compile_strategy(worker: WorkerState, name: str, digest: str, game: str) -> str | None:
    """Compiles a strategy whose compiling was put off, or says what prevents that."""
    return _why_plain(worker, worker.copy(name, worker.sent(digest), game).strategy)


def _why_plain(worker: WorkerState, strategy: Strategy) -> str | None:
    if worker.crash:
        return f"compiling it {worker.crash.cause}"
    with worker.status.showing(TRANSLATING):
        return compiler.why_not_compiled(strategy)
