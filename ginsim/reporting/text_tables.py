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
    PERCENT_GAP,
    Json,
    Unit,
    for_column,
    in_brief,
    matchup_label,
)

_MOST_POINTS = 25
_TOP_POINTS = 12

Writer = Callable[[Json, Unit], str]
"""`in_brief` or `in_full`."""


class TextTable(NamedTuple):
    """A table whose first column names the rows."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


class Cell(NamedTuple):
    """One side of a two-player matchup."""

    win_rate: Json
    decided: bool


def at_a_glance(summary: Json) -> Iterator[TextTable]:
    """The tables that give a run at a glance; a long sweep is cut to its best points."""
    rows = summary["standings"]
    if not rows[0]["rank"]:
        return
    cut = summary["kind"] == "sweep" and len(rows) > _MOST_POINTS
    if cut:
        rows = rows[:_TOP_POINTS]
    elif summary["kind"] == "sweep":
        rows = sorted(rows, key=lambda row: row["matchup"])
    table = standings(summary, rows, in_brief)
    best = f"The best {len(rows)} of {len(summary['standings'])} points"
    yield table._replace(title=best) if cut else table
    if has_unlike_opponents(summary):
        yield matchups(summary, in_brief)
    yield outcomes(summary, rows, in_brief)
    if summary["labels"]["activities"]:
        yield per_hand(summary, rows, in_brief)
    if is_round_robin(summary):
        yield cross_text(summary)


def standings(summary: Json, rows: list[Json], write: Writer) -> TextTable:
    """Who stands where."""
    columns = {"Win %": ("win_rate", PERCENT)}
    if summary["kind"] == "sweep":
        columns["From best"] = ("difference_from_best", PERCENT_GAP)
    elif rows[0]["elo"]:
        columns = {"Elo": ("elo", ELO), **columns}
    columns[f"Margin per {summary['unit']}"] = ("margin", NET)
    if has_unlike_opponents(summary):
        columns = {"Elo": ("elo", ELO)}
    table = _with_columns("Standings", summary, rows, columns, write)
    table.header.insert(1, "Rank")
    for cells, row in zip(table.rows, rows, strict=True):
        cells.insert(1, _rank(row))
        if row["rank"] == 1 and "From best" in columns:
            cells[table.header.index("From best")] = "best"
    if summary["kind"] == "sweep":
        return table._replace(note="* Could be the best point: not significantly behind it.")
    if any(len(set(row["rank_range"] or [])) > 1 for row in rows):
        return table._replace(note="A range gives the ranks that this run can't rule out.")
    return table


def happened(summary: Json, kind: str) -> dict[str, str]:
    """The labels of those `outcomes` or `activities` that occurred. Rules can forbid some."""
    sound = [matchup for matchup in summary["matchups"] if not matchup["fault"]]

    def occurred(name: str, matchup: Json) -> bool:
        if kind == "outcomes":
            return bool(matchup["outcomes"][name])
        return any(player[f"{name}_per_hand"]["value"] for player in matchup["players"])

    labels = summary["labels"][kind]
    return {name: labels[name] for name in labels if any(occurred(name, m) for m in sound)}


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
    words = f"The row of {summary['gauntlet']} is against the field; the others are against it."
    return words if has_unlike_opponents(summary) else ""


def matchups(summary: Json, write: Writer) -> TextTable:
    """Each matchup, from its first player's side."""
    unit = summary["unit"]
    header = ["Matchup", f"{unit.title()}s", "Win %", f"Margin per {unit}", "Result"]
    rows = [
        [
            matchup_label(matchup),
            f"{matchup['games']:,}",
            write(matchup["players"][0]["win_rate"], PERCENT),
            write(matchup["players"][0]["margin"], NET),
            _result(matchup),
        ]
        for matchup in summary["matchups"]
    ]
    return TextTable("Matchups, for the first player", header, rows)


def cross_table(summary: Json) -> dict[tuple[str, str], Cell]:
    """Each player's result against each opponent, in the two-player matchups that count."""
    return {
        (own["name"], other["name"]): Cell(own["win_rate"], matchup["winner"] is not None)
        for matchup in summary["matchups"]
        if len(matchup["players"]) == 2 and matchup["games"] and not matchup["fault"]
        for own, other in (matchup["players"], matchup["players"][::-1])
    }


def has_unlike_opponents(summary: Json) -> bool:
    """Whether one strategy met a field and the rest only it, so that only Elo compares them."""
    return bool(summary["gauntlet"]) and len(summary["matchups"]) > 1


def is_round_robin(summary: Json) -> bool:
    """Whether there is a cross-table worth showing."""
    everyone = summary["kind"] == "tournament" and not summary["gauntlet"]
    return everyone and len(summary["matchups"]) > 1


def cross_text(summary: Json) -> TextTable:
    """The cross-table, with its columns numbered as its rows are."""
    names = [row["name"] for row in summary["standings"]]
    decimals = 1 if len(names) <= 8 else 0
    cells = {
        pair: f"{100 * cell.win_rate['value']:.{decimals}f}{'*' if cell.decided else ' '}"
        for pair, cell in cross_table(summary).items()
    }
    rows = [
        [f"{number:>{len(str(len(names)))}} {name}"]
        + [cells.get((name, other), f"{NOTHING} ") for other in names]
        for number, name in enumerate(names, 1)
    ]
    header = ["", *(f"{number} " for number in range(1, len(names) + 1))]
    note = "* Significant after Holm's adjustment."
    return TextTable("Win % of the row against the column", header, rows, note)


def _with_columns(
    title: str, summary: Json, rows: list[Json], columns: dict[str, tuple[str, Unit]], write: Writer
) -> TextTable:
    keys = summary["matchups"][0]["point"]
    units = {key: for_column((row[key] for row in rows), unit) for key, unit in columns.values()}
    cells = [
        [row_name(row), *(write(row[key], unit) for key, unit in units.items())] for row in rows
    ]
    return TextTable(title, [", ".join(keys) or "Strategy", *columns], cells)


def row_name(row: Json) -> str:
    """A strategy's name, or just the values of a sweep's point."""
    return ", ".join(map(spell, row.get("point", {}).values())) or str(row["name"])


def _rank(row: Json) -> str:
    if row["rank"] is None:
        return NOTHING
    if row["rank_range"] is None:
        return f"{'*' * row['could_be_best']}{row['rank']}"
    return "–".join(map(str, sorted(set(row["rank_range"]))))


def _result(matchup: Json) -> str:
    if matchup["fault"]:
        return "fault"
    if matchup["winner"] is None:
        return "undecided" if len(matchup["players"]) == 2 else NOTHING
    return "wins" if matchup["winner"] == matchup["players"][0]["name"] else "loses"
