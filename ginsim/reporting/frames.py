"""The summary as DataFrames."""

import numpy as np
import pandas as pd

from ginsim.errors import InputError, printable, unknown
from ginsim.reporting import text_tables
from ginsim.reporting.text import Json, in_full
from ginsim.stats.estimate import flattened

_PLAYER_COLUMNS = [
    "player",
    "dealer",
    "knocker",
    "went_out",
    "reached_target",
    "winner",
    "forfeited_by",
]


def standings(summary: Json) -> pd.DataFrame:
    """A row for each strategy or sweep point. An estimate x becomes x, x_low and x_high."""
    rows = []
    for row in summary["standings"]:
        figures = {key: value for key, value in row.items() if key != "rank_range"}
        for key in ("elo", "rating"):
            if figures[key] is None:
                del figures[key]
        if "point" not in row:
            figures["rank_best"], figures["rank_worst"] = row["rank_range"] or (None, None)
        rows.append(_with_point(figures))
    frame = pd.DataFrame(rows)
    return frame.astype(dict.fromkeys({"rank", "rank_best", "rank_worst"} & {*frame}, "Int64"))


def matchups(summary: Json) -> pd.DataFrame:
    """A row for each player in each matchup. Counts and rates of the whole table start `table_`."""
    rows = []
    for matchup in summary["matchups"]:
        shared = {key: value for key, value in matchup.items() if key not in ("players", "faults")}
        shared["lost_by"] = ", ".join(matchup["lost_by"])
        shared["fault"] = matchup["fault"] and matchup["fault"]["message"]
        shared |= {f"table_{name}": count for name, count in shared.pop("outcomes").items()}
        shared |= {f"table_{name}_rate": e for name, e in shared.pop("outcome_rates").items()}
        for position, player in enumerate(matchup["players"]):
            others = [other["name"] for other in matchup["players"] if other is not player]
            own = {key: value for key, value in player.items() if key != "params"}
            lead = {"matchup": matchup["matchup"], "position": position, "name": player["name"]}
            rows.append(_with_point({**lead, "against": ", ".join(others), **own, **shared}))
    return pd.DataFrame(rows)


def cross_table(summary: Json) -> pd.DataFrame:
    """The result of each row's strategy against each column's, in the order of the standings."""
    names = [row["name"] for row in summary["standings"]]
    rates = {pair: cell.result["value"] for pair, cell in text_tables.cross_table(summary).items()}
    grid = [[rates.get((own, other)) for other in names] for own in names]
    return pd.DataFrame(grid, pd.Index(names, name="name"), names, dtype=float)


def as_text(summary: Json, name: str) -> pd.DataFrame:
    """One of the page's tables, each estimate written with its interval."""
    every = (
        text_tables.in_grid_order(summary) if summary["kind"] == "sweep" else summary["standings"]
    )
    rows = [row for row in every if row["rank"]]
    makers = {
        "standings": lambda: text_tables.standings(summary, rows, in_full),
        "matchups": lambda: text_tables.matchups(summary, in_full),
        "outcomes": lambda: text_tables.outcomes(summary, rows, in_full),
        "per_hand": lambda: text_tables.per_hand(summary, rows, in_full),
    }
    if text_tables.is_round_robin(summary):
        makers["cross_table"] = lambda: text_tables.cross_text(summary)
    if name not in makers or not rows:
        raise unknown("table", name, makers if rows else ())
    text_table = makers[name]()
    frame = pd.DataFrame(text_table.rows, columns=text_table.header)
    return frame.map(_plain).rename(columns=_plain)


def _plain(text: str) -> str:
    return printable(text).strip()


def with_names(summary: Json, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with their sweep point, and with a name beside each column that holds a player."""
    if "matchup" not in rows:
        raise InputError("These rows have no column matchup, so their players can't be named.")
    tables = [[player["name"] for player in each["players"]] for each in summary["matchups"]]
    names = list(dict.fromkeys(name for table in tables for name in table))
    # The last code of each matchup is for nobody, who is player -1.
    codes = np.array([[*map(names.index, table), -1] for table in tables])
    matchup = rows["matchup"].to_numpy()
    points = pd.DataFrame([each["point"] for each in summary["matchups"]])
    added = {f"point.{k}" if k in rows else k: points[k].array.take(matchup) for k in points}
    for column in rows.filter(_PLAYER_COLUMNS).select_dtypes("number"):
        positions = rows[column].fillna(-1).to_numpy(int)
        added[f"{column}_name"] = pd.Categorical.from_codes(codes[matchup, positions], names)
    return rows.assign(**added)


def _with_point(row: Json) -> Json:
    """A flat row, with a column for each varied key; `point.key` if a figure has that name."""
    flat = flattened({key: value for key, value in row.items() if key != "point"})
    point = row.get("point", {})
    return {f"point.{key}" if key in flat else key: value for key, value in point.items()} | flat
