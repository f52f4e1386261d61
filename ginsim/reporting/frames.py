"""The summary as DataFrames, and DataFrames as CSV files that are safe to open."""

from pathlib import Path

import pandas as pd

from ginsim.errors import printable
from ginsim.reporting import sheets
from ginsim.reporting.text import Json
from ginsim.stats.estimate import flattened

_FORMULA_STARTS = ("=", "+", "-", "@")


def standings(summary: Json) -> pd.DataFrame:
    """A row for each strategy or sweep point. An estimate x becomes x, x_low and x_high."""
    rows = []
    for row in summary["standings"]:
        figures = {key: value for key, value in row.items() if key != "rank_range"}
        if figures["elo"] is None:
            del figures["elo"]
        if "point" not in row:
            figures["rank_best"], figures["rank_worst"] = row["rank_range"] or (None, None)
        rows.append(_with_point(figures))
    frame = pd.DataFrame(rows)
    return frame.astype(dict.fromkeys({"rank", "rank_best", "rank_worst"} & {*frame}, "Int64"))


def matchups(summary: Json) -> pd.DataFrame:
    """A row for each player in each matchup. Counts and rates of the whole table start `table_`."""
    rows = []
    for matchup in summary["matchups"]:
        shared = {key: value for key, value in matchup.items() if key != "players"}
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
    """The win rate of each row's strategy against each column's, in the order of the standings."""
    names = [row["name"] for row in summary["standings"]]
    rates = {pair: cell.win_rate["value"] for pair, cell in sheets.cross_table(summary).items()}
    grid = [[rates.get((own, other)) for other in names] for own in names]
    return pd.DataFrame(grid, pd.Index(names, name="name"), names, dtype=float)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Writes a table whose text no spreadsheet will take for a formula."""
    if frame.index.name:
        frame = frame.reset_index(allow_duplicates=True)
    safe = frame.astype(object).map(_as_text).rename(columns=_as_text)
    safe.to_csv(path, index=False, encoding="utf-8")


def _as_text(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _with_point(row: Json) -> Json:
    """A flat row, with a column for each varied key; `point.key` if a figure has that name."""
    flat = flattened({key: value for key, value in row.items() if key != "point"})
    point = row.get("point", {})
    return {f"point.{key}" if key in flat else key: value for key, value in point.items()} | flat
