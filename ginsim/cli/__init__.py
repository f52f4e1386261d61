"""The ginsim command. Each subcommand is the function `command` in the module of its name."""

import atexit
import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ginsim import __version__
from ginsim.errors import InputError, RunError, harmless, unknown
from ginsim.jit import settings

_SECTIONS = {
    "Compare strategies": ("match", "tournament", "sweep", "tune", "run"),
    "Work with results": ("report", "chart", "resume", "replay"),
    "Write a bot": ("new", "check", "strategies"),
    "Study the game": ("rules", "hand", "advise", "play"),
}
_COMMANDS = [name for names in _SECTIONS.values() for name in names]


class _Ginsim(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise unknown("command", cmd_name, _COMMANDS)
        command: click.Command = import_module(f"ginsim.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                helps = (self.get_command(ctx, name).get_short_help_str(66) for name in names)
                formatter.write_dl(
                    [(f"{n:10}", text) for n, text in zip(names, helps, strict=True)]
                )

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


@click.group(cls=_Ginsim, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ginsim")
def main() -> None:
    """Plays bots against each other at gin rummy, Rummy and 500 Rum, and charts the outcomes.

    Start with `ginsim tournament`, or write a bot with `ginsim new NAME`.
    """
