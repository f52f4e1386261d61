"""ginsim chart"""

from pathlib import Path

import click

_FORMATS = (".pdf", ".svg", ".png")


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("name", required=False)
@click.option("--out", metavar="FILE", help="Where to write it, as .pdf, .svg or .png.")
@click.option("--width", metavar="INCHES", help="3.4 fits one of two columns.  [default: 7.2]")
@click.option("--height", metavar="INCHES", help="[default: what the chart needs]")
def command(folder: str, name: str | None, out: str | None, **size: str | None) -> None:
    """Draw one chart at the size that a paper needs.

    With no NAME, list the run's charts.

    \b
    ginsim chart DIR ratings --width 3.4 --out ratings.pdf
    """
    from ginsim.api.runs import load
    from ginsim.errors import InputError, harmless

    results = load(folder)
    if name is None:
        click.echo("\n".join(results.charts))
        return
    path = Path(out or "").expanduser()
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Give --out a file that ends in {', '.join(_FORMATS)}, as in {name}.pdf.")
    figure = results.chart(name, **size)  # type: ignore[arg-type]
    try:
        figure.savefig(path)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from None
    click.echo(harmless(f"Chart: {path}"), err=True)
