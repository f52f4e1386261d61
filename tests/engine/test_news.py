"""The optional calls `hand_started` and `opponent_moved`."""

from pathlib import Path

import pytest
from support.runs import bot
from support.tables import stack, table

import ginsim
from ginsim import kit
from ginsim.bots.loading import loader
from ginsim.bots.naming import finding
from ginsim.bots.naming.params import bind
from ginsim.bots.seating import seats
from ginsim.bots.strategy import Strategy
from ginsim.engine.decisions import HAND_STARTED, OPPONENT_MOVED
from ginsim.engine.game_loop import UNDECIDED
from ginsim.games.gin.playouts import lay_table, play_world
from ginsim.games.gin.state import Ask
from ginsim.games.registry import engine_of, resolve
from ginsim.kit import rummy

COUNTER = {
    "hand_started": "view.hand_memory[0] = 100",
    "opponent_moved": "view.hand_memory[0] += 1 + view.last_move.card",
    "draw": """
        heard = 100
        for move in view.moves:
            if not move.mine:
                heard += 1 + move.card
        assert view.hand_memory[0] == heard
        return kit.improves(view.hand, view.upcard)
    """,
}

TRACKER = """
from ginsim import kit

class Strategy:
    def hand_started(self, view):
        assert kit.count(view.hand) == 10 and view.pile == [view.first_upcard]
        self.known = set()

    def opponent_moved(self, view):
        move = view.last_move
        if move.action == kit.TAKE:
            self.known.add(move.card)
        elif move.action == kit.DISCARD:
            self.known.discard(view.upcard)

    def draw(self, view):
        assert sorted(self.known) == kit.cards(view.opponent_known)
        return kit.improves(view.hand, view.upcard)

    def discard(self, view):
        assert sorted(self.known) == kit.cards(view.opponent_known)
        return kit.best_discard(view)

    def knock(self, view):
        return True
"""


def listen(engine, player, hear):
    """Adds `hear(view, question)` to a plain player."""
    answer, view = engine.callbacks[player], engine.views[player]
    asked = engine.table.seats[player].policy.questions
    news = HAND_STARTED, OPPONENT_MOVED

    def either(question):
        if question not in news:
            return answer(question)
        hear(view, question)
        return 0

    seats.seat_callback(engine, player, either, [*(q for q in range(7) if asked >> q & 1), *news])


def plain_table(preset, names, **changes):
    game, rules = resolve(preset, changes)
    engine = engine_of(game)(rules, len(names), 1, True)
    for player, name in enumerate(names):
        strategy = Strategy(name, loader.read(finding.bundled(game)[name])[0], type(engine))
        seats.seat(engine, player, strategy, bind(name, strategy.params, {}), False)
    return engine


@pytest.mark.parametrize(
    ("preset", "names", "changes", "actions"),
    [
        ("standard", ["greedy", "simple"], {}, {kit.PASS, kit.TAKE, kit.DRAW, kit.DISCARD}),
        (
            "rum500",
            ["greedy", "random", "random"],
            {"call_rummy": True, "call_penalty": 1, "max_restocks": 1},
            set(range(rummy.PASS + 1)),
        ),
    ],
)
@pytest.mark.slow
def test_each_move_of_another_is_told_once_and_changes_no_play(preset, names, changes, actions):
    engine, deaf = (plain_table(preset, names, **changes) for _ in range(2))
    heard, seen = [], set()

    def hear(view, question):
        heard.append(view.moves if question == HAND_STARTED else view.last_move)
        if question == OPPONENT_MOVED and view.last_move.card == view.upcard != kit.NO_CARD:
            assert view.pile[-1] == view.upcard

    listen(engine, 0, hear)
    for game in range(150):
        heard.clear()
        logs = [next(each.hands_of(game)).tolist() for each in (engine, deaf)]
        assert logs[0] == logs[1]
        moves = engine.views[0].moves
        mine = True if preset == "standard" else 0
        assert heard == [[], *(move for move in moves if move[0] != mine)]
        seen |= {move.action for move in heard[1:]}
    assert seen == actions


def test_the_news_does_not_show_whether_the_opponent_could_knock():
    def heard_with(held):
        def player(view, question):
            return view.drawn if question == Ask.DISCARD else 0

        heard, engine = [], table(player, player, max_turns=4)
        listen(engine, 0, lambda view, _: heard.append((bytes(view._public), view.hand)))
        mine = "2c 4d 6h 8s Tc Qd Ks 3s 5h Jd"
        stack(engine, mine, f"5c 6c 7c 9d 9h 9s Jh Qh Kh {held}", "As", "Kc Kd Qs Qc")
        engine.step()
        return heard

    assert len(heard_with("Ad")) == 5
    assert heard_with("Ad") == heard_with("Js")


def test_a_playout_retells_the_hand_with_cards_that_fit():
    def player(view, question):
        if question == Ask.DRAW:
            return kit.improves(view.hand, view.upcard)
        return kit.best_discard(view) if question == Ask.DISCARD else 1

    def story(view, question):
        return question, view.moves, view.pile, view.turn, view.stock_size, view.opponent_known

    def hear(view, question):
        assert kit.count(view.hand) == 10
        assert view.hand & (view.pile_cards | view.opponent_known) == 0
        told.append(story(view, question))

    real, spare = table(player, player), table(player, player)
    for engine in real, spare:
        for seat in range(2):
            listen(engine, seat, hear)
    for game in range(40):
        told = true = []
        real.start_game(game)
        for _ in range(2 + game % 15):
            real.step(one_move=True)
        public = real.table.public
        if public.hands_played == 0:
            told, seat = [], real.table.seats[public.mover]
            world = kit.sample(real.views[public.mover])
            lay_table(spare.table, public, seat)
            ending = play_world(spare.table, public, seat, world, UNDECIDED, UNDECIDED)
            assert told[: len(true)] == true
            deaf = table(player, player)
            lay_table(deaf.table, public, seat)
            assert play_world(deaf.table, public, seat, world, UNDECIDED, UNDECIDED) == ending


def test_sampling_waits_for_the_opponents_discard():
    engine = table("greedy", "greedy")
    stack(engine, "2c 4d 6h 8s Tc Qd Ks 3s 5h Jd", "5c 6c 7c 9d 9h 9s Jh Qh 2d Kd", "As")
    engine.step(1, one_move=True)
    with pytest.raises(ValueError, match="eleven cards"):
        kit.sample(engine.views[1])
    with pytest.raises(IndexError, match="no move"):
        _ = table().views[0].last_move


@pytest.mark.slow
def test_compiled_bots_and_policies_hear_the_same():
    path = bot("counter.py", **COUNTER)
    strategy = Strategy("counter", loader.read(Path(path).resolve())[0], type(table()))
    rows = []
    for compiled in True, False:
        engine = table("simple")
        seats.seat(engine, 1, strategy, {}, compiled)
        rows.append(engine.play(engine.new_buffers(), range(5)).hands["points"].tolist())
        assert engine.table.seats[1].policy.handed_over == 0
    assert rows[0] == rows[1]

    engine = table("simple", "simple")
    engine.start_game(0)
    for _ in range(9):
        engine.step(one_move=True)
    view = engine.views[engine.table.public.mover]
    playouts = kit.playout_table(view, strategy.module, strategy.module)
    assert len({kit.play_out(playouts, kit.sample(view)).points for _ in range(30)}) > 1


@pytest.mark.slow
def test_a_class_hears_the_news_in_a_run_and_in_advice(cli):
    Path("tracker.py").write_text(TRACKER)
    results = ginsim.match("tracker.py", "simple", games=4, seed=1, report=False)
    assert "Hand 0" in cli("replay", results.path, "--game", 1).output.title()
    options = {"policy": "tracker.py", "samples": 5, "seed": 1}
    assert len(ginsim.advise(results, game=0, hand=0, turn=4, **options)) > 2
    hand, pile = "As 2s 3s 7c 7d 9h Th 4d Kc Qd", "Ks 8c 9c Qc 5h"
    assert len(ginsim.advise(hand, pile=pile, opponent_has="Js 2h", **options)) == 2
    played = cli("play", "tracker.py", "--seed", 1, input="d\nd\n").output
    assert "You have left the game" in played


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hand_started", "opponent_moved"])
def test_an_error_in_the_news_is_the_listeners_fault(name, cli, capfd):
    broken = bot("broken.py", **{name: "return 1 // 0"})
    results = ginsim.match("simple", broken, games=2, seed=1, report=False)
    said = f"broken: {name}() raised ZeroDivisionError"
    assert said in capfd.readouterr().err
    assert said in cli("replay", results.path, "--game", 0, status=1).output
