"""Charts over varied keys: a sweep's curves and heat maps, and a tuning's trials."""

from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ginsim.options import spell, spell_pairs
from ginsim.reporting.charts import marks
from ginsim.reporting.charts.field import even
from ginsim.reporting.charts.figures import StyledFigure
from ginsim.reporting.charts.style import INK, MARKERS, NEUTRAL, Series, label, room, width
from ginsim.reporting.text import WINS, Json, judged, rules_of
from ginsim.running.experiments.axes import is_rule
from ginsim.stats.blocks import Floats

MOST_CURVES = 7
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]


class Grid:
    """The points of a sweep that have a result."""

    def __init__(self, summary: Json) -> None:
        self.summary, self.judged = summary, judged(summary)
        self.bests: list[Json] = [best["point"] for best in summary["best_by_rules"]]
        """The best point under each setting of the rules."""
        self.values = {key: _ordered(summary, key) for key in self.bests[0]}
        self.keys = sorted(self.values, key=lambda key: -len(self.values[key]))
        """The keys that vary, the one with the most values first."""
        self.keys = [key for key in self.keys if len(self.values[key]) > 1] or self.keys[:1]
        self.params = [key for key in self.keys if not is_rule(key)]

    def through(self, point: Json, free: Collection[str]) -> list[Json]:
        """The rows of the standings that differ from a point only in the free keys."""
        fixed = [key for key in point if key not in free]
        return [
            row
            for row in self.summary["standings"]
            if row["rank"] and all(row["point"][key] == point[key] for key in fixed)
        ]

    def place(self, key: str, point: Json) -> int:
        """Where a point comes among the values of a key."""
        return self.values[key].index(point[key])


def win_curves(grid: Grid) -> StyledFigure:
    """The result along each parameter, with a curve for each setting of the rules.

    Beside it is the paired difference from the best point. With no parameters, the curves go along
    the rules, and no point is the best.
    """
    keys, shown = (grid.params or grid.keys)[:4], grid.judged
    series = [Series(shown.key, shown.axis)]
    if grid.params:
        series.append(Series("difference_from_best", f"From the best ({shown.gap_words})"))
    spread = np.linspace(0, len(grid.bests) - 1, min(len(grid.bests), MOST_CURVES)).round()
    bests = [grid.bests[int(index)] for index in spread] if grid.params else grid.bests[:1]
    colours = _COLOURS if len(bests) > 1 else [NEUTRAL]
    figure, panels = marks.grid_panels(
        len(series) * len(keys), 2.2 + 0.3 * (len(bests) > 1), across=2
    )
    for panel, (key, each) in zip(panels, product(keys, series), strict=True):
        for best, colour, marker in zip(bests, colours, MARKERS, strict=False):
            curve = each._replace(colour=colour, marker=marker)
            name = label(spell_pairs(rules_of(best))) if len(bests) > 1 else None
            _curve(panel, grid, key, curve, shown.unit.scale, best, name)
        level, (low, high) = even(grid.summary) * (each is series[0]), panel.get_ylim()
        if low < level < high:
            marks.level(panel, level)
    _legend(figure, panels)
    return figure


def outcome_curves(grid: Grid, outcomes: Sequence[Series]) -> StyledFigure:
    """The varied bot's rate of each outcome, along the only key."""
    figure, panels = marks.grid_panels(len(outcomes), 1.9)
    for panel, outcome in zip(panels, outcomes, strict=True):
        _curve(panel, grid, grid.keys[0], outcome._replace(marker="o"), 100, grid.bests[0])
        panel.set_ylim(0, 1.05 * panel.get_ylim()[1])
    figure.supylabel("% of hands")
    _legend(figure, panels)
    return figure


def win_map(grid: Grid) -> StyledFigure:
    """The result over the two main keys. Under each setting of the rules, the best is boxed."""
    figure = StyledFigure(min(1.4 + 0.34 * len(grid.values[grid.keys[1]]), 0.75 * width()))
    panel, cells, shown = figure.subplots(), _cells(grid), grid.judged
    ranks = bool(grid.params)
    signs = {
        place: "*" * (ranks and row["could_be_best"]) + "†" * _forfeited(row)
        for place, row in cells.items()
    }
    results = _values(panel, grid, shown.key, shown.unit.scale, most_ticks=20)
    mesh = marks.results_heat(
        panel, results, signs, even(grid.summary), shown is WINS, "Could be the best"
    )
    for y, x in (place for place, row in cells.items() if ranks and row["rank"] == 1):
        for colour, thickness in (("white", 3.4), (INK, 1.4)):
            box = Rectangle(
                (x - 0.5, y - 0.5), 1, 1, fill=False, ec=colour, lw=thickness, clip_on=False
            )
            panel.add_patch(box)
    marks.colour_bar(panel, mesh, shown.axis)
    return figure


def outcome_maps(grid: Grid, outcomes: Sequence[Series]) -> StyledFigure:
    """The varied bot's rate of each outcome over the two main keys."""
    figure, panels = marks.grid_panels(len(outcomes), 2.2, across=2)
    cells = _cells(grid)
    for panel, outcome in zip(panels, outcomes, strict=True):
        # A scale that takes in the intervals keeps noise from passing for a pattern.
        cover = marks.from_json((row[outcome.key] for row in cells.values()), 100)
        mesh = marks.heat(panel, _values(panel, grid, outcome.key, 100, 8), outcome.colour, cover)
        _cross_forfeits(panel, [place[::-1] for place, row in cells.items() if _forfeited(row)])
        marks.colour_bar(panel, mesh, "% of hands")
        panel.set_title(outcome.label)
    _legend(figure, panels)
    return figure


def trials(summary: Json) -> StyledFigure:
    """Each trial's result against each parameter that was tuned, with the best one marked."""
    tried, shown = summary["tuning"]["trials"], judged(summary)
    shown = WINS if tried[0]["net_points"] is None else shown  # Format 1 kept only wins.
    keys, rates = list(tried[0]["params"]), [shown.unit.scale * t[shown.key] for t in tried]
    has_defaults = bool(summary["tuning"]["gain"])
    figure, panels = marks.grid_panels(len(keys), 1.9, sharey=True)
    best = max(range(has_defaults, len(rates)), key=rates.__getitem__)
    for panel, key in zip(panels, keys, strict=True):
        values = [trial["params"][key] for trial in tried]
        names = sorted({value for value in values if isinstance(value, str)})
        values = list(map(names.index, values)) if names else values
        panel.plot(values, rates, "o", color=NEUTRAL, alpha=0.45, mew=0)
        panel.plot(values[best], rates[best], "*", color=INK, mec="white", mew=0.5, ms=11)
        if has_defaults:
            panel.plot(values[0], rates[0], "s", color=INK, mfc="none", ms=8, label="The defaults")
        _cross_forfeits(
            panel, [(v, r) for v, r, t in zip(values, rates, tried, strict=True) if t["forfeits"]]
        )
        if names:
            _name_places(panel, names)
        elif isinstance(values[0], bool):
            panel.set(xlim=(-0.5, 1.5), xticks=[0, 1], xticklabels=[spell(False), spell(True)])
        elif isinstance(values[0], int):
            marks.whole_numbers(panel)
        panel.set_xlabel(label(key))
        panel.margins(0.08)
        panel.grid(axis="y")
    figure.align_xlabels()
    figure.supylabel(shown.axis)
    _legend(figure, panels)
    return figure


def _ordered(summary: Json, key: str) -> list[Any]:
    values = list(dict.fromkeys(matchup["point"][key] for matchup in summary["matchups"]))
    return sorted(values) if _numeric(values) else values


def _numeric(values: Sequence[object]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _name_places(panel: Axes, names: Sequence[str]) -> None:
    panel.set_xlim(-0.5, len(names) - 0.5)
    marks.cell_ticks(panel.xaxis, names)
    if sum(map(len, names)) > 20:
        panel.tick_params(axis="x", labelrotation=25)


def _forfeited(row: Json) -> bool:
    return bool(row["forfeits"] or row["opponent_forfeits"])


def _cross_forfeits(panel: Axes, places: Sequence[Sequence[float]]) -> None:
    if places:
        panel.plot(*zip(*places, strict=True), "x", color=INK, ms=7, label="With forfeits")


def _legend(figure: StyledFigure, panels: Sequence[Axes]) -> None:
    marked: dict[str, Any] = {}
    for panel in panels:
        handles, names = panel.get_legend_handles_labels()
        marked.update(zip(names, handles, strict=True))
    if marked:
        columns = max(room(110) // (max(map(len, marked)) + 6), 1)
        figure.legend(marked.values(), list(marked), loc="outside upper center", ncols=columns)


def _curve(
    panel: Axes,
    grid: Grid,
    key: str,
    series: Series,
    scale: int,
    point: Json,
    name: str | None = None,
) -> None:
    rows = sorted(grid.through(point, [key]), key=lambda row: grid.place(key, row["point"]))
    estimates = marks.from_json((row[series.key] for row in rows), scale)
    line: dict[str, Any] = {"marker": series.marker, "label": name}
    values = grid.values[key]
    if _numeric(values):
        # The best point differs from itself by exactly nothing, and the band closes there.
        closed: Floats = np.where(np.isnan(estimates), estimates[:, :1], estimates)
        places = [row["point"][key] for row in rows]
        marks.band(panel, places, closed, series.colour, **line)
        if all(isinstance(value, int) for value in values):
            marks.whole_numbers(panel)
    else:
        places = [grid.place(key, row["point"]) for row in rows]
        panel.vlines(places, estimates[:, 1], estimates[:, 2], color=series.colour)
        panel.plot(places, estimates[:, 0], ls="", color=series.colour, **line)
        panel.grid(axis="y")
        _name_places(panel, [spell(value) for value in values])
    drawn = zip(places, estimates[:, 0], rows, strict=True)
    _cross_forfeits(panel, [(x, y) for x, y, row in drawn if _forfeited(row)])
    panel.set(title=series.label, xlabel=label(key))


def _cells(grid: Grid) -> dict[tuple[int, int], Json]:
    across, down = grid.keys[:2]
    return {
        (grid.place(down, row["point"]), grid.place(across, row["point"])): row
        for row in grid.through(grid.bests[0], [across, down])
    }


def _values(panel: Axes, grid: Grid, figure: str, scale: int, most_ticks: int) -> Floats:
    """A figure over the two main keys, whose values go on the panel's axes."""
    across, down = grid.keys[:2]
    values = np.full((len(grid.values[down]), len(grid.values[across])), np.nan)
    for place, row in _cells(grid).items():
        values[place] = scale * (np.nan if row[figure]["value"] is None else row[figure]["value"])
    for axis, key in ((panel.xaxis, across), (panel.yaxis, down)):
        marks.cell_ticks(axis, [spell(value) for value in grid.values[key]], most_ticks)
        axis.set_label_text(label(key))
    return values
