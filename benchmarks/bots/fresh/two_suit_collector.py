"""Pick my two longest suits at the start and try to make runs in them."""
from ginsim import kit

favourites = []


def choose_suits(hand):
    global favourites
    counts = {"c": 0, "d": 0, "h": 0, "s": 0}
    for name in kit.show(hand).split():
        counts[name[1]] += 1
    order = sorted(counts.items(), key=lambda item: item[1], reverse=True)
    favourites = [order[0][0], order[1][0]]


def is_favourite(card):
    return kit.show_card(card)[-1] in favourites


def draw(view):
    if view.turn <= 2:
        choose_suits(view.hand)
    if kit.improves(view.hand, view.upcard) == False:
        return False
    if kit.makes_meld(view.hand, view.upcard):
        return True
    return is_favourite(view.upcard) and kit.value(view.upcard) < 5


def discard(view):
    if view.turn <= 2:
        choose_suits(view.hand)
    worst = None
    worst_score = 1000
    for card in kit.cards(view.legal_discards):
        score = kit.deadwood_after(view.hand, card)
        if is_favourite(card) and score > view.knock_limit:
            score = score + 3
        if score < worst_score:
            worst = card
            worst_score = score
    return worst


def knock(view):
    return True
