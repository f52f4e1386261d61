"""Let a committee of single-minded advisers rank the discards, and hold a Borda count."""
from abc import ABC, abstractmethod
from collections import defaultdict

from ginsim import kit


class Adviser(ABC):
    votes = 1

    @abstractmethod
    def objection(self, view: kit.View, card: int) -> int:
        """How much this adviser dislikes discarding the card."""

    def ballot(self, view: kit.View, cards: list[int]) -> dict[int, int]:
        marks = {card: self.objection(view, card) for card in cards}
        return {card: sum(other > mark for other in marks.values()) for card, mark in marks.items()}


class Accountant(Adviser):
    votes = 3

    def objection(self, view, card):
        return kit.deadwood_after(view.hand, card)


class Optimist(Adviser):
    votes = 2

    def objection(self, view, card):
        return -kit.count(kit.outs(view.hand & ~kit.mask(card), view.unseen))


class Guard(Adviser):
    def objection(self, view, card):
        return kit.count(kit.neighbours(card) & (view.unseen | view.opponent_known))


class Strategy:
    def __init__(self) -> None:
        self._advisers = [Accountant(), Optimist(), Guard()]

    def draw(self, view: kit.View) -> bool:
        return kit.outs(view.hand, kit.mask(view.upcard)) != 0

    def discard(self, view: kit.View) -> int:
        cards = list(kit.cards(kit.loose(view.hand) & view.legal_discards))
        if len(cards) < 3:
            return kit.best_discard(view)
        totals: defaultdict[int, int] = defaultdict(int)
        for adviser in self._advisers:
            for card, points in adviser.ballot(view, cards).items():
                totals[card] += adviser.votes * points
        return max(totals, key=totals.__getitem__)

    def knock(self, view: kit.View) -> bool:
        return True
