"""Writes DataFrames as CSV files that are safe to open."""

from pathlib import Path

import pandas as pd

from ginsim.errors import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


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
