"""ginsim rules"""

import click

from ginsim.cli.common import console, json_option, print_json, set_option


@click.command()
@click.argument("preset", required=False, metavar="[PRESET|FILE]")
@set_option
@json_option
def command(preset: str | None, set: dict[str, str], as_json: bool) -> None:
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
