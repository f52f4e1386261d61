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
from ginsim.reporting.text import POINTS, WINS, Json, judged, marked, marked_matchup, one_sided
from ginsim.stats.blocks import Floats

_TITLE_WIDTH = 44
_MOST_SIDE_BY_SIDE = 14


def fair_share(summary: Json) -> float:
    """The percentage of games that each of equal players wins. Only two players share a draw."""
    matchups = summary["matchups"]
    seats = len(matchups[0]["players"])
    unshared = sum(matchup["draws"] for matchup in matchups) if seats > 2 else 0
    return float(100 / seats * (1 - unshared / max(summary["games"], 1)))


def even(summary: Json) -> float:
    """Where equal players stand on the axis of the figure that the run is judged by."""
    return 0 if judged(summary) is POINTS else fair_share(summary)


def named(rows: Sequence[Json]) -> list[str]:
    """The names of rows of the standings, as a chart shows them."""
    return [marked(row["name"], row["forfeits"]) for row in rows]


def ratings(summary: Json, rows: Sequence[Json]) -> StyledFigure:
    """The figures of the standings."""
    titles = {"Win %": "Win rate (%)", "Hands won %": "Hands won (%)"}
    columns = [
        (key, titles.get(title, title), unit.scale, fair_share(summary) * (key == "win_rate"))
        for title, (key, unit) in text_tables.strength(summary).items()
        # At a larger table the margin is over the best of the others, which has no natural zero.
        if key != "margin" or rows[0]["elo"]
    ]
    figure, panels = marks.row_panels(named(rows), [c[1] for c in columns])
    swept = [place for place, row in enumerate(rows) if one_sided(row["elo"])]
    if len(rows) - len(swept) < 2 or judged(summary) is POINTS:
        swept = [place for place, row in enumerate(rows) if row["forfeits"] >= row["games"]]
    aside = swept if len(rows) - len(swept) > 1 else []
    first_drawn = min(set(range(len(rows))) - set(aside))
    for panel, (key, _, scale, middle) in zip(panels, columns, strict=True):
        estimates = marks.from_json((row[key] for row in rows), scale)
        for place in aside:
            _write_at_edge(panel, place, estimates[place], above=place < first_drawn)
        estimates[aside] = np.nan
        marks.dots(panel, estimates, NEUTRAL)
        left, right = panel.get_xlim()
        if not aside or left < middle < right:
            marks.level(panel, middle, upright=True)
    return figure


def _write_at_edge(panel: Axes, place: int, estimate: Floats, *, above: bool) -> None:
    """A bot that won or lost everything is written in, since drawn it would squash the rest."""
    value, low, high = estimate
    bound = f"≤ {high:.0f}" if np.isnan(low) else f"≥ {low:.0f}"
    words = bound if np.isnan(low) != np.isnan(high) else f"{value:.0f}"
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
        rows = [{"name": marked_matchup(each), **each["outcome_rates"]} for each in matchups]
        return bar_panels(rows, outcomes, "% of hands", 100)
    figure, (panel,) = marks.row_panels(
        [outcome.label for outcome in outcomes], [label(marked_matchup(matchups[0]), 70)]
    )
    rates = marks.from_json((matchups[0]["outcome_rates"][each.key] for each in outcomes), 100)
    marks.bars(panel, rates, [outcome.colour for outcome in outcomes])
    panel.set_xlabel("% of hands")
    return figure


def outcome_maps(
    rows: Sequence[Json], matchups: Sequence[Json], outcomes: Sequence[Series]
) -> StyledFigure:
    """For a large field, a map of each outcome by strategy and opponent."""
    names = [row["name"] for row in rows]
    across = 2 if len(names) <= _MOST_SIDE_BY_SIDE else 1
    figure, panels = marks.grid_panels(
        len(outcomes), 3.1 if across > 1 else _square(len(names)), across
    )
    for panel, outcome in zip(panels, outcomes, strict=True):
        rates = np.full((len(names), len(names)), np.nan)
        for matchup in matchups:
            places = [names.index(player["name"]) for player in matchup["players"]]
            for player, cell in zip(matchup["players"], (places, places[::-1]), strict=True):
                rate = player.get(f"{outcome.key}_rate", matchup["outcome_rates"][outcome.key])
                rates[tuple(cell)] = np.nan if rate["value"] is None else 100 * rate["value"]
        marks.colour_bar(panel, marks.heat(panel, rates, outcome.colour), "% of hands")
        _name_cells(panel, rows, 6 if across > 1 else 8.5)
        panel.set_title(outcome.label)
    return figure


def cross_table(summary: Json, rows: Sequence[Json]) -> StyledFigure:
    """Each strategy's result against each other one."""
    places, shown = {row["name"]: place for place, row in enumerate(rows)}, judged(summary)
    results, signs = np.full((len(rows), len(rows)), np.nan), {}
    for (own, other), cell in text_tables.cross_table(summary).items():
        if own in places and other in places:
            results[place := (places[own], places[other])] = shown.unit.scale * cell.result["value"]
            signs[place] = cell.marks
    figure = StyledFigure(min(1.3 + 0.42 * len(rows), _square(len(rows))))
    panel = figure.subplots()
    mesh = marks.results_heat(panel, results, signs, even(summary), shown is WINS, "Decided")
    _name_cells(panel, rows, 8.5)
    marks.colour_bar(panel, mesh, f"Row's {shown.axis.lower()}")
    return figure


def _square(size: int) -> float:
    """The height at which a map of so many strategies has about square cells."""
    return (0.78 if size <= _MOST_SIDE_BY_SIDE else 0.92) * width()


def _name_cells(panel: Axes, rows: Sequence[Json], largest: float) -> None:
    """Names every row and column, in type as small as that takes."""
    names, places = [row["name"] for row in rows], range(len(rows))
    size = min(largest, room(330) / len(rows))
    panel.set_yticks(places, labels(named(rows)), size=size)
    upright = max(map(len, labels(names))) * len(names) > room(60 if largest > 8 else 20)
    panel.set_xticks(places, labels(names), size=size, rotation=90 * upright)
    panel.set_xlabel("Opponent")
    panel.invert_yaxis()


def convergence(summary: Json, history: Any, in_points: bool) -> StyledFigure:
    """The first player's result against the games played, a panel for each matchup given."""
    shown = POINTS if in_points else WINS
    groups = list(history.groupby("matchup", sort=False))
    figure, panels = marks.grid_panels(len(groups), 2.3 if len(groups) <= 2 else 1.7, across=2)
    for panel, (number, all_looks) in zip(panels, groups, strict=True):
        # The first few games swing so widely that they would flatten the rest.
        looks = all_looks[all_looks["out_of"] ** 2 >= all_looks["out_of"].max()]
        marks.band(panel, looks["out_of"], marks.from_frame(looks, shown.unit.scale), NEUTRAL)
        marks.level(panel, 0 if in_points else fair_share(summary))
        title = label(marked_matchup(summary["matchups"][number]), 2 * _TITLE_WIDTH)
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
    figure.supylabel(f"First player's {shown.axis.lower()}")
    return figure
