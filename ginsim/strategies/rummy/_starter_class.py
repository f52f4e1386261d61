"""Takes a card that it can put down, and holds its melds back until a chosen turn."""

from typing import NamedTuple

from ginsim.kit import rummy

# A card is an int, and a set of cards is an int too. `rummy` has the calls that work on them, and
# `view` is all that you may know. print(view) shows it. For breakpoint(), run with --debug.


class Params(NamedTuple):
    """Set these as NAME:hold_until=6, or try them all with `ginsim sweep`."""

    hold_until: int = 0


class Strategy:
    """Each game gets a fresh instance, so keep its state on `self`."""

    def __init__(self, params: Params) -> None:
        self.params = params

    def draw(self, view: rummy.View) -> int:
        """One card of view.legal_takes, or rummy.STOCK."""
        return rummy.best_draw(view)

    def play(self, view: rummy.View) -> int:
        """One of rummy.legal_plays(view), or rummy.DONE. Asked again after each play."""
        if view.turn >= self.params.hold_until or rummy.can_go_out(view, view.hand):
            return rummy.best_play(view)
        return rummy.DONE

    def discard(self, view: rummy.View) -> int:
        """One card of view.legal_discards."""
        return rummy.best_discard(view)
