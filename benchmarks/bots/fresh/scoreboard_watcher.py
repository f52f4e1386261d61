"""Knock fast when ahead on the scoreboard, and hold out for gin when far behind."""
from typing import NamedTuple

from ginsim import kit


class Params(NamedTuple):
    far_behind: int = 30
    give_up_stock: int = 10
    min_outs: int = 3


def mood(view, params):
    lead = view.score - view.opponent_score
    if lead <= -params.far_behind:
        return "desperate"
    elif lead > 0:
        return "comfortable"
    return "even"


def draw(view, params):
    if not kit.improves(view.hand, view.upcard):
        return False
    if mood(view, params) == "comfortable" and kit.value(view.upcard) <= 3:
        return True
    return kit.makes_meld(view.hand, view.upcard)


def discard(view, params):
    ties = kit.best_discards(view.hand, view.legal_discards)
    return max(
        kit.cards(ties),
        key=lambda c: kit.count(kit.outs(view.hand & ~kit.mask(c), view.unseen)),
    )


def knock(view, params):
    deadwood = kit.deadwood(view.hand)
    if deadwood == 0 or view.stock_size <= params.give_up_stock:
        return True
    gin_cards = [c for c in kit.cards(view.unseen) if kit.deadwood_with(view.hand, c) == 0]
    match mood(view, params):
        case "desperate":
            return not gin_cards
        case "even":
            return len(gin_cards) < params.min_outs
        case _:
            return True
