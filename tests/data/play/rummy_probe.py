"""Discards by a checksum of all that the view and the kit say, so any change there alters play."""

import zlib

from ginsim.kit import rummy

VIEW = """hand drawn legal_discards table_cards fits upcard pile_cards stock_size restocks restocked
    unseen players dealer mover turn may_go_rummy single_hand"""
PLAYER = "hand_size score points_down known taken discarded declined put_down"


def fields(record, names):
    return [getattr(record, name) for name in names.split()]


def readings(view):
    hand = view.hand
    yield fields(view, VIEW)
    yield view.melds
    yield view.pile
    yield map(view.pick_up, view.pile)
    yield from (fields(view.player(n), PLAYER) for n in range(view.players))
    yield from (fields(move, "player action card cards") for move in view.moves)
    for ended in view.earlier_hands:
        yield fields(ended, "outcome dealer went_out winner turns")
        yield from ((ended.scores[n], ended.shown[n]) for n in range(view.players))
    yield view.random_below(1000), rummy.best_discard(view), rummy.can_go_out(view, hand)
    yield rummy.playable(view, hand), rummy.loose(view, hand), rummy.outs(view, hand)
    yield rummy.playable_points(view, hand), rummy.held_points(view, hand)


def draw(view):
    return rummy.best_draw(view)


def play(view):
    plays = [play for play in rummy.legal_plays(view) if rummy.is_legal(view, play)]
    return plays[view.random_below(len(plays))] if plays else rummy.DONE


def discard(view):
    checksum = zlib.crc32(str([int(n) for numbers in readings(view) for n in numbers]).encode())
    return rummy.nth(view.legal_discards, checksum % rummy.count(view.legal_discards))
