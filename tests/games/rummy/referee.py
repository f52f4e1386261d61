"""A second, slow reading of the rules, on Python sets, which shares no logic with the engine."""

from collections import Counter
from functools import cache
from itertools import combinations

PACK = frozenset(16 * suit + rank for suit in range(4) for rank in range(13))


def cards_of(mask):
    return frozenset(card for card in PACK if mask >> card & 1)


def mask_of(cards):
    return sum(1 << card for card in cards)


def rank(card):
    return card % 16 + 1


@cache
def all_melds(aces_high):
    """Every meld, with what an ace counts in it."""
    melds = {}
    for top, ace in [(13, 1), (14, 15)][: 1 + aces_high]:
        for suit in range(4):
            for low, high in combinations(range(top - 12, top + 1), 2):
                if high - low >= 2:
                    melds[frozenset(16 * suit + (r - 1) % 13 for r in range(low, high + 1))] = ace
    for own in range(13):
        for size in (3, 4):
            for cards in combinations(range(own, 64, 16), size):
                melds[frozenset(cards)] = 15 if aces_high else 1
    return melds


def value(cards, ace):
    return sum(ace if rank(card) == 1 else min(rank(card), 10) for card in cards)


def options(hand, table, aces_high):
    """Each (cards from the hand, meld as it will lie, table afterwards)."""
    melds = all_melds(aces_high)
    for meld in melds:
        if meld <= hand:
            yield meld, meld, table | {meld}
    for old in table:
        for card in hand:
            if old | {card} in melds:
                yield frozenset({card}), old | {card}, table - {old} | {old | {card}}


@cache
def endings(hand, table, aces_high):
    """The most points put down, for each set of cards that some sequence of plays leaves."""
    found = {hand: 0}
    for own, meld, after in options(hand, table, aces_high):
        gained = value(own, all_melds(aces_high)[meld])
        for left, points in endings(hand - own, after, aces_high).items():
            found[left] = max(found.get(left, 0), gained + points)
    return found


def can_go_out(hand, table, rules):
    left = endings(hand, table, rules.aces_high)
    return any(rules.must_discard <= len(cards) <= 1 for cards in left)


class Referee:
    """Follows one hand's log, and asserts that each move is legal."""

    def __init__(self, rules, hands, upcard, dealer, circle):
        self.left = dict(zip(circle, [*circle[1:], circle[0]], strict=True))
        self.rules, self.hands, self.pile = rules, list(map(cards_of, hands)), [upcard]
        self.stock = set(PACK.difference(self.pile, *self.hands))
        assert len(self.stock) + 1 + sum(map(len, self.hands)) == 52
        self.table, self.down = frozenset(), [0] * len(hands)
        self.counts, self.deepest, self.turn, self.mover = Counter(), 0, 0, dealer
        self.last, self.owed = "discard", 0

    def follow(self, move, action):
        player, card = int(move["player"]), int(move["card"])
        cards = cards_of(int(move["cards"]))
        assert all(self.hands) and cards_of(int(move["held"])) == self.hands[player]
        assert (move["stock_size"], move["upcard"]) == (len(self.stock), [-1, *self.pile][-1])
        if move["turn"] != self.turn:
            self._start_turn()
        assert move["turn"] == self.turn and (player == self.mover) == (action != "call")
        assert not self.must_place or self.must_place <= cards | {card}
        self.must_place = frozenset()
        getattr(self, f"_{action}")(player, card, cards)
        self.last = action
        places = [self.stock, self.pile, *self.hands, *self.table]
        assert sorted(card for place in places for card in place) == sorted(PACK)

    def _start_turn(self):
        assert self.last in ("discard", "call", "penalty") and not (self.owed and self.stock)
        self.turn, self.mover = self.turn + 1, self.left[self.mover]
        self.fresh = self.rules.going_rummy and not self.down[self.mover]
        self.last, self.taken, self.melds, self.must_place = "start", None, 0, frozenset()
        self.owed = 0

    def _can_restock(self):
        return len(self.pile) > 1 and self.counts["restocks"] < self.rules.max_restocks

    def _restock(self, player, card, cards):
        assert not self.stock and self._can_restock()
        assert card in self.pile if self.rules.reshuffle else card == self.pile[0]
        self.stock, self.pile = set(self.pile) - {card}, [card]
        self.counts["restocks"] += 1

    def _pass(self, player, card, cards):
        assert self.last == "start" and not self.stock and not self._can_restock()

    def _draw(self, player, card, cards):
        assert self.last in ("start", "restock") or self.owed
        self.stock.remove(card)
        self.hands[player] |= {card}

    def _penalty(self, player, card, cards):
        assert self.owed
        self._draw(player, card, cards)
        self.owed -= 1

    def _take(self, player, card, cards):
        depth = self.pile.index(card)
        assert self.last == "start" and cards == set(self.pile[depth:])
        if len(cards) > 1:
            assert self.rules.deep_pick_ups
            self.must_place = frozenset({card})
        self.pile, self.taken = self.pile[:depth], card
        self.hands[player] |= cards
        self.counts.update(pick_ups=1, cards_picked_up=len(cards))
        self.deepest = max(self.deepest, len(cards))

    def _meld(self, player, card, cards):
        self.melds += 1
        self._put_down(player, cards, frozenset(), "melds")

    def _lay_off(self, player, card, cards):
        self._put_down(player, frozenset({card}), cards, "layoffs")

    def _put_down(self, player, own, old, kind):
        assert self.last in ("draw", "take", "meld", "lay_off") and own <= self.hands[player]
        self.hands[player] -= own
        assert self.hands[player] or not self.rules.must_discard
        self._grow(player, own, old, kind)

    def _grow(self, player, own, old, kind):
        assert not old or old in self.table
        self.table = self.table - {old} | {old | own}
        self.down[player] += value(own, all_melds(self.rules.aces_high)[old | own])
        self.counts[kind] += 1

    def _discard(self, player, card, cards):
        assert self.last in ("draw", "take", "meld", "lay_off") and card in self.hands[player]
        self.hands[player] -= {card}
        assert card != self.taken or not self.hands[player]
        assert not self._over_limit() or not self.hands[player]
        self.pile.append(card)

    def _over_limit(self):
        return self.rules.melds_per_turn == "1" and self.melds > 1

    def _call(self, player, card, cards):
        assert self.rules.call_rummy and self.last == "discard" and card == self.pile.pop()
        self._grow(player, frozenset({card}), cards, "calls")
        self.owed = self.rules.call_penalty

    def verdict(self):
        """The outcome, and each player's score."""
        rules, out = self.rules, not self.hands[self.mover]
        held = [value(hand, 15 if rules.aces_high else 1) for hand in self.hands]
        scores = [down - own for down, own in zip(self.down, held, strict=True)]
        if not rules.score_melds:
            scores = [sum(held) * (out and not hand) for hand in self.hands]
        assert self.fresh or not self._over_limit()
        if out and self.fresh:
            scores[self.mover] *= 2
            return "went_rummy", scores
        if out:
            return "out_with_discard" if self.last == "discard" else "out_without_discard", scores
        failed = self.last == "pass" or (self.owed and not rules.score_melds)
        assert failed or self.turn == rules.max_turns
        if not rules.score_melds:
            return "dead", scores
        return "stock_ran_out" if failed else "turn_limit", scores
