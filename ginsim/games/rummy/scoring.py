"""Scores a finished hand and a finished game."""

from typing import Any

from ginsim.engine.decisions import NOBODY
from ginsim.games.rummy.layout import held_value
from ginsim.games.rummy.rules import Activity, Outcome
from ginsim.games.rummy.state import Phase, Table
from ginsim.jit.kernels import kernel


@kernel
def settle(table: Table, ending: int) -> None:
    """Ends the hand and fills in its result. `ending` is what stopped play."""
    rules, public = table.rules, table.public
    result = public.result
    outcome, out = ending, NOBODY
    if ending == Outcome.OUT_WITH_DISCARD or ending == Outcome.OUT_WITHOUT_DISCARD:
        out = public.mover
        table.counts.players[out].activities[Activity.WENT_OUT.value] += 1
        if public.may_go_rummy:
            outcome = Outcome.WENT_RUMMY.value
    elif not rules.score_melds:
        outcome = Outcome.DEAD.value

    all_held = 0
    for player in range(public.players):
        result.shown[player] = 0 if outcome == Outcome.DEAD else table.seats[player].hand
        held = held_value(result.shown[player], rules.aces_high)
        result.score[player] = public.trails[player].points_down - held if rules.score_melds else 0
        all_held += held
    if out != NOBODY and not rules.score_melds:
        result.score[out] = all_held
    if outcome == Outcome.WENT_RUMMY:
        result.score[out] *= 2

    result.winner, result.points = leader(result.score, public.players)
    result.outcome = outcome
    result.went_out = out
    result.dealer = public.dealer
    result.turns = public.turn
    result.restocks = public.restocks
    result.capped = ending == Outcome.TURN_LIMIT
    public.phase = Phase.OVER.value


@kernel
def leader(scores: Any, players: int) -> tuple[int, int]:
    """Who alone has the highest score, or NOBODY; and that score."""
    best, most = 0, scores[0] + 0
    for player in range(1, players):
        if scores[player] >= most:
            best, most = player if scores[player] > most else NOBODY, scores[player]
    return best, most


@kernel
def total_up(table: Table) -> bool:
    """Fills in the game's result as it stands, and says whether the game is over."""
    rules, public, game = table.rules, table.public, table.game
    ahead, most = leader(public.scores, public.players)
    won = ahead != NOBODY and most >= rules.target and not public.single_hand
    game.hands = public.hands_played
    game.reached_target = ahead if won else NOBODY
    game.winner = ahead if won or public.single_hand else NOBODY
    game.capped = not (won or public.single_hand) and public.hands_played >= rules.max_hands
    for player in range(public.players):
        game.points[player] = game.total[player] = public.scores[player]
    return won or public.single_hand or game.capped
