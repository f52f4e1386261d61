"""Basic Rummy: hide every meld to go rummy, unless an opponent is getting close."""
from typing import NamedTuple

from ginsim.kit import rummy


class Params(NamedTuple):
    panic_hand_size: int = 4
    patience: int = 7


class Strategy:
    def __init__(self, params: Params) -> None:
        self.params = params
        self.revealed = False

    def draw(self, view: rummy.View) -> int:
        return rummy.best_draw(view)

    def play(self, view: rummy.View) -> int:
        if rummy.can_go_out(view, view.hand) or self._under_pressure(view):
            self.revealed = True
        return rummy.best_play(view) if self.revealed else rummy.DONE

    def discard(self, view: rummy.View) -> int:
        return rummy.best_discard(view)

    def hand_ended(self, view: rummy.View) -> None:
        self.revealed = False

    def _under_pressure(self, view: rummy.View) -> bool:
        shortest = min(view.player(n).hand_size for n in range(1, view.players))
        rounds = view.turn // view.players
        return shortest <= self.params.panic_hand_size or rounds >= self.params.patience
