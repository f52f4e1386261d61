"""Draws a chart at a given size in ginsim's style, whatever the user's own settings are."""

import io
import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from pydantic import Field, field_validator

from ginsim.errors import InputError
from ginsim.options import Options
from ginsim.reporting.charts.style import FULL_WIDTH, settings, width

_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
"""Equal runs give equal files."""
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


class Look(Options):
    """A chart's size in inches, and matplotlib settings to replace ginsim's."""

    width: float = Field(default=FULL_WIDTH, ge=3, le=20)
    height: Annotated[float, Field(ge=1, le=40)] | None = None
    style: dict[str, Any] = Field(default={})

    @field_validator("width", "height", mode="before")
    @classmethod
    def _in_inches(cls, size: Any) -> Any:
        found = re.fullmatch(r"\s*(\d+\.?\d*)\s*(in|cm|mm)\s*", str(size))
        return float(found[1]) / _PER_INCH[found[2]] if found else size


class StyledFigure(Figure):
    """A figure that is saved with the settings that it was drawn with. pyplot doesn't keep it."""

    def __init__(self, height: float) -> None:
        super().__init__(figsize=(width(), height), layout="constrained")
        self.settings: Mapping[str, Any] = {}

    def savefig(self, fname: Any, **options: Any) -> None:
        """As matplotlib's."""
        kind = options.get("format") or Path(str(fname)).suffix[1:].lower()
        options.setdefault("metadata", _UNDATED.get(kind))
        with _styled(self.settings):
            super().savefig(fname, **options)

    def fix_layout(self) -> None:
        """Lays the figure out now, so that saving it needn't. That is half the cost of saving."""
        with _styled(self.settings):
            self.set_dpi(self.settings["savefig.dpi"])
            ConstrainedLayoutEngine().execute(self)
            self.set_layout_engine(None)

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", dpi=120)
        return file.getvalue()


def drawn(draw: Callable[[], StyledFigure], look: Look) -> StyledFigure:
    """The chart that a function draws."""
    try:
        chosen = settings(look.width) | dict(matplotlib.RcParams(look.style))
    except (KeyError, ValueError) as error:
        raise InputError(f"This style can't be used: {error.args[0]}") from None
    with _styled(chosen):
        figure = draw()
    figure.settings = chosen
    figure.set_size_inches(look.width, look.height or figure.get_figheight())
    return figure


def save_for_report(draw: Callable[[], StyledFigure], stem: Path) -> None:
    """Writes a chart at full width, as PNG and SVG."""
    figure = drawn(draw, Look())
    with warnings.catch_warnings():
        # The SVG, which the page shows, leaves such characters to the viewer's fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.fix_layout()
        figure.savefig(stem.with_suffix(".png"), pil_kwargs={"compress_level": 3})
        figure.savefig(stem.with_suffix(".svg"))


def _styled(chosen: Mapping[str, Any]) -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", dict(chosen)])
