"""Prints a summary for a person to read."""

from math import ceil
from textwrap import wrap

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ginsim.errors import printable
from ginsim.reporting.text import Json, scope
from ginsim.reporting.text_tables import TextTable, at_a_glance

_GAP = 2
_LONGEST_LINE = 100
_NARROWEST_NAMES = 16


def show(summary: Json, console: Console) -> None:
    """The verdict, the standings, the outcome rates and the cross-table."""
    say(summary["verdict"], "bold", console)
    say(summary["evidence"], "", console)
    for text_table in at_a_glance(summary):
        print_table(text_table, console)
    console.print()
    for note in summary["notes"]:
        say(note, "yellow", console)
    say(scope(summary), "dim", console)


def say(words: str, style: str, console: Console) -> None:
    """Prints a paragraph. Rich's own wrapping would leave a space at the end of each line."""
    for line in wrap(printable(words), min(console.width, _LONGEST_LINE), break_on_hyphens=False):
        console.print(_text(line, style))


def print_table(text_table: TextTable, console: Console) -> None:
    """Prints a table with its title and note."""
    console.print()
    console.print(_text(text_table.title, "bold"))
    for part, columns in enumerate(_parts(text_table, console.width)):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
        for name in text_table.header[: text_table.names]:
            table.add_column(_text(name), overflow="fold")
        for column in columns:
            table.add_column(_text(text_table.header[column]), justify="right", no_wrap=True)
        for row in text_table.rows:
            table.add_row(*(_text(row[column]) for column in [*range(text_table.names), *columns]))
        if part:
            console.print()
        console.print(table)
    say(text_table.note, "dim", console)


def _parts(text_table: TextTable, width: int) -> list[range]:
    """The columns of figures, in groups that fit beside the names, so that none is ever cut."""
    columns = zip(text_table.header, *text_table.rows, strict=True)
    widths = [max(_text(cell).cell_len for cell in column) + _GAP for column in columns]
    names = min(
        sum(widths[: text_table.names]) - _GAP, max(_NARROWEST_NAMES, width // 3) * text_table.names
    )
    figures = range(text_table.names, len(widths))
    for count in range(1, len(figures) + 1):
        # Even groups, so that no column is left to a table of its own.
        size = ceil(len(figures) / count)
        parts = [figures[start : start + size] for start in range(0, len(figures), size)]
        if all(names + sum(widths[each] for each in part) <= width for part in parts):
            break
    return parts


def _text(text: str, style: str = "") -> Text:
    """Text objects are never read as markup or emoji codes."""
    return Text(printable(text), style)
