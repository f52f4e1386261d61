"""Scores a showdown and a finished game."""

from ginsim.cards.melds import Melds, best_defence, layoffs, safest_melds, unmelded
from ginsim.cards.sets import SUIT_BITS, points
from ginsim.engine.decisions import NOBODY
from ginsim.games.gin.rules import Layoffs, Outcome, Shutout, Winner
from ginsim.games.gin.state import HandResult, Rules, Table
from ginsim.jit.bits import count_bits
from ginsim.jit.kernels import jitable, kernel

_SPADES = 3


@kernel
def knock_limit(rules: Rules, first_upcard: int) -> int:
    """The most deadwood that may knock in a hand that opens with this upcard."""
    value = points(1 << first_upcard)
    if rules.ace_means_gin and value == 1:
        return 0
    return value if rules.upcard_limit else int(rules.knock_limit)


def needs_first_upcard(rules: Rules) -> bool:
    """Whether a hand can't be judged without knowing it."""
    return bool(rules.upcard_limit or rules.ace_means_gin or rules.spade_doubles)


@kernel
def settle(result: HandResult, rules: Rules, knocker: int, first_upcard: int) -> None:
    """Completes `result`, whose `shown` holds both hands and the knocker's melds."""
    knocking, defending = result.shown[knocker], result.shown[1 - knocker]
    declared = Melds(knocking.runs, knocking.sets)
    knocker_deadwood = points(unmelded(knocking.cards, declared))
    open_melds = declared if knocker_deadwood > 0 else Melds(0, 0)
    if rules.layoffs == Layoffs.BEST:
        defence = best_defence(defending.cards, open_melds)
    else:
        defence = safest_melds(defending.cards, 0)
    loose = unmelded(defending.cards, defence)
    laid_off = layoffs(loose, open_melds)
    defender_deadwood = points(loose & ~laid_off)

    lead = defender_deadwood - knocker_deadwood
    if count_bits(knocking.cards) == 11:
        outcome, winner, score = Outcome.BIG_GIN, knocker, rules.big_gin_bonus + lead
    elif knocker_deadwood == 0:
        outcome, winner, score = Outcome.GIN, knocker, rules.gin_bonus + lead
    elif lead < 0 or (lead == 0 and rules.undercut_on_tie):
        outcome, winner, score = Outcome.UNDERCUT, 1 - knocker, rules.undercut_bonus - lead
    else:
        outcome, winner, score = Outcome.KNOCK, knocker, lead
    if rules.spade_doubles and first_upcard // SUIT_BITS == _SPADES:
        score *= 2

    defending.runs, defending.sets = defence
    result.outcome = outcome.value
    result.knocker = knocker
    result.winner = winner
    result.points = score
    result.knocker_deadwood = knocker_deadwood
    result.defender_deadwood = defender_deadwood
    result.laid_off = laid_off
    result.layoff_points = points(laid_off)
    result.capped = False


@jitable
def declare_dead(result: HandResult, capped: bool) -> None:
    """Fills in `result` for a hand that nobody won, and in which no cards are shown."""
    result.outcome = Outcome.DEAD.value
    result.knocker = result.winner = NOBODY
    result.knocker_deadwood = result.defender_deadwood = result.layoff_points = -1
    result.points = result.laid_off = 0
    result.capped = capped
    for player in range(2):
        shown = result.shown[player]
        shown.cards = shown.runs = shown.sets = 0


@kernel
def total_up(table: Table) -> None:
    """Adds the bonuses to a game that is over, and names its winner."""
    rules, public, game = table.rules, table.public, table.game
    leader = 0 if public.scores[0] > public.scores[1] else 1
    game.hands = public.hands_played
    game.reached_target = game.winner = NOBODY
    game.capped = False
    for player in range(2):
        game.points[player] = game.total[player] = public.scores[player]
    if public.single_hand:
        if public.scores[leader] > 0:
            game.winner = leader
        return

    for player in range(2):
        game.total[player] += rules.box_bonus * public.boxes[player]
    if public.scores[leader] < rules.target:
        game.capped = True
        return
    game.total[leader] += rules.game_bonus
    if public.boxes[1 - leader] == 0:
        if rules.shutout == Shutout.DOUBLE_POINTS:
            game.total[leader] += public.scores[leader]
        elif rules.shutout == Shutout.DOUBLE_BONUS:
            game.total[leader] += rules.game_bonus
    overtaken = rules.winner == Winner.GRAND_TOTAL and game.total[1 - leader] > game.total[leader]
    game.reached_target = leader
    game.winner = 1 - leader if overtaken else leader
