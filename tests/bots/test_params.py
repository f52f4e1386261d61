"""Parameters that are strings, and `Params` that are dataclasses."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest
from support.runs import bot, player

import ginsim
from ginsim.bots.naming.specs import Spec
from ginsim.running.experiments.experiment import Experiment

IMPORTS = "from dataclasses import dataclass, field\nfrom typing import Literal, NamedTuple\n"
FIELDS = "    limit: int = 10\n    mode: Literal['safe', 'bold'] = 'safe'\n    note: str = ''\n"
FORMS = {
    "tuple": "class Params(NamedTuple):\n",
    "dataclass": "@dataclass\nclass Params:\n",
    "frozen": "@dataclass(frozen=True, kw_only=True, slots=True)\nclass Params:\n",
}
KNOCK = "return params.mode == 'bold' and kit.deadwood(view.hand) <= params.limit"
ODD = ["007", "true", "", " a ", "a,b:c=d", "data/w.npz", 'say "\\x"', "<b>$x_$", "=1+1", "é\n"]


def mine(form="dataclass", more=""):
    return bot("mine.py", IMPORTS + FORMS[form] + FIELDS + more, knock=KNOCK)


def knocks(results):
    return player(results)["knock_rate"]["value"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("first_line", ["", "from __future__ import annotations\n"])
def test_each_form_gets_its_values(form, first_line):
    path = Path(mine(form))
    path.write_text(first_line + path.read_text())
    results = ginsim.match("mine.py:mode=bold,note=007", "mine.py", games=4, seed=1, jobs=1)
    assert player(results)["params"] == {"limit": 10, "mode": "bold", "note": "007"}
    assert knocks(results) > 0 == player(results, 1)["knock_rate"]["value"]


@pytest.mark.parametrize("text", ODD)
def test_any_string_survives_a_spec_and_a_command(text):
    spec = Spec("runs/mine.py", {"note": text, "limit": "3"}, "short")
    assert Spec.parse(str(spec)) == spec
    settings = {"kind": "sweep", "strategies": ["a", "b"], "vary": {"note": [text, "x"]}}
    typed = shlex.split(Experiment.of(settings).command())[-1].partition("=")[2]
    assert Experiment.of(settings | {"vary": {"note": typed}}).vary == settings["vary"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("match mine.py:mode=blod simple", "Did you mean 'bold'? Choose from: safe, bold."),
        ("sweep mine.py simple --vary mode=safe,wild", "Unknown mode of mine 'wild'"),
        ("sweep mine.py simple --vary note=1..3", "can't be 1: it should be a string"),
        ("match mine.py:limit=11 simple", "AssertionError: too high"),
        ("sweep mine.py simple --vary limit=10,11 --games 2", "can't take limit=11"),
    ],
)
def test_a_wrong_value_is_bad_input(cli, arguments, message):
    mine(more="    def __post_init__(self):\n        assert self.limit <= 10, 'too high'")
    assert message in cli(*arguments.split(), "--jobs", 1, status=2).stderr


def test_a_class_from_python_takes_a_dataclass():
    from dataclasses import dataclass, field

    from ginsim import kit

    class Mine:
        @dataclass
        class Params:
            mode: str = field(default_factory=lambda: "safe")
            bold: bool = field(init=False)

            def __post_init__(self):
                self.bold = self.mode == "a/b, c"

        def draw(self, view):
            return kit.improves(view.hand, view.upcard)

        def discard(self, view):
            return kit.best_discard(view)

        def knock(self, view):
            return self.params.bold

    results = ginsim.match((Mine, {"mode": "a/b, c"}), Mine, games=4, seed=1, jobs=1)
    assert knocks(results) > 0 and player(results, 1)["params"] == {"mode": "safe"}


@pytest.mark.slow
def test_strings_stay_text_in_a_sweep_and_its_report():
    vary = {"note": ODD, "mode": ["safe", "bold"]}
    results = ginsim.sweep(mine(), "simple", vary=vary, games=4, seed=1, jobs=1, report=True)
    again = ginsim.run(results.path / "experiment.toml", jobs=1)
    for each in (ginsim.load(results.path), again):
        assert [m["point"]["note"] for m in each.summary["matchups"]][::2] == ODD
    page = (results.path / "report.html").read_text("utf-8")
    assert "<b>$x" not in page and "&lt;b&gt;$x_$" in page
    table = pd.read_csv(results.path / "tables" / "standings.csv", dtype=str)
    assert {"007", "'=1+1"} <= set(table.note)


@pytest.mark.slow
def test_a_tuning_picks_among_strings(cli):
    pytest.importorskip("optuna")
    vary = ["--vary", "mode=safe,bold", "--vary", 'note="a,b",1.0', "--trials", 8]
    options = ["--games", 20, "--seed", 1, "--jobs", 1, "--json", "--out", "out"]
    done = cli("tune", mine(), "--against", "simple", *vary, *options)
    tuning = json.loads(done.stdout)["tuning"]
    assert {trial["params"]["note"] for trial in tuning["trials"]} == {"", "a,b", "1.0"}
    assert Spec.parse(tuning["challenger"]).params["note"] in ("a,b", "1.0")
    chart = ginsim.load("out").chart("trials")
    assert [tick.get_text() for tick in chart.axes[0].get_xticklabels()] == ["bold", "safe"]
