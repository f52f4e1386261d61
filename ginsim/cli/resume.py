"""ginsim resume"""

from typing import Any

import click

from ginsim.cli.common import execution_options, play, saved_sources_option


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--games", metavar="N", help="Extend the run to this many games per matchup.")
@click.option("--hands", metavar="N", help="The same, for a run of single hands.")
@saved_sources_option
@execution_options
def command(folder: str, **options: Any) -> None:
    """Finish, mend or extend a run.

    It ends with exactly the rows and summary of a run that was never stopped.
    """
    play("resume", folder, **options)
