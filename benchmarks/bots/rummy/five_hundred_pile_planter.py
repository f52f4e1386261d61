"""500 Rum: plant half of a pair in the pile early, to scoop it all up when the third comes."""
from itertools import groupby

from ginsim.kit import rummy


def pairs(cards):
    by_rank = groupby(sorted(rummy.cards(cards), key=rummy.rank), key=rummy.rank)
    return (group for _, members in by_rank if len(group := tuple(members)) == 2)


def still_live(view, card):
    return rummy.count(rummy.of_rank(rummy.rank(card)) & view.unseen) == 2


def time_to_spare(view):
    return view.stock_size > 15 and all(
        view.player(n).hand_size > 4 for n in range(1, view.players)
    )


def seeds(view):
    spare = rummy.loose(view, view.hand) & view.legal_discards & ~view.fits
    yield from (card for card, _ in pairs(spare) if still_live(view, card))


def draw(view):
    return rummy.best_draw(view)


def play(view):
    return rummy.best_play(view)


def discard(view):
    fallback = rummy.best_discard(view)
    return min(seeds(view), key=rummy.value, default=fallback) if time_to_spare(view) else fallback
