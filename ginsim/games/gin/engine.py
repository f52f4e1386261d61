"""Gin rummy behind the engine interface."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from numba.extending import overload

from ginsim.cards.notation import parse_melds
from ginsim.engine.answers import (
    NEWS,
    Question,
    converted,
    read_card,
    read_cards,
    read_nothing,
    read_switch,
    why_not_discarded,
)
from ginsim.engine.base import Engine
from ginsim.games.gin.dealing import start_game, step
from ginsim.games.gin.rules import GIN
from ginsim.games.gin.showdown import describe_shown, why_not_melds
from ginsim.games.gin.state import MAX_MELDS, SPARE_MOVES, Action, Ask, HandResult, Seat, Table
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


def _each_meld(melds: Any) -> Iterable[Any]:
    return converted(parse_melds, melds) if isinstance(melds, str) else melds


overload(_each_meld, strict=False, inline="always")(lambda melds: lambda melds: melds)


@jitable
def _read_melds(seat: Seat, melds: Any) -> int:
    count = 0
    for meld in _each_meld(melds):
        if count < MAX_MELDS:
            seat.declared[count] = read_cards(seat, meld)
        count += 1
    return count


class GinEngine(Engine):
    """A table of gin rummy."""

    game = GIN
    table_type = Table
    view_type = View
    hand_type = HandResult
    kernels = start_game, step
    questions: ClassVar = {
        Ask.DRAW: Question("draw", True, read_switch),
        Ask.DISCARD: Question("discard", True, read_card, "a card"),
        Ask.KNOCK: Question("knock", True, read_switch),
        Ask.MELDS: Question("melds", False, _read_melds, "a meld as a set of cards"),
        Ask.HAND_ENDED: Question("hand_ended", False, read_nothing),
        **NEWS,
    }
    hand_columns = (
        *("dealer", "outcome", "knocker", "winner", "points", "turns"),
        *("knocker_deadwood", "defender_deadwood", "layoff_points", "capped"),
    )
    nullable = frozenset(
        {"knocker", "winner", "knocker_deadwood", "defender_deadwood", "layoff_points"}
    )
    actions = Action
    spare_moves = SPARE_MOVES

    def why_illegal(self, seat: Seat, answer: int) -> str | None:
        question, limit = self.table.watch.question, self.table.public.knock_limit
        if question != Ask.MELDS:
            return why_not_discarded(seat.hand, answer) if question == Ask.DISCARD else None
        if answer > MAX_MELDS:
            return f"returned {answer} melds, but ten cards make three at most"
        problem = why_not_melds(seat.hand, seat.declared[:answer], limit)
        return f"returned melds that can't be declared: {problem}"

    def describe_move(self, move: Mapping[str, Any]) -> str:
        return _MOVES[move["action"]].format(move["card"])

    def describe_ending(self) -> dict[str, Any]:
        result = self.table.public.result
        if result.knocker < 0:
            return {"shown": []}
        return {"shown": [describe_shown(result, player) for player in range(2)]}


ENGINE = GinEngine
