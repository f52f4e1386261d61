"""ginsim check"""

from typing import Any

import click

from ginsim.cli.common import (
    jobs_option,
    json_option,
    print_json,
    rules_options,
    timeout_option,
)

_COLOURS = {"ok": "green", "note": "yellow", "failed": "red"}


@click.command()
@click.argument("strategy")
@rules_options
@click.option("--seed", metavar="N", help="[default: 1]")
@timeout_option
@jobs_option
@json_option
def command(strategy: str, as_json: bool, **options: Any) -> None:
    """Check that a strategy is legal, repeatable and stateless.

    It also says whether the strategy compiles, how fast it is and how it does against the
    baselines. The exit status is 1 if a check fails.
    """
    from ginsim.api.runs import findings
    from ginsim.errors import harmless

    found = []
    for finding in findings(strategy, **options):
        found.append(finding)
        if not as_json:
            status = click.style(f"{finding.status:7}", _COLOURS[finding.status])
            click.echo(status + harmless(f"{finding.check:12} {finding.detail}"))
    passed = all(finding.status != "failed" for finding in found)
    if as_json:
        print_json({"passed": passed, "checks": [finding._asdict() for finding in found]})
    raise SystemExit(0 if passed else 1)
