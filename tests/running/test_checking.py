import json
import re

import pytest
from support.runs import bot

GAMES_SO_FAR = "SEEN[0] += view.opening and not view.earlier_hands\nreturn False"
CASES = {
    "state between games": (
        {"top": "SEEN = [0]", "draw": GAMES_SO_FAR, "knock": "return SEEN[0] <= 1"},
        ("stateless", "note", "changes SEEN"),
    ),
    "a harmless memo": (
        {"top": "MEMO = {}", "knock": "return MEMO.setdefault(view.hand, True)"},
        ("stateless", "note", "changes MEMO"),
    ),
    "the system's randomness": (
        {"top": "import os", "knock": "return os.urandom(1)[0] < 128"},
        ("repeatable", "failed", "came out differently"),
    ),
    "one preset": (
        {"discard": "return 13 if view.rules.spade_doubles else kit.best_discard(view)"},
        ("legal", "failed", "under oklahoma rules"),
    ),
    "an error that compiled code hides": (
        {"top": "import math", "knock": "return math.log(view.turn - 1) > 0"},
        ("legal", "failed", "raised ValueError"),
    ),
    "overflow": (
        {"knock": "return view.hand * view.hand * view.hand > 0"},
        ("compiled", "note", "64 bits"),
    ),
}


@pytest.mark.parametrize(("code", "expected"), CASES.values(), ids=CASES)
def test_check_names_the_problem(cli, code, expected):
    check, status, words = expected
    done = cli(
        "check", bot("mine.py", **code), "--json", "--jobs", 1, status=int(status == "failed")
    )
    found = {finding["check"]: finding for finding in json.loads(done.stdout)["checks"]}
    assert found[check]["status"] == status
    assert words in found[check]["detail"]
    assert [name for name in found if found[name]["status"] == "failed"] in ([check], [])


@pytest.mark.slow
def test_check_names_the_lines_on_which_a_plain_bots_time_goes(cli):
    top = "import time\ndef think():\n    time.sleep(0.0005)\n    return eval('True')"
    done = cli("check", bot("mine.py", top, knock="return think()"), "--json", "--jobs", 1)
    (found,) = [each for each in json.loads(done.stdout)["checks"] if each["check"] == "time"]
    assert re.fullmatch(
        r" +\d+%  mine.py, line 4: time.sleep\(0.0005\)", found["detail"].splitlines()[1]
    )
