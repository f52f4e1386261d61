"""ginsim replay"""

import click

from ginsim.cli.common import debug_option, json_option, print_json, saved_sources_option


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--game", type=int, required=True, metavar="N", help="From 0, as in the rows.")
@click.option("--matchup", type=int, metavar="M", help="From 0; needed if the run has several.")
@click.option("--hand", type=int, metavar="K", help="Only this hand of the game, from 0.")
@saved_sources_option
@debug_option
@json_option
def command(
    folder: str,
    game: int,
    matchup: int | None,
    hand: int | None,
    use_saved_sources: bool,
    debug: bool,
    as_json: bool,
) -> None:
    """Show a game of a run move by move, by playing it again."""
    from ginsim.errors import RunError, harmless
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
