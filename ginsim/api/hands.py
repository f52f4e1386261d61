"""The Python calls that judge hands of gin rummy."""

from collections.abc import Iterable, Mapping
from typing import Any

from ginsim.cards.notation import GivenCard, GivenCards, as_text
from ginsim.games.gin.rules import GinRules
from ginsim.games.gin.showdown import Showdown, judge_hand, judge_showdown
from ginsim.games.registry import DEFAULT_PRESET, gin_rules


def deadwood(cards: GivenCards) -> int:
    """The least deadwood of ten cards, or of eleven after the best discard."""
    return judge_hand(as_text(cards), None, GinRules()).deadwood


def showdown(
    knocker: GivenCards,
    defender: GivenCards,
    melds: str | Iterable[GivenCards] | None = None,
    *,
    rules: str = DEFAULT_PRESET,
    set: Mapping[str, Any] | None = None,
    upcard: GivenCard | None = None,
) -> Showdown:
    """Scores a knock. `melds`, such as "5c 6c 7c | 9d 9h 9s" or a list, are the knocker's."""
    if not (melds is None or isinstance(melds, str)):
        melds = " | ".join(map(as_text, melds if isinstance(melds, Iterable) else [melds]))
    if not (upcard is None or isinstance(upcard, str)):
        upcard = as_text([upcard])
    chosen = gin_rules(rules, set or {})
    return judge_showdown(as_text(knocker), as_text(defender), melds, chosen, upcard)
