"""ginsim tune"""

from typing import Any

import click

from ginsim.cli.common import play, play_options, vary_option


@click.command()
@click.argument("strategy")
@click.option("--against", multiple=True, metavar="STRATEGY", help="An opponent; may be repeated.")
@vary_option
@click.option("--trials", metavar="N", help="Sets of parameters to try.  [default: 50]")
@play_options
def command(strategy: str, **options: Any) -> None:
    """Search for a strategy's best parameters, and confirm them.

    Each trial plays --games against each opponent in turn, on shared deals. The winner then plays
    on fresh ones. For a float parameter, a span with no step, such as 0..1, is continuous.

    \b
    ginsim tune greedy --against simple --vary knock_at=0..10 --vary score_weight=0..80
    """
    play("tune", strategy, **options)
