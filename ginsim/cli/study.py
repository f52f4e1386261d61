"""The commands that study the game itself."""

from typing import TYPE_CHECKING, Any

import click

from ginsim.cli.common import (
    console,
    debug_option,
    json_option,
    print_json,
    rules_options,
    saved_sources_option,
    seed_option,
    set_option,
    timeout_option,
)
from ginsim.errors import InputError

if TYPE_CHECKING:
    from ginsim.games.gin.showdown import Showdown


@click.command()
@click.argument("preset", required=False, metavar="[PRESET|FILE]")
@set_option
@json_option
def rules(preset: str | None, set: dict[str, str], as_json: bool) -> None:
    """List the presets, or show every option of one."""
    from rich.table import Table

    from ginsim.games.registry import DEFAULT_PRESET, PRESETS, resolve
    from ginsim.options import spell, spell_pairs

    table = Table(box=None, pad_edge=False)
    if preset or set:
        game, rules = resolve(preset or DEFAULT_PRESET, set)
        listing = dict(rules)
        for heading in ("Option", "Value", f"Meaning in {game.title}"):
            table.add_column(heading, overflow="fold", no_wrap=not heading.startswith("Meaning"))
        for key, value in rules:
            choices = ", ".join(rules.choices(key))
            meaning = f"{game.rules.model_fields[key].description}{choices and f': {choices}'}"
            table.add_row(key, spell(value), meaning)
    else:
        listing = {name: dict(resolve(name, {})[1]) for name in PRESETS}
        for heading in ("Preset", "Game", "Changes from the game's first preset"):
            table.add_column(heading, overflow="fold")
        for name, game in PRESETS.items():
            table.add_row(name, game.title, spell_pairs(game.presets[name], " ") or "none")
    if as_json:
        print_json(listing)
    else:
        console().print(table)


@click.command()
@click.argument("cards", nargs=-1, required=True)
@click.option("--against", metavar="CARDS", help="The defender's ten cards.")
@click.option("--melds", metavar="MELDS", help="Declare these melds, with | between them.")
@click.option("--upcard", metavar="CARD", help="The hand's first upcard, for Oklahoma.")
@rules_options
@json_option
def hand(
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
def advise(subject: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Rank every legal move of a gin position by expected points.

    Type the position, or name a turn of a recorded game:

    \b
      ginsim advise --hand "As 2s 3s 7c 7d 9h Th 4d Kc Qd" --upcard Jh
      ginsim advise DIR --game 0 --hand 2 --turn 9
    """
    from ginsim.advice.api import analyse
    from ginsim.advice.query import Query

    if len(subject) > 1 and options["hand"]:
        raise InputError('Put quotes round a list of cards, as in --hand "As 2s 3s ...".')
    found = analyse(Query.of(" ".join(subject) or None, options), {})
    if as_json:
        print_json(found)
    else:
        from ginsim.advice.terminal import show

        show(found, console())


@click.command()
@click.argument("strategy", required=False, metavar="[STRATEGY]")
@rules_options
@click.option("--policy", metavar="S", help="Plays your side on for a hint.  [default: champion]")
@seed_option
@timeout_option
def play(strategy: str | None, **options: Any) -> None:
    """Play a game of gin rummy against a bot, champion by default."""
    from ginsim.interactive.game import Sitting, play_game

    play_game(Sitting.given(options | {"bot": strategy}), console())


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
