"""Charts that compare strategies and matchups."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, NullLocator

from ginsim.reporting import text_tables
from ginsim.reporting.charts import marks
from ginsim.reporting.charts.figures import StyledFigure
from ginsim.reporting.charts.style import NEUTRAL, Series, label, labels, room, width
from ginsim.reporting.text import Json, matchup_label
from ginsim.reporting.verdict import one_sided
from ginsim.stats.blocks import Floats

_TITLE_WIDTH = 44


def fair_share(summary: Json) -> float:
    """The percentage of games that each of equal players wins. Only two players share a draw."""
    matchups = summary["matchups"]
    seats = len(matchups[0]["players"])
    unshared = sum(matchup["draws"] for matchup in matchups) if seats > 2 else 0
    return float(100 / seats * (1 - unshared / max(summary["games"], 1)))


def ratings(summary: Json, rows: Sequence[Json]) -> StyledFigure:
    """Each strategy's Elo, win rate and margin."""
    columns = [("win_rate", "Win rate (%)", 100, fair_share(summary))]
    # At a larger table the margin is over the best of the others, which has no natural zero.
    if rows[0]["elo"]:
        columns = [
            ("elo", "Elo", 1, 0),
            *columns,
            ("margin", f"Margin per {summary['unit']}", 1, 0),
        ]
    if text_tables.has_unlike_opponents(summary):
        del columns[1:]
    figure, panels = marks.row_panels([row["name"] for row in rows], [c[1] for c in columns])
    swept = [place for place, row in enumerate(rows) if one_sided(row["elo"])]
    aside = swept if len(rows) - len(swept) > 1 else []
    for panel, (key, _, scale, even) in zip(panels, columns, strict=True):
        estimates = marks.from_json((row[key] for row in rows), scale)
        for place in aside:
            _write_at_edge(panel, place, estimates[place], above=rows[place]["elo"]["high"] is None)
        estimates[aside] = np.nan
        marks.dots(panel, estimates, NEUTRAL)
        left, right = panel.get_xlim()
        if not aside or left < even < right:
            marks.level(panel, even, upright=True)
    return figure


def _write_at_edge(panel: Axes, place: int, estimate: Floats, *, above: bool) -> None:
    """A bot that won or lost everything is written in, since drawn it would squash the rest."""
    value, low, high = estimate
    bound = f"≤ {high:.0f}" if np.isnan(low) else f"≥ {low:.0f}"
    words = bound if np.isnan(low) or np.isnan(high) else f"{value:.0f}"
    words, x, side = (f"{words} →", 0.98, "right") if above else (f"← {words}", 0.02, "left")
    edge = panel.get_yaxis_transform()
    backing = {"color": "white", "pad": 1}
    text = panel.text(x, place, words.replace("-", "−"), transform=edge, ha=side, va="center")
    text.set(size="small", bbox=backing, in_layout=False)


def bar_panels(
    rows: Sequence[Json], series: Sequence[Series], unit: str, scale: int
) -> StyledFigure:
    """A panel for each series, each on its own scale, with a bar for each named row."""
    figure, panels = marks.row_panels([row["name"] for row in rows], [s.label for s in series])
    for panel, each in zip(panels, series, strict=True):
        marks.bars(panel, marks.from_json((row[each.key] for row in rows), scale), each.colour)
    figure.supxlabel(unit)
    return figure


def outcomes_by_matchup(matchups: Sequence[Json], outcomes: Sequence[Series]) -> StyledFigure:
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
) -> StyledFigure:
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


def cross_table(summary: Json, names: Sequence[str]) -> StyledFigure:
    """Each strategy's win rate against each other one."""
    size = len(names)
    rates, decided = np.full((size, size), np.nan), {}
    for (own, other), cell in text_tables.cross_table(summary).items():
        if own in names and other in names:
            place = names.index(own), names.index(other)
            rates[place] = 100 * cell.win_rate["value"]
            decided[place] = cell.decided
    figure = StyledFigure(min(1.3 + 0.42 * size, 0.78 * width()))
    panel = figure.subplots()
    mesh = marks.heat(panel, rates)
    marks.write_in_cells(panel, mesh, decided, "Significant")
    numbered = sum(map(len, labels(names))) > room(50)
    rows = [f"{name} ({place})" if numbered else name for place, name in enumerate(names, 1)]
    marks.cell_ticks(panel.yaxis, rows, most=40)
    marks.cell_ticks(panel.xaxis, range(1, size + 1) if numbered else names)
    panel.set_xlabel("Opponent")
    panel.invert_yaxis()
    marks.colour_bar(panel, mesh, "Row's win rate (%)")
    return figure


def convergence(summary: Json, history: Any) -> StyledFigure:
    """The first player's win rate against the games played, a panel for each matchup given."""
    groups = list(history.groupby("matchup", sort=False))
    figure, panels = marks.grid_panels(len(groups), 2.3 if len(groups) <= 2 else 1.7, across=2)
    for panel, (number, all_looks) in zip(panels, groups, strict=True):
        # The first few games swing so widely that they would flatten the rest.
        looks = all_looks[all_looks["out_of"] ** 2 >= all_looks["out_of"].max()]
        marks.band(panel, looks["out_of"], marks.from_frame(looks, 100), NEUTRAL)
        marks.level(panel, fair_share(summary))
        title = label(matchup_label(summary["matchups"][number]), 2 * _TITLE_WIDTH)
        panel.set_title(fill(title, _TITLE_WIDTH), size="small")
        span = looks["out_of"].max() / looks["out_of"].min()
        if span < 8:
            marks.whole_numbers(panel)
        else:
            panel.set_xscale("log")
            panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if span < 300 else (1,)))
            panel.xaxis.set_minor_locator(NullLocator())
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    figure.supxlabel(f"{summary['unit'].title()}s played")
    figure.supylabel("First player's win rate (%)")
    return figure
