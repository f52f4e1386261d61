"""ginsim run"""

from typing import Any

import click

from ginsim.cli.common import play, play_options


@click.command()
@click.argument("file", metavar="FILE.toml")
@play_options
def command(file: str, **options: Any) -> None:
    """Play the experiment in a file.

    Options replace the file's settings. Every results folder holds the experiment.toml that
    repeats it.
    """
    play("run", file, **options)
