import pytest
from support import exhaustive

from ginsim import kit
from ginsim.jit.kernels import jitable

HAND = kit.parse("As 2s 3s 7c 7d 9h Th Kc Kd 4d")


def test_cards_have_their_rank_suit_and_value():
    for text in exhaustive.PACK:
        card = kit.parse_card(text)
        assert exhaustive.RANKS[kit.rank(card) - 1] + exhaustive.SUITS[kit.suit(card)] == text
        assert kit.card(kit.rank(card), kit.suit(card)) == card
        assert kit.value(card) == kit.points(kit.mask(card)) == exhaustive.value([text])
        assert kit.of_rank(kit.rank(card)) & kit.of_suit(kit.suit(card)) == kit.mask(card)


@pytest.mark.parametrize(
    ("card", "near"),
    [("Ac", "Ad Ah As 2c 3c"), ("Kd", "Jd Qd Kc Kh Ks"), ("7s", "5s 6s 7c 7d 7h 8s 9s")],
)
def test_neighbours_stay_within_their_suit(card, near):
    assert kit.show(kit.neighbours(kit.parse_card(card))) == near


def test_outs_are_the_cards_that_meld_and_help():
    assert kit.show(kit.outs(HAND, kit.DECK)) == "4s 7h 7s 8h Jh Kh Ks"
    assert kit.deadwood_with(HAND, kit.parse_card("Kh")) == 27
    assert kit.deadwood_after(HAND, kit.parse_card("2s")) == 61


def test_a_card_can_make_a_meld_and_gain_nothing():
    hand = kit.parse("5c 6c 7c 5d 6d 7d Ac Ad 2h 2s")
    card = kit.parse_card("7h")
    assert kit.makes_meld(hand, card)
    assert not kit.improves(hand, card)


def test_arrangements_lists_each_best_one():
    found = {
        (kit.show(a.runs), kit.show(a.sets)) for a in kit.arrangements(kit.parse("5c 5d 5h 4h 6h"))
    }
    assert found == {("4h 5h 6h", ""), ("", "5c 5d 5h")}


def test_calls_give_the_same_compiled_and_plain():
    from numba import njit

    @jitable
    def cost(card, weight):
        return weight * kit.value(card), kit.suit(card)

    def everything(hand):
        cards = kit.cards(hand)
        twice = sum([card for card in cards]) + sum([card for card in cards])  # noqa: C416
        text = kit.show(hand & kit.parse("7c 7d 8s")) + kit.show_card(kit.parse_card("10♥"))
        return twice, kit.best_by(hand, cost, -1), text, kit.nth(hand, 2), kit.melds(hand)

    assert njit(everything)(HAND) == everything(HAND)
    assert everything(HAND)[1:3] == (kit.parse_card("Kc"), "7c 7dTh")


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: kit.value(3.7), TypeError),
        (lambda: kit.value(True), TypeError),
        (lambda: kit.value([3]), TypeError),
        (lambda: kit.count([True, False]), TypeError),
        (lambda: kit.count([HAND]), ValueError),
        (lambda: kit.value("As 2s"), ValueError),
        (lambda: kit.from_index(52), ValueError),
        (lambda: kit.outs(kit.of_suit(0) | kit.of_rank(5), kit.DECK), ValueError),
        (lambda: kit.value(HAND), ValueError),
        (lambda: kit.value(13), ValueError),
        (lambda: kit.deadwood(~HAND), ValueError),
        (lambda: kit.deadwood(kit.DECK), ValueError),
        (lambda: kit.improves(HAND, kit.NO_CARD), ValueError),
        (lambda: kit.improves(HAND, kit.first(HAND)), ValueError),
        (lambda: kit.deadwood_after(HAND, kit.parse_card("Qs")), ValueError),
        (lambda: kit.first(0), IndexError),
        (lambda: kit.card(0, 0), ValueError),
    ],
)
def test_calls_check_their_arguments(call, error):
    with pytest.raises(error):
        call()
