"""Discards by a checksum of all that the view and the kit say, so any change there alters play."""

import random
import zlib

import numpy as np

from ginsim import kit

VIEW = """hand legal_discards drawn upcard first_upcard pile_cards unseen opponent_known my_known
    opponent_taken opponent_discarded my_discarded opponent_declined opponent_passed turn opening
    stock_size i_dealt knock_limit score opponent_score boxes opponent_boxes single_hand"""
ENDED = """outcome i_dealt i_knocked i_won points turns knocker_deadwood defender_deadwood my_cards
    opponent_cards"""


def fields(record, names):
    return [getattr(record, name) for name in names.split()]


def readings(view):
    hand, card = view.hand, kit.random_card(view, view.legal_discards)
    kept, other = hand & ~kit.mask(card), kit.random_card(view, view.unseen)
    yield fields(view, VIEW)
    yield view.pile
    yield from (fields(move, "mine action card") for move in view.moves)
    yield from (fields(ended, ENDED) for ended in view.earlier_hands)
    yield view.random() * 2**53, view.random_below(1000)
    yield random.random() * 2**53, np.random.random() * 2**53
    yield kit.cards(hand)
    yield kit.count(hand), kit.points(hand), kit.has(hand, other), kit.highest(hand)
    yield kit.first(hand), kit.nth(hand, 4), kit.best_by(hand, kit.value), kit.neighbours(card)
    yield kit.rank(card), kit.suit(card), kit.of_rank(kit.rank(card)), kit.of_suit(kit.suit(card))
    yield kit.show(hand).encode()
    yield kit.melds(hand)
    yield from (fields(melds, "runs sets") for melds in kit.arrangements(hand))
    yield kit.deadwood(hand), kit.loose(hand), kit.deadwood_after(hand, card)
    yield kit.deadwood_with(kept, other), kit.improves(kept, other), kit.makes_meld(kept, other)
    yield kit.outs(kept, view.unseen), kit.best_discards(hand, hand), kit.best_discard(view)
    world = kit.sample(view)
    yield world.opponent, *kit.stock(view, world)


def draw(view):
    return kit.improves(view.hand, view.upcard)


def discard(view):
    checksum = zlib.crc32(str([int(n) for numbers in readings(view) for n in numbers]).encode())
    among = kit.loose(view.hand) & view.legal_discards or view.legal_discards
    return kit.nth(among, checksum % kit.count(among))


def knock(view):
    return True
