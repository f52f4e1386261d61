"""The Python calls that judge typed hands of gin rummy."""

from collections.abc import Mapping
from typing import Any

from ginsim.games.gin.rules import GinRules
from ginsim.games.gin.showdown import Showdown, judge_hand, judge_showdown
from ginsim.games.registry import DEFAULT_PRESET, gin_rules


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
