import os
import re
import subprocess
from pathlib import Path

import pytest
from support.runs import GINSIM
from support.tables import stack, table

from ginsim import InputError, kit
from ginsim.interactive import replies

PROMPT = re.compile(r"(\[[ty]/[pdn]\]|which card\?|next hand\.) $")


def sensible(screen):
    """What a fair player types, going by the screen alone."""
    prompt = screen.splitlines()[-1]
    hand = kit.parse(re.findall(r"^  (.*)   Deadwood", screen, re.M)[-1])
    if prompt.startswith("Take"):
        return "take" if kit.improves(hand, kit.parse_card(prompt.split()[1])) else "No"
    if prompt.startswith("Discard"):
        drew = re.findall(r"^You (take|draw) (..)", screen, re.M)[-1]
        legal = hand & ~kit.parse(drew[1] if drew[0] == "take" else "")
        return kit.show_card(kit.first(kit.best_discards(hand, legal))).upper()
    return "y"


def play(player, *arguments):
    """Everything on the screen after a game through real pipes."""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    environment = os.environ | {"PYTHONIOENCODING": "utf-8", "COLUMNS": "100"}
    with subprocess.Popen([*GINSIM, "play", *arguments], env=environment, **options) as game:
        screen = ""
        while character := game.stdout.read(1):
            screen += character
            if PROMPT.search(screen[-20:]):
                print(player(screen), file=game.stdin, flush=True)
    assert game.returncode == 0
    return screen


def test_a_whole_game_adds_up_and_mistakes_cost_nothing():
    arguments = "simple", "--seed", "4", "--policy", "greedy"
    screen = play(sensible, *arguments)
    scored = re.findall(r": (you score|simple scores) (\d+)\.", screen)
    won = [[int(n) for who, n in scored if who.startswith(name)] for name in ("you", "simple")]
    totals = [sum(hands) + 25 * len(hands) + 100 * (sum(hands) >= 100) for hands in won]
    assert all(won)
    assert re.search(rf"Game bonus +100\s+Total +{totals[0]} +{totals[1]}\s", screen)
    assert screen.endswith("You win the game.\n" if totals[0] > totals[1] else "wins the game.\n")
    assert re.search(r"Lays off  [A2-9TJQK][♣♦♥♠]", screen)
    assert "\x1b" not in screen

    mistakes = iter(
        ["hint", "zz", "\x1b[2J[bold]", "x" * 999, "help", "pile", "score", "2c 2c"] * 2
    )
    asked = []

    def clumsy(shown):
        asked.append(shown)
        return next(mistakes, None) or sensible(shown) if len(asked) % 5 else sensible(shown)

    other = play(clumsy, *arguments)
    assert "Against best" in other
    assert "\x1b" not in other
    assert other[other.rindex("Score sheet") :] == screen[screen.rindex("Score sheet") :]


@pytest.mark.parametrize("typed", ["", "p\nQuit\n", b"\xff\n"])
def test_quitting_and_the_end_of_input_leave_cleanly(cli, typed):
    assert cli("play", "simple", input=typed).stdout.endswith("You have left the game.\n")


def test_suits_are_coloured_unless_no_color_is_set(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert re.search(r"\x1b\[31m.♥", cli("play", "simple", "--seed", 3, input="").stdout)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not re.search(r"\x1b\[[39]\d", cli("play", "simple", "--seed", 3, input="").stdout)


def test_a_bot_that_hangs_ends_the_game(cli):
    Path("hangs.py").write_text(
        "class Strategy:\n    def draw(self, view):\n        while True: pass\n"
        "    discard = knock = draw\n"
    )
    result = cli("play", "hangs.py", "--timeout", 0.3, input="p\n", status=1)
    assert "hangs: draw() took more than 0.3 s" in result.stderr


@pytest.fixture
def view():
    """I have just taken the 7h, and may knock only by discarding the Kc or the 4d."""
    mine, theirs = "As 2s 3s 7c 7d 9h Th Jh 4d Kc", "2c 4c 6h 8s Tc Qd Ks 3d 5h 8d"
    engine = stack(table("simple", "simple"), mine, theirs, "7h")
    engine.step(1, one_move=True)
    return engine.views[0]


@pytest.mark.parametrize(
    "typed", ["Th", " 10H.", "10 ♥️", "h10", "ten of hearts", "discard th", "10"]
)
def test_a_card_reads_however_it_is_typed(view, typed):
    assert replies.read_discard(replies.words_of(typed), view) == [kit.parse_card("Th")]


@pytest.mark.parametrize("typed", ["knock kc", "Kc, knock", "k kc", "knock with the king of clubs"])
def test_a_discard_can_knock_too(view, typed):
    assert replies.read_discard(replies.words_of(typed), view) == [kit.parse_card("Kc"), True]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("7h", "just taken"),
        ("8s", "don't hold 8s"),
        ("7", "7c or 7d or 7h"),
        ("k", "suit too"),
        ("knock As", "leaves 19 deadwood"),
        ("knock", "as in knock Kc"),
        ("Kc 4d", "one card"),
    ],
)
def test_an_illegal_discard_says_why(view, typed, reason):
    with pytest.raises(InputError, match=reason):
        replies.read_discard(replies.words_of(typed), view)
