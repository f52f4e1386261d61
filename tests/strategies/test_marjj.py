"""MARJJ v5 against its published test vector and win rates."""

import pytest
from support.tables import bundled, stack, sums, table

from ginsim import kit

HELD, DRAWN = "Qc Qd Qs As 3h 5d 8h 8s Ts Js", "Jh"
OTHER = "Ac 2c 4c 6c 7c 9c Kc 2d 7d 9d"
# Each candidate's deadwood, seven times its look-ahead, and its risk.
VECTOR = {
    "Qc": (45, 208, -15),
    "Qd": (45, 208, -15),
    "8h": (47, 173, -4),
    "Jh": (45, 171, -4),
    "8s": (47, 181, -7),
    "Ts": (45, 179, -6),
    "Js": (45, 198, -14),
    "5d": (50, 160, 4),
}


@pytest.fixture
def marjj():
    return bundled("marjj").module


def test_the_test_vector(marjj):
    hand = kit.parse(f"{HELD} {DRAWN}")
    found = {}
    for card in kit.cards(marjj.candidates(hand, hand)):
        kept = hand & ~kit.mask(card)
        future = round(7 * marjj.future(kept, hand, 7))
        found[kit.show_card(card)] = kit.deadwood(kept), future, marjj.risk(card, hand, 0)
    assert found == VECTOR


def test_it_discards_as_the_test_vector_says(marjj):
    engine = stack(table("marjj", "marjj"), HELD, OTHER, DRAWN)
    engine.step(1, one_move=True)
    assert marjj.discard(engine.views[0], marjj.Params()) == kit.parse_card("5d")


@pytest.mark.parametrize(("takes", "seen"), [(1, False), (0, True)])
def test_it_misses_a_first_upcard_that_it_was_never_offered(marjj, takes, seen):
    engine = stack(table("marjj", "marjj"), HELD, OTHER, DRAWN)
    engine.step(takes, one_move=True)
    assert kit.has(marjj.seen(engine.views[1]), kit.parse_card(DRAWN)) == seen


def test_it_knocks_only_in_its_first_three_turns():
    engine = table("marjj", "marjj")
    hands = engine.play(engine.new_buffers(), range(300)).hands
    assert hands["turns"][hands["knocker_deadwood"] > 0].max() == 6


@pytest.mark.parametrize(
    ("first", "second", "published"),
    [("marjj", "simple", 0.769), ("greedy", "marjj", 0.295), ("eager", "marjj", 0.210)],
)
def test_win_rates_match_the_rust_engine(first, second, published):
    counts = sums(table(first, second, rules="eaai", seed=2027), 4000)
    assert counts["players.0.score"] / (2 * counts["games"]) == pytest.approx(published, abs=0.015)
