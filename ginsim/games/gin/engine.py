"""Gin rummy behind the engine interface."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from ginsim.engine.answers import Question, read_int, read_nothing, read_switch, why_not_discarded
from ginsim.engine.base import Engine, Steps
from ginsim.games.gin.dealing import close_hand, deal, start_game
from ginsim.games.gin.rules import GIN
from ginsim.games.gin.showdown import describe_shown, why_not_melds
from ginsim.games.gin.state import MAX_MELDS, Action, Ask, HandResult, Seat, Table
from ginsim.games.gin.turns import play_hand
from ginsim.games.gin.view import View
from ginsim.jit.kernels import jitable

_MOVES = {
    "pass": "passes {}",
    "take": "takes {}",
    "draw": "draws {} from the stock",
    "discard": "discards {}",
    "knock": "knocks",
    "play_on": "could knock, but plays on",
}


@jitable
def _read_melds(seat: Seat, melds: Iterable[int]) -> int:
    count = 0
    for meld in melds:
        if count < MAX_MELDS:
            seat.declared[count] = read_int(seat, meld)
        count += 1
    return count


class GinEngine(Engine):
    """A table of gin rummy."""

    game = GIN
    table_type = Table
    view_type = View
    hand_type = HandResult
    steps = Steps(start_game, deal, play_hand, close_hand)
    questions: ClassVar = {
        Ask.DRAW: Question("draw", True, read_switch),
        Ask.DISCARD: Question("discard", True, read_int),
        Ask.KNOCK: Question("knock", True, read_switch),
        Ask.MELDS: Question("melds", False, _read_melds),
        Ask.HAND_ENDED: Question("hand_ended", False, read_nothing),
    }
    hand_columns = (
        *("dealer", "outcome", "knocker", "winner", "points", "turns"),
        *("knocker_deadwood", "defender_deadwood", "layoff_points", "capped"),
    )
    nullable = frozenset(
        {"knocker", "winner", "knocker_deadwood", "defender_deadwood", "layoff_points"}
    )
    actions = Action

    def explain_refusal(self) -> str:
        watch = self.table.watch
        seat, answer = self.table.seats[watch.asked], watch.answer
        if watch.question == Ask.MELDS:
            if answer > MAX_MELDS:
                return f"returned {answer} melds, but ten cards make three at most"
            problem = why_not_melds(
                seat.hand, seat.declared[:answer], self.table.public.knock_limit
            )
            return f"returned melds that can't be declared: {problem}"
        if watch.question != Ask.DISCARD:
            return f"returned {answer}, which is not True or False"
        return why_not_discarded(seat.hand, answer)

    def describe_move(self, move: Mapping[str, Any]) -> str:
        return _MOVES[move["action"]].format(move["card"])

    def describe_ending(self) -> dict[str, Any]:
        public = self.table.public
        result = public.results[public.hands_played - 1]
        if result.knocker < 0:
            return {"shown": []}
        return {"shown": [describe_shown(result, player) for player in range(2)]}


ENGINE = GinEngine
