"""Hang on to pairs and touching cards, and throw away the biggest lonely card."""
from ginsim import kit


def has_friend(card, my_cards):
    for other in my_cards:
        if other == card:
            continue
        if kit.rank(other) == kit.rank(card):
            return True
        if kit.suit(other) == kit.suit(card) and abs(kit.rank(other) - kit.rank(card)) == 1:
            return True
    return False


def draw(view):
    if kit.makes_meld(view.hand, view.upcard) and kit.improves(view.hand, view.upcard):
        return True
    else:
        return False


def discard(view):
    leftovers = list(kit.cards(kit.loose(view.hand)))
    lonely = []
    for card in leftovers:
        if kit.has(view.legal_discards, card) and not has_friend(card, leftovers):
            lonely.append(card)

    if len(lonely) == 0:
        return kit.best_discard(view)

    biggest = lonely[0]
    for i in range(1, len(lonely)):
        if kit.value(lonely[i]) > kit.value(biggest):
            biggest = lonely[i]
    # little cards are not worth throwing out
    if kit.value(biggest) < 4:
        return kit.best_discard(view)
    return biggest


def knock(view):
    return True
