"""Basic Rummy and 500 Rum behind the engine interface."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from numba.extending import overload

from ginsim.cards.notation import show_cards
from ginsim.engine.answers import Question, read_int, read_nothing, read_switch
from ginsim.engine.base import Engine, Steps
from ginsim.errors import IllegalMoveError
from ginsim.games.rummy import refusals
from ginsim.games.rummy.dealing import close_hand, deal, start_game
from ginsim.games.rummy.layout import held_value
from ginsim.games.rummy.rules import RUMMY, Outcome
from ginsim.games.rummy.state import Action, Ask, HandResult, Table
from ginsim.games.rummy.turns import play_hand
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


def _reader(wanted: str) -> Callable[[Any, Any], int]:
    """Reads an int, and says what was wanted if the answer is something else."""

    def read(seat: Any, answer: Any) -> int:
        try:
            return read_int(seat, answer)
        except IllegalMoveError:
            raise IllegalMoveError(f"returned {answer!r}, which is not {wanted}") from None

    overload(read, inline="always", strict=False)(
        lambda seat, answer: lambda seat, answer: read_int(seat, answer)
    )
    return read


_read_draw, _read_play = _reader(refusals.A_DRAW), _reader(refusals.A_PLAY)


class RummyEngine(Engine):
    """A table of basic Rummy or 500 Rum."""

    game = RUMMY
    table_type = Table
    view_type = View
    hand_type = HandResult
    steps = Steps(start_game, deal, play_hand, close_hand)
    questions: ClassVar = {
        Ask.DRAW: Question("draw", True, _read_draw),
        Ask.PLAY: Question("play", True, _read_play),
        Ask.DISCARD: Question("discard", True, read_int),
        Ask.CALL: Question("call", False, read_switch),
        Ask.PLACE: Question("place", False, _read_play),
        Ask.HAND_ENDED: Question("hand_ended", False, read_nothing),
    }
    hand_columns = (
        *("dealer", "outcome", "went_out", "winner", "points", "turns", "score"),
        *("melds", "layoffs", "calls", "pick_ups", "cards_picked_up", "deepest_pick_up"),
        *("restocks", "capped"),
    )
    nullable = frozenset({"went_out", "winner"})
    actions = Action
    log_sets = ("cards", "held")

    def explain_refusal(self) -> str:
        return refusals.explain(self.table)

    def describe_move(self, move: Mapping[str, Any]) -> str:
        card, cards = move["card"], move["cards"]
        if move["action"] == "take":
            above = " ".join(other for other in cards.split() if other != card)
            return f"takes {card}, along with {above}" if above else f"takes {card}"
        return _MOVES[move["action"]].format(card=card, meld=cards and ace_last(cards))

    def describe_ending(self) -> dict[str, Any]:
        public = self.table.public
        result = public.results[public.hands_played - 1]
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
