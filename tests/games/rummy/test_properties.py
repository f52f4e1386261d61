"""What holds in every hand, at every table size and under every option."""

import random

import pytest
from games.rummy import referee
from games.rummy.referee import Referee, cards_of, mask_of
from games.rummy.staging import new_engine, seat_bots
from hypothesis import given, settings
from hypothesis import strategies as st

from ginsim.bots.seating.seats import seat_callback
from ginsim.games.rummy.rules import RUMMY
from ginsim.games.rummy.state import Ask
from ginsim.kit import rummy

BOTS = ("random", "greedy", "tactician")
SWITCHES = ("aces_high", "deep_pick_ups", "must_discard", "going_rummy", "score_melds")
RULES = st.fixed_dictionaries(
    {
        **dict.fromkeys((*SWITCHES, "reshuffle", "call_rummy"), st.booleans()),
        "two_player_deal": st.sampled_from([3, 7, 10, 13, 15]),
        "melds_per_turn": st.sampled_from(["unlimited", 1]),
        "max_restocks": st.sampled_from([0, 1, 3]),
        "call_penalty": st.sampled_from([0, 2, 10]),
        "seat_order": st.sampled_from(["as_named", "shuffled"]),
        "max_turns": st.sampled_from([200, 200, 9]),
    }
)
SEEDS = st.integers(0, 1 << 32)


def examples(count):
    return settings(max_examples=count, deadline=None, derandomize=True, database=None)


def refereed_hands(engine):
    """Plays a game, and checks each hand against the referee."""
    table, players = engine.table, range(engine.players)
    public, totals = table.public, [0] * engine.players
    table.logging = True
    engine.start_game(0)
    circle = public.circle[: engine.players]
    assert (circle if engine.rules.seat_order == "as_named" else sorted(circle)) == list(players)
    assert circle[0] == 0
    while not table.game_over:
        engine.step(one_move=True)
        hands = [view.hand for view in engine.views]
        judge = Referee(engine.rules, hands, public.upcard, public.dealer, circle)
        engine.step()
        for move in engine.log():
            judge.follow(move, str(engine.actions(move["action"])))
        result, view = public.result, engine.views[0]
        outcome, scores = judge.verdict()
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        assert (list(RUMMY.outcomes)[result.outcome], view.last_hand.scores) == (
            outcome,
            [scores[p] for p in circle],
        )
        assert result.winner == (
            scores.index(max(scores)) if scores.count(max(scores)) == 1 else -1
        )
        assert (result.turns, result.deepest_pick_up) == (judge.turn, judge.deepest)
        for name in ("melds", "layoffs", "calls", "pick_ups", "cards_picked_up", "restocks"):
            assert getattr(result, name) == judge.counts[name]
        assert (set(map(cards_of, view.melds)), view.pile) == (judge.table, judge.pile)
        assert set(table.pack[: view.stock_size]) == judge.stock
        assert [cards_of(each.hand) for each in engine.views] == judge.hands
        assert [view.player(p).hand_size for p in players] == [len(judge.hands[p]) for p in circle]
        assert [view.player(p).score for p in players] == [totals[p] for p in circle]
        yield outcome


@pytest.mark.parametrize("players", range(2, 7))
@examples(40)
@given(rules=RULES, seed=SEEDS, data=st.data())
def test_bundled_bots_play_legal_hands_that_the_referee_scores_alike(players, rules, seed, data):
    bots = data.draw(st.lists(st.sampled_from(BOTS), min_size=players, max_size=players))
    engine = seat_bots(new_engine("rummy", players, seed, max_hands=4, **rules), bots)
    assert 1 <= len(list(refereed_hands(engine))) <= 4


def allowed_plays(engine, view):
    """What the referee allows the player, by exhaustive search."""
    rules, hand, table = engine.rules, cards_of(view.hand), frozenset(map(cards_of, view.melds))
    calling, limited = view.mover != 0, rules.melds_per_turn == "1"
    melds = engine.table.public.turn_melds
    if view.to_place != rummy.NO_CARD:
        hand = (
            frozenset({view.to_place}) if calling else hand | cards_of(view.pick_up(view.to_place))
        )
    for own, meld, after in referee.options(hand, table, rules.aces_high):
        if view.to_place not in {*own, rummy.NO_CARD}:
            continue
        over = limited and melds + (own == meld) > 1
        if calling or (
            (own != hand or not rules.must_discard)
            and (not over or (view.may_go_rummy and referee.can_go_out(hand - own, after, rules)))
        ):
            yield mask_of(meld)


def allowed_takes(engine, view):
    rules, table = engine.rules, frozenset(map(cards_of, view.melds))
    yield from view.pile[-1:]
    for depth, card in enumerate(view.pile if rules.deep_pick_ups else []):
        hand = cards_of(view.hand).union(view.pile[depth:])
        for own, _, _ in referee.options(hand, table, rules.aces_high):
            if card in own and (own != hand or not rules.must_discard):
                yield card


def seat_wanderers(engine, seed, inspect):
    """Seats players that make any legal move, holding back included, and inspect each view."""
    choose = random.Random(seed).choice

    def answer(question):
        view = engine.views[engine.table.watch.asked]
        inspect(view, question)
        if question == Ask.DRAW:
            return choose([rummy.STOCK, rummy.best_draw(view), *rummy.cards(view.legal_takes)[:1]])
        if question == Ask.DISCARD:
            return choose([rummy.best_discard(view), *rummy.cards(view.legal_discards)[:1]])
        if question == Ask.CALL:
            return choose([0, 1])
        return choose(rummy.legal_plays(view) + [rummy.DONE] * rummy.is_legal(view, rummy.DONE))

    for player in range(engine.players):
        seat_callback(engine, player, answer, set(Ask) - {Ask.HAND_ENDED})


@examples(50)
@given(rules=RULES, seed=SEEDS, players=st.integers(2, 6))
def test_the_engine_allows_all_that_the_referee_does_and_no_more(rules, seed, players):
    engine = new_engine("rummy", players, seed, single_hand=True, **rules | {"call_penalty": 1})

    def inspect(view, question):
        if question == Ask.DRAW:
            assert view.legal_takes == mask_of(set(allowed_takes(engine, view)))
        elif question in (Ask.PLAY, Ask.PLACE):
            assert sorted(rummy.legal_plays(view)) == sorted(allowed_plays(engine, view))
            assert rummy.is_legal(view, rummy.best_play(view))

    seat_wanderers(engine, seed, inspect)
    assert len(list(refereed_hands(engine))) == 1


def everything_in(view):
    names = [name for name in dir(rummy.View) if isinstance(getattr(rummy.View, name), property)]
    seen = {name: getattr(view, name) for name in names if not name.startswith("last_")}
    seen |= {name: bytes(seen[name]) for name in ("rules", "hand_memory", "game_memory")}
    return seen, repr(view), [view.player(player) for player in range(view.players)]


@examples(25)
@given(rules=RULES, seed=SEEDS, players=st.integers(2, 6))
def test_no_hidden_card_reaches_a_view(rules, seed, players):
    engine = new_engine("rummy", players, seed, single_hand=True, **rules)
    table = engine.table

    def inspect(view, question):
        others = [seat for seat in table.seats[:players] if seat.hand != view.hand]
        stock = table.pack[: view.stock_size]
        hidden = sum(seat.hand for seat in others) + mask_of(stock)
        assert view.unseen == hidden & ~sum(view.player(p).known for p in range(1, players))
        draws = [move for move in view.moves if move.action in (rummy.DRAW, rummy.PENALTY)]
        assert {(move.card, move.cards) for move in draws} <= {(rummy.NO_CARD, 0)}
        before = everything_in(view)
        for seat in others:
            if stock and (cards := rummy.cards(seat.hand & view.unseen)):
                swapped = 1 << cards[0] | 1 << stock[0]
                seat.hand, table.pack[0] = seat.hand ^ swapped, cards[0]
                assert everything_in(view) == before
                seat.hand, table.pack[0] = seat.hand ^ swapped, stock[0]

    seat_wanderers(engine, seed, inspect)
    assert len(list(refereed_hands(engine))) == 1


@pytest.mark.parametrize("preset", RUMMY.presets)
def test_writing_to_a_view_changes_nothing(preset):
    def vandalise(view, question):
        view.rules.max_turns = view.rules.target = view.rules.call_penalty = 1
        view.pile.clear()
        view.melds.clear()
        with pytest.raises(AttributeError):
            view.hand = 0

    logs = []
    for inspect in (vandalise, lambda view, question: None):
        engine = new_engine(preset, max_hands=2)
        seat_wanderers(engine, 1, inspect)
        logs.append([log.tolist() for log in engine.hands_of(0)])
    assert logs[0] == logs[1]
