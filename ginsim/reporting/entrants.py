"""A page for each entrant, fit to send to its author: it has no one else's code or faults."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ginsim.bots.naming.specs import Numbering
from ginsim.options import in_words
from ginsim.reporting import text_tables
from ginsim.reporting.markup import render
from ginsim.reporting.text import (
    PERCENT,
    Json,
    counted,
    duration,
    in_full,
    judged,
    listed,
    rank_words,
)
from ginsim.reporting.text_tables import TextTable
from ginsim.running.storage.commands import replay_command
from ginsim.running.storage.run import Run
from ginsim.stats.estimate import Estimate, average

_LONGEST_FILE_NAME = 60


class Rival(NamedTuple):
    """A result against one opponent. `bar` is its low end, value and high end, from 0 to 100."""

    name: str
    rank: str
    figure: str
    bar: list[float]
    result: str
    forfeits: str


def file_names(summary: Json) -> dict[str, str]:
    """The page of each entrant, within the results folder."""
    if summary["kind"] == "sweep" or summary["tuning"]:
        return {}
    taken = Numbering()
    files: dict[str, str] = {}
    for row in (*summary["standings"], *summary["left_out"]):
        words = re.sub(r"\W+", "-", unicodedata.normalize("NFC", row["name"])).strip("-")
        stem = taken.unique(words[:_LONGEST_FILE_NAME] or "entrant").replace("#", "--")
        files.setdefault(row["name"], f"entrants/{stem}.html")
    return files


def pages(run: Run, summary: Json) -> Iterator[tuple[str, str]]:
    """Each page's file name and its HTML."""
    if not (files := file_names(summary)):
        return
    title = f"{run.game.title} {summary['kind']}"
    rows = {row["name"]: row for row in summary["standings"]}
    meetings: dict[str, list[Json]] = {name: [] for name in rows}
    for matchup in summary["matchups"]:
        for player in matchup["players"]:
            meetings[player["name"]].append(matchup)
    faults = run.first_faults()
    for name, row in rows.items():
        own = [
            (fault.message, replay_command(run, matchup, fault, run.path.name))
            for matchup, fault in faults
            if fault.name == name
        ]
        yield (
            files[name],
            render(
                "entrant.html.jinja",
                summary,
                title=title,
                name=name,
                headline=_headline(summary, row),
                evidence=_evidence(summary, row),
                figure=judged(summary).heading,
                rivals=_rivals(summary, name, meetings[name], rows),
                endings=_endings(summary, row),
                time=_time(summary, name, meetings[name]),
                forfeits=_forfeits(summary, row, meetings[name]),
                faults=own,
            ),
        )
    for entry in summary["left_out"]:
        if entry["name"] not in rows:
            yield files[entry["name"]], render("left_out.html.jinja", summary, title=title, **entry)


def _headline(summary: Json, row: Json) -> str:
    if not row["rank"]:
        return f"{row['name']} has played no games yet."
    return f"{row['name']} is ranked {row['rank']} of {len(summary['standings'])}."


def _evidence(summary: Json, row: Json) -> str:
    if not row["rank"]:
        return ""
    figure, (best, worst) = judged(summary), row["rank_range"]
    words = f"It played {counted(row['games'], summary['unit'])}. "
    if text_tables.has_unlike_opponents(summary):
        ((heading, (key, unit)),) = text_tables.strength(summary).items()
        words += f"{heading}: {in_full(row[key], unit)}."
    else:
        words += f"{in_words(figure.words)}: {in_full(row[figure.key], figure.unit)}."
    if best < worst:
        words += f" This run can't rule out any rank from {best} to {worst}."
    if row["forfeits"]:
        words += f" It forfeited {counted(row['forfeits'], summary['unit'])}, as shown below."
    return words


def _rivals(summary: Json, name: str, matchups: list[Json], rows: Json) -> list[Rival]:
    figure, found = judged(summary), []
    for matchup in matchups:
        own = next(player for player in matchup["players"] if player["name"] == name)
        others = [player for player in matchup["players"] if player is not own]
        found.append((matchup, own, others, Estimate(**own[figure.key]).or_exact()))
    found.sort(key=lambda each: rows[each[2][0]["name"]]["rank"] or len(rows))
    # A matchup that was given up would leave the others no room.
    reach = max(
        (abs(e or 0) for m, *_, ends in found if not m["unplayed"] for e in ends), default=0
    )
    scale, middle = (100, 0) if figure.key == "win_rate" else (50 / (reach or 1), 50)
    return [
        Rival(
            listed([other["name"] for other in others]),
            ", ".join(rank_words(rows[other["name"]]) for other in others),
            in_full(own[figure.key], figure.unit),
            sorted(min(max(middle + scale * e, 0), 100) for e in ends if e is not None),
            text_tables.result_for(name, matchup),
            f"{own['forfeits']:,} by it, {sum(other['forfeits'] for other in others):,} by them"
            if matchup["fault"]
            else "",
        )
        for matchup, own, others, ends in found
    ]


def _endings(summary: Json, row: Json) -> TextTable:
    others = [each for each in summary["standings"] if each is not row]
    lines = []
    for name, label in text_tables.happened(summary, "outcomes").items():
        field = average([Estimate(**each[f"{name}_rate"]) for each in others])._asdict()
        lines.append([label, in_full(row[f"{name}_rate"], PERCENT), in_full(field, PERCENT)])
    note = "The share of all its hands that a player won in each way, or that nobody won."
    return TextTable("How hands end", ["Outcome", row["name"], "The others' mean"], lines, note)


def _time(summary: Json, name: str, matchups: list[Json]) -> str:
    times = summary["timing"]["players"].get(name)
    if not times:
        return "Its decisions were not timed."
    compiled = next(p["compiled"] for p in matchups[0]["players"] if p["name"] == name)
    words = f"It ran {'compiled' if compiled else 'as plain Python'}, and took "
    words += f"{duration(times['mean_seconds'])} a decision on average."
    if times["longest_seconds"] is not None:
        words += (
            f" The longest decision that it finished took {duration(times['longest_seconds'])}."
        )
    return f"{words} The limit was {summary['timeout']:g} s."


def _forfeits(summary: Json, row: Json, matchups: list[Json]) -> str:
    unit = summary["unit"]
    if not row["forfeits"]:
        return (
            ""
            if any(f["name"] == row["name"] for m in matchups for f in m["faults"])
            else "It had no faults."
        )
    words = (
        f"It forfeited {counted(row['forfeits'], unit)}. A fault loses that {unit}, by at least "
    )
    words += f"{summary['forfeit_points']:,} points."
    if ended := sum(row["name"] in each["lost_by"] for each in matchups if each["unplayed"]):
        words += f" Its faults ended {counted(ended, 'matchup')}, whose other {unit}s it lost too."
    return f"{words} This is the first fault of each kind."
