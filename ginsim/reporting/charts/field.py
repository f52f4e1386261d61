"""Charts that compare strategies and matchups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

from ginsim.reporting import sheets
from ginsim.reporting.charts import marks
from ginsim.reporting.charts.style import NEUTRAL, Series, label, labels, new_figure
from ginsim.reporting.text import Json, matchup_label
from ginsim.stats.blocks import Floats

_MOST_WRITTEN = 24
"""The largest cross-table whose cells have room for a number."""


def fair_share(summary: Json) -> float:
    """The percentage of games that each of equal players wins."""
    return 100 / len(summary["matchups"][0]["players"])


def ratings(summary: Json, rows: Sequence[Json]) -> Figure:
    """Each strategy's Elo, win rate and margin."""
    columns = [("win_rate", "Win rate (%)", 100, fair_share(summary))]
    columns.append(("margin", f"Margin a {summary['unit']}", 1, 0))
    if rows[0]["elo"]:
        columns.insert(0, ("elo", "Elo", 1, 0))
    figure, panels = marks.row_panels([row["name"] for row in rows], [c[1] for c in columns])
    for panel, (key, _, scale, even) in zip(panels, columns, strict=True):
        estimates = marks.from_json((row[key] for row in rows), scale)
        if not (key == "elo" and _set_aside_unbounded(panel, estimates)):
            marks.level(panel, even, upright=True)
        marks.dots(panel, estimates, NEUTRAL)
    return figure


def _set_aside_unbounded(panel: Axes, elo: Floats) -> bool:
    """Writes one-sided ratings at the edge and blanks them, since they would squash the rest."""
    has_low, has_high = ~np.isnan(elo[:, 1:].T)
    one_sided = np.flatnonzero(has_low != has_high).tolist()
    if not one_sided or np.count_nonzero(has_low & has_high) < 2:
        return False
    for row in one_sided:
        bound = np.nanmax(elo[row, 1:])
        words = f"at least {bound:+.0f} →" if has_low[row] else f"← at most {bound:+.0f}"
        x, side = (0.98, "right") if has_low[row] else (0.02, "left")
        edge = panel.get_yaxis_transform()
        panel.text(x, row, words, transform=edge, color=NEUTRAL, size=8, ha=side, va="center")
    elo[one_sided] = np.nan
    return True


def bar_panels(rows: Sequence[Json], series: Sequence[Series], unit: str, scale: int) -> Figure:
    """A panel for each series, each on its own scale, with a bar for each named row."""
    figure, panels = marks.row_panels([row["name"] for row in rows], [s.label for s in series])
    for panel, each in zip(panels, series, strict=True):
        marks.bars(panel, marks.from_json((row[each.key] for row in rows), scale), each.colour)
    figure.supxlabel(unit)
    return figure


def outcomes_by_matchup(matchups: Sequence[Json], outcomes: Sequence[Series]) -> Figure:
    """How the hands of each matchup ended, whoever won them."""
    if len(matchups) > 1:
        rows = [{"name": matchup_label(each), **each["outcome_rates"]} for each in matchups]
        return bar_panels(rows, outcomes, "% of hands", 100)
    figure, (panel,) = marks.row_panels(
        [outcome.label for outcome in outcomes], [label(matchup_label(matchups[0]), 70)]
    )
    rates = marks.from_json((matchups[0]["outcome_rates"][each.key] for each in outcomes), 100)
    marks.bars(panel, rates, [outcome.colour for outcome in outcomes])
    panel.set_xlabel("% of hands")
    return figure


def outcome_maps(
    names: Sequence[str], matchups: Sequence[Json], outcomes: Sequence[Series]
) -> Figure:
    """For a large field, a map of each outcome by strategy and opponent."""
    figure, panels = marks.grid_panels(len(outcomes), 2.9, across=2)
    for panel, outcome in zip(panels, outcomes, strict=True):
        rates = np.full((len(names), len(names)), np.nan)
        for matchup in matchups:
            places = [names.index(player["name"]) for player in matchup["players"]]
            for player, cell in zip(matchup["players"], (places, places[::-1]), strict=True):
                rate = player.get(f"{outcome.key}_rate", matchup["outcome_rates"][outcome.key])
                rates[tuple(cell)] = 100 * rate["value"]
        marks.colour_bar(panel, marks.heat(panel, rates, outcome.colour), "% of hands")
        for axis in (panel.xaxis, panel.yaxis):
            marks.cell_ticks(axis, range(1, len(names) + 1), most=10)
        panel.set(title=outcome.label, xlabel="Opponent", ylabel="Strategy")
        panel.invert_yaxis()
    return figure


def cross_table(summary: Json, names: Sequence[str]) -> Figure:
    """Each strategy's win rate against each other one."""
    size = len(names)
    rates, texts = np.full((size, size), np.nan), {}
    for (own, other), cell in sheets.cross_table(summary).items():
        if own in names and other in names:
            place = names.index(own), names.index(other)
            rates[place] = 100 * cell.win_rate["value"]
            texts[place] = f"{rates[place]:.{int(size <= 8)}f}{'*' * cell.decided}"
    figure = new_figure(min(1.3 + 0.42 * size, 5.6))
    panel = figure.subplots()
    mesh = marks.heat(panel, rates)
    if size <= _MOST_WRITTEN:
        marks.write_in_cells(panel, mesh, texts, 8.5 if size <= 12 else 110 / size)
    numbered = sum(map(len, labels(names))) > 50
    rows = [f"{name}  {place:>2}" if numbered else name for place, name in enumerate(names, 1)]
    marks.cell_ticks(panel.yaxis, rows, most=40)
    marks.cell_ticks(panel.xaxis, range(1, size + 1) if numbered else names)
    panel.set_xlabel("Opponent")
    panel.invert_yaxis()
    marks.colour_bar(panel, mesh, "Row's win rate (%)")
    return figure


def convergence(summary: Json, history: Any) -> Figure:
    """The first player's win rate against the games played, a panel for each matchup given."""
    groups = list(history.groupby("matchup", sort=False))
    figure, panels = marks.grid_panels(len(groups), 2.3 if len(groups) <= 2 else 1.7, across=2)
    for panel, (number, looks) in zip(panels, groups, strict=True):
        marks.band(panel, looks["out_of"], marks.from_frame(looks, 100), NEUTRAL)
        marks.level(panel, fair_share(summary))
        panel.set_title(label(matchup_label(summary["matchups"][number])), size=8)
        if looks["out_of"].max() >= 30 * looks["out_of"].min():
            panel.set_xscale("log")
            panel.xaxis.set_minor_locator(NullLocator())
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    figure.supxlabel(f"{summary['unit'].title()}s played")
    figure.supylabel("First player's win rate (%)")
    return figure
