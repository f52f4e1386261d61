"""The worker's tasks that load a strategy and settle whether it runs compiled."""

from ginsim.catalog import GAMES
from ginsim.errors import InputError
from ginsim.plugins import verdicts
from ginsim.plugins.params import bind
from ginsim.plugins.sources import Source
from ginsim.running.messages import Case, Prepared, Request, Wreck
from ginsim.running.worker.workshop import Workshop


def prepare(workshop: Workshop, request: Request, plain: bool, wreck: Wreck | None) -> Prepared:
    """With `plain`, nothing is compiled."""
    if wreck and wreck.loading:
        raise InputError(f"{request.name} can't be loaded: it {wreck.cause}.")
    strategy, source = workshop.load(request.name, request.origin, request.game, request.params)
    for key in request.params.keys() & request.rules.keys() - strategy.params.keys():
        raise InputError(
            f"{key} is a rule, not a parameter of {request.name}. "
            f"Use --set {key}=... or --vary rules.{key}=..."
        )
    params = bind(request.name, strategy.params, request.params)
    if plain or strategy.cls:
        return Prepared(source, strategy.params, False)
    rules = GAMES[request.game].rules.checked(request.rules, "rule")
    effort = verdicts.THOROUGH if request.thorough else verdicts.FIRST
    verdict = (
        _died(wreck) if wreck else verdicts.judge(strategy, params, rules, effort, workshop.memory)
    )
    return Prepared(source, strategy.params, not verdict.why_plain, *verdict, params)


def compare(
    workshop: Workshop, name: str, source: Source, game: str, cases: list[Case], wreck: Wreck | None
) -> str | None:
    """Why a compiled strategy must run plain after all, going by these further cases."""
    if wreck:
        return _died(wreck).why_plain
    strategy = workshop.loaded(name, source, game)
    for params, rules in cases:
        options = GAMES[game].rules.checked(rules, "rule")
        if why := verdicts.judge(
            strategy, params, options, verdicts.FURTHER, workshop.memory
        ).why_plain:
            return why
    return None


def _died(wreck: Wreck) -> verdicts.Verdict:
    why = f"it {wreck.cause} while it was being compared with its compiled form"
    return verdicts.Verdict(why, differs=True)
