"""Decides what the report holds: its sections, and their charts, tables and remarks."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import pandas as pd

from ginsim.options import spell, spell_pairs
from ginsim.reporting import frames, text_tables
from ginsim.reporting.breakdowns import Breakdowns, convergence
from ginsim.reporting.charts import field, hands, sweep
from ginsim.reporting.charts.figures import StyledFigure
from ginsim.reporting.charts.style import Series, outcome_series
from ginsim.reporting.rows import RowCounts, why_missing
from ginsim.reporting.text import (
    PERCENT_GAP,
    WINS,
    Json,
    forfeits_by_name,
    in_full,
    judged,
    marked,
    one_sided,
)
from ginsim.reporting.text_tables import TextTable
from ginsim.running.samples import samples_of
from ginsim.running.storage.run import Run

_MOST_BARS = 40
_MOST_HISTORIES = 6


class Chart(NamedTuple):
    """A chart that is yet to be drawn."""

    name: str
    caption: str
    draw: Callable[[], StyledFigure]


class Data(NamedTuple):
    """A table for tables/."""

    name: str
    frame: pd.DataFrame


Part = Chart | Data | TextTable | str


class Contents:
    """The parts of one run's report."""

    def __init__(self, run: Run, summary: Json) -> None:
        self._run, self._summary = run, summary
        self._samples = [sample for sample in samples_of(run) if sample.usable]
        self._matchups = [summary["matchups"][sample.number] for sample in self._samples]
        self._ranked = [row for row in summary["standings"] if row["rank"]]
        self._names = [row["name"] for row in self._ranked]
        self._sweep = summary["kind"] == "sweep"
        seen = text_tables.happened(summary, "outcomes")
        self._colours = {each.key: each.colour for each in outcome_series(run.game)}
        self._outcomes = [each for each in outcome_series(run.game) if each.key in seen]
        self._rates = [each._replace(key=f"{each.key}_rate") for each in self._outcomes]

    def sections(self) -> Iterator[tuple[str, Iterator[Part]]]:
        """Each section's title and parts."""
        yield "Standings", self._standings()
        if tuning := self._summary["tuning"]:
            yield "The search", self._search(tuning)
        if not self._sweep:
            yield "Matchups", self._head_to_head()
        if self._summary["timing"]["players"]:
            yield "Time", iter([text_tables.times(self._summary)])
        if not self._summary["hands"]:
            return
        yield "How hands end", self._endings()
        yield "Turn by turn", self._turns()
        if "undercut" in self._run.game.outcomes:
            yield "The risk of an undercut", self._from_hands(self._undercuts)
        if self._run.game.activities:
            yield "What the players do", self._activities()
        yield "Points", self._points()
        yield "Dealer against non-dealer", self._from_hands(self._dealer)
        yield "Convergence", self._convergence()

    def charts(self) -> Iterator[Chart]:
        """The charts of all sections. Rows are read only on reaching a chart that needs them."""
        return (part for _, parts in self.sections() for part in parts if isinstance(part, Chart))

    def _standings(self) -> Iterator[Part]:
        summary = self._summary
        if self._ranked and self._sweep:
            yield from self._sweep_win_rates(sweep.Grid(summary))
        elif self._ranked:
            caption = "Strength. A dashed line is where equal players would stand."
            if any(one_sided(row["elo"]) for row in self._ranked):
                caption += " An arrow marks a bot that won or lost everything."
            yield Chart("ratings", caption, partial(field.ratings, summary, self._ranked))
        rows = text_tables.in_grid_order(summary) if self._sweep else summary["standings"]
        yield text_tables.standings(summary, rows, in_full)
        yield Data("standings", frames.standings(summary))
        if self._sweep:
            yield Data("matchups", frames.matchups(summary))

    def _search(self, tuning: Json) -> Iterator[Part]:
        caption = "The trials, with a star on the best of the search. They shared their deals, and "
        caption += "the best was partly lucky; every other figure here is from fresh deals."
        yield Chart("trials", caption, partial(sweep.trials, self._summary))
        rows = [
            t["params"] | {key: t[key] for key in t if key != "params"} for t in tuning["trials"]
        ]
        yield Data("trials", pd.DataFrame(rows))

    def _sweep_win_rates(self, grid: sweep.Grid) -> Iterator[Part]:
        caption = boxed = f"The varied bot's {grid.judged.words}."
        if grid.params:
            each = " under each setting of the rules" * (len(grid.bests) > 1)
            boxed += f" The best point{each} is boxed."
            caption = f"{caption[:-1]}, and its paired difference from the best point{each}."
            caption += " Other parameters are held at that point." * (len(grid.params) > 1)
            if len(grid.bests) > sweep.MOST_CURVES:
                caption += f" These are {sweep.MOST_CURVES} of the {len(grid.bests)} settings."
        if len(grid.keys) > 1:
            yield Chart("sweep_map", boxed + _held(grid, 2), partial(sweep.win_map, grid))
        caption += "" if grid.params else _held(grid, 1)
        yield Chart("sweep_curves", caption, partial(sweep.win_curves, grid))

    def _head_to_head(self) -> Iterator[Part]:
        summary = self._summary
        if text_tables.is_round_robin(summary) and self._ranked:
            caption = f"Each row's {judged(summary).words} against each column. The intervals "
            caption += "are in the table below."
            yield Chart("cross_table", caption, partial(field.cross_table, summary, self._ranked))
            yield Data("cross_table", frames.cross_table(summary))
        yield text_tables.matchups(summary, in_full)
        yield Data("matchups", frames.matchups(summary))

    def _endings(self) -> Iterator[Part]:
        whose = "the varied bot" if self._sweep else "each strategy"
        caption = f"The share of all hands that {whose} won each way, or that nobody won. "
        caption += f"Each panel has its own scale. {text_tables.whose_opponents(self._summary)}"
        caption = caption.strip()
        rates = [s for s in self._rates if any(row[s.key]["value"] for row in self._ranked)]
        rates = rates or self._rates
        if not self._sweep:
            draw = partial(field.bar_panels, self._bars(), rates, "% of hands", 100)
            yield Chart("outcomes_by_strategy", caption, draw)
            yield self._endings_by_matchup()
        elif len((grid := sweep.Grid(self._summary)).keys) > 1:
            draw = partial(sweep.outcome_maps, grid, rates)
            yield Chart("sweep_outcomes", caption + _held(grid, 2), draw)
        else:
            yield Chart("sweep_outcomes", caption, partial(sweep.outcome_curves, grid, rates))
        if not self._sweep:
            yield text_tables.outcomes(self._summary, self._ranked, in_full)

    def _activities(self) -> Iterator[Part]:
        labels = text_tables.happened(self._summary, "activities")
        activities = [Series(f"{name}_per_hand", label) for name, label in labels.items()]
        if activities and len(self._ranked) <= _MOST_BARS:
            keys = ", ".join(self._matchups[0]["point"])
            who = f"the varied bot does, by {keys}," if self._sweep else "each strategy does"
            draw = partial(field.bar_panels, self._bars(), activities, "Per hand", 1)
            yield Chart("activities", f"What {who} in an average hand.", draw)
        yield from self._from_hands(self._pick_ups)

    def _pick_ups(self) -> Iterator[Part]:
        table = self._rows.pick_up_depths()
        if (table["cards"] > 1).any():
            caption = f"The most cards that anyone took from the pile at once{self._pooled}."
            yield Chart("pick_up_depths", caption, partial(hands.pick_up_depths, table))
            yield Data("pick_up_depths", table)

    def _endings_by_matchup(self) -> Chart:
        if len(self._matchups) <= _MOST_BARS or self._summary["gauntlet"]:
            caption = "How the hands of each matchup ended, whoever won them."
            draw = partial(field.outcomes_by_matchup, self._matchups, self._outcomes)
            return Chart("outcomes_by_matchup", caption, draw)
        caption = "The same against each opponent. The intervals are in tables/matchups.csv."
        rated = [m for m in self._matchups if m["players"][0]["name"] in self._names]
        draw = partial(field.outcome_maps, self._ranked, rated, self._outcomes)
        return Chart("outcomes_by_matchup", caption, draw)

    def _turns(self) -> Iterator[Part]:
        lengths = {"hand": self._rows.hand_lengths(), "game": self._rows.game_lengths()}
        if lengths := {noun: table for noun, table in lengths.items() if len(table)}:
            caption = f"Lengths{self._pooled}. The longest {1 - hands.SHOWN:.1%} are not drawn."
            yield Chart("lengths", caption, partial(hands.lengths, lengths))
            yield from (Data(f"{noun}_lengths", table) for noun, table in lengths.items())
        yield from self._from_hands(self._endings_by_turn)

    def _endings_by_turn(self) -> Iterator[Part]:
        table = self._rows.outcomes_by_turn()
        caption = f"Outcomes by turn, counting every player's turns{self._pooled}. "
        caption += "The lines zigzag if one strategy tends to move first. "
        caption += f"Turns that ended fewer than {hands.FEWEST_HANDS} hands are not drawn."
        draw = partial(hands.outcomes_by_turn, table, self._outcomes)
        yield from (Chart("outcomes_by_turn", caption, draw), Data("outcomes_by_turn", table))

    def _undercuts(self) -> Iterator[Part]:
        table = self._rows.undercut_risk()
        if table.empty:
            yield "Left out: nobody knocked with any deadwood."
            return
        colour = self._colours["undercut"]
        caption = f"How often a knock was undercut, by knocker{self._pooled}. These are the knocks "
        caption += "that the bots chose to make, early and late alike."
        yield Chart(
            "undercut_risk", caption, partial(hands.undercut_risk, self._marked(table), colour)
        )
        yield Data("undercut_risk", table)

    def _points(self) -> Iterator[Part]:
        yield from self._from_hands(self._point_charts)
        if not self._sweep:
            yield text_tables.per_hand(self._summary, self._ranked, in_full)

    def _point_charts(self) -> Iterator[Part]:
        winning = self._run.game.winning_outcomes
        table, sources = self._rows.points(), self._rows.point_sources(winning)
        seen = [s for s in self._outcomes if s.key in winning and s.key in {*table["outcome"]}]
        if not seen:
            yield "Left out: nobody won a hand."
            return
        caption = f"Where each strategy's points come from{self._pooled}."
        if self._summary["unit"] == "game" and "bonuses" in {*sources["source"]}:
            caption += " Bonuses are those added at the end of a game."
        yield Chart(
            "point_sources",
            caption,
            partial(hands.point_sources, self._marked(sources), self._outcomes),
        )
        caption = f"What a hand is worth to its winner, in steps of five points{self._pooled}."
        yield Chart("points", caption, partial(hands.points, table, seen))
        yield from (Data("point_sources", sources), Data("points", table))

    def _dealer(self) -> Iterator[Part]:
        table, edges = self._rows.dealer(), self._rows.dealer_edge()
        overall = edges.drop(columns="name").iloc[0].dropna()
        gap = in_full(overall.to_dict(), PERCENT_GAP)
        yield f"The dealer's share of hands won, less a non-dealer's: {gap} percentage points."
        caption = f"Hands won as dealer and as non-dealer{self._pooled}."
        if self._summary["rules"].get("next_dealer") in ("winner", "loser"):
            caption += " Here results decide who deals, so the pooled row also reflects strength."
        yield Chart(
            "dealer", caption, partial(hands.dealer, self._marked(table), self._marked(edges))
        )
        yield from (Data("dealer", table), Data("dealer_edge", edges))

    def _convergence(self) -> Iterator[Part]:
        samples = self._samples
        caption = "The estimate as the run went on. "
        if self._summary["stopping"]:
            caption += "The band holds at all points at once."
        else:
            caption += "The band holds at each point, not at all of them at once."
        if len(samples) > _MOST_HISTORIES:
            if self._sweep:
                order, which = [row["matchup"] for row in self._ranked], "best points"
            else:
                order = [m["matchup"] for m in sorted(self._matchups, key=self._lopsidedness)]
                which = "closest matchups"
            samples = [sample for sample in samples if sample.number in order[:_MOST_HISTORIES]]
            caption += f" These are the {_MOST_HISTORIES} {which}."
        table, in_points = convergence(samples), bool(samples[0].tally.net_looks)
        yield Chart(
            "convergence", caption, partial(field.convergence, self._summary, table, in_points)
        )
        yield Data("convergence", table)

    def _lopsidedness(self, matchup: Json) -> float:
        even = 0.5 if judged(self._summary) is WINS else 0
        return float(abs(matchup["players"][0][self._summary["ranked_by"]]["value"] - even))

    def _bars(self) -> list[Json]:
        """The rows of the standings under their names in a chart: for a point, just its values."""
        names = (
            ", ".join(map(spell, row.get("point", {}).values())) or row["name"]
            for row in self._ranked
        )
        return [
            row | {"name": marked(name, row["forfeits"])}
            for name, row in zip(names, self._ranked, strict=True)
        ]

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        forfeits = forfeits_by_name(self._summary)
        return table.assign(name=[marked(name, forfeits.get(name, 0)) for name in table["name"]])

    def _from_hands(self, parts: Callable[[], Iterator[Part]]) -> Iterator[Part]:
        if any(self._run.shards("hands", sample.number) for sample in self._samples):
            yield from parts()
        else:
            yield f"Left out: charts from single hands. {why_missing(self._run, 'hands')}"

    @cached_property
    def _rows(self) -> Breakdowns:
        players = [name for sample in self._samples for name in sample.names]
        names = list(dict.fromkeys(players if self._sweep else self._names + players))
        return Breakdowns(RowCounts(self._run, self._samples, names), self._samples)

    @property
    def _pooled(self) -> str:
        if len(self._samples) == 1:
            return ""
        return ", over all points of the sweep" if self._sweep else ", over all matchups"


def _held(grid: sweep.Grid, free: int) -> str:
    held = {key: grid.bests[0][key] for key in grid.keys[free:]} if free > 1 else grid.bests[0]
    return f" Other keys are held at {spell_pairs(held)}." if len(grid.keys) > free else ""
