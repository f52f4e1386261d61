"""Reads the values that a sweep or a tuning varies: `0..10`, `0..1:0.25`, `10,25`."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from ginsim.bots.naming.specs import split, unquoted
from ginsim.errors import InputError
from ginsim.options import plain_name

MAX_POINTS = 10_000
RULES = "rules"
"""The key that varies the preset, and the prefix of keys that vary one rule."""

_NUMBER = r"\s*([-+]?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18}))\s*"
_SPAN = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:(?::|\.\.){_NUMBER})?")
_NOT_A_SPAN = re.compile(rf"{_NUMBER}(?:[-–:…]|\.\.\.|to){_NUMBER}")
_DIGITS = 12
"""Of a float from Python, which drops the noise in 0.30000000000000004."""


class Span(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    low: Decimal
    high: Decimal
    step: Decimal | None

    @classmethod
    def parse(cls, key: str, text: str) -> "Span | None":
        """The span that `text` is, or None if it is some other value."""
        found = _SPAN.fullmatch(text)
        if not found:
            return None
        span = cls(Decimal(found[1]), Decimal(found[2]), Decimal(found[3]) if found[3] else None)
        if span.high < span.low or (span.step is not None and span.step <= 0):
            raise InputError(f"{key}={text} is empty. Write low..high, or low..high:step.")
        return span

    @property
    def whole(self) -> bool:
        """Whether it was written without decimal points."""
        return all(part is None or part.as_tuple().exponent == 0 for part in self)

    def values(self, key: str) -> Iterable[int | float]:
        """Each of its numbers."""
        if not (self.step or self.whole):
            raise InputError(f"{key} needs a step, as in {key}={self.low}..{self.high}:0.1.")
        step = self.step or Decimal(1)
        numbers = (self.low + step * n for n in range(int((self.high - self.low) / step) + 1))
        return map(int if self.whole else float, numbers)


def is_rule(key: str) -> bool:
    """Whether a key varies the preset or a rule, and not a strategy's parameter."""
    return key.partition(".")[0] == RULES


def read_axes(vary: Mapping[str, Any], keep_spans: bool) -> dict[str, Any]:
    """Each key with its list of values. With `keep_spans`, a lone span stays a text."""
    axes: dict[str, Any] = {}
    for key, given in _flattened(vary):
        if key in axes:
            raise InputError(f"{key} is varied twice.")
        if keep_spans and isinstance(given, tuple) and [*map(_is_number, given)] == [True, True]:
            low, high = given
            raise InputError(
                f"{key}={given} is ambiguous. For the whole span write '{low}..{high}', and for "
                f"just the two values [{low}, {high}]."
            )
        if keep_spans and isinstance(given, str) and Span.parse(key, given):
            axes[key] = given
        else:
            axes[key] = list(islice(_values(key, given), MAX_POINTS + 1))
            if not axes[key]:
                raise InputError(f"{key} has no values to vary over.")
            if len(axes[key]) > MAX_POINTS:
                raise InputError(f"{key} has more values than the limit of {MAX_POINTS:,}.")
    return axes


def check_axis(key: str, values: Iterable[Any]) -> None:
    """Refuses likely mistakes in a new run. A stored one must open whatever it varied."""
    if key == "as":
        raise InputError("as= names a player, so it can't be varied.")
    for value in values:
        if isinstance(value, str) and (meant := _NOT_A_SPAN.fullmatch(value)):
            raise InputError(f"{key} can't be {value!r}. Write a span as {meant[1]}..{meant[2]}.")


def rounded(value: Any, digits: int) -> Any:
    """A float to this many significant digits, or any other value as it is."""
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _flattened(vary: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    for key, given in vary.items():
        # TOML reads rules.gin_bonus as a table within a table.
        pairs = given.items() if isinstance(given, Mapping) else [("", given)]
        for inner, values in pairs:
            name = f"{key}.{inner}".strip(". ")
            yield plain_name(name) if is_rule(plain_name(name)) else name, values


def _values(key: str, given: Any) -> Iterable[Any]:
    if isinstance(given, str):
        given = map(unquoted, filter(None, map(str.strip, split(given, ","))))
    for value in given if isinstance(given, Iterable) else [given]:
        if isinstance(value, str) and (span := Span.parse(key, value)):
            yield from span.values(key)
        else:
            yield rounded(value.item() if hasattr(value, "item") else value, _DIGITS)
