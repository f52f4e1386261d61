"""How every chart looks."""

from collections.abc import Sequence
from itertools import count, cycle
from textwrap import fill
from typing import Any, NamedTuple

from matplotlib import rcParams

from ginsim.engine.spec import Game
from ginsim.errors import printable

FULL_WIDTH = 7.2
"""Inches: the full width of a two-column paper."""
INK = "#222222"
FAINT = "#999999"
NEUTRAL = "#44546a"
NEUTRAL_FILL = "#94a3b8"
"""For figures that belong to no outcome; a bar is lighter, so that its interval shows."""

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
_WON = ["#0072b2", "#009e73", "#cc79a7", "#d55e00", "#e69f00", "#56b4e9"]
_NOT_WON = ["#8c8c8c", "#000000"]
MARKERS = "os^DvP<"
"""Tell curves apart in greyscale."""
_LONGEST_LABEL = 44
_NARROW = 5
_STYLE = {
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.wspace": 0.05,
    "figure.labelsize": "medium",
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # Many journals refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "ginsim",  # Equal runs give equal files.
    "text.parse_math": False,  # A $ in a bot's name is a $.
}


class Series(NamedTuple):
    """A quantity to draw: its key in the data, its label, its colour and its marker."""

    key: str
    label: str
    colour: str = NEUTRAL_FILL
    marker: str = "o"


def settings(inches: float) -> dict[str, Any]:
    """matplotlib's, for a chart of this width."""
    return _STYLE | {"figure.figsize": (inches, 1), "font.size": 7.5 if inches < _NARROW else 8.5}


def width() -> float:
    """That of the chart which is being drawn, in inches."""
    return float(rcParams["figure.figsize"][0])


def room(at_full_width: float) -> int:
    """How many of something fit across the chart, given how many do at the full width."""
    return max(round(at_full_width * width() / FULL_WIDTH + 0.1), 1)


def outcome_series(game: Game) -> list[Series]:
    """The game's outcomes, each in the colour that it has in every chart."""
    won, not_won = cycle(_WON), cycle(_NOT_WON)
    return [
        Series(name, label, next(won if name in game.winning_outcomes else not_won), marker)
        for (name, label), marker in zip(game.outcomes.items(), cycle(MARKERS))
    ]


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """Text that leaves room for the data. Similar names differ at their ends, so those stay."""
    whole = printable(text)
    longest = min(room(longest), longest)
    head = longest // 3
    return whole if len(whole) <= longest else f"{whole[:head]}…{whole[head + 1 - longest :]}"


def labels(texts: Sequence[object]) -> list[str]:
    """Tick labels. Each player's name is shortened only while it stays apart from the others."""
    tables = [printable(text).split(" v ") for text in texts]
    names = {name for table in tables for name in table}
    for longest in count(_LONGEST_LABEL, 4):
        short = {name: label(name, longest) for name in names}
        if len(set(short.values())) == len(names):
            break
    joined = (" v ".join(short[name] for name in table) for table in tables)
    return [fill(text, min(room(_LONGEST_LABEL), _LONGEST_LABEL) + len(" v")) for text in joined]
