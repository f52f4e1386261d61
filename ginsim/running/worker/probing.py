"""The worker's task that looks for state which a strategy keeps outside its games."""

import hashlib
import pickle
from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType
from typing import Any

from ginsim.plugins.blame import STRATEGY_ERRORS
from ginsim.plugins.importing import family
from ginsim.plugins.strategy import Strategy
from ginsim.running.messages import Probed, Setup, Wreck
from ginsim.running.worker import faults
from ginsim.running.worker.workshop import Workshop


def probe(workshop: Workshop, setup: Setup, games: Sequence[int], wreck: Wreck | None) -> Probed:
    """Plays games in the order given, and sees which globals of the first player they change."""
    if wreck:
        return Probed({}, [], faults.from_wreck(workshop, setup, wreck))
    engine, strategy = workshop.table(setup), workshop.strategy(setup, 0)
    before, digests = dict(_snapshot(strategy)), {}
    try:
        for game in games:
            logs = engine.hands_of(*divmod(game, engine.players))
            digests[game] = hashlib.sha256(b"".join(log.tobytes() for log in logs)).hexdigest()
    except STRATEGY_ERRORS as error:
        return Probed({}, [], faults.from_error(workshop, setup, engine, error))
    changed = [name for name, state in _snapshot(strategy) if before.get(name) != state]
    return Probed(digests, changed, None)


def _snapshot(strategy: Strategy) -> Iterator[tuple[str, bytes]]:
    for module in family(strategy.module):
        prefix = "" if module is strategy.module else module.__name__.partition(".")[2] + "."
        for name, value in _variables(module, prefix, module.__name__):
            # ginsim seeds these generators for each game, so they carry nothing over.
            if not any(value is generator for generator in strategy.reach.generators):
                yield name, _state(value)


def _variables(holder: Any, prefix: str, home: str) -> Iterator[tuple[str, Any]]:
    for name, value in list(vars(holder).items()):
        if name.startswith("__") and not isinstance(value, FunctionType):
            continue
        if isinstance(value, FunctionType):
            yield (
                f"the defaults or attributes of {prefix}{name}()",
                (value.__defaults__, vars(value)),
            )
        elif isinstance(value, type):
            if isinstance(holder, ModuleType) and value.__module__ == home:
                yield from _variables(value, f"{prefix}{name}.", home)
        elif not callable(value) and not isinstance(value, ModuleType):
            yield prefix + name, value


def _state(value: Any) -> bytes:
    try:
        return hashlib.sha256(pickle.dumps(value)).digest()
    except Exception:  # Any object may refuse in its own way, and then shows no change.
        return b""
