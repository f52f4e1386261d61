"""What every game records about a finished game, and the integer sums that are kept of it."""

from typing import Annotated, Any

from ginsim.engine.decisions import NOBODY
from ginsim.jit.bits import highest_bit
from ginsim.jit.kernels import inlined, kernel
from ginsim.jit.records import Int32, Record, record

MAX_PLAYERS = 6
MAX_OUTCOMES = 6
MAX_ACTIVITIES = 6
LOOKS = 256


@record
class GameResult(Record):
    """How a game ended."""

    hands: Int32
    points: Annotated[list[Int32], MAX_PLAYERS]
    total: Annotated[list[Int32], MAX_PLAYERS]
    reached_target: Int32
    winner: Int32
    capped: bool
    forfeited_by: Int32


@record
class PlayerCounts(Record):
    """One player's part of `Counts`. A game's engine adds to `activities` itself."""

    score: int
    margin: int
    net: int
    """Its lead over each of the others, added up."""
    points: int
    forfeits: int
    won: Annotated[list[int], MAX_OUTCOMES]
    activities: Annotated[list[int], MAX_ACTIVITIES]


@record
class Counts(Record):
    """What happened in one deal set."""

    hands: int
    games: int
    draws: int
    turns: int
    capped_hands: int
    capped_games: int
    outcomes: Annotated[list[int], MAX_OUTCOMES]
    players: Annotated[list[PlayerCounts], MAX_PLAYERS]


@inlined
def count_hand(counts: Counts, result: Any) -> None:
    """Counts a game's own record of a finished hand."""
    counts.hands += 1
    counts.turns += result.turns
    counts.capped_hands += result.capped
    counts.outcomes[result.outcome] += 1
    if result.winner != NOBODY:
        counts.players[result.winner].won[result.outcome] += 1


@kernel
def count_game(counts: Counts, game: GameResult, players: int) -> None:
    """Counts a finished game. A player's margin is over the best of the others."""
    counts.games += 1
    counts.draws += game.winner == NOBODY
    counts.capped_games += game.capped
    for player in range(players):
        own, rival = counts.players[player], -1 << 62
        for other in range(players):
            if other != player:
                rival = max(rival, game.total[other])
                own.net += game.total[player] - game.total[other]
        own.forfeits += game.forfeited_by == player
        own.score += 2 * (game.winner == player) + (game.winner == NOBODY and players == 2)
        own.margin += game.total[player] - rival
        own.points += game.points[player]


@kernel
def look_of(deal_set: int) -> int:
    """The first look that sees this deal set. Looks come four times as the deal sets double."""
    shift = max(highest_bit(deal_set) - 2, 0)
    return 4 * shift + (deal_set >> shift)


def look_size(look: int) -> int:
    """How many deal sets a look sees: 1 to 8, then 10, 12, 14, 16, 20, 24 and so on."""
    shift = max(look // 4 - 1, 0)
    return look - 4 * shift + 1 << shift
