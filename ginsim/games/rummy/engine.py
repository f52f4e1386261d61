"""Basic Rummy and 500 Rum behind the engine interface."""

from collections.abc import Mapping
from typing import Any, ClassVar

from ginsim.cards.notation import show_cards
from ginsim.engine.answers import NEWS, Question, read_card, read_cards, read_nothing, read_switch
from ginsim.engine.base import Engine
from ginsim.games.rummy import refusals
from ginsim.games.rummy.dealing import start_game, step
from ginsim.games.rummy.layout import held_value
from ginsim.games.rummy.rules import RUMMY, Outcome
from ginsim.games.rummy.state import SPARE_MOVES, Action, Ask, HandResult, Seat, Table
from ginsim.games.rummy.view import View, ace_last

_MOVES = {
    "draw": "draws {card} from the stock",
    "meld": "melds {meld}",
    "lay_off": "lays off {card} on {meld}",
    "discard": "discards {card}",
    "call": "calls rummy, and lays off {card} on {meld}",
    "penalty": "draws {card} as a penalty",
    "restock": "makes the pile a new stock, and turns up {card}",
    "pass": "takes nothing, and there is no stock",
}
_A_PLAY = "a meld as a set of cards, a layoff() or DONE"


class RummyEngine(Engine):
    """A table of basic Rummy or 500 Rum."""

    game = RUMMY
    table_type = Table
    view_type = View
    hand_type = HandResult
    kernels = start_game, step
    questions: ClassVar = {
        Ask.DRAW: Question("draw", True, read_card, "a card of the pile or STOCK"),
        Ask.PLAY: Question("play", True, read_cards, _A_PLAY),
        Ask.DISCARD: Question("discard", True, read_card, "a card"),
        Ask.CALL: Question("call", False, read_switch),
        Ask.PLACE: Question("place", False, read_cards, _A_PLAY),
        Ask.HAND_ENDED: Question("hand_ended", False, read_nothing),
        **NEWS,
    }
    hand_columns = (
        *("dealer", "outcome", "went_out", "winner", "points", "turns", "score"),
        *("melds", "layoffs", "calls", "pick_ups", "cards_picked_up", "deepest_pick_up"),
        *("restocks", "capped"),
    )
    nullable = frozenset({"went_out", "winner"})
    actions = Action
    spare_moves = SPARE_MOVES
    log_sets = ("cards", "held")

    def why_illegal(self, seat: Seat, answer: int) -> str | None:
        return refusals.explain(self.table, seat.hand, answer)

    def describe_move(self, move: Mapping[str, Any]) -> str:
        card, cards = move["card"], move["cards"]
        if move["action"] == "take":
            above = " ".join(other for other in cards.split() if other != card)
            return f"takes {card}, along with {above}" if above else f"takes {card}"
        return _MOVES[move["action"]].format(card=card, meld=cards and ace_last(cards))

    def describe_ending(self) -> dict[str, Any]:
        result = self.table.public.result
        if result.outcome == Outcome.DEAD:
            return {"shown": []}
        return {"shown": [self._shown(result, player) for player in range(self.players)]}

    def _shown(self, result: HandResult, player: int) -> dict[str, Any]:
        rules, trail = self.table.rules, self.table.public.trails[player]
        shown: dict[str, Any] = {"put_down": show_cards(trail.put_down).split()}
        if rules.score_melds:
            shown["points_down"] = trail.points_down
        return shown | {
            "held": show_cards(result.shown[player]).split(),
            "points_held": held_value(result.shown[player], rules.aces_high),
            "score": result.score[player],
        }


ENGINE = RummyEngine
