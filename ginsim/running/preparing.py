"""The worker's task that loads a strategy and settles whether it runs compiled."""

from ginsim.catalog import GAMES
from ginsim.errors import InputError
from ginsim.plugins.params import bind
from ginsim.plugins.verdicts import judge
from ginsim.running.messages import Prepared, Request, Wreck
from ginsim.running.workshop import Workshop


def prepare(workshop: Workshop, request: Request, plain: bool, wreck: Wreck | None) -> Prepared:
    """With `plain`, nothing is compiled."""
    if wreck and wreck.loading:
        raise InputError(f"{request.name} can't be loaded: it {wreck.cause}.")
    strategy, source = workshop.load(request.name, request.origin, request.game)
    for key in request.params.keys() & request.rules.keys() - strategy.params.keys():
        raise InputError(
            f"{key} is a rule, not a parameter of {request.name}. "
            f"Use --set {key}=... or --vary rules.{key}=..."
        )
    params = bind(request.name, strategy.params, request.params)
    if plain or strategy.cls:
        return Prepared(source, strategy.params, False)
    if wreck:
        why = f"it {wreck.cause} while it was being compared with its compiled form"
        return Prepared(source, strategy.params, False, why, differs=True)
    rules = GAMES[request.game].rules.checked(request.rules, "rule")
    verdict = judge(strategy, params, rules, workshop.memory)
    return Prepared(source, strategy.params, not verdict.why_plain, *verdict)
