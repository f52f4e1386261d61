"""Basic Rummy: meld right away and never throw what the next player seems to be collecting."""
from ginsim.kit import rummy


def draw(view):
    return rummy.best_draw(view)


def play(view):
    return rummy.best_play(view)


def discard(view):
    next_player = view.player(1)
    scores = []
    for card in rummy.cards(view.legal_discards):
        score = rummy.value(card)
        for other in rummy.cards(rummy.neighbours(card)):
            if rummy.has(next_player.known, other):
                score -= 6
            if rummy.has(next_player.discarded, other):
                score += 1
        # don't wreck my own chances
        rest = view.hand & ~rummy.mask(card)
        score += 3 * rummy.count(rummy.outs(view, rest) & view.unseen)
        if rummy.has(view.fits, card):
            score -= 20
        scores.append((score, card))
    scores.sort()
    return scores[-1][1]
