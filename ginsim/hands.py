"""The Python calls that judge typed hands of gin rummy."""

from collections.abc import Mapping
from typing import Any

from ginsim.catalog import DEFAULT_PRESET, resolve
from ginsim.errors import InputError
from ginsim.gin.rules import GinRules
from ginsim.gin.showdown import Showdown, judge_hand, judge_showdown


def deadwood(cards: str) -> int:
    """The least deadwood of ten cards, or of eleven after the best discard."""
    return judge_hand(cards, None, GinRules()).deadwood


def showdown(
    knocker: str,
    defender: str,
    melds: str | None = None,
    *,
    rules: str = DEFAULT_PRESET,
    set: Mapping[str, Any] | None = None,
    upcard: str | None = None,
) -> Showdown:
    """Scores a knock. `melds`, such as "5c 6c 7c | 9d 9h 9s", are the knocker's."""
    return judge_showdown(knocker, defender, melds, gin_rules(rules, set or {}), upcard)


def gin_rules(rules: str, changes: Mapping[str, Any]) -> GinRules:
    """The rules that a preset or file gives, which must be those of gin rummy."""
    _, resolved = resolve(rules, changes)
    if not isinstance(resolved, GinRules):
        raise InputError(f"This is for gin rummy only, so it can't use the rules {rules}.")
    return resolved
