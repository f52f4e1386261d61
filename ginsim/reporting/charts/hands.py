"""Charts of the breakdowns that come from recorded rows."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np

from ginsim.reporting.breakdowns import BONUSES, ROLES
from ginsim.reporting.charts import marks
from ginsim.reporting.charts.field import bar_panels
from ginsim.reporting.charts.figures import StyledFigure
from ginsim.reporting.charts.style import INK, NEUTRAL, NEUTRAL_FILL, Series, labels, room
from ginsim.reporting.rows import POINTS_BIN

FEWEST_HANDS = 20
"""A share of fewer hands than this is mostly noise, and is left to the CSV table."""
SHOWN = 0.999
"""The part of a distribution that is drawn, so that a long tail doesn't squash the rest."""


def lengths(tables: Mapping[str, Any]) -> StyledFigure:
    """How long hands and games last. Each table comes under the name of what it measures."""
    figure, panels = marks.grid_panels(len(tables), 2.1)
    for panel, (noun, table) in zip(panels, tables.items(), strict=True):
        unit = table.columns[0]
        marks.histogram(panel, _bulk(table), unit, 1, NEUTRAL_FILL)
        panel.set(title=f"Length of a {noun}", xlabel=unit.title(), ylabel=f"% of {noun}s")
    return figure


def pick_up_depths(table: Any) -> StyledFigure:
    """How far into the pile the hands' deepest pick-ups went."""
    figure, (panel,) = marks.grid_panels(1, 2.1)
    marks.histogram(panel, _bulk(table), "cards", 1, NEUTRAL_FILL)
    panel.set(xlabel="Cards taken in the hand's deepest pick-up", ylabel="% of hands")
    return figure


def outcomes_by_turn(table: Any, outcomes: Sequence[Series]) -> StyledFigure:
    """How the hands that ended on each turn ended."""
    figure, (panel,) = marks.grid_panels(1, 2.7)
    turns = _trusted(table)["turns"]
    for outcome in outcomes:
        rows = _trusted(table)[lambda rows, key=outcome.key: rows["outcome"] == key]
        # Turns that too few hands ended on leave a gap, and no line is drawn across it.
        rows = rows.set_index("turns").reindex(range(turns.min(), turns.max() + 1))
        line = {"label": outcome.label, "marker": outcome.marker, "ms": 3.2}
        marks.band(panel, rows.index, marks.from_frame(rows, 100), outcome.colour, **line)
    panel.set(xlabel="Turn on which the hand ended", ylabel="% of those hands", ylim=(-2, 102))
    marks.whole_numbers(panel)
    figure.legend(loc="outside upper center", ncols=room(5 if len(outcomes) < 6 else 3))
    return figure


def undercut_risk(table: Any, colour: str) -> StyledFigure:
    """The share of knocks undercut at each deadwood: all knockers together, and then each."""
    knockers = [(name, _trusted(rows)) for name, rows in table.groupby("name", sort=False)]
    height, across = (
        (2.0, 3) if len(knockers) <= 6 else (1.4, 4) if len(knockers) <= 24 else (1.0, 6)
    )
    figure, panels = marks.grid_panels(len(knockers), height, across)
    shown = _trusted(table)
    limits = {
        "xlim": (0.5, shown["knocker_deadwood"].max() + 0.5),
        "ylim": (0, 105 * np.nanmax([*shown["high"], *shown["value"], 0.01])),
    }
    titles = labels([name for name, _ in knockers])
    for panel, title, (_, rows) in zip(panels, titles, knockers, strict=True):
        marks.band(panel, rows["knocker_deadwood"], marks.from_frame(rows, 100), colour)
        panel.set_title(fill(title, 72 // across), size="small")
        panel.set(**limits)  # Shared axes take time with the square of their number.
        marks.whole_numbers(panel)
    figure.supxlabel("Knocker's deadwood")
    figure.supylabel("% of knocks undercut")
    return figure


def points(table: Any, outcomes: Sequence[Series]) -> StyledFigure:
    """What a hand is worth, for each of the given outcomes."""
    figure, panels = marks.grid_panels(len(outcomes), 1.7, across=2, sharex=True)
    for panel, outcome in zip(panels, outcomes, strict=True):
        rows = _bulk(table[table["outcome"] == outcome.key])
        marks.histogram(panel, rows, "points_from", POINTS_BIN, outcome.colour)
        panel.set_title(outcome.label)
        panel.tick_params(labelbottom=True)
    figure.supxlabel("Points scored")
    figure.supylabel("% of all hands")
    return figure


def point_sources(table: Any, outcomes: Sequence[Series]) -> StyledFigure:
    """Where each strategy's points come from."""
    sources = [s for s in [*outcomes, Series(BONUSES, "Bonuses")] if s.key in {*table["source"]}]
    rows = [
        {"name": name, **own.set_index("source")[["value", "low", "high"]].to_dict("index")}
        for name, own in table.groupby("name", sort=False)
    ]
    return bar_panels(rows, sources, "Points per hand played", 1)


def dealer(table: Any, edges: Any) -> StyledFigure:
    """The share of hands that each strategy wins as dealer and as non-dealer, and the gap."""
    names = list(table["name"].unique())
    figure, (panel, gaps) = marks.row_panels(
        names, ["Hands won (%)", "Dealer's edge (percentage points)"]
    )
    figure.set_figheight(figure.get_figheight() * 1.15)
    for role, shift, face in zip(ROLES, (-0.17, 0.17), ("white", NEUTRAL), strict=True):
        rows = table[table["role"] == role].set_index("name").reindex(names)
        marks.dots(panel, marks.from_frame(rows, 100), NEUTRAL, shift, mfc=face, label=f"As {role}")
    marks.dots(gaps, marks.from_frame(edges.set_index("name").reindex(names), 100), INK, ms=3)
    marks.level(gaps, 0, upright=True)
    figure.legend(loc="outside lower left", ncols=2)
    return figure


def _trusted(table: Any) -> Any:
    """The rows that rest on enough hands, or all of them in a run too small to have any."""
    enough = table[table["out_of"] >= FEWEST_HANDS]
    return enough if len(enough) else table


def _bulk(table: Any) -> Any:
    before = table["count"].cumsum() - table["count"]
    return table[before <= SHOWN * table["count"].sum()]
