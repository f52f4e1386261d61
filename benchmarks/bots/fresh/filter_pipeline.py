"""Narrow the discards through a pipeline of preferences, skipping any that leaves nothing."""
from functools import partial, reduce

from ginsim import kit


def narrow(candidates, predicate):
    return tuple(filter(predicate, candidates)) or candidates


def negate(predicate):
    return lambda x: not predicate(x)


def touches(cards):
    return lambda card: bool(kit.neighbours(card) & cards)


def preferences(view):
    loose = kit.loose(view.hand)
    after = partial(kit.deadwood_after, view.hand)
    return (
        lambda card: after(card) == 0,
        lambda card: after(card) <= view.knock_limit,
        partial(kit.has, loose),
        lambda card: kit.value(card) > 4,
        negate(touches(view.opponent_known)),
        negate(touches(loose)),
        touches(view.opponent_discarded),
    )


def draw(view):
    return all(test(view.hand, view.upcard) for test in (kit.improves, kit.makes_meld))


def discard(view):
    survivors = reduce(narrow, preferences(view), tuple(kit.cards(view.legal_discards)))
    return max(survivors, key=kit.rank)


def knock(_view):
    return True
