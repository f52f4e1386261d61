"""What the Python calls return: a run's summary, its rows as DataFrames, and its report."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ginsim.errors import printable, unknown
from ginsim.reporting.summary import summarize
from ginsim.reporting.text import Json

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from ginsim.reporting.sections import Contents
    from ginsim.running.storage.run import Run

# pandas and matplotlib take a second to import, so each is imported by the method that needs it.


class Results:
    """A match, tournament or sweep, as it stood in its results folder when this was made."""

    def __init__(self, run: "Run") -> None:
        self._run, self._ledger = run, run.ledger_stamp()

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def path(self) -> Path:
        """The results folder."""
        return self._run.path

    @cached_property
    def summary(self) -> Json:
        """What `--json` prints."""
        return summarize(self._run)

    @cached_property
    def standings(self) -> "pd.DataFrame":
        """A row for each strategy, or each point of a sweep, the best first."""
        from ginsim.reporting import frames

        return frames.standings(self.summary)

    @cached_property
    def matchups(self) -> "pd.DataFrame":
        """A row for each player in each matchup."""
        from ginsim.reporting import frames

        return frames.matchups(self.summary)

    @cached_property
    def games(self) -> "pd.DataFrame":
        """A row for each game, all read into memory."""
        return self._rows("games")

    @cached_property
    def hands(self) -> "pd.DataFrame":
        """A row for each hand, all read into memory."""
        return self._rows("hands")

    def moves(
        self,
        games: Iterable[int] | int | None = None,
        matchup: int | None = None,
        *,
        use_saved_sources: bool = False,
        jobs: int | None = None,
    ) -> "pd.DataFrame":
        """A row for each decision in these games (default: all), found by playing them again."""
        from ginsim.running.executors.execution import Execution
        from ginsim.running.replays import moves

        execution = Execution.checked({"jobs": jobs}, "option")
        return moves(self._run, games, matchup, use_saved_sources, execution)

    def with_names(self, rows: "pd.DataFrame") -> "pd.DataFrame":
        """Rows of this run, with `winner_name` beside `winner` and so on, and a sweep's keys."""
        from ginsim.reporting import frames

        return frames.with_names(self.summary, rows)

    def table(self, name: str) -> "pd.DataFrame":
        """A table for a paper, as text: standings, matchups, outcomes, per_hand or cross_table."""
        from ginsim.reporting import frames

        return frames.as_text(self.summary, name)

    @property
    def charts(self) -> list[str]:
        """The names of the charts that this run has."""
        return [chart.name for chart in self._contents.charts()]

    def chart(
        self,
        name: str,
        width: float | None = None,
        height: float | None = None,
        style: Mapping[str, Any] | None = None,
    ) -> "Figure":
        """A chart, laid out for this size in inches. `style` has matplotlib's rcParams."""
        from ginsim.reporting.charts.figures import Look, drawn

        look = Look.given({"width": width, "height": height, "style": style})
        for chart in self._contents.charts():
            if chart.name == name:
                return drawn(chart.draw, look)
        raise unknown("chart", name, self.charts)

    def report(self) -> Path:
        """Writes report.html, charts/ and tables/ into the folder, and returns the page's path."""
        from ginsim.reporting.page import write_report

        same = self._run.ledger_stamp() == self._ledger
        now = self if same else Results(self._run.open(self.path))
        return write_report(now._run, now.summary, now._contents)

    def __repr__(self) -> str:
        state = "" if self.summary["finished"] else "unfinished "
        what = f"{state}{self.summary['kind']} in {self.path}"
        return printable(f"<Results of the {what}: {self.summary['verdict']}>")

    def _repr_html_(self) -> str:
        from ginsim.reporting.markup import notebook_view

        return notebook_view(self.summary)

    @cached_property
    def _contents(self) -> "Contents":
        from ginsim.reporting.sections import Contents

        return Contents(self._run, self.summary)

    def _rows(self, table: Literal["hands", "games"]) -> "pd.DataFrame":
        from ginsim.reporting.rows import read_all

        return read_all(self._run, table)
