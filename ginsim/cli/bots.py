"""The commands for a bot's author."""

import shlex
from typing import Any

import click

from ginsim.cli.common import (
    console,
    game_option,
    jobs_option,
    json_option,
    memory_option,
    print_json,
    rules_options,
    timeout_option,
)
from ginsim.errors import harmless

_COLOURS = {"ok": "green", "note": "yellow", "failed": "red"}


@click.command()
@click.argument("name")
@click.option("--class", "as_class", is_flag=True, help="Write a class, which any library can use.")
@game_option
def new(name: str, as_class: bool, rules: str | None) -> None:
    """Write a short working strategy to start from.

    A NAME goes in ./strategies/, where every command finds it. A path ending in .py goes there.
    """
    from ginsim.bots.naming.starters import write_starter
    from ginsim.games.registry import DEFAULT_PRESET, resolve

    game, _ = resolve(rules or DEFAULT_PRESET, {})
    path = write_starter(name, game, as_class)
    bot, option = shlex.quote(name), f" --rules {shlex.quote(rules)}" if rules else ""
    steps = f"  ginsim match {bot} {game.baselines[1]}{option}\n  ginsim check {bot}{option}"
    click.echo(harmless(f"Wrote {path}. Edit it, and then:\n{steps}"))


@click.command()
@click.argument("strategy", metavar="STRATEGY|FOLDER")
@rules_options
@click.option("--seed", metavar="N", help="[default: 1]")
@timeout_option
@memory_option
@jobs_option
@json_option
def check(strategy: str, as_json: bool, **options: Any) -> None:
    """Check that a strategy is legal, repeatable and stateless.

    It also says whether the strategy compiles, how fast it is and how it does against the
    baselines. The exit status is 1 if a check fails.
    """
    from ginsim.api.runs import findings

    reports: dict[str, dict[str, Any]] = {}
    for name, each in findings(strategy, **options):
        found = []
        if name and not as_json:
            click.echo(click.style("\n" * bool(reports) + harmless(name), bold=True))
        for finding in each:
            found.append(finding)
            if not as_json:
                status = click.style(f"{finding.status:7}", _COLOURS[finding.status])
                click.echo(status + harmless(f"{finding.check:12} {finding.detail}"))
        passed = all(finding.status != "failed" for finding in found)
        reports[name] = {"passed": passed, "checks": [finding._asdict() for finding in found]}
    failed = [name for name, report in reports.items() if not report["passed"]]
    if as_json:
        print_json(reports.get("") or {"passed": not failed, "strategies": reports})
    elif "" not in reports:
        total = f"\n{len(reports) - len(failed)} of {len(reports)} passed."
        click.echo(harmless(total + f" Failed: {', '.join(failed)}." * bool(failed)))
    raise SystemExit(1 if failed else 0)


@click.command()
@game_option
@json_option
def strategies(rules: str | None, as_json: bool) -> None:
    """List the bundled bots and those in ./strategies/."""
    from rich.table import Table

    from ginsim.bots.naming.listing import list_strategies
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
