"""The summary as tables of text, which the terminal and the page each lay out in their own way."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ginsim.options import spell
from ginsim.reporting.text import (
    COUNT,
    ELO,
    NET,
    NOTHING,
    PERCENT,
    POINTS,
    Json,
    Unit,
    duration,
    for_column,
    forfeits_by_name,
    in_brief,
    judged,
    listed,
    matchup_label,
    rank_words,
    rules_of,
    runners,
)

_MOST_POINTS = 25
_TOP_POINTS = 12
_MOST_ACROSS = 20
"""A larger cross-table is left to the report."""

Writer = Callable[[Json, Unit], str]
"""`in_brief` or `in_full`."""


class TextTable(NamedTuple):
    """A table whose first columns name the rows."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    names: int = 1
    """How many of those there are."""


class Cell(NamedTuple):
    """One side of a two-player matchup."""

    result: Json
    marks: str
    """A * if it is decided, and a † if it has forfeits."""


def at_a_glance(summary: Json) -> Iterator[TextTable]:
    """The tables that give a run at a glance; a long sweep is cut to its best points."""
    rows = summary["standings"]
    if not any(row["rank"] for row in rows):
        return
    if summary["kind"] == "sweep":
        yield _points_at_a_glance(summary)
        return
    yield standings(summary, rows, in_brief)
    if has_unlike_opponents(summary):
        yield matchups(summary, in_brief)
    if summary["hands"]:
        yield outcomes(summary, rows, in_brief)
    if summary["hands"] and summary["labels"]["activities"]:
        yield per_hand(summary, rows, in_brief)
    if is_round_robin(summary) and len(rows) <= _MOST_ACROSS:
        yield cross_text(summary)


def _points_at_a_glance(summary: Json) -> TextTable:
    rows = summary["standings"]
    if len(rows) <= _MOST_POINTS:
        return standings(summary, in_grid_order(summary), in_brief)
    title = f"The best {_TOP_POINTS} of {len(rows):,} points"
    if not summary["best"]:
        rows = [row for row in rows if row["rank"] == 1]
        title = (
            "The best point under each setting of the rules"
            if has_choices(summary)
            else "Standings"
        )
        title += f": the first {_MOST_POINTS} of {len(rows):,}" if len(rows) > _MOST_POINTS else ""
    shown = rows[: _TOP_POINTS if summary["best"] else _MOST_POINTS]
    return standings(summary, shown, in_brief)._replace(title=title)


def in_grid_order(summary: Json) -> list[Json]:
    """A sweep's points as they were given, but with those under the same rules together."""
    settings = [repr(rules_of(row["point"])) for row in summary["standings"]]
    places = {setting: place for place, setting in enumerate(dict.fromkeys(settings))}
    order = sorted(
        zip(settings, summary["standings"], strict=True),
        key=lambda each: (places[each[0]], each[1]["matchup"]),
    )
    return [row for _, row in order]


def has_choices(summary: Json) -> bool:
    """Whether a sweep has points under the same rules to rank."""
    return len(summary["standings"]) > len(summary["best_by_rules"]) or bool(summary["best"])


def strength(summary: Json) -> dict[str, tuple[str, Unit]]:
    """The figures of the standings by their headings. The one that ranks comes first."""
    first, by_points = summary["standings"][0], judged(summary) is POINTS
    if has_unlike_opponents(summary):
        return {"Rating, in points a hand": ("rating", NET)} if by_points else {"Elo": ("elo", ELO)}
    columns = _results(summary)
    return {"Elo": ("elo", ELO), **columns} if first["elo"] and not by_points else columns


def _results(summary: Json) -> dict[str, tuple[str, Unit]]:
    """The figures that a matchup and the standings both show, by their headings."""
    if judged(summary) is POINTS:
        return {"Net points a hand": ("net_points", NET), "Hands won %": ("win_rate", PERCENT)}
    return {"Win %": ("win_rate", PERCENT), "Margin per game": ("margin", NET)}


def standings(summary: Json, rows: list[Json], write: Writer) -> TextTable:
    """Who stands where."""
    columns, sweep = strength(summary), summary["kind"] == "sweep"
    if sweep and not has_choices(summary):
        return _with_columns("Standings", summary, rows, columns, write)
    if sweep:
        first, *others = columns.items()
        columns = dict(
            [first, ("From best", ("difference_from_best", judged(summary).gap)), *others]
        )
    table = _with_columns("Standings", summary, rows, columns, write)
    table.header.insert(table.names, "Rank")
    for cells, row in zip(table.rows, rows, strict=True):
        cells.insert(table.names, rank_words(row))
    if sweep:
        place = table.header.index("From best", table.names)
        table.header.insert(place + 1, "Could be best")
        for cells, row in zip(table.rows, rows, strict=True):
            cells[place] = "best" if row["rank"] == 1 else cells[place]
            cells.insert(
                place + 1, "yes" if row["could_be_best"] else "no" if row["rank"] else NOTHING
            )
        return table._replace(
            note="Points are ranked only against those under the same rules."
            * (not summary["best"])
        )
    if any(len(set(row["rank_range"] or [])) > 1 for row in rows):
        return table._replace(note="A range gives the ranks that this run can't rule out.")
    return table


def times(summary: Json) -> TextTable:
    """How long each strategy thinks."""
    rows = [
        [name, duration(own["mean_seconds"]), duration(own["longest_seconds"])]
        for name, own in summary["timing"]["players"].items()
    ]
    order = {row["name"]: place for place, row in enumerate(summary["standings"])}
    rows.sort(key=lambda row: order.get(row[0], 0))
    header, forfeits = ["Strategy", "Mean", "Longest"], forfeits_by_name(summary)
    if forfeits:
        header, rows = (
            [*header, "Forfeits"],
            [[*row, f"{forfeits.get(row[0], 0):,}"] for row in rows],
        )
    note = "Very fast compiled strategies are timed on a sample, which gives no longest."
    return TextTable(
        "Time for a decision", header, rows, note if any(NOTHING in row for row in rows) else ""
    )


def happened(summary: Json, kind: str) -> dict[str, str]:
    """The labels of those `outcomes` or `activities` that occurred. Rules can forbid some."""

    def occurred(name: str, matchup: Json) -> bool:
        if kind == "outcomes":
            return bool(matchup["outcomes"][name])
        return any(player[f"{name}_per_hand"]["value"] for player in matchup["players"])

    labels = summary["labels"][kind]
    return {
        name: labels[name] for name in labels if any(occurred(name, m) for m in summary["matchups"])
    }


def _never(summary: Json, kind: str) -> str:
    seen = happened(summary, kind)
    missing = [label.lower() for name, label in summary["labels"][kind].items() if name not in seen]
    return f"Never happened: {'; '.join(missing)}." if missing else ""


def outcomes(summary: Json, rows: list[Json], write: Writer) -> TextTable:
    """How each strategy's hands ended."""
    labels = happened(summary, "outcomes")
    columns = {label: (f"{name}_rate", PERCENT) for name, label in labels.items()}
    table = _with_columns("Outcomes, in % of all hands", summary, rows, columns, write)
    whose = ", whoever went out" * bool(summary["rules"].get("score_melds"))
    note = f"An outcome counts only for the hand's winner{whose}. {_never(summary, 'outcomes')}"
    return table._replace(note=f"{note.strip()} {whose_opponents(summary)}".strip())


def per_hand(summary: Json, rows: list[Json], write: Writer) -> TextTable:
    """Each strategy's points, and whatever else the game counts."""
    labels = {"points": "Points", **happened(summary, "activities")}
    columns = {label: (f"{name}_per_hand", COUNT) for name, label in labels.items()}
    table = _with_columns("Per hand", summary, rows, columns, write)
    return table._replace(
        note=f"{_never(summary, 'activities')} {whose_opponents(summary)}".strip()
    )


def whose_opponents(summary: Json) -> str:
    """A caveat on figures by strategy, if it is needed."""
    names = runners(summary)
    them = "them" if names[1:] else "it"
    words = f"Only {listed(names)} met the whole field; the others met only {them}."
    return words if has_unlike_opponents(summary) else ""


def matchups(summary: Json, write: Writer) -> TextTable:
    """Each matchup, from its first player's side."""
    columns = _results(summary)
    keys = list(summary["matchups"][0]["point"])
    header = [*(keys or ["Matchup"]), f"{summary['unit'].title()}s", *columns, "Result"]
    forfeits = any(matchup["fault"] for matchup in summary["matchups"])
    rows = [
        [
            *(list(map(spell, matchup["point"].values())) or [matchup_label(matchup)]),
            f"{matchup['games']:,}",
            *(write(matchup["players"][0][key], unit) for key, unit in columns.values()),
            result_for(matchup["players"][0]["name"], matchup),
            *[" v ".join(f"{each['forfeits']:,}" for each in matchup["players"])] * forfeits,
        ]
        for matchup in summary["matchups"]
    ]
    title = "Matchups, for the first player"
    return TextTable(title, header + ["Forfeits"] * forfeits, rows, names=len(keys) or 1)


def result_for(name: str, matchup: Json) -> str:
    """How a matchup went for one of its players."""
    if matchup["winner"] is None:
        return "undecided" if len(matchup["players"]) == 2 else NOTHING
    by_forfeit = matchup["unplayed"] and matchup["winner"] not in matchup["lost_by"]
    return ("wins" if matchup["winner"] == name else "loses") + " by forfeit" * bool(by_forfeit)


def cross_table(summary: Json) -> dict[tuple[str, str], Cell]:
    """Each player's result against each opponent, in the two-player matchups that have one."""
    return {
        (own["name"], other["name"]): Cell(
            own[summary["ranked_by"]], "*" * bool(matchup["winner"]) + "†" * bool(matchup["fault"])
        )
        for matchup in summary["matchups"]
        if len(matchup["players"]) == 2 and matchup["games"]
        for own, other in (matchup["players"], matchup["players"][::-1])
    }


def has_unlike_opponents(summary: Json) -> bool:
    """Whether some met a field and the rest only them, so that only ratings compare them."""
    return bool(summary["gauntlet"]) and len(summary["matchups"]) > 1


def is_round_robin(summary: Json) -> bool:
    """Whether there is a cross-table worth showing."""
    everyone = summary["kind"] == "tournament" and not summary["gauntlet"]
    return everyone and len(summary["matchups"]) > 1


def cross_text(summary: Json) -> TextTable:
    """The cross-table, with its columns numbered as its rows are."""
    names, figure = [row["name"] for row in summary["standings"]], judged(summary)
    form = f"{figure.unit.sign}z.{int(len(names) <= 8 or figure is POINTS)}f"
    table = cross_table(summary)
    room = max([1, *(len(cell.marks) for cell in table.values())])
    cells = {
        pair: f"{figure.unit.scale * cell.result['value']:{form}}{cell.marks:{room}}"
        for pair, cell in table.items()
    }
    rows = [
        [f"{number:>{len(str(len(names)))}} {name}"]
        + [cells.get((name, other), NOTHING + " " * room) for other in names]
        for number, name in enumerate(names, 1)
    ]
    header = ["", *(f"{number}{' ' * room}" for number in range(1, len(names) + 1))]
    note = "* Decided, after Holm's adjustment." + " † With faults." * any(
        "†" in c for c in cells.values()
    )
    return TextTable(f"{figure.heading} of the row against the column", header, rows, note)


def _with_columns(
    title: str, summary: Json, rows: list[Json], columns: dict[str, tuple[str, Unit]], write: Writer
) -> TextTable:
    keys = list(summary["matchups"][0]["point"])
    units = {key: for_column((row[key] for row in rows), unit) for key, unit in columns.values()}
    counts = {"Forfeits": "forfeits", "Opponents' forfeits": "opponent_forfeits"}
    counts = {name: key for name, key in counts.items() if any(row.get(key) for row in rows)}
    cells = [
        [
            *(list(map(spell, row.get("point", {}).values())) or [row["name"]]),
            *(write(row[key], unit) for key, unit in units.items()),
            *(f"{row[key]:,}" for key in counts.values()),
        ]
        for row in rows
    ]
    return TextTable(
        title, [*(keys or ["Strategy"]), *columns, *counts], cells, names=len(keys) or 1
    )
