"""Cards may be given as names and in collections, to the kit, to ginsim and as answers."""

import inspect
import pickle

import numpy as np
import pytest
from support.tables import stack, table

import ginsim
from ginsim import kit
from ginsim.advice.query import Query
from ginsim.cards.sets import Card, Cards
from ginsim.errors import IllegalMoveError
from ginsim.games.gin.state import Ask
from ginsim.jit.kernels import definition_of, kernel
from ginsim.kit import nets, rummy

TEXT = "5c 6c 7c 3d 9d 9h 9s Jh Qh Kh"
OTHER = "4d 5d Kd 4h 6h Th As 2s 3s 4s"
HAND = kit.parse(TEXT)
FORMS = {
    "text": lambda text: text,
    "names": str.split,
    "int": kit.parse,
    "numpy": lambda text: np.int64(kit.parse(text)),
    "list": kit.cards,
    "tuple": lambda text: tuple(kit.cards(text)),
    "set": lambda text: set(text.split()),
    "array": lambda text: np.array(kit.cards(text)),
    "generator": lambda text: (card for card in kit.cards(text)),
}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@each_form
def test_the_kit_takes_a_set_in_any_form(form):
    assert kit.deadwood(form(TEXT)) == kit.deadwood(hand=form(TEXT)) == 3
    assert kit.has(form(TEXT), "nine of hearts")
    assert kit.show(form("7c 5c")) == "5c 7c"
    assert kit.show_card(kit.best_by(form(TEXT), kit.value)) == kit.show_card("D3") == "3d"
    assert kit.random_card(table().views[0], form("7c")) == kit.parse_card("7c")
    assert rummy.layoff("8c", form("5c 6c 7c")) == kit.parse("5c 6c 7c 8c")


@each_form
def test_ginsim_takes_a_set_in_any_form(form):
    assert ginsim.deadwood(form(TEXT)) == 3
    melds = [form(meld) for meld in ("5c 6c 7c", "9d 9h 9s", "Jh Qh Kh")]
    upcard = kit.parse_card("2c")
    assert ginsim.showdown(form(TEXT), form(OTHER), melds, upcard=upcard).points == 18
    query = Query.of(form(TEXT), {"upcard": upcard, "pile": [kit.parse_card("Ks"), "Ac"]})
    assert (kit.parse(query.hand), query.upcard, query.pile) == (HAND, "2c", "Ks Ac")


@pytest.mark.parametrize("cards", [-1, 3.5, None, [13], [HAND], ["As 2s"], [*TEXT.split(), "5c"]])
def test_ginsim_refuses_what_is_no_hand(cards):
    with pytest.raises(ginsim.InputError):
        ginsim.deadwood(cards)


@each_form
def test_a_bot_may_answer_in_any_form(form):
    engine = table()
    seat, read = engine.table.seats[0], engine.questions[Ask.MELDS].read
    for melds in [form("5c 6c 7c"), form("9d 9h 9s")], "5c 6c 7c | 9d 9h 9s":
        seat.declared[:] = 0, 0, 0
        assert read(seat, melds) == 2
        assert list(map(kit.show, seat.declared)) == ["5c 6c 7c", "9d 9h 9s", ""]
    assert engine.questions[Ask.DISCARD].read(seat, "♠A") == kit.parse_card("As")
    with pytest.raises(IllegalMoveError, match="'1s'"):
        engine.questions[Ask.DISCARD].read(seat, "1s")


def test_indexes_run_from_0_to_51():
    cards = kit.cards(kit.DECK)
    assert [kit.index(card) for card in cards] == list(range(52))
    assert [rummy.from_index(index) for index in range(52)] == cards
    assert kit.index("2d") == 14


def test_cards_gives_a_new_list():
    kit.cards(HAND).clear()
    assert len(kit.cards(HAND)) == 10


def test_outs_are_what_their_definition_says():
    random = np.random.default_rng(1)
    for _ in range(300):
        hand = random.choice(kit.cards(kit.DECK), random.integers(16), replace=False)
        others = kit.cards(kit.DECK & ~kit.parse(kit.show(hand)))
        slowly = [c for c in others if kit.makes_meld(hand, c) and kit.improves(hand, c)]
        assert kit.cards(kit.outs(hand, kit.DECK)) == slowly


@pytest.mark.parametrize("module", [kit, rummy, nets])
def test_every_call_has_a_definition_and_can_be_pickled(module):
    calls = {
        name: call
        for name, call in vars(module).items()
        if callable(call) and name[0] != "_" and not isinstance(call, type) and name != "dense"
    }
    for name, call in calls.items():
        definition = definition_of(call)
        assert definition.__name__ == call.__name__ == name
        for parameter, kind in inspect.get_annotations(definition).items():
            if parameter in ("card", "discard", "cards", "hand", "among", "meld", "play"):
                assert kind == (Card if parameter in ("card", "discard") else Cards)
        if inspect.isbuiltin(call):
            assert pickle.loads(pickle.dumps(call)) is call
    assert [definition_of(other) for other in (len, [], kit.View, kernel(stack))] == [None] * 4
