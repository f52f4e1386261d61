"""The ginsim command. A subcommand imports what it needs when it runs, so that help is quick."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import Any

import click

from ginsim import __version__
from ginsim.cli import bots, compare, results, study
from ginsim.errors import InputError, RunError, harmless, unknown
from ginsim.jit import settings

_SECTIONS = {
    "Compare strategies": [
        compare.match,
        compare.tournament,
        compare.sweep,
        compare.tune,
        compare.run,
    ],
    "Work with results": [results.report, results.chart, results.resume, results.replay],
    "Write a bot": [bots.new, bots.check, bots.strategies],
    "Study the game": [study.rules, study.hand, study.advise, study.play],
}
_COMMANDS = {str(each.name): each for section in _SECTIONS.values() for each in section}


class _Ginsim(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise unknown("command", cmd_name, _COMMANDS)
        return _COMMANDS[cmd_name]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:10}", c.get_short_help_str(66)) for c in commands])

    def invoke(self, ctx: click.Context) -> Any:
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            if signal.getsignal(number) == signal.SIG_DFL:  # Not so under nohup.
                signal.signal(number, signal.default_int_handler)
        for name in settings.affecting(os.environ):
            del os.environ[name]
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        atexit.register(gc.freeze)  # Collecting matplotlib's objects on the way out takes 0.3 s.
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader has gone.
        except (InputError, RunError, OSError) as error:
            click.echo(f"Error: {harmless(error)}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(
    cls=_Ginsim, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="ginsim")
def main() -> None:
    """Plays bots against each other at gin rummy, Rummy and 500 Rum, and charts the outcomes.

    Start with `ginsim tournament`, or write a bot with `ginsim new NAME`.
    """
