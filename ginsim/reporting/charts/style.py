"""How every chart looks, and how it is saved."""

import warnings
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import matplotlib.style
from matplotlib.figure import Figure

from ginsim.errors import printable
from ginsim.game import Game

WIDTH = 7.2
"""Inches: the full width of a two-column paper."""
INK = "#222222"
FAINT = "#999999"
NEUTRAL = "#44546a"
NEUTRAL_FILL = "#94a3b8"
"""For figures that belong to no outcome; a bar is lighter, so that its interval shows."""

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
_WON = ["#0072b2", "#009e73", "#cc79a7", "#d55e00", "#e69f00", "#56b4e9"]
_NOT_WON = ["#8c8c8c", "#000000"]
_LONGEST_LABEL = 44
_STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "figure.labelsize": 8.5,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "savefig.dpi": 200,
    "svg.fonttype": "none",
    "svg.hashsalt": "ginsim",  # Equal runs give equal files.
    "text.parse_math": False,  # A $ in a bot's name is a $.
}


class Series(NamedTuple):
    """A quantity to draw: its key in the data, its label and its colour."""

    key: str
    label: str
    colour: str = NEUTRAL_FILL


def outcome_series(game: Game) -> list[Series]:
    """The game's outcomes, each in the colour that it has in every chart."""
    won, not_won = cycle(_WON), cycle(_NOT_WON)
    return [
        Series(name, label, next(won if name in game.winning_outcomes else not_won))
        for name, label in game.outcomes.items()
    ]


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """Text that leaves room for the data. Similar names differ at their ends, so those stay."""
    whole = printable(text)
    head = longest // 3
    return whole if len(whole) <= longest else f"{whole[:head]}…{whole[head + 1 - longest :]}"


def labels(texts: Sequence[object]) -> list[str]:
    """Tick labels."""
    return [label(text) for text in texts]


def new_figure(height: float) -> Figure:
    """A figure that pyplot knows nothing of, so that a notebook neither shows nor keeps it."""
    return Figure(figsize=(WIDTH, height), layout="constrained")


def save(draw: Callable[[], Figure], stem: Path) -> None:
    """Draws a chart in ginsim's style, whatever the user's, and writes it as PNG and SVG."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The SVG, which the page shows, leaves such characters to the viewer's fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = draw()
        figure.savefig(stem.with_suffix(".png"), pil_kwargs={"compress_level": 3})
        figure.set_layout_engine(None)  # Laying out is half the cost, and once is enough.
        figure.savefig(stem.with_suffix(".svg"), metadata={"Date": None})
