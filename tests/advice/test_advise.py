import json
from pathlib import Path

import pytest
from support.runs import bot

import ginsim
from ginsim import kit
from ginsim.advice.messages import Typed
from ginsim.advice.positions import records_of
from ginsim.advice.typed import read_position
from ginsim.games.gin.rules import GinRules
from ginsim.games.gin.state import Rules

TEN = "As 2s 3s 7c 7d 9h Th 4d Kc Qd"
READY = "As 2s 3s 7c 7d 7h 9h Th Jh 4d Kc"
PILE = "Ks Qd 8c 9c Qc 5h Js"


def advise(*subject, **options):
    return ginsim.advise(*subject, **{"policy": "greedy", "seed": 1} | options)


def all_but(*held):
    return kit.show(kit.DECK & ~kit.parse(" ".join(held)))


@pytest.mark.parametrize("policy", ["greedy", "random"])
def test_the_last_turn_against_known_cards_has_exact_values(policy):
    theirs, stock = "2c 3c 4c 5d 5h 5s 8h Qh 2d 3d", "Ac Ad"
    pile = all_but(READY, theirs, stock)
    frame = advise(READY, pile=pile, opponent_has=theirs, policy=policy).set_index("move")
    # 8h and Qh are laid off, which leaves 5 against my 4 or 10.
    knocks = {"discard Kc, knock": 1, "discard 4d, knock": -30}
    assert frame.points.to_dict() == {f"discard {card}": 0 for card in READY.split()} | knocks
    assert (frame.index[0], frame.vs_best.iloc[-1]) == ("discard Kc, knock", -31)
    assert frame.loc[list(knocks), ["knock", "undercut"]].values.tolist() == [[1, 0], [0, 1]]
    assert frame.points_low.isna().all()


def test_gin_and_big_gin_have_their_values():
    hand, theirs = "As 2s 3s 4s 7c 7d 7h 9h Th Jh Qh", "Kc Kd Ks 2c 2d 2h 5c 6d 8s 9c"
    options = {"pile": "Qd Jc 3h", "opponent_has": theirs}
    assert advise(hand, **options)[["move", "points"]].values.tolist() == [["big gin", 31 + 28]]
    frame = advise(hand, rules="classic", set={"gin_bonus": 40}, **options)
    gins = frame[frame.action == "gin"]
    assert (set(gins.card), set(gins.points), set(gins.gin)) == (
        {"As", "4s", "9h", "Qh"},
        {68},
        {1},
    )


def test_the_last_draw_has_its_exact_odds():
    mine, theirs = "As 2s 3s 7c 7d 7h 9h Th Jh Kc", "Kd Kh Ks 2c 2d 2h 5c 6d 8s 9c"
    pile = all_but(mine, theirs, "4s Qd Jc 8h") + " 8h"
    bot("waits.py", draw="return False", knock="return False")
    frame = advise(mine, pile=pile, opponent_has=theirs, policy="waits.py").set_index("action")
    # The 8h is gin at once. One of the three cards of the stock is gin, and the others a dead hand.
    assert frame.points["take"] == 25 + 28
    assert frame.points_low["draw"] < 53 / 3 < frame.points_high["draw"]
    assert frame.gin_low["draw"] < 1 / 3 < frame.gin_high["draw"]


def test_every_legal_move_is_ranked():
    frame = advise(READY, pile=PILE, taken="Jh", samples=300)
    assert sorted(frame.card[frame.action == "discard"]) == sorted(set(READY.split()) - {"Jh"})
    assert frame[frame.action == "knock"].set_index("card").deadwood.to_dict() == {
        "Kc": 4,
        "4d": 10,
    }
    assert frame.points.is_monotonic_decreasing
    assert list(frame.vs_best) == pytest.approx(list(frame.points - frame.points[0]))
    assert (frame.vs_best_low < frame.vs_best)[1:].all()
    assert set(frame.samples) == {300}


def test_champion_plays_on_by_default():
    (position,) = ginsim.advise(hand=TEN, upcard="8h", samples=10).attrs["positions"]
    assert position["policy"] == position["opponent"] == "champion"


def test_all_moves_share_their_worlds():
    # Either king leaves the same knock, which can score alike only against the same cards.
    frame = advise("As 2s 3s 7c 7d 7h 2h 3h 4h Kd Kc", pile=PILE)
    one, other = frame[frame.action == "knock"].itertuples()
    assert one.points_low < one.points == other.points


def test_the_command_and_python_agree_and_a_seed_repeats(cli):
    typed = ["--hand", "a♠,2S,3s, 7c 7d 9h 10h 4d Kc Qd", "--pile", "Ks 8c", "--upcard", "8♥"]
    options = [*typed, "--score", "40–75", "--policy", "greedy", "--seed", 1]
    (position,) = json.loads(cli("advise", *options, "--json").stdout)["positions"]
    frame = advise(TEN, pile="Ks 8c 8h", score=(40, 75))
    assert [move["points"]["value"] for move in position["moves"]] == list(frame.points)
    assert (position["stock"], position["score"]) == (29, [40, 75])
    assert "Best: take 8h\n" in cli("advise", *options).stdout


@pytest.mark.parametrize(
    ("hand", "pile", "known", "taken", "dealer"),
    [
        (TEN, "8h", "", "", False),
        (TEN, "8h", "", "", True),
        (TEN, "8h", "5c", "", False),
        (TEN, "Ks 8c 9c Qc 5h", "5c 6c", "", False),
        (READY, "", "", "7h", True),
        (READY, "8h", "", "", False),
        (READY, PILE, "5c 6c 4c", "7h", False),
    ],
)
def test_a_typed_position_gets_a_history_that_leads_to_it(hand, pile, known, taken, dealer):
    position = read_position(Typed(hand, "", pile, known, taken, "", (3, 4), dealer), GinRules())
    view = kit.View(*records_of(position, Rules()))
    rebuilt, theirs = [view.first_upcard], 0
    for move in view.moves:
        if move.action == kit.DISCARD:
            rebuilt.append(move.card)
        elif move.action == kit.TAKE:
            assert rebuilt.pop() == move.card
            theirs |= 0 if move.mine else 1 << move.card
    assert rebuilt == view.pile == [kit.parse_card(card) for card in pile.split()]
    assert theirs == view.opponent_known == kit.parse(known)
    assert view.legal_discards == kit.parse(hand) & ~kit.parse(taken)
    assert view.stock_size == kit.count(view.unseen) - 10 + kit.count(theirs)
    assert view.opening == (hand == TEN and pile == "8h" and not known)
    assert view.i_dealt == dealer or view.turn > 1


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--hand", "As 2s", "--upcard", "8h"], "has 2"),
        (["--hand", TEN], "Give --upcard"),
        (["--hand", TEN, "--upcard", "As"], "As can't be in both the hand and the pile"),
        (["--hand", TEN, "--upcard", "8h", "--pile", "8h 8c"], "from the bottom up"),
        (["--hand", TEN, "--pile", all_but(TEN)], "No hand gets this far"),
        (["--hand", TEN, "--upcard", "8h", "--opponent-has", all_but(TEN, "8h")], "holds ten"),
        (["--hand", TEN, "--upcard", "8h", "--score", "100-3"], "the game is over"),
        (["--hand", TEN, "--upcard", "8h", "--score", "lots"], "as in 40-75"),
        (["--hand", TEN, "--upcard", "8h", "--taken", "As"], "one of eleven"),
        (["--hand", TEN, "--upcard", "8h", "--samples", "1000001"], "1000000"),
        (["--hand", TEN, "--upcard", "8h", "--rules", "rummy"], "gin rummy only"),
        (["--hand", TEN, "--upcard", "8h", "--turn", "3"], "needs a results folder"),
        (["--hand", "As 2s 3s 4s 7c 7d 7h 9h Th Jh", "--pile", PILE], "already gone gin"),
        (
            ["--hand", "As 2s 3s 4s 7c 7d 7h 9h Th Jh 2d", "--taken", "2d", "--pile", PILE],
            "gone gin",
        ),
        (["--hand", f"{TEN} 8h", "--rules", "oklahoma"], "depend on the first upcard"),
        (["--hand", TEN, "--upcard", "8h", "--first-upcard", "As"], "opening offer"),
        (["results/nowhere"], "--game N --hand K --turn T"),
        ([], "Give your cards"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(cli, arguments, reason):
    assert reason in cli("advise", *arguments, "--debug", status=2).stderr


def test_a_recorded_turn_is_the_one_that_was_played(cli):
    mine = bot("mine.py", "open('loaded', 'w').close()")
    results = ginsim.match(mine, "greedy", games=4, seed=1, jobs=1, out="run")
    hand = results.hands.query("game == 3 and hand > 0 and outcome == 'knock'").iloc[0]
    where = {"game": 3, "hand": int(hand.hand), "turn": int(hand.turns)}
    frame = advise(results, **where)
    played = frame[frame.played]
    assert list(played.decision) == ["draw", "discard"]
    assert set(played.player) == {["mine", "greedy"][int(hand.knocker)]}
    assert (played.action.iloc[1], played.deadwood.iloc[1]) == ("knock", hand.knocker_deadwood)

    options = [f"--{key}={value}" for key, value in where.items()] + ["--policy=greedy"]
    assert "has turns 1 to" in cli("advise", "run", *options, "--turn=999", status=2).stderr
    for file in (mine, "loaded"):
        Path(file).unlink()
    assert "--use-saved-sources" in cli("advise", "run", *options, status=2).stderr
    assert not Path("loaded").exists()


def test_a_policy_may_be_a_class_and_its_fault_is_named():
    class Strategy:
        def draw(self, view):
            return False

        def discard(self, view):
            return view.upcard

        def knock(self, view):
            return True

    with pytest.raises(ginsim.RunError, match=r"Strategy: discard\(\) returned .* not in its hand"):
        advise(TEN, upcard="8h", policy=Strategy)
