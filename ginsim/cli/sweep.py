"""ginsim sweep"""

from typing import Any

import click

from ginsim.cli.common import play, play_options, stopping_options, vary_option


@click.command()
@click.argument("strategies", nargs=-1, metavar="A B [C ...]")
@vary_option
@play_options
@stopping_options
def command(strategies: tuple[str, ...], **options: Any) -> None:
    """Play a match at each point of a grid, on shared deals.

    A key is a parameter of A, rules.OPTION, or rules for the preset.

    \b
    ginsim sweep greedy simple --vary knock_at=0..10 --vary rules.undercut_bonus=10,25
    """
    play("sweep", *strategies, **options)
