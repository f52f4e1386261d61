"""The commands that a user can type to go on with a run, or to look into it."""

from ginsim.bots.loading.sources import PICKLED
from ginsim.running.experiments.experiment import typed
from ginsim.running.messages import Fault
from ginsim.running.storage.run import Run, shown


def command_for(run: Run, name: str, *options: object, folder: str | None = None) -> str | None:
    """None if a strategy was made in Python and wasn't saved, so that no command can play it."""
    words = ["ginsim", name, folder or shown(run.path), *map(str, options)]
    if all(record.entry != PICKLED for record in run.manifest.strategies.values()):
        return typed(words)
    return typed([*words, "--use-saved-sources"]) if run.manifest.save_data else None


def replay_command(run: Run, matchup: int, fault: Fault, folder: str | None = None) -> str | None:
    """The command that shows a fault again, if one can."""
    players = run.manifest.matchups[matchup].players
    if not all(run.manifest.strategies[each.strategy].repeatable for each in players):
        return None
    which = ["--matchup", matchup] if len(run.matchups) > 1 else []
    where = "--game", fault.game, "--hand", fault.hand
    return command_for(run, "replay", *which, *where, folder=folder)
