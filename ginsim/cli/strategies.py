"""ginsim strategies"""

import click

from ginsim.cli.common import console, game_option, json_option, print_json


@click.command()
@game_option
@json_option
def command(rules: str | None, as_json: bool) -> None:
    """List the bundled bots and those in ./strategies/."""
    from rich.table import Table

    from ginsim.bots.naming.listing import list_strategies
    from ginsim.errors import harmless
    from ginsim.games.registry import DEFAULT_PRESET, resolve

    listed = list_strategies(resolve(rules or DEFAULT_PRESET, {})[0])
    if as_json:
        print_json([entry._asdict() for entry in listed])
        return
    table = Table(box=None, pad_edge=False)
    for heading in ("Name", "Parameters", "Plays"):
        table.add_column(heading, overflow="fold")
    for entry in listed:
        params = "\n".join(f"{key}={default}" for key, default in entry.params.items())
        name = entry.name if entry.bundled else f"{entry.name} (yours)"
        table.add_row(*map(harmless, (name, params, entry.summary)))
    console().print(table)
