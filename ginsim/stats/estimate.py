"""A number with its confidence interval."""

from collections.abc import Callable, Mapping, Sequence
from math import inf, nan
from statistics import fmean
from typing import Any, NamedTuple

ALPHA = 0.05
"""The chance that an interval misses the truth, unless a caller asks for less."""


class Estimate(NamedTuple):
    """None stands for a value or a bound that the data can't give."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def above(self, level: float) -> bool:
        """Whether the whole interval lies above `level`."""
        return self.low is not None and self.low > level

    def below(self, level: float) -> bool:
        """Whether the whole interval lies below `level`."""
        return self.high is not None and self.high < level

    def excludes(self, level: float) -> bool:
        """Whether the interval rules `level` out."""
        return self.above(level) or self.below(level)

    def is_above(self, other: "Estimate") -> bool:
        """Whether the whole interval lies above the whole of another."""
        return other.high is not None and self.above(other.high)

    @property
    def width(self) -> float:
        """That of the interval."""
        return inf if self.low is None or self.high is None else self.high - self.low

    def or_exact(self) -> "Estimate":
        """Takes a figure that has no interval, since it never varied, for an exact one."""
        return Estimate(*(self.value if end is None else end for end in self))

    def less(self, other: "Estimate") -> "Estimate":
        """The difference, whose interval holds whenever both of theirs do."""
        pairs = zip(self, (other.value, other.high, other.low), strict=True)
        return Estimate(*(None if a is None or b is None else a - b for a, b in pairs))

    def map(self, rising: Callable[[float], float | None]) -> "Estimate":
        """The estimate of an increasing function of this quantity."""
        return Estimate(*(None if end is None else rising(end) for end in self))

    def clipped(self, least: float, most: float) -> "Estimate":
        """The estimate of a quantity that is known to lie between two limits."""
        return self.map(lambda end: min(max(end, least), most))


def around(value: float, half_width: float) -> Estimate:
    """A symmetric interval."""
    return Estimate(value, value - half_width, value + half_width)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of estimates whose errors may be correlated in any way.

    Averaging the bounds is exact for errors that move together, and cautious otherwise.
    """
    known = [estimate for estimate in estimates if estimate.value is not None]
    ends = zip(*known, strict=True)
    return Estimate(*(None if None in column else fmean(column) for column in ends))


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """A row for a DataFrame: an estimate x, as a dict, becomes x, x_low and x_high."""
    flat = {}
    for key, value in row.items():
        if isinstance(value, dict):
            for suffix, end in zip(("", "_low", "_high"), Estimate(**value), strict=True):
                flat[key + suffix] = nan if end is None else end
        else:
            flat[key] = value
    return flat
