"""ginsim hand"""

from typing import TYPE_CHECKING

import click

from ginsim.cli.common import json_option, print_json, rules_options

if TYPE_CHECKING:
    from ginsim.games.gin.showdown import Showdown


@click.command()
@click.argument("cards", nargs=-1, required=True)
@click.option("--against", metavar="CARDS", help="The defender's ten cards.")
@click.option("--melds", metavar="MELDS", help="Declare these melds, with | between them.")
@click.option("--upcard", metavar="CARD", help="The hand's first upcard, for Oklahoma.")
@rules_options
@json_option
def command(
    cards: tuple[str, ...],
    against: str | None,
    melds: str | None,
    upcard: str | None,
    rules: str | None,
    set: dict[str, str],
    as_json: bool,
) -> None:
    """Find a gin hand's melds and deadwood, or score a knock.

    CARDS are ten, or eleven to choose a discard from, typed like "As Td 9c".
    """
    from ginsim.games.gin.showdown import Showdown, judge_hand, judge_showdown
    from ginsim.games.registry import DEFAULT_PRESET, gin_rules

    text, chosen = " ".join(cards), gin_rules(rules or DEFAULT_PRESET, set)
    if against is None:
        hand = judge_hand(text, melds, chosen)
    else:
        hand = judge_showdown(text, against, melds, chosen, upcard)
    if as_json:
        print_json(vars(hand))
        return
    if isinstance(hand, Showdown):
        click.echo("Knocker")
    if hand.discard:
        _line("Discard", [hand.discard])
    _arrangement(hand.melds, hand.loose, hand.deadwood)
    if isinstance(hand, Showdown):
        click.echo("Defender")
        _line("Lays off", hand.layoffs)
        _arrangement(hand.defender_melds, hand.defender_loose, hand.defender_deadwood)
        click.echo(_verdict(hand))


def _line(label: str, words: list[str]) -> None:
    click.echo(f"  {label:10}{' '.join(words) or 'none'}")


def _arrangement(melds: list[list[str]], loose: list[str], deadwood: int) -> None:
    _line("Melds", " | ".join(map(" ".join, melds)).split())
    _line("Loose", loose)
    _line("Deadwood", [str(deadwood)])


def _verdict(showdown: "Showdown") -> str:
    from ginsim.options import in_words

    outcome = in_words(showdown.outcome)
    return (
        f"{outcome}: with {showdown.knocker_deadwood} against {showdown.defender_deadwood}, "
        f"the {showdown.winner} scores {showdown.points}."
    )
