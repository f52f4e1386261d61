from ginsim.kit import rummy
class Strategy:
    def draw(self, view): return rummy.NO_CARD
    def play(self, view): return rummy.best_play(view)
    def discard(self, view):
        cs = list(rummy.cards(view.legal_discards))
        if view.melds: return cs[view.melds[0] % 7 % len(cs)] if view.turn % 3 == 0 else rummy.best_discard(view)
        return rummy.best_discard(view)
