"""Makes a function one of the kit's calls."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from ginsim.cards.notation import as_card, as_cards
from ginsim.cards.sets import Card, Cards
from ginsim.jit.entries import entry

F = TypeVar("F", bound=Callable[..., Any])


def kit_call(function: F) -> F:
    """Plain Python enters its machine code directly, and may give cards as names or collections.

    It goes above `@kernel` or `@jitable`, on a function of ints and perhaps a `view`.
    """
    return cast(F, entry(function, {Card: as_card, Cards: as_cards}))
