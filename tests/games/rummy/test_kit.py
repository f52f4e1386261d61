"""The Rummy kit against exhaustive search, and its checks of arguments."""

import random

import pytest
from games.rummy import referee
from games.rummy.referee import cards_of, mask_of
from games.rummy.staging import Scene

from ginsim.games.rummy.state import Ask
from ginsim.kit import rummy


def crowded_scenes(count, preset, **rules):
    """Hands and tables from a few ranks around the ace, where melds compete for cards."""
    rng, aces_high = random.Random(count), preset == "rum500"
    for _ in range(count):
        ranks = rng.choice([{11, 12, 13, 1, 2, 3}, {1, 2, 3, 4, 5}, {12, 13, 1, 2, 3, 4, 11}])
        pool, table = {card for card in referee.PACK if referee.rank(card) in ranks}, []
        for _ in range(rng.randrange(3)):
            table.append(rng.choice([m for m in referee.all_melds(aces_high) if m <= pool]))
            pool -= table[-1]
        hand = rng.sample(sorted(pool), rng.randint(2, 9))
        melds = " | ".join(rummy.show(mask_of(meld)) for meld in table)
        held, drawn = rummy.show(mask_of(hand[1:])), rummy.show_card(hand[0])
        scene = Scene(preset, held, "8h", pile="7d", stock=drawn, melds=melds, **rules)
        yield scene.run("stock"), referee.endings(frozenset(hand), frozenset(table), aces_high)


@pytest.mark.parametrize("must_discard", [False, True])
@pytest.mark.parametrize("preset", ["rummy", "rum500"])
def test_plans_match_exhaustive_search(preset, must_discard):
    for scene, endings in crowded_scenes(400, preset, must_discard=must_discard):
        view = scene.view
        most = rummy.playable_points(view, view.hand)
        assert most == max(endings.values()) == endings[cards_of(rummy.loose(view, view.hand))]
        allowed = {left: points for left, points in endings.items() if len(left) >= must_discard}
        out = [points for left, points in allowed.items() if len(left) <= 1]
        assert rummy.can_go_out(view, view.hand) == bool(out)

        while view.hand and (play := rummy.best_play(view)) != rummy.DONE:
            scene.run(f"play {rummy.show(play)}")
        if out:
            assert rummy.count(view.hand) <= 1
        else:
            assert view.player(0).points_down == max(allowed.values())


@pytest.mark.parametrize("preset", ["rummy", "rum500"])
def test_outs_are_the_cards_that_could_go_down(preset):
    for scene, _ in crowded_scenes(25, preset):
        view, expected = scene.view, set()
        hand, table = cards_of(rummy.loose(view, view.hand)), frozenset(map(cards_of, view.melds))
        for card in referee.PACK.difference(hand, *table):
            endings = referee.endings(hand | {card}, table, view.rules.aces_high)
            expected |= {card for left in endings if card not in left}
        assert cards_of(rummy.outs(view, mask_of(hand))) == expected


def test_a_hand_as_large_as_the_pack_is_planned():
    view = Scene("rum500", "9c", "8h").view
    assert rummy.playable_points(view, rummy.DECK) == 4 * (84 + 15)
    holed = rummy.DECK & ~rummy.parse("Kc Kd Qh Qs")
    assert rummy.loose(view, holed) == rummy.parse("Kh Ks")


def test_best_draw_takes_the_most_points_and_no_more_cards_than_that_needs():
    def drawn(hand, pile):
        return rummy.best_draw(Scene("rum500", hand, "8h", pile=pile).view)

    assert drawn("9c 9d 4c 4d", "3s 4h Ks 9h Js") == rummy.parse_card("4h")
    assert drawn("9c 9d", "7d 8d 9h") == rummy.parse_card("9h")
    assert drawn("9c 4d", "3s 9h") == rummy.STOCK


@pytest.mark.parametrize(
    ("preset", "hand", "card"),
    [
        ("rummy", "Kc Kh Qs Ts 7h Ad", "7h"),
        ("rummy", "Ah 9s", "9s"),
        ("rum500", "Ah 9s", "Ah"),
        ("rum500", "Ah Qh 9s", "9s"),
        ("rummy", "Kc Kh Ks 3c 3h", "3c"),
    ],
)
def test_best_discard_keeps_melds_and_then_pairs(preset, hand, card):
    assert rummy.show_card(rummy.best_discard(Scene(preset, hand, "8h").view)) == card


def test_held_points_follow_the_rules_for_aces():
    views = [Scene(preset, "Ah Qs", "8h").view for preset in ("rummy", "rum500")]
    assert [rummy.held_points(view, view.hand) for view in views] == [11, 25]


def test_a_layoff_is_its_meld_with_the_card():
    view = Scene("rummy", "8s 9c", "8h", melds="5s 6s 7s").view
    assert rummy.legal_plays(view) == [rummy.layoff(rummy.parse_card("8s"), view.melds[0])]


def test_calls_check_their_arguments():
    view = Scene("rum500", "9c", "8h", melds="5s 6s 7s").view
    for call in (rummy.playable, rummy.playable_points, rummy.can_go_out, rummy.outs):
        with pytest.raises(ValueError, match="expected a set of cards"):
            call(view, -1)
        with pytest.raises(ValueError, match="on the table"):
            call(view, view.melds[0])
    with pytest.raises(ValueError, match="expected a card"):
        rummy.layoff(view.melds[0], view.upcard)
    with pytest.raises(ValueError, match="a card of the pile"):
        view.pick_up(rummy.parse_card("9c"))
    with pytest.raises(IndexError):
        view.player(2)
    with pytest.raises(IndexError):
        _ = view.last_hand
    assert not rummy.is_legal(view, -1)


def test_cards_may_be_named_to_the_view_and_in_a_play():
    scene = Scene("rum500", "8s 4c 5c", "9h", pile="6c Kd", melds="5s 6s 7s")
    view, read = scene.view, scene.engine.questions[Ask.PLAY].read
    assert rummy.show(view.pick_up("six of clubs")) == "6c Kd"
    assert rummy.show(rummy.playable(view, ["8s", "4c"])) == "8s"
    assert read(None, "5s 6s 7s 8s") == read(None, rummy.cards("5s 6s 7s 8s")) == 15 << 52
    assert read(None, []) == rummy.DONE


def test_a_meld_keeps_its_place():
    scene = Scene("rum500", "4s 2c 3c 4c Ah Qc", "9h", melds="9c 9d 9s | 5s 6s 7s | Jh Qh Kh")
    scene.run("stock, play 2c 3c 4c, play 4s 5s 6s 7s, play Jh Qh Kh Ah")
    shown = list(map(rummy.show, scene.view.melds))
    assert shown == ["9c 9d 9s", "4s 5s 6s 7s", "Ah Jh Qh Kh", "2c 3c 4c"]
