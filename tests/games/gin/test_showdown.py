import pytest
from support import exhaustive

import ginsim

ROWS = exhaustive.rows("settlements.tsv")
KNOCKER, MELDS = "5c 6c 7c 3d 9d 9h Jh Qh Kh 9s", "5c 6c 7c | 9d 9h 9s | Jh Qh Kh"
TIED = "As 2s 3s 4d 4h 4s Qc Qd Qs 3c"


@pytest.mark.parametrize("row", ROWS, ids=[row["name"] for row in ROWS])
def test_every_row_of_the_settlement_table(row):
    found = ginsim.showdown(row["knocker_cards"], row["defender_cards"], row["knocker_melds"])
    fields = ("outcome", "knocker_deadwood", "defender_deadwood", "points", "winner")
    assert [str(getattr(found, field)) for field in fields] == [row[field] for field in fields]
    cards = [card for meld in found.defender_melds for card in meld]
    assert sorted(cards + found.layoffs + found.defender_loose) == sorted(
        row["defender_cards"].split()
    )


def test_a_tie_is_an_undercut_or_a_knock_for_nothing():
    on, off = (ginsim.showdown(KNOCKER, TIED, set={"undercut_on_tie": v}) for v in (True, False))
    assert (on.outcome, on.points, on.winner) == ("undercut", 25, "defender")
    assert (off.outcome, off.points, off.winner) == ("knock", 0, "knocker")


def test_after_melding_keeps_the_defenders_own_melds():
    # Alone, the set of eights is best. The run 6d 7d 8d frees 8c and 9c for the knocker's clubs.
    knocker, defender = "5c 6c 7c Ad Ah As Jh Qh Kh 3d", "8c 8d 8h 9c 6d 7d 2d 4h Kd Ks"
    assert ginsim.showdown(knocker, defender).defender_deadwood == 8 + 26
    assert ginsim.showdown(knocker, defender, rules="eaai").defender_deadwood == 9 + 13 + 26


def test_oklahoma_takes_its_limit_and_doubling_from_the_upcard():
    defender = "2d 4d Kd 3h 4h 6h As 2s 3s 4s"
    assert ginsim.showdown(KNOCKER, defender, rules="oklahoma", upcard="8d").points == 18
    assert ginsim.showdown(KNOCKER, defender, rules="oklahoma", upcard="8s").points == 36
    for upcard, limit in (("2c", 2), ("Ac", 0)):
        with pytest.raises(ginsim.InputError, match=f"over the limit of {limit}"):
            ginsim.showdown(KNOCKER, defender, rules="oklahoma", upcard=upcard)
    with pytest.raises(ginsim.InputError, match="--upcard"):
        ginsim.showdown(KNOCKER, defender, rules="oklahoma")


def test_eleven_melded_cards_are_plain_gin_without_big_gin():
    hand = "5c 6c 7c 8c 9d 9h 9s Jh Qh Kh Th"
    assert ginsim.showdown(hand, TIED).points == 31 + 3
    found = ginsim.showdown(hand, TIED, rules="classic")
    assert (found.outcome, found.points, found.discard is None) == ("gin", 20 + 3, False)


@pytest.mark.parametrize(
    ("knocker", "defender", "melds", "message"),
    [
        ("Jc 9d 8s 6d Js 8h Td 8d 7d Jd", TIED, "Jc Jd Js | 9d Td Jd", "Jd is used in two"),
        ("5c 6c 7c 9d 9h 9s Qh Kh Ah 2d", TIED, "5c 6c 7c | Qh Kh Ah", "neither a run nor a set"),
        (KNOCKER, TIED, "5c 6c 7c 8c", "8c is not in the hand"),
        (KNOCKER, TIED, MELDS.replace("|", ""), "Put | between"),
        (KNOCKER, TIED, "5c 6c 7c", "over the limit of 10"),
        (KNOCKER, TIED.replace("3c", "5c"), None, "Both hands hold 5c"),
        (KNOCKER, TIED + " 2c", None, "has 11"),
        ("As 2s", TIED, None, "has 2"),
    ],
)
def test_an_impossible_showdown_is_refused(knocker, defender, melds, message):
    with pytest.raises(ginsim.InputError) as refusal:
        ginsim.showdown(knocker, defender, melds)
    assert message in str(refusal.value)
