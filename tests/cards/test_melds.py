from hypothesis import given, settings
from hypothesis import strategies as st
from support import exhaustive

import ginsim
from ginsim import kit
from ginsim.cards import melds

# Few ranks make runs and sets overlap, which is where a solver goes wrong.
CROWDED = st.integers(0, 7).map(
    lambda low: [card for card in exhaustive.PACK if card[0] in exhaustive.RANKS[low : low + 6]]
)
PACKS = st.one_of(CROWDED, st.just(exhaustive.PACK)).flatmap(st.permutations)
quick = settings(max_examples=250, deadline=None, derandomize=True, database=None)


def mask(cards):
    return kit.parse(" ".join(cards))


def test_every_row_of_the_deadwood_table():
    rows = exhaustive.rows("deadwood.tsv")
    assert len(rows) == 4000
    assert [ginsim.deadwood(row["hand"]) for row in rows] == [int(row["deadwood"]) for row in rows]


def test_a_card_is_not_used_twice():
    assert ginsim.deadwood("Jc 9d 8s 6d Js 8h Td 8d 7d Jd") == 16


def test_eleven_cards_are_judged_after_the_best_discard():
    assert ginsim.deadwood("5s 6s 4c 5c 6c 7c 3d 6d 3h 5h 6h") == 10


@quick
@given(PACKS)
def test_melds_are_valid_and_reach_the_least_deadwood(pack):
    hand = pack[:10]
    found = [kit.show(meld).split() for meld in kit.melds(mask(hand))]
    loose = kit.show(kit.loose(mask(hand))).split()
    assert all(map(exhaustive.is_meld, found))
    assert sorted([card for meld in found for card in meld] + loose) == sorted(hand)
    assert exhaustive.value(loose) == kit.deadwood(mask(hand)) == exhaustive.deadwood(hand)


@quick
@given(PACKS, st.integers(1, 11))
def test_best_discards_are_exactly_those_of_a_full_search(pack, allowed):
    hand = pack[:11]
    left = {card: exhaustive.deadwood(set(hand) - {card}) for card in hand[:allowed]}
    least = min(left.values())
    best = mask(card for card in left if left[card] == least)
    assert melds.best_discards(mask(hand), mask(left)) == (least, best)


@quick
@given(PACKS)
def test_the_defence_is_the_joint_best_of_melding_and_laying_off(pack):
    declared = melds.safest_melds(mask(pack[:10]), 0)
    defender = mask(pack[10:20])
    loose = melds.unmelded(defender, melds.best_defence(defender, declared))
    left = kit.points(loose & ~melds.layoffs(loose, declared))
    shown = [kit.show(meld).split() for meld in melds.separate(declared)]
    assert left == exhaustive.defence(pack[10:20], shown)


def test_of_equal_arrangements_the_one_least_open_to_layoff_is_chosen():
    hand = kit.parse("7c 7d 7h 7s 8s 9s Ts Ac 2d 3h")
    assert kit.show(melds.safest_melds(hand, kit.parse("6s")).sets) == "7c 7d 7h 7s"
    hand = kit.parse("5c 5d 5h 4h 6h")
    assert melds.safest_melds(hand, kit.parse("7h")).runs == 0
    assert melds.safest_melds(hand, kit.parse("5s")).sets == 0
