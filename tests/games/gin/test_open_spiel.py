"""Hands that ginsim played are replayed, move by move, in OpenSpiel."""

from collections import Counter

import pyspiel
import pytest
from support.tables import table

from ginsim import kit
from ginsim.cards.melds import Melds, separate
from ginsim.games.gin.rules import Outcome
from ginsim.games.gin.state import Action

pytestmark = pytest.mark.slow

GAME = pyspiel.load_game("gin_rummy")
UTILS = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
UPCARD, STOCK, PASS, KNOCK, MELD = 52, 53, 54, 55, 56


def their_card(card):
    return "scdh".index(kit.show_card(card)[1]) * 13 + kit.rank(card) - 1


def meld_actions(shown):
    for meld in separate(Melds(shown.runs, shown.sets)):
        cards = [their_card(card) for card in kit.cards(meld)]
        while cards:  # Its runs have at most five cards.
            size = len(cards) if len(cards) <= 5 else 3
            yield MELD + UTILS.meld_to_int(cards[:size])
            cards = cards[size:]


def apply(state, *actions):
    for action in actions:
        assert action in state.legal_actions(), (str(state), action)
        state.apply_action(action)


def misjudges(held, discard):
    """OpenSpiel sometimes puts eleven cards over the limit, when it finds ten of them within it."""
    eleven = [their_card(card) for card in kit.cards(held)]
    ten = [card for card in eleven if card != discard]
    return UTILS.min_deadwood(ten) <= 10 < UTILS.min_deadwood(eleven)


def replay(engine, log):
    """OpenSpiel's points for the non-dealer, who is its player 0; None if it forbids the knock."""
    public, pack = engine.table.public, engine.table.pack
    result = public.result
    state = GAME.new_initial_state()
    for player in (1 - result.dealer, result.dealer):
        start = 32 + 10 * ((player + engine.table.watch.rotation) % 2)
        apply(state, *map(their_card, pack[start : start + 10]))
    apply(state, their_card(pack[31]))

    moves = [
        move for move in log if move["action"] != Action.KNOCK and move["action"] != Action.PLAY_ON
    ]
    for move in moves:
        assert state.current_player() == (move["player"] == result.dealer)
        card = their_card(move["card"])
        if move["action"] == Action.DISCARD:
            if move is moves[-1] and result.knocker >= 0:
                if misjudges(move["held"], card):
                    return None
                apply(state, KNOCK)
            apply(state, card)
        else:
            codes = {Action.PASS: [PASS], Action.TAKE: [UPCARD], Action.DRAW: [STOCK, card]}
            apply(state, *codes[move["action"]])

    if result.knocker < 0:
        apply(state, PASS)  # It offers the last discard to knock with.
    else:
        apply(state, *meld_actions(result.shown[result.knocker]), PASS)
        laid_off = set(map(their_card, kit.cards(result.laid_off)))
        while fitting := laid_off & set(state.legal_actions()):
            apply(state, min(fitting))
            laid_off.remove(min(fitting))
        assert not laid_off
        if result.outcome != Outcome.GIN:
            apply(state, PASS)
        apply(state, *meld_actions(result.shown[1 - result.knocker]), PASS)
    assert state.is_terminal()
    return state.returns()[0]


@pytest.mark.parametrize(
    "players", [("simple", "simple"), ("greedy", "eager"), ("patient", "simple")]
)
def test_hands_score_the_same(players):
    # OpenSpiel has no big gin, and scores a tie as nothing.
    engine = table(*players, big_gin=False, undercut_on_tie=False, seed=11)
    outcomes = Counter()
    for game in range(140):
        for log in engine.hands_of(game):
            result = engine.table.public.result
            sign = -1 if result.winner == result.dealer else 1
            theirs = replay(engine, log)
            assert theirs in (sign * result.points, None)
            outcomes[None if theirs is None else Outcome(result.outcome)] += 1
    assert outcomes.total() > 1000
    assert outcomes[None] < outcomes.total() / 200
    assert min(outcomes[o] for o in (Outcome.KNOCK, Outcome.GIN, Outcome.UNDERCUT)) > 20
