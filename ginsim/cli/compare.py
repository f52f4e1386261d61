"""The commands that compare strategies."""

from typing import Any

import click

from ginsim.cli.common import comparing_options, play_and_present, play_options, vary_option


@click.command()
@click.argument("strategies", nargs=-1, metavar="A B [C ...]")
@play_options
@comparing_options
def match(strategies: tuple[str, ...], **options: Any) -> None:
    """Play strategies against each other on mirrored deals.

    A strategy is a name or a path, with optional parameters: greedy, bots/mine.py,
    greedy:knock_at=4. as=NAME among them renames it.

    Gin rummy seats two; Rummy and 500 Rum seat more.
    """
    play_and_present("match", *strategies, **options)


@click.command()
@click.argument("strategies", nargs=-1, metavar="[STRATEGY|FOLDER ...]")
@click.option(
    "--gauntlet", multiple=True, metavar="STRATEGY", help="Play only its matchups; may be repeated."
)
@play_options
@comparing_options
def tournament(strategies: tuple[str, ...], **options: Any) -> None:
    """Play a round robin, and rate the strategies.

    With no names, every bundled bot plays. A folder stands for the strategies in it, of which those
    that don't load are listed and left out.
    """
    play_and_present("tournament", *strategies, **options)


@click.command()
@click.argument("strategies", nargs=-1, metavar="A B [C ...]")
@vary_option
@play_options
@comparing_options
def sweep(strategies: tuple[str, ...], **options: Any) -> None:
    """Play a match at each point of a grid, on shared deals.

    A key is a parameter of A, rules.OPTION, or rules for the preset.

    \b
    ginsim sweep greedy simple --vary knock_at=0..10 --vary rules.undercut_bonus=10,25
    """
    play_and_present("sweep", *strategies, **options)


@click.command()
@click.argument("strategy")
@click.option("--against", multiple=True, metavar="STRATEGY", help="An opponent; may be repeated.")
@vary_option
@click.option("--trials", metavar="N", help="Sets of parameters to try.  [default: 50]")
@play_options
def tune(strategy: str, **options: Any) -> None:
    """Search for a strategy's best parameters, and confirm them.

    Each trial plays --games against each opponent in turn, on shared deals. The best setting and
    the defaults then play on fresh ones. For a float parameter, a span with no step, such as 0..1,
    is continuous.

    \b
    ginsim tune greedy --against simple --vary knock_at=0..10 --vary score_weight=0..80
    """
    play_and_present("tune", strategy, **options)


@click.command()
@click.argument("file", metavar="FILE.toml")
@play_options
@comparing_options
def run(file: str, **options: Any) -> None:
    """Play the experiment in a file.

    Options replace the file's settings. Every results folder holds the experiment.toml that
    repeats it.
    """
    play_and_present("run", file, **options)
