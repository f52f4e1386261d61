"""ginsim report"""

import click

from ginsim.cli.common import json_option, present


@click.command()
@click.argument("folder", metavar="DIR")
@json_option
def command(folder: str, as_json: bool) -> None:
    """Print a run's results, and write its page, charts and tables."""
    from ginsim.api.runs import load

    present(load(folder), as_json, report=True)
