"""Charts over varied keys: a sweep's curves and heat maps, and a tuning's trials."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ginsim.options import spell
from ginsim.reporting.charts import marks
from ginsim.reporting.charts.field import fair_share
from ginsim.reporting.charts.figures import StyledFigure
from ginsim.reporting.charts.style import INK, NEUTRAL, Series, label, width
from ginsim.reporting.text import Json
from ginsim.stats.blocks import Floats

_WIN_RATE = Series("win_rate", "Win rate (%)", NEUTRAL)
_FROM_BEST = Series("difference_from_best", "From the best (percentage points)", NEUTRAL)


class Grid:
    """The points of a sweep that have a result."""

    def __init__(self, summary: Json) -> None:
        self.summary = summary
        self.best: Json = summary["best"]["point"]
        self.values = {key: _ordered(summary, key) for key in self.best}
        self.keys = sorted(self.values, key=lambda key: -len(self.values[key]))
        """The keys that vary, the one with the most values first."""
        self.keys = [key for key in self.keys if len(self.values[key]) > 1] or self.keys[:1]

    def through_best(self, free: Collection[str]) -> list[Json]:
        """The rows of the standings that differ from the best point only in the free keys."""
        fixed = [key for key in self.best if key not in free]
        return [
            row
            for row in self.summary["standings"]
            if row["rank"] and all(row["point"][key] == self.best[key] for key in fixed)
        ]

    def place(self, key: str, point: Json) -> int:
        """Where a point comes among the values of a key."""
        return self.values[key].index(point[key])


def win_curves(grid: Grid) -> StyledFigure:
    """The win rate along each key, and beside it the paired difference from the best point."""
    keys = grid.keys[:4]
    figure, panels = marks.grid_panels(2 * len(keys), 2.2, across=2)
    for key, left, right in zip(keys, panels[::2], panels[1::2], strict=True):
        _curve(left, grid, key, _WIN_RATE)
        _curve(right, grid, key, _FROM_BEST)
        marks.level(right, 0)
        low, high = left.get_ylim()
        if low < fair_share(grid.summary) < high:
            marks.level(left, fair_share(grid.summary))
    return figure


def outcome_curves(grid: Grid, outcomes: Sequence[Series]) -> StyledFigure:
    """The varied bot's rate of each outcome, along the only key."""
    figure, panels = marks.grid_panels(len(outcomes), 1.9)
    for panel, outcome in zip(panels, outcomes, strict=True):
        _curve(panel, grid, grid.keys[0], outcome)
        panel.set_ylim(0, 1.05 * panel.get_ylim()[1])
    figure.supylabel("% of hands")
    return figure


def win_map(grid: Grid) -> StyledFigure:
    """The win rate over the two main keys, with the best point boxed."""
    figure = StyledFigure(min(1.4 + 0.34 * len(grid.values[grid.keys[1]]), 0.75 * width()))
    panel = figure.subplots()
    mesh = _map(panel, grid, "win_rate", None, most_ticks=20)
    open_points = {place: row["could_be_best"] for place, row in _cells(grid).items()}
    marks.write_in_cells(panel, mesh, open_points, "Could be the best")
    x, y = (grid.place(key, grid.best) - 0.5 for key in grid.keys[:2])
    for colour, thickness in (("white", 3.4), (INK, 1.4)):
        panel.add_patch(Rectangle((x, y), 1, 1, fill=False, ec=colour, lw=thickness, clip_on=False))
    marks.colour_bar(panel, mesh, "Win rate (%)")
    return figure


def outcome_maps(grid: Grid, outcomes: Sequence[Series]) -> StyledFigure:
    """The varied bot's rate of each outcome over the two main keys."""
    figure, panels = marks.grid_panels(len(outcomes), 2.2, across=2)
    for panel, outcome in zip(panels, outcomes, strict=True):
        mesh = _map(panel, grid, outcome.key, outcome.colour, most_ticks=8)
        marks.colour_bar(panel, mesh, "% of hands")
        panel.set_title(outcome.label)
    return figure


def trials(tuning: Json) -> StyledFigure:
    """Each trial's win rate against each parameter that was tuned, with the chosen one marked."""
    tried = tuning["trials"]
    keys, rates = list(tried[0]["params"]), [100 * trial["win_rate"] for trial in tried]
    figure, panels = marks.grid_panels(len(keys), 1.9, sharey=True)
    best = rates.index(max(rates))
    for panel, key in zip(panels, keys, strict=True):
        values = [trial["params"][key] for trial in tried]
        panel.plot(values, rates, "o", color=NEUTRAL, alpha=0.45, mew=0)
        panel.plot(values[best], rates[best], "*", color=INK, mec="white", mew=0.5, ms=11)
        if isinstance(values[0], bool):
            panel.set(xlim=(-0.5, 1.5), xticks=[0, 1], xticklabels=[spell(False), spell(True)])
        elif isinstance(values[0], int):
            marks.whole_numbers(panel)
        panel.set_xlabel(label(key))
        panel.margins(0.08)
        panel.grid(axis="y")
    figure.align_xlabels()
    figure.supylabel("Win rate in the trial (%)")
    return figure


def _ordered(summary: Json, key: str) -> list[Any]:
    values = list(dict.fromkeys(matchup["point"][key] for matchup in summary["matchups"]))
    return sorted(values) if _numeric(values) else values


def _numeric(values: Sequence[object]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _curve(panel: Axes, grid: Grid, key: str, series: Series) -> None:
    rows = sorted(grid.through_best([key]), key=lambda row: grid.place(key, row["point"]))
    estimates = marks.from_json((row[series.key] for row in rows), 100)
    values = grid.values[key]
    if _numeric(values):
        # The best point differs from itself by exactly nothing, and the band closes there.
        closed: Floats = np.where(np.isnan(estimates), estimates[:, :1], estimates)
        marks.band(panel, [row["point"][key] for row in rows], closed, series.colour)
        if all(isinstance(value, int) for value in values):
            marks.whole_numbers(panel)
    else:
        places = [grid.place(key, row["point"]) for row in rows]
        panel.vlines(places, estimates[:, 1], estimates[:, 2], color=series.colour)
        panel.plot(places, estimates[:, 0], "o", color=series.colour)
        panel.set_xlim(-0.5, len(values) - 0.5)
        panel.grid(axis="y")
        names = [spell(value) for value in values]
        marks.cell_ticks(panel.xaxis, names)
        if sum(map(len, names)) > 20:
            panel.tick_params(axis="x", labelrotation=25)
    panel.set(title=series.label, xlabel=label(key))


def _cells(grid: Grid) -> dict[tuple[int, int], Json]:
    across, down = grid.keys[:2]
    return {
        (grid.place(down, row["point"]), grid.place(across, row["point"])): row
        for row in grid.through_best([across, down])
    }


def _map(panel: Axes, grid: Grid, figure: str, colour: str | None, most_ticks: int) -> Any:
    across, down = grid.keys[:2]
    rates = np.full((len(grid.values[down]), len(grid.values[across])), np.nan)
    cells = _cells(grid)
    for place, row in cells.items():
        rates[place] = 100 * row[figure]["value"]
    # A scale that takes in the intervals keeps noise from passing for a pattern.
    cover = marks.from_json((row[figure] for row in cells.values()), 100)
    for axis, key in ((panel.xaxis, across), (panel.yaxis, down)):
        marks.cell_ticks(axis, [spell(value) for value in grid.values[key]], most_ticks)
        axis.set_label_text(label(key))
    return marks.heat(panel, rates, colour, fair_share(grid.summary), cover)
