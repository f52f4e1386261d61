"""The options and the output that several commands share.

Values stay text here. They are checked where files and Python calls are, with the same messages.
"""

import json
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ginsim.errors import harmless

if TYPE_CHECKING:
    from rich.console import Console

    from ginsim.api.results import Results

F = TypeVar("F", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _pairs(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    from ginsim.bots.naming.specs import parse_pairs

    return parse_pairs(pairs, option.opts[0])


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
debug_option = click.option(
    "--debug", is_flag=True, help="Plain Python, one game at a time: breakpoint() works."
)
saved_sources_option = click.option(
    "--use-saved-sources", is_flag=True, help="Run the folder's own copies of the strategies."
)
set_option = click.option(
    "--set", multiple=True, metavar="KEY=VALUE", callback=_pairs, help="Change one rule."
)
game_option = click.option(
    "--rules", metavar="PRESET|FILE", help="Picks the game.  [default: standard]"
)
rules_options = _together(
    click.option("--rules", metavar="PRESET|FILE", help="See `ginsim rules`.  [default: standard]"),
    set_option,
)
seed_option = click.option("--seed", metavar="N", help="[default: a fresh one, printed]")
timeout_option = click.option(
    "--timeout", metavar="SECONDS", help="Limit per decision.  [default: 30]"
)
memory_option = click.option("--memory", metavar="SIZE", help="Limit per bot.  [default: 2GB]")
jobs_option = click.option("--jobs", metavar="N", help="Worker processes.  [default: all cores]")
size_options = _together(
    click.option("--games", metavar="N", help="Whole games per matchup.  [default: 1000]"),
    click.option("--hands", metavar="N", help="Single hands per matchup, in place of games."),
)
vary_option = click.option(
    "--vary",
    multiple=True,
    metavar="KEY=VALUES",
    callback=_pairs,
    help="Values such as 0..10, 0..1:0.25 or 10,25.",
)
comparing_options = _together(
    click.option("--until", metavar="decided", help="Stop once there is a clear winner."),
    click.option(
        "--until-within", metavar="0.5%|POINTS", help="Stop once the result is this exact."
    ),
    click.option("--reuse", metavar="DIR", help="Take unchanged matchups from an earlier run."),
)
execution_options = _together(
    jobs_option,
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster."),
    click.option("--fail-fast", is_flag=True, help="Stop the whole run at a strategy's fault."),
    click.option(
        "--report/--no-report", default=True, help="Write report.html, charts and tables."
    ),
    json_option,
)
play_options = _together(
    size_options,
    rules_options,
    seed_option,
    click.option("--out", metavar="DIR", help="[default: a new folder in results/]"),
    click.option("--record", metavar="hands|games|summary", help="Rows to keep.  [default: hands]"),
    click.option("--save-data", is_flag=True, help="Copy the bots' data files to the results too."),
    timeout_option,
    memory_option,
    debug_option,
    execution_options,
)


def console() -> "Console":
    """Standard output, on which users' text is never markup."""
    from rich.console import Console

    # A file or a pipe has no edge, so its tables needn't be split at 80 columns.
    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else 120
    return Console(markup=False, highlight=False, emoji=False, width=width)


def print_json(value: object) -> None:
    """Prints a value as JSON."""
    click.echo(json.dumps(value, indent=1))


def present(results: "Results", as_json: bool, report: bool) -> None:
    """Prints a run and writes its report."""
    from ginsim.reporting.terminal import show
    from ginsim.running.storage.run import shown

    try:
        if as_json:
            print_json(results.summary)
        else:
            show(results.summary, console())
    finally:  # Also when the output goes to a reader that stops early, such as head.
        place = results.report() if report else results.path
    click.echo(harmless(f"{'Report' if report else 'Results'}: {shown(place)}"), err=True)


def play_and_present(call: str, *args: Any, as_json: bool, report: bool, **options: Any) -> None:
    """Runs one of the Python calls that play, and presents it. A strategy's fault is status 1."""
    from ginsim.api import runs

    results = getattr(runs, call)(*args, **options)
    present(results, as_json, report)
    summary = results.summary
    tried = summary["tuning"]["trials"] if summary["tuning"] else []
    faulted = [*(each["fault"] for each in summary["matchups"]), *(t["forfeits"] for t in tried)]
    if summary["left_out"] or any(faulted):
        raise SystemExit(1)
