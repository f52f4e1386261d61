"""Estimates and users' text as they are written in the terminal, on charts and on the page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import floor, log10
from typing import Any, NamedTuple

from ginsim.options import spell_pairs
from ginsim.running.experiments.axes import is_rule, rounded
from ginsim.running.storage.manifest import label
from ginsim.stats.estimate import Estimate

Json = dict[str, Any]
"""A summary, or one of the objects within it."""

NOTHING = "–"


class Unit(NamedTuple):
    """How one kind of number is written."""

    scale: int = 1
    decimals: int = 1
    sign: str = ""
    suffix: str = ""


PERCENT = Unit(100, suffix="%")
PERCENT_GAP = Unit(100, sign="+")
ELO = Unit(decimals=0, sign="+")
NET = Unit(sign="+")
COUNT = Unit(decimals=2)


class Figure(NamedTuple):
    """What a run is judged by, and how it and a difference in it are written."""

    key: str
    words: str
    heading: str
    axis: str
    unit: Unit
    gap: Unit
    gap_words: str


WINS = Figure(
    "win_rate", "win rate", "Win %", "Win rate (%)", PERCENT, PERCENT_GAP, "percentage points"
)
POINTS = Figure(
    "net_points", "net points a hand", "Net points", "Net points a hand", NET, NET, "points a hand"
)


def judged(summary: Json) -> Figure:
    """Single hands are judged by points, and whole games by wins."""
    return POINTS if summary["ranked_by"] == POINTS.key else WINS


def runners(summary: Json) -> list[str]:
    """The players that run the gauntlet."""
    names = summary["gauntlet"] or []
    return [names] if isinstance(names, str) else names


def rules_of(point: Json) -> Json:
    """The part of a sweep's point that sets the rules."""
    return {key: value for key, value in point.items() if is_rule(key)}


def forfeits_by_name(summary: Json) -> dict[str, int]:
    """The players that forfeited any games, with the most first."""
    counts: Counter[str] = Counter()
    for matchup in summary["matchups"]:
        for player in matchup["players"] if matchup["fault"] else ():
            counts[player["name"]] += player["forfeits"]
    return dict((+counts).most_common())


def marked(name: str, forfeits: int) -> str:
    """A name for a chart, which says if forfeits are behind its figures."""
    return f"{name} ({counted(forfeits, 'forfeit')})" if forfeits else name


def rank_words(row: Json) -> str:
    """A rank, or the range of those that are possible."""
    ranks = row["rank_range"] or [row["rank"]]
    return "–".join(map(str, sorted(set(ranks)))) if row["rank"] else NOTHING


def one_sided(elo: Json | None) -> bool:
    """Whether a rating has one bound and not the other."""
    return elo is not None and (elo["low"] is None) != (elo["high"] is None)


def duration(seconds: float | None) -> str:
    """A time to two digits, such as '3.1 µs'."""
    if seconds is None:
        return NOTHING
    unit, size = next(((u, s) for u, s in [("s", 1), ("ms", 1e-3)] if seconds >= s), ("µs", 1e-6))
    return f"{rounded(seconds / size, 2):g} {unit}"


def listed(items: Sequence[str], most: int = 4, comma: str = ", ") -> str:
    """'a, b and c', cut short with a count when there are many."""
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else items
    return " and ".join(filter(None, [comma.join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """'1 game' or '1,000 games'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def matchup_label(matchup: Json) -> str:
    """A matchup's sweep point, or else its players."""
    return label((player["name"] for player in matchup["players"]), matchup["point"])


def marked_matchup(matchup: Json) -> str:
    """The same for a chart."""
    return marked(matchup_label(matchup), sum(player["forfeits"] for player in matchup["players"]))


def rules_label(summary: Json) -> str:
    """The rules that were played, such as 'classic rules with target=50 and gin_bonus varied'."""
    varied = [key.partition(".")[2] for key in summary["matchups"][0]["point"] if is_rule(key)]
    changes = [spell_pairs({key: value}) for key, value in summary["set"].items()]
    changes += [f"{key} varied" for key in varied if key]
    preset = "varied presets" if "" in varied else f"{summary['preset']} rules"
    return f"{preset} with {listed(changes)}" if changes else preset


def scope(summary: Json) -> str:
    """One line on what was played."""
    played = counted(summary["hands"], "hand")
    if summary["unit"] == "hand":
        played = counted(summary["games"], "hand")  # Forfeited ones too.
    else:
        played = f"{counted(summary['games'], 'game')} ({played})"
    return f"{played}, {rules_label(summary)}, seed {summary['seed']}. Intervals are 95%."


def in_full(estimate: Json, unit: Unit) -> str:
    """'52.1% (49.0 to 55.2)'."""
    value, low, high = _written(Estimate(**estimate), unit)
    if not value:
        return NOTHING
    bounds = f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    return value + unit.suffix + (f" ({bounds})" if low or high else "")


def in_brief(estimate: Json, unit: Unit) -> str:
    """'52.1 ±3.1', with the longer arm of the interval; one bound where ± would mislead."""
    numbers = Estimate(**estimate)
    value, low, high = _written(numbers, unit)
    if numbers.value is None or not (low or high):
        return value or NOTHING
    arm = max(_arms(numbers))
    share = unit.suffix == PERCENT.suffix
    across_zero = bool(unit.sign) and numbers.excludes(0) and arm > abs(numbers.value)
    if not low or (share and numbers.value < min(arm, 0.5)) or (across_zero and numbers.value < 0):
        return f"{value} (≤{high})"
    if not high or (share and arm > 1 - numbers.value) or across_zero:
        return f"{value} (≥{low})"
    return f"{value} ±{arm * unit.scale:.{_decimals(numbers, unit)}f}"


def for_column(estimates: Iterable[Json], unit: Unit) -> Unit:
    """The unit with as many decimals as any of these needs, so that they line up."""
    return unit._replace(decimals=max(_decimals(Estimate(**each), unit) for each in estimates))


def _arms(estimate: Estimate) -> list[float]:
    return [abs(end - (estimate.value or 0)) for end in estimate[1:] if end is not None]


def _decimals(estimate: Estimate, unit: Unit) -> int:
    """Enough places that the interval never rounds to nothing."""
    arm = max(_arms(estimate), default=0) * unit.scale
    return max(unit.decimals, -floor(log10(arm))) if arm else unit.decimals


def _written(estimate: Estimate, unit: Unit) -> list[str]:
    form = f"{unit.sign}z.{_decimals(estimate, unit)}f"
    numbers = ("" if end is None else format(end * unit.scale, form) for end in estimate)
    # What rounds to nothing may lie on either side of it.
    return [number.lstrip("+") if not number.strip("+0.") else number for number in numbers]
