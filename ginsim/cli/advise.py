"""ginsim advise"""

from typing import Any

import click

from ginsim.cli.common import (
    console,
    debug_option,
    json_option,
    print_json,
    rules_options,
    saved_sources_option,
    seed_option,
    timeout_option,
)


@click.command()
@click.argument("subject", nargs=-1, metavar="[DIR]")
@click.option("--hand", metavar="CARDS|K", help="Your 10 or 11 cards; with DIR, a hand from 0.")
@click.option("--upcard", metavar="CARD", help="The top of the pile.")
@click.option("--pile", metavar="CARDS", help="The whole pile, from the bottom up.")
@click.option("--opponent-has", metavar="CARDS", help="Cards that the opponent is known to hold.")
@click.option("--score", metavar="40-75", help="Yours, then the opponent's.  [default: 0-0]")
@click.option("--taken", metavar="CARD", help="The card that you have just taken from the pile.")
@click.option("--dealer", is_flag=True, help="At the opening offer: you dealt.")
@click.option("--first-upcard", metavar="CARD", help="For Oklahoma.  [default: the pile's bottom]")
@rules_options
@click.option("--game", metavar="N", help="With DIR: from 0, as in the rows.")
@click.option("--turn", metavar="T", help="With DIR: from 1, as `ginsim replay` shows.")
@click.option("--matchup", metavar="M", help="With DIR: from 0; needed if the run has several.")
@saved_sources_option
@click.option("--policy", metavar="S", help="The bot that plays on.  [default: champion]")
@click.option("--opponent", metavar="S", help="Another bot for the opponent's side.")
@click.option("--samples", metavar="N", help="Worlds to try.  [default: 100 to 2,000]")
@seed_option
@timeout_option
@debug_option
@json_option
def command(subject: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Rank every legal move of a gin position by expected points.

    Type the position, or name a turn of a recorded game:

    \b
      ginsim advise --hand "As 2s 3s 7c 7d 9h Th 4d Kc Qd" --upcard Jh
      ginsim advise DIR --game 0 --hand 2 --turn 9
    """
    from ginsim.advice.api import analyse
    from ginsim.advice.query import Query
    from ginsim.errors import InputError

    if len(subject) > 1 and options["hand"]:
        raise InputError('Put quotes round a list of cards, as in --hand "As 2s 3s ...".')
    found = analyse(Query.of(" ".join(subject) or None, options), {})
    if as_json:
        print_json(found)
    else:
        from ginsim.advice.terminal import show

        show(found, console())
