"""Weighs holding back, deep pick-ups and safe discards, by what the next draw could bring."""

from typing import NamedTuple

from ginsim.kit import rummy

CARD = 10  # what being rid of a card is worth, in points


class Params(NamedTuple):
    hold_above: int = 3  # melds stay in hand while every opponent has more cards than this
    hold_rounds: int = 7  # but only for this many rounds, since an opponent may hold back too
    take_margin: float = 10.0  # how much a pick-up must gain, since it costs a draw from the stock
    hope: float = 3.5  # the draws that a loose card gets to find its meld
    risk: float = 1.5  # the weight of points that could be caught in hand
    caution: float = 0.7  # the weight of what a discard may give the next player


def draw(view: rummy.View, params: Params) -> int:
    best, most = rummy.STOCK, prospects(view.hand, view, params) + params.take_margin
    for card in rummy.cards(view.legal_takes):
        hand = view.hand | view.pick_up(card)
        if rummy.can_go_out(view, hand) and not view.rules.score_melds:
            return card
        spare = rummy.loose(view, hand) & ~rummy.mask(card)
        worth = -1e9 if spare else prospects(hand, view, params) + CARD
        for thrown in rummy.cards(spare):
            worth = max(worth, prospects(hand & ~rummy.mask(thrown), view, params))
        if worth > most:
            best, most = card, worth
    return best


def play(view: rummy.View, params: Params) -> int:
    # Melds in hand offer no layoffs, and leave the chance of going rummy.
    turns_left = min(view.stock_size, view.rules.max_turns - view.turn)
    unhurried = fewest_cards(view) > params.hold_above and turns_left > 2 * view.players
    early = view.turn <= params.hold_rounds * view.players
    if unhurried and early and not rummy.can_go_out(view, view.hand):
        return rummy.DONE
    return rummy.best_play(view)


def discard(view: rummy.View, params: Params) -> int:
    spare = rummy.loose(view, view.hand) & view.legal_discards
    return rummy.best_by(spare or view.legal_discards, cost, view, params)


def cost(card: int, view: rummy.View, params: Params) -> float:
    kept = view.hand & ~rummy.mask(card)
    return params.caution * danger(card, view) - prospects(kept, view, params)


def danger(card: int, view: rummy.View) -> float:
    """What the next player gains from a discard: for certain, and with its hidden cards."""
    rival, unseen = view.player(1), view.unseen
    before = rival.known | (view.pile_cards if view.rules.deep_pick_ups else 0)
    after = before | rummy.mask(card)
    certain = gain(rummy.playable(view, after), view) - gain(rummy.playable(view, before), view)
    chance = (rival.hand_size - rummy.count(rival.known)) / max(rummy.count(unseen), 1)
    needing_one = rummy.count(rummy.outs(view, after) & ~rummy.outs(view, before) & unseen)
    needing_two = rummy.count(rummy.neighbours(card) & unseen) ** 2 / 6
    meld = 3 * gain(rummy.mask(card), view)
    return certain + meld * chance * (needing_one + needing_two * chance)


def prospects(hand: int, view: rummy.View, params: Params) -> float:
    """A hand's standing, and what it can hope for from the stock."""
    now, unseen, gains = standing(hand, view, params), view.unseen, 0.0
    for card in rummy.cards(rummy.outs(view, hand) & unseen):
        gains += standing(hand | rummy.mask(card), view, params) + CARD - now
    return now + params.hope * gains / max(rummy.count(unseen), 1)


def standing(hand: int, view: rummy.View, params: Params) -> float:
    loose = rummy.loose(view, hand)
    # Points caught in hand matter more as the end nears, and less among many rivals.
    at_risk = rummy.held_points(view, loose) / fewest_cards(view) / (view.players - 1)
    return scored(hand & ~loose, view) - CARD * rummy.count(loose) - params.risk * at_risk


def gain(cards: int, view: rummy.View) -> int:
    return CARD * rummy.count(cards) + scored(cards, view)


def scored(cards: int, view: rummy.View) -> int:
    return rummy.held_points(view, cards) if view.rules.score_melds else 0


def fewest_cards(view: rummy.View) -> int:
    fewest = view.player(1).hand_size
    for player in range(2, view.players):
        fewest = min(fewest, view.player(player).hand_size)
    return fewest
