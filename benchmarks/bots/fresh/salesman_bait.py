"""The old card-room trick: throw a card to lure out the same rank in the suit you need."""
from ginsim import kit

LAST_BAIT_TURN = 10


class Strategy:
    def __init__(self):
        self.baited = set()

    def draw(self, view):
        up = view.upcard
        if kit.rank(up) in self.baited and kit.makes_meld(view.hand, up):
            return True  # they fell for it
        return kit.deadwood_with(view.hand, up) <= kit.deadwood(view.hand) - 6

    def discard(self, view):
        normal = kit.best_discard(view)
        target = kit.deadwood_after(view.hand, normal)
        if view.turn > LAST_BAIT_TURN or target <= view.knock_limit:
            return normal

        spare = kit.loose(view.hand) & view.legal_discards
        for bait in sorted(kit.cards(spare), key=kit.rank, reverse=True):
            rank = kit.rank(bait)
            if rank in self.baited or kit.deadwood_after(view.hand, bait) > target + 3:
                continue
            rest = view.hand & ~kit.mask(bait)
            if kit.outs(rest, view.unseen & kit.of_rank(rank)):
                self.baited.add(rank)
                return bait
        return normal

    def knock(self, view):
        return True

    def hand_ended(self, view):
        self.baited.clear()
