"""Takes the upcard when it helps, and knocks at a chosen count."""

from typing import NamedTuple

from ginsim import kit

# A card is an int, and a set of cards is an int too. `kit` has the calls that work on them, and
# `view` is all that you may know. print(view) shows it. For breakpoint(), run with --debug.


class Params(NamedTuple):
    """Set these as NAME:knock_at=4, or try them all with `ginsim sweep`."""

    knock_at: int = 10


class Strategy:
    """Each game gets a fresh instance, so keep its state on `self`."""

    def __init__(self, params: Params) -> None:
        self.params = params

    def draw(self, view: kit.View) -> bool:
        """True takes the upcard. False draws from the stock, or passes the opening offer."""
        return kit.improves(view.hand, view.upcard)

    def discard(self, view: kit.View) -> int:
        """One card of view.legal_discards."""
        return kit.best_discard(view)

    def knock(self, view: kit.View) -> bool:
        """Asked after the discard, whenever knocking is legal. Gin is declared for you."""
        return kit.deadwood(view.hand) <= self.params.knock_at
