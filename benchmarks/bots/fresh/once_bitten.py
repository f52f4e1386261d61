"""Knock at anything until undercut, then get shy and slowly win the nerve back."""
from ginsim import kit


class Strategy:
    def __init__(self):
        self.nerve = 10
        self.streak = 0

    def draw(self, view):
        gain = kit.deadwood(view.hand) - kit.deadwood_with(view.hand, view.upcard)
        if kit.makes_meld(view.hand, view.upcard):
            return gain > 0
        return gain >= 7

    def discard(self, view):
        return kit.best_discard(view)

    def knock(self, view):
        if view.turn <= 6:  # nobody is ready this early
            return True
        return kit.deadwood(view.hand) <= self.nerve

    def hand_ended(self, view):
        last = view.last_hand
        if last.outcome == kit.DEAD:
            self.nerve += 2
        elif last.i_won:
            self.streak += 1
            self.nerve += self.streak
        elif last.outcome == kit.UNDERCUT:
            self.streak = 0
            self.nerve //= 2
        else:
            # they beat me to it, so stop dawdling
            self.streak = 0
            self.nerve += 1
        self.nerve = max(1, min(10, self.nerve))
