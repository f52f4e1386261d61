"""ginsim new"""

import click

from ginsim.cli.common import game_option


@click.command()
@click.argument("name")
@click.option("--class", "as_class", is_flag=True, help="Write a class, which any library can use.")
@game_option
def command(name: str, as_class: bool, rules: str | None) -> None:
    """Write a short working strategy to start from.

    A NAME goes in ./strategies/, where every command finds it. A path ending in .py goes there.
    """
    import shlex

    from ginsim.bots.naming.starters import write_starter
    from ginsim.errors import harmless
    from ginsim.games.registry import DEFAULT_PRESET, resolve

    game, _ = resolve(rules or DEFAULT_PRESET, {})
    path = write_starter(name, game, as_class)
    bot, option = shlex.quote(name), f" --rules {shlex.quote(rules)}" if rules else ""
    steps = f"  ginsim match {bot} {game.baselines[1]}{option}\n  ginsim check {bot}{option}"
    click.echo(harmless(f"Wrote {path}. Edit it, and then:\n{steps}"))
