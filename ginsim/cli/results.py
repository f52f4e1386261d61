"""The commands that work on a results folder."""

from pathlib import Path
from typing import Any

import click

from ginsim.cli.common import (
    debug_option,
    execution_options,
    json_option,
    play_and_present,
    present,
    print_json,
    saved_sources_option,
)
from ginsim.errors import InputError, RunError, harmless

_FORMATS = (".pdf", ".svg", ".png")


@click.command()
@click.argument("folder", metavar="DIR")
@json_option
def report(folder: str, as_json: bool) -> None:
    """Print a run's results, and write its page, charts and tables."""
    from ginsim.api.runs import load

    present(load(folder), as_json, report=True)


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("name", required=False)
@click.option("--out", metavar="FILE", help="Where to write it, as .pdf, .svg or .png.")
@click.option(
    "--width", metavar="INCHES", help="3.4 or 8.6cm fits one column of two.  [default: 7.2]"
)
@click.option("--height", metavar="INCHES", help="[default: what the chart needs]")
def chart(folder: str, name: str | None, out: str | None, **size: str | None) -> None:
    """Draw one chart at the size that a paper needs.

    With no NAME, list the run's charts.

    \b
    ginsim chart DIR ratings --width 3.4 --out ratings.pdf
    """
    from ginsim.api.runs import load

    results = load(folder)
    if name is None:
        click.echo("\n".join(results.charts))
        return
    path = Path(out or "").expanduser()
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Give --out a file that ends in {', '.join(_FORMATS)}, as in {name}.pdf.")
    figure = results.chart(name, **size)  # type: ignore[arg-type]
    try:
        figure.savefig(path)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from None
    click.echo(harmless(f"Chart: {path}"), err=True)


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--games", metavar="N", help="Extend the run to this many games per matchup.")
@click.option("--hands", metavar="N", help="The same, for a run of single hands.")
@saved_sources_option
@execution_options
def resume(folder: str, **options: Any) -> None:
    """Finish, mend or extend a run.

    It ends with exactly the rows and summary of a run that was never stopped.
    """
    play_and_present("resume", folder, **options)


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--game", type=int, required=True, metavar="N", help="From 0, as in the rows.")
@click.option("--matchup", type=int, metavar="M", help="From 0; needed if the run has several.")
@click.option("--hand", type=int, metavar="K", help="Only this hand of the game, from 0.")
@saved_sources_option
@debug_option
@json_option
def replay(
    folder: str,
    game: int,
    matchup: int | None,
    hand: int | None,
    use_saved_sources: bool,
    debug: bool,
    as_json: bool,
) -> None:
    """Show a game of a run move by move, by playing it again."""
    from ginsim.reporting.transcript import lines
    from ginsim.running.replays import transcript
    from ginsim.running.storage.run import Run

    told = transcript(Run.open(folder), matchup, game, hand, use_saved_sources, debug)
    if as_json:
        print_json(told)
    else:
        click.echo(harmless("\n".join(lines(told, whole=hand is None))))
    if told["fault"] and hand in (None, told["fault"]["hand"]):
        raise RunError(told["fault"]["message"])
