import numba
import pytest
from support.tables import stack, sums, table

from ginsim import kit
from ginsim.games.gin.state import Ask
from ginsim.games.gin.view import View

PROPERTIES = [name for name in dir(View) if isinstance(getattr(View, name), property)]
MINE = "5c 6c 7c 9d 9h 2s Jh Qh 2d Kd"


def everything_in(view):
    """The very bytes that a view can reach."""
    seat = bytearray(view._seat)
    policy = type(view._seat).policy
    seat[policy.offset : policy.offset + policy.size] = b""
    return bytes(view._public), bytes(seat), repr(view)


def test_swapping_hidden_cards_changes_nothing_in_the_view():
    def seen_with(held, buried):
        seen = []

        def player(view, question):
            seen.append(everything_in(view))
            return view.drawn if question == Ask.DISCARD else 0

        def opponent(view, question):
            return view.drawn if question == Ask.DISCARD else 0

        theirs = f"2c 4d 6h 8s Tc Qd Ks 3s 5h {held}"
        engine = table(player, opponent, max_turns=6)
        stack(engine, MINE, theirs, "As", stock=f"Ac Ad Ah 3c 3d 3h {buried}")
        engine.step()
        return [*seen, everything_in(engine.views[0])]

    assert len(seen_with("7d", "4s")) == 7
    assert seen_with("7d", "4s") == seen_with("4s", "7d")


def test_the_view_tells_the_public_story():
    views = []

    def player(view, question):
        views.append(
            {name: getattr(view, name) for name in PROPERTIES if not name.startswith("last_")}
        )
        return view.drawn if question == Ask.DISCARD else 0

    answers = iter([1, kit.parse_card("Ks"), 0, kit.parse_card("3c")])
    engine = table(player, lambda view, question: next(answers), max_turns=4)
    stack(engine, MINE, "2c 4d 6h 8s Tc Qd Ks 3s 5h 7d", "As", stock="Ac 3c 4c")
    engine.step()
    first, last = views[0], views[-2]
    assert (first["opening"], first["turn"], first["stock_size"], first["i_dealt"]) == (
        True,
        1,
        31,
        False,
    )
    assert (last["opening"], last["turn"], last["stock_size"]) == (False, 4, 29)
    assert [kit.show_card(card) for card in last["pile"]] == ["Ks", "Ac", "3c"]
    sets = ("opponent_known", "opponent_discarded", "opponent_declined", "opponent_passed")
    assert [kit.show(last[name]) for name in sets] == ["As", "3c Ks", "Ac", ""]
    assert kit.count(last["unseen"]) == 29 + 9
    assert [(m.mine, m.action, m.card == kit.NO_CARD) for m in last["moves"]] == [
        (True, kit.PASS, False),
        (False, kit.TAKE, False),
        (False, kit.DISCARD, False),
        (True, kit.DRAW, True),
        (True, kit.DISCARD, False),
        (False, kit.DRAW, True),
        (False, kit.DISCARD, False),
    ]
    with pytest.raises(IndexError):
        last["moves"][7]
    with pytest.raises(IndexError):
        table().views[0].last_hand  # noqa: B018


def test_earlier_hands_add_up_to_the_score():
    checked = []

    def player(view, question):
        earlier = view.earlier_hands
        assert sum(hand.points for hand in earlier if hand.i_won) == view.score
        assert sum(hand.points for hand in earlier if not hand.i_won) == view.opponent_score
        if earlier and view.last_hand.outcome == kit.KNOCK and not view.last_hand.i_knocked:
            checked.append(
                kit.deadwood(view.last_hand.opponent_cards) == earlier[-1].knocker_deadwood
            )
        return kit.best_discard(view) if question == Ask.DISCARD else question == Ask.KNOCK

    sums(table(player, "simple"), 2)
    assert checked
    assert all(checked)


def test_writing_to_a_view_cannot_change_the_game():
    def honest(view, question):
        return kit.best_discard(view) if question == Ask.DISCARD else question == Ask.KNOCK

    def vandal(view, question):
        for name in PROPERTIES:
            with pytest.raises(AttributeError):
                setattr(view, name, 0)
        view.pile.clear()
        view.moves.clear()
        view.rules.gin_bonus = view.rules.target = view.rules.knock_limit = 1
        return honest(view, question)

    assert sums(table(vandal, "simple"), 1) == sums(table(honest, "simple"), 1)


def test_compiled_code_cannot_assign_to_a_view():
    def cheat(public, seat):
        View(public, seat).hand = 0

    state = table().table
    with pytest.raises(NotImplementedError, match="hand"):
        numba.njit(cheat)(state.public, state.seats[0])


def test_deals_go_to_seats_whatever_happened_before():
    def dealt(players, rotation):
        engine = table(*players)
        return [
            {row["player"]: row["held"] for row in log[::-1]}
            for log in engine.hands_of(10 + rotation)
        ]

    one, mirrored = dealt(["simple", "random"], 0), dealt(["greedy", "eager"], 1)
    assert min(len(one), len(mirrored)) >= 2
    for ours, theirs in zip(one, mirrored, strict=False):
        assert (ours[0], ours[1]) == (theirs[1], theirs[0])
