"""List every three-card meld still possible and keep the cards that are in the most of them."""
from collections import Counter
from itertools import combinations

from ginsim import kit

SETS = [
    frozenset(kit.card(rank, suit) for suit in suits)
    for rank in range(1, 14)
    for suits in combinations(range(4), 3)
]
RUNS = [
    frozenset(kit.card(low + step, suit) for step in range(3))
    for suit in range(4)
    for low in range(1, 12)
]
CREDIT = {1: 0.3, 2: 2.5, 3: 0.0}


def prospects(view):
    loose = set(kit.cards(kit.loose(view.hand)))
    available = loose | set(kit.cards(view.unseen))
    tally = Counter()
    for meld in SETS + RUNS:
        if meld <= available:
            held = meld & loose
            for card in held:
                tally[card] += CREDIT[len(held)]
    return tally


def draw(view):
    with_it = kit.loose(view.hand | kit.mask(view.upcard))
    return not kit.has(with_it, view.upcard) and kit.improves(view.hand, view.upcard)


def discard(view):
    greedy = kit.best_discard(view)
    if kit.deadwood_after(view.hand, greedy) <= view.knock_limit:
        return greedy
    tally = prospects(view)
    patience = view.stock_size / 31
    return min(
        kit.cards(view.legal_discards),
        key=lambda card: kit.deadwood_after(view.hand, card) + patience * tally[card],
    )


def knock(view):
    return True
