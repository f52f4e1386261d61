"""ginsim play"""

from typing import Any

import click

from ginsim.cli.common import console, rules_options, seed_option, timeout_option


@click.command()
@click.argument("strategy", required=False, metavar="[STRATEGY]")
@rules_options
@click.option("--policy", metavar="S", help="Plays your side on for a hint.  [default: champion]")
@seed_option
@timeout_option
def command(strategy: str | None, **options: Any) -> None:
    """Play a game of gin rummy against a bot, champion by default."""
    from ginsim.interactive.game import Sitting, play

    play(Sitting.given(options | {"bot": strategy}), console())
