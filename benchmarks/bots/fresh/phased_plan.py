"""Play each hand in three phases: build combinations, trim points, then play safe."""
from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from ginsim import kit


class Phase(Enum):
    BUILD = auto()
    TRIM = auto()
    DEFEND = auto()

    @classmethod
    def of(cls, view: kit.View) -> Phase:
        if view.stock_size > 23:
            return cls.BUILD
        return cls.TRIM if view.stock_size > 12 else cls.DEFEND


@dataclass(frozen=True)
class Policy:
    potential: float
    danger: float
    takes_low_cards: bool


POLICIES: dict[Phase, Policy] = {
    Phase.BUILD: Policy(potential=2.5, danger=0.0, takes_low_cards=False),
    Phase.TRIM: Policy(potential=0.8, danger=1.0, takes_low_cards=True),
    Phase.DEFEND: Policy(potential=0.0, danger=4.0, takes_low_cards=True),
}


class Strategy:
    def draw(self, view: kit.View) -> bool:
        if not kit.improves(view.hand, view.upcard):
            return False
        if kit.makes_meld(view.hand, view.upcard):
            return True
        return POLICIES[Phase.of(view)].takes_low_cards and kit.value(view.upcard) <= 3

    def discard(self, view: kit.View) -> int:
        policy = POLICIES[Phase.of(view)]
        return min(kit.cards(view.legal_discards), key=lambda c: self._cost(view, policy, c))

    def knock(self, view: kit.View) -> bool:
        return Phase.of(view) is not Phase.DEFEND or kit.deadwood(view.hand) <= 5

    @staticmethod
    def _cost(view: kit.View, policy: Policy, card: int) -> float:
        near = kit.neighbours(card)
        return (
            kit.deadwood_after(view.hand, card)
            + policy.potential * kit.count(near & kit.loose(view.hand))
            + policy.danger * kit.count(near & view.opponent_known)
        )
