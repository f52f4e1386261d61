"""The few kinds of mark that the charts are made of. Estimates come as rows of value, low, high."""

from collections.abc import Iterable, Sequence
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ginsim.reporting.charts.style import FAINT, INK, labels, new_figure
from ginsim.reporting.text import Json
from ginsim.stats.blocks import Floats
from ginsim.stats.estimate import Estimate

_MOST_TICKS = 24
_TITLE_ROOM = 60
"""The letters that the titles of a row of panels can share, beside long names."""


def from_json(estimates: Iterable[Json], scale: float = 1) -> Floats:
    """Estimates of the summary as rows, with NaN for what is missing."""
    return np.array([Estimate(**each) for each in estimates], np.float64).reshape(-1, 3) * scale


def from_frame(frame: Any, scale: float = 1) -> Floats:
    """The estimates of a breakdown as rows."""
    return np.asarray(frame[list(Estimate._fields)] * scale, np.float64)


def row_panels(names: Sequence[str], titles: Sequence[str]) -> tuple[Figure, list[Axes]]:
    """Panels side by side that share one row for each name, the first on top."""
    figure = new_figure(0.85 + len(names) * (0.3 if len(names) <= 8 else 0.2))
    panels = list(figure.subplots(1, len(titles), squeeze=False)[0])
    for panel, title in zip(panels, titles, strict=True):
        if len(titles) > 3:
            title = fill(title, _TITLE_ROOM // len(titles), break_long_words=False)
        panel.set(title=title, ylim=(len(names) - 0.4, -0.6), yticks=[])
        panel.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        panel.grid(axis="x")
        if len(names) > 8:
            for row in range(0, len(names), 2):
                panel.axhspan(row - 0.5, row + 0.5, color="black", alpha=0.035, linewidth=0)
    panels[0].set_yticks(range(len(names)), labels(names))
    panels[0].tick_params(axis="y", length=0)
    return figure, panels


def grid_panels(
    count: int, height: float, across: int = 3, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """Small multiples, in rows of the given height."""
    down = ceil(count / across)
    across = ceil(count / down)
    figure = new_figure(0.45 + height * down)
    panels = list(figure.subplots(down, across, squeeze=False, **shared).flat)
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def bars(panel: Axes, estimates: Floats, colour: str | Sequence[str]) -> None:
    """A horizontal bar for each row, with its interval and its value."""
    value, low, high = estimates.T
    rows = np.arange(len(value))
    panel.barh(rows, value, 0.68, color=colour)
    panel.hlines(rows, low, high, color=INK, linewidth=1)
    ends = np.fmax(np.fmax(value, high), 0)
    room = 0.4 if len(panel.figure.axes) > 1 else 0.08
    panel.set_xlim(
        np.nanmin(estimates, initial=0) * (value < 0).any(), (1 + room) * ends.max() or 1
    )
    panel.grid(False)
    decimals = 1 if ends.max() >= 1 else 2
    for row, end in enumerate(ends):
        figure = f"\N{NO-BREAK SPACE}{value[row]:.{decimals}f}"
        panel.text(end, row, figure, size=6.5, color=INK, va="center_baseline", in_layout=False)


def dots(panel: Axes, estimates: Floats, colour: str, shift: float = 0, **marker: Any) -> None:
    """A dot for each row, with its interval. An arrow stands for a side that has no bound."""
    value, low, high = estimates.T
    rows = np.arange(len(value)) + shift
    span = np.nanmax(estimates, initial=0) - np.nanmin(estimates, initial=0)
    ends = []
    for end, other, arrow, way in [(low, high, "<", -1), (high, low, ">", 1)]:
        unbounded = np.isnan(end) & ~np.isnan(other)
        ends.append(np.where(unbounded, value + way * 0.09 * span, end))
        panel.plot(ends[-1][unbounded], rows[unbounded], arrow, color=colour)
    panel.hlines(rows, ends[0], ends[1], color=colour, linewidth=1.2)
    panel.plot(value, rows, "o", color=colour, **marker)


def band(panel: Axes, x: ArrayLike, estimates: Floats, colour: str, **line: Any) -> None:
    """A curve with its interval shaded."""
    value, low, high = estimates.T
    panel.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
    panel.plot(x, value, color=colour, marker="o" if len(value) <= 40 else "", ms=2.5, **line)
    missing = np.pad(np.isnan(low), 1, constant_values=True)
    alone = missing[:-2] & missing[2:] & ~missing[1:-1]
    if alone.any():
        panel.vlines(np.asarray(x)[alone], low[alone], high[alone], color=colour, alpha=0.4)
    panel.grid(True, axis="y")


def level(panel: Axes, value: float, *, upright: bool = False) -> None:
    """The line on which there would be no difference."""
    draw = panel.axvline if upright else panel.axhline
    draw(value, color=FAINT, linewidth=0.9, linestyle="--", zorder=1)


def whole_numbers(panel: Axes) -> None:
    """Keeps the ticks along the bottom on whole numbers."""
    locator = MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    panel.xaxis.set_major_locator(locator)


def heat(panel: Axes, values: Floats, colour: str | None = None, centre: float = 50) -> Any:
    """Cells from white to a colour, or without one from brown through `centre` to purple."""
    known = values[~np.isnan(values)]
    shades: list[Any]
    if colour:
        least, most = 0.0, known.max() or 1
        shades = [(0, "#f7f7f7"), (0.7, colour), (1, 0.5 * np.array(to_rgb(colour)))]
    else:
        reach = np.abs(known - centre).max() or 1
        least, most = max(centre - reach, 0), min(centre + reach, 100)
        # The ends may be clipped unequally, and white must stay at the centre.
        shades = [(0, "#b35806"), ((centre - least) / (most - least), "#f7f7f7"), (1, "#542788")]
    down, across = values.shape
    mesh = panel.pcolormesh(
        np.arange(across + 1) - 0.5,
        np.arange(down + 1) - 0.5,
        values,
        cmap=LinearSegmentedColormap.from_list("heat", shades),
        norm=Normalize(least, most),
    )
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    return mesh


def write_in_cells(panel: Axes, mesh: Any, texts: dict[tuple[int, int], str], size: float) -> None:
    """Writes in cells of a heat map, by row and column, in whichever ink shows."""
    shades = mesh.to_rgba(mesh.get_array())
    for (row, column), text in texts.items():
        ink = "white" if shades[row, column, :3] @ [0.3, 0.59, 0.11] < 0.5 else INK
        panel.text(
            column, row, text, color=ink, size=size, ha="center", va="center", in_layout=False
        )


def cell_ticks(axis: Any, names: Sequence[object], most: int = _MOST_TICKS) -> None:
    """Names the cells along one axis, or every so many of them."""
    step = ceil(len(names) / most)
    axis.set_ticks(range(0, len(names), step), labels(names[::step]))


def colour_bar(panel: Axes, mesh: Any, title: str = "") -> None:
    """The scale of a heat map."""
    bar = panel.figure.colorbar(mesh, ax=panel, label=title, aspect=24, pad=0.03)
    bar.outline.set_visible(False)
