"""Lowers its deadwood with the safest discard, and knocks late unless it is ahead.

After the heuristic bot of jdh8/gin-rummy-engine.
"""

from typing import NamedTuple

from ginsim import kit


class Params(NamedTuple):
    knock_at: int = 4  # the most deadwood to knock with when the scores are level
    score_weight: int = 40  # how strongly a lead raises that


def draw(view: kit.View, params: Params) -> bool:
    return kit.improves(view.hand, view.upcard)


def discard(view: kit.View, params: Params) -> int:
    return kit.best_by(kit.best_discards(view.hand, view.legal_discards), danger, view)


def danger(card: int, view: kit.View) -> tuple[int, int]:
    near = kit.neighbours(card)
    held = kit.count(near & view.opponent_known)
    unwanted = kit.count(near & (view.opponent_discarded | view.opponent_passed))
    return 2 * held + kit.count(near & view.unseen) - 2 * unwanted, -kit.value(card)


def knock(view: kit.View, params: Params) -> bool:
    lead = view.score - view.opponent_score
    to_go = max(1, 100 - max(view.score, view.opponent_score))
    limit = params.knock_at + int(params.score_weight * lead / to_go)
    return kit.deadwood(view.hand) <= min(limit, 10)
