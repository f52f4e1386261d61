"""The few kinds of mark that the charts are made of. Estimates come as rows of value, low, high."""

from collections.abc import Iterable, Sequence
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgb
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ginsim.reporting.charts.figures import StyledFigure
from ginsim.reporting.charts.style import FAINT, FULL_WIDTH, INK, labels, room, width
from ginsim.reporting.text import Json
from ginsim.stats.blocks import Floats
from ginsim.stats.estimate import Estimate

_MOST_TICKS = 24
_MOST_PANELS = 6
_MOST_WRITTEN = 22
"""The most cells across a heat map that have room for a number."""
_LETTERS_A_PANEL = 10
_LETTERS = 86
"""What the names and the titles of a row of panels can share, at the full width."""

Signs = dict[tuple[int, int], str]
"""What follows the value in each cell of a heat map, by row and column."""


def from_json(estimates: Iterable[Json], scale: float = 1) -> Floats:
    """Estimates of the summary as rows, with NaN for what is missing."""
    return np.array([Estimate(**each) for each in estimates], np.float64).reshape(-1, 3) * scale


def from_frame(frame: Any, scale: float = 1) -> Floats:
    """The estimates of a breakdown as rows."""
    return np.asarray(frame[list(Estimate._fields)] * scale, np.float64)


def row_panels(names: Sequence[str], titles: Sequence[str]) -> tuple[StyledFigure, list[Axes]]:
    """Panels side by side that share one row for each name, the first on top."""
    ticks = labels(names)
    letters = room(_LETTERS) - max(len(line) for tick in ticks for line in tick.split("\n"))
    down, across = _grid(len(titles), min(max(letters // _LETTERS_A_PANEL, 1), _MOST_PANELS))
    row_height = 0.3 if len(names) <= 8 and down == 1 else 0.2
    row_height = max(row_height, 0.07 + 0.12 * max(tick.count("\n") + 1 for tick in ticks))
    figure = StyledFigure(0.25 + down * (0.6 + len(names) * row_height))
    panels = _panels(figure, len(titles), down, across)
    for index, (panel, title) in enumerate(zip(panels, titles, strict=True)):
        title = fill(title, max(letters // across, 1), break_long_words=False)
        panel.set(title=title, ylim=(len(names) - 0.4, -0.6), yticks=[])
        panel.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        panel.grid(axis="x")
        if len(names) > 8:
            for row in range(0, len(names), 2):
                panel.axhspan(row - 0.5, row + 0.5, color="black", alpha=0.035, linewidth=0)
        if index % across == 0:
            panel.set_yticks(range(len(names)), ticks)
            panel.tick_params(axis="y", length=0)
    return figure, panels


def grid_panels(
    count: int, height: float, across: int = 3, **shared: Any
) -> tuple[StyledFigure, list[Axes]]:
    """Small multiples, in rows of the given height."""
    down, across = _grid(count, room(across))
    figure = StyledFigure(0.45 + height * down * min(0.5 + 0.5 * width() / FULL_WIDTH, 1))
    return figure, _panels(figure, count, down, across, **shared)


def _grid(count: int, across: int) -> tuple[int, int]:
    """The rows and columns for panels, with at most `across` in a row."""
    down = ceil(count / across)
    return down, ceil(count / down)


def _panels(figure: StyledFigure, count: int, down: int, across: int, **shared: Any) -> list[Axes]:
    panels = list(figure.subplots(down, across, squeeze=False, **shared).flat)
    for spare in panels[count:]:
        spare.remove()
    return panels[:count]


def bars(panel: Axes, estimates: Floats, colour: str | Sequence[str]) -> None:
    """A horizontal bar for each row, with its interval and its value."""
    value, low, high = estimates.T
    rows = np.arange(len(value))
    panel.barh(rows, value, 0.68, color=colour)
    panel.hlines(rows, low, high, color=INK, linewidth=1)
    ends = np.fmax(np.fmax(value, high), 0)
    spare = 0.45 if len(panel.figure.axes) > 1 else 0.08 * FULL_WIDTH / width()
    panel.set_xlim(
        np.nanmin(estimates, initial=0) * (value < 0).any(), (1 + spare) * ends.max() or 1
    )
    panel.grid(False)
    decimals = 1 if ends.max() >= 1 else 2
    for row, end in enumerate(ends):
        figure = f"\N{NO-BREAK SPACE}{value[row]:.{decimals}f}".replace("nan", "–")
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
    panel.margins(x=0.1)


def band(panel: Axes, x: ArrayLike, estimates: Floats, colour: str, **line: Any) -> None:
    """A curve with its interval shaded."""
    value, low, high = estimates.T
    panel.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
    marks: dict[str, Any] = {"marker": "o", "ms": 2.5, "markevery": ceil(len(value) / 40)}
    panel.plot(x, value, color=colour, **marks | line)
    missing = np.pad(np.isnan(low), 1, constant_values=True)
    alone = missing[:-2] & missing[2:] & ~missing[1:-1]
    if alone.any():
        panel.vlines(np.asarray(x)[alone], low[alone], high[alone], color=colour, alpha=0.4)
    panel.grid(True, axis="y")


def histogram(panel: Axes, table: Any, key: str, step: int, colour: str) -> None:
    """An upright bar in percent for each row of a breakdown, whose bins start at `key`."""
    value, low, high = from_frame(table, 100).T
    middles = table[key] + (step - 1) / 2
    panel.bar(middles, value, 0.86 * step, color=colour)
    # The bound on an empty bin is the same all along, and would hide the shape of a rare outcome.
    panel.vlines(middles[value > 0], low[value > 0], high[value > 0], color=INK, linewidth=0.8)
    panel.grid(axis="y")
    whole_numbers(panel)


def level(panel: Axes, value: float, *, upright: bool = False) -> None:
    """The line on which there would be no difference."""
    draw = panel.axvline if upright else panel.axhline
    draw(value, color=FAINT, linewidth=0.9, linestyle="--", zorder=1)


def whole_numbers(panel: Axes) -> None:
    """Keeps the ticks along the bottom on whole numbers."""
    locator = MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    panel.xaxis.set_major_locator(locator)


def heat(panel: Axes, values: Floats, colour: str, cover: Floats | None = None) -> Any:
    """Cells from white to a colour. The scale takes in all of `cover`, or else starts from 0."""
    least, most = (
        (0, np.nanmax(values, initial=0)) if cover is None else (np.nanmin(cover), np.nanmax(cover))
    )
    shades = [(0, "#f7f7f7"), (0.7, colour), (1, 0.5 * np.array(to_rgb(colour)))]
    return _mesh(panel, values, shades, least, most + (most == least))


def results_heat(
    panel: Axes, values: Floats, signs: Signs, centre: float, percent: bool, star: str
) -> Any:
    """Cells from orange through `centre` to purple, each with its value and its signs if they fit.

    `star` says what a * means. A † is for forfeits, and their cells don't stretch the scale.
    """
    clean = [values[place] for place, sign in signs.items() if "†" not in sign]
    reach = np.nanmax(np.abs(np.array(clean or values) - centre)) or 1
    least, most = centre - reach, centre + reach
    if percent:
        least, most = max(least, 0), min(most, 100)
    # The ends may be clipped unequally, and white must stay at the centre.
    middle = (centre - least) / (most - least)
    mesh = _mesh(panel, values, [(0, "#f1a340"), (middle, "#f7f7f7"), (1, "#542788")], least, most)
    shades, (down, across) = mesh.to_rgba(values), values.shape
    fits = across <= room(_MOST_WRITTEN) and down <= _MOST_WRITTEN
    decimals = int(across <= room(_MOST_WRITTEN // 2) or not percent)
    size = min(
        rcParams["font.size"],
        (1.15 if fits else 3) * room(100) / across,
        110 / down + (1 if fits else 3),
    )
    used = set("".join(signs.values())) & {"†", "*" * fits}
    key = [f"{sign} {words}" for sign, words in [("*", star), ("†", "With faults")] if sign in used]
    panel.set_title("\N{EM SPACE}".join(key), loc="right", size="small", weight="normal")
    for (row, column), sign in signs.items():
        value = values[row, column]
        if (
            text := f"{value:z.{decimals * (abs(value) < 99.95)}f}{sign}"
            if fits
            else sign.strip("*")
        ):
            ink = "white" if shades[row, column, :3] @ [0.3, 0.59, 0.11] < 0.5 else INK
            panel.text(
                column, row, text, color=ink, size=size, ha="center", va="center", in_layout=False
            )
    return mesh


def _mesh(panel: Axes, values: Floats, shades: list[Any], least: float, most: float) -> Any:
    down, across = values.shape
    mesh = panel.pcolormesh(
        np.arange(across + 1) - 0.5,
        np.arange(down + 1) - 0.5,
        values,
        cmap=LinearSegmentedColormap.from_list("heat", shades),
        norm=Normalize(least, most),
        rasterized=values.size > _MOST_WRITTEN**2,  # As shapes, so many cells would take megabytes.
    )
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    return mesh


def cell_ticks(axis: Any, names: Sequence[object], most: int = _MOST_TICKS) -> None:
    """Names the cells along one axis, or every so many of them."""
    step = ceil(len(names) / (room(most) if axis.axis_name == "x" else most))
    axis.set_ticks(range(0, len(names), step), labels(names[::step]))


def colour_bar(panel: Axes, mesh: Any, title: str = "") -> None:
    """The scale of a heat map."""
    bar = panel.figure.colorbar(mesh, ax=panel, label=title, aspect=24, pad=0.03)
    bar.outline.set_visible(False)
