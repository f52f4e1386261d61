"""ginsim tournament"""

from typing import Any

import click

from ginsim.cli.common import play, play_options, stopping_options


@click.command()
@click.argument("strategies", nargs=-1, metavar="[STRATEGY ...]")
@click.option("--gauntlet", metavar="STRATEGY", help="Play only this one against each other.")
@play_options
@stopping_options
def command(strategies: tuple[str, ...], **options: Any) -> None:
    """Play a round robin, and rate the strategies.

    With no names, every bundled bot plays.
    """
    play("tournament", *strategies, **options)
