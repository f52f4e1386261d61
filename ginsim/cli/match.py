"""ginsim match"""

from typing import Any

import click

from ginsim.cli.common import play, play_options, stopping_options


@click.command()
@click.argument("strategies", nargs=-1, metavar="A B [C ...]")
@play_options
@stopping_options
def command(strategies: tuple[str, ...], **options: Any) -> None:
    """Play strategies against each other on mirrored deals.

    A strategy is a name or a path, with optional parameters: greedy, bots/mine.py,
    greedy:knock_at=4. as=NAME among them renames it.

    Gin rummy seats two; Rummy and 500 Rum seat more.
    """
    play("match", *strategies, **options)
