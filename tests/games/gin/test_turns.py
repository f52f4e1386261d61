import ctypes

import pytest
from support.tables import stack, sums, table

from ginsim import kit
from ginsim.bots.seating.seats import seat_callback
from ginsim.errors import IllegalMoveError
from ginsim.games.gin.rules import Outcome
from ginsim.games.gin.state import Action, Ask

NEAR = "5c 6c 7c 9d 9h 9s Jh Qh 2d Kd"
POOR = "2c 4d 6h 8s Tc Qd Ks 3s 5h 7d"


def scripted(*answers):
    """Gives these answers in turn, a card as its text."""
    rest = iter(answers)
    return lambda view, question: kit.parse_card(a) if isinstance(a := next(rest), str) else a


def played(engine):
    engine.step()
    moves = [(row["player"], Action(row["action"]).name) for row in engine.log()]
    return moves, engine.table.public.result


def drifting(take):
    """Takes every upcard or none, and throws its first card, so that it never gets to knock."""
    return lambda view, question: {Ask.DRAW: take, Ask.KNOCK: 0}.get(
        question, kit.first(view.legal_discards) if take else view.drawn
    )


def test_the_non_dealer_has_the_first_offer():
    moves, result = played(stack(table(scripted(1, "Kd", 1), scripted()), NEAR, POOR, "Kh"))
    assert moves == [(0, "TAKE"), (0, "DISCARD"), (0, "KNOCK")]
    assert (result.outcome, result.knocker, result.dealer, result.turns) == (Outcome.KNOCK, 0, 1, 1)


def test_the_dealer_has_the_second_offer():
    moves, _ = played(stack(table(scripted(0), scripted(1, "Kd", 1)), POOR, NEAR, "Kh"))
    assert moves == [(0, "PASS"), (1, "TAKE"), (1, "DISCARD"), (1, "KNOCK")]


def test_after_two_passes_the_non_dealer_must_draw_from_the_stock():
    engine = stack(table(scripted(0, "Kd", 1), scripted(0)), NEAR, POOR, "As", stock="Kh")
    moves, result = played(engine)
    assert moves == [(0, "PASS"), (1, "PASS"), (0, "DRAW"), (0, "DISCARD"), (0, "KNOCK")]
    assert result.turns == 1


def test_gin_and_big_gin_are_declared_without_asking():
    ready = "5c 6c 7c 8c 9d 9h 9s Jh Qh Kd"
    _, result = played(stack(table(scripted(1, "Kd"), scripted()), ready, POOR, "Kh"))
    assert (result.outcome, result.points) == (Outcome.GIN, 25 + 65)
    ready = "5c 6c 7c 8c 9d 9h 9s Jh Qh Th"
    _, result = played(stack(table(scripted(1), scripted()), ready, POOR, "Kh"))
    assert (result.outcome, result.points) == (Outcome.BIG_GIN, 31 + 65)
    _, result = played(
        stack(table(scripted(1, "8c"), scripted(), big_gin=False), ready, POOR, "Kh")
    )
    assert result.outcome == Outcome.GIN


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ((1, "Kh"), "Kh, which it had just taken"),
        ((1, "2c"), "2c, which is not in its hand"),
        ((1, 13), "13, which is not a card"),
        ((1, -1), "-1, which is not a card"),
        ((1, 64 + 4), "68, which is not a card"),
        ((2,), "2, which is not True or False"),
        ((1, "Kd", 7), "7, which is not True or False"),
    ],
)
def test_an_illegal_move_is_refused(answers, cause):
    engine = stack(table(scripted(*answers), scripted()), NEAR, POOR, "Kh")
    with pytest.raises(IllegalMoveError):
        played(engine)
    assert engine.table.watch.asked == 0
    assert cause in engine.explain_refusal()


@pytest.mark.parametrize(
    ("melds", "cause"),
    [
        ("5c 6c 7c | 9d 9h 9s | Qh Kh Ah", "neither a run nor a set"),
        ("5c 6c 7c | 9d 9h 9s | 5c 6c 7c", "used in two melds"),
        ("5c 6c 7c 8c", "8c is not in the hand"),
        ("5c 6c 7c | 9d 9h 9s", "over the limit"),
    ],
)
def test_a_refused_knock_changes_nothing(melds, cause):
    engine = stack(table(None, scripted()), "5c 6c 7c 9d 9h 9s Jh Qh Ah Kd", POOR, "Kh")
    answers, seen = scripted(1, "Kd", 1), []

    def state():
        hands = [seat.hand for seat in engine.table.seats]
        return bytes(engine.table.public), hands, engine.table.log_size

    def answer(question):
        if question != Ask.MELDS:
            return answers(None, question)
        seen.append(state())
        declared = [kit.parse(meld) for meld in melds.split("|")]
        engine.table.seats[0].declared[: len(declared)] = declared
        return len(declared)

    seat_callback(engine, 0, answer, [Ask.DRAW, Ask.DISCARD, Ask.KNOCK, Ask.MELDS])
    with pytest.raises(IllegalMoveError):
        played(engine)
    assert cause in engine.explain_refusal()
    assert seen == [state()]


def test_a_hand_is_dead_when_a_turn_ends_with_two_in_the_stock():
    engine = stack(table(drifting(0), drifting(0)), NEAR, POOR, "As")
    _, result = played(engine)
    public = engine.table.public
    assert (result.outcome, result.capped, result.turns) == (Outcome.DEAD, False, 29)
    assert (public.stock_size, public.dealer, list(public.scores)) == (2, 1, [0, 0])


def test_endless_hands_and_games_stop_at_their_caps():
    counts = sums(table(drifting(1), drifting(1), max_turns=40, max_hands=3, knock_limit=0), 5)
    assert counts["capped_hands"] == counts["outcomes.dead"] == 30
    assert counts["turns"] == 30 * 40
    assert counts["capped_games"] == counts["draws"] == 10
    assert counts["players.0.score"] == 10


def test_the_longest_hand_fits_its_records():
    engine = stack(
        table(drifting(1), drifting(1), max_turns=1000, knock_limit=100), NEAR, POOR, "As"
    )
    _, result = played(engine)
    assert (result.turns, result.capped) == (1000, True)
    assert engine.table.log_size == 3000
    assert engine.log().tobytes() in engine.snapshot()
    assert ctypes.sizeof(engine.table) < 2 << 20


@pytest.mark.parametrize("rules", ["standard", "straight", "oklahoma"])
def test_all_52_cards_are_accounted_for_at_every_decision(rules):
    decisions = []

    def watchful(view, question):
        state, public = engine.table, engine.table.public
        places = [*state.pack[: public.stock_size], *view.pile]
        places += [card for seat in state.seats for card in kit.cards(seat.hand)]
        assert sorted(places) == list(kit.cards(kit.DECK))
        assert view.pile_cards == sum(1 << card for card in view.pile)
        assert view.upcard == [kit.NO_CARD, *view.pile][-1]
        assert kit.count(view.hand) == 10 + (question == Ask.DISCARD)
        decisions.append(question)
        if question == Ask.DISCARD:
            return kit.best_discard(view)
        return view.random_below(2)

    engine = table(watchful, watchful, rules=rules, single_hand=True)
    sums(engine, 40)
    assert len(decisions) > 2000
