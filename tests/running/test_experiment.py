import shlex
from pathlib import Path

import pytest
from support.runs import assert_same_run, bot

import ginsim
from ginsim.games.registry import resolve
from ginsim.running.experiments.experiment import Experiment

CLEAN = """kind = "sweep"
strategies = ["greedy", "simple"]
rules = "oklahoma"
games = 10000
until_within = 0.005
[set]
gin_bonus = 40
next_dealer = "loser"
[vary]
knock_at = [0, 2, 4]
"rules.undercut_bonus" = [10, 25]
"""
AS_SAVED = """\ufeff# My study\r
Kind =\xa0"Sweep"\r
strategies = ["greedy", "simple"]\r
games = "10,000"\r
until-within = "0.5 %"\r
[rules]\r
preset = "Oklahoma"\r
Gin-Bonus = "40"\r
"next dealer" = "Loser"\r
[vary]\r
knock_at = "0..4:2"\r
rules.undercut_bonus = [10, 25]\r
"""


def read(text, name="study.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return Experiment.read(Path(name))


def test_a_file_as_people_save_it_reads_like_a_clean_one():
    clean, saved = read(CLEAN), read(AS_SAVED)
    assert resolve(saved.rules, saved.set) == resolve(clean.rules, clean.set)
    same_rules = {"rules": clean.rules, "set": clean.set}
    assert saved.model_copy(update=same_rules) == clean


def test_a_rules_file_changes_a_preset():
    Path("club.toml").write_bytes(b'\xef\xbb\xbfpreset = "Classic"\r\nTarget = 250\r\n')
    rules = resolve("club.toml", {"box_bonus": "5"})[1]
    assert (rules.target, rules.gin_bonus, rules.box_bonus) == (250, 20, 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("games", "gmaes"), "Unknown setting 'gmaes'. Did you mean 'games'?"),
        (("gin_bonus", "gin_bonsu"), "Did you mean 'gin_bonus'?"),
        (('"loser"', '"losser"'), "Did you mean 'loser'?"),
        (("10000", "10000\nGames = 5"), "games is given twice"),
        (("10000", "true"), "games can't be True"),
        (("10000", "10.5"), "games can't be 10.5"),
        (("10000", '"10.000"'), "ambiguous"),
        (("10000", "10000\ntrials = 5"), "trials is a setting of tune"),
        (("10000", "10000\njobs = 5"), "Unknown setting 'jobs'"),
        (('kind = "sweep"', ""), "kind is missing"),
        (("0.005", "0.5"), "such as 0.5%"),
        (("= 40", "= = 40"), "not valid TOML"),
        (("[0, 2, 4]", "[]"), "no values"),
        (("[0, 2, 4]", '"0..1e9"'), "can't be '0..1e9'"),
        (("[0, 2, 4]", '"0..999999999999"'), "limit of 10,000"),
    ],
)
def test_a_mistake_in_a_file_is_named(cli, change, message):
    Path("study.toml").write_text(CLEAN.replace(*change))
    assert message in cli("run", "study.toml", status=2).stderr
    assert not Path("results").exists()


def test_the_saved_file_and_the_printed_command_repeat_the_run(cli, monkeypatch):
    bot("study/bots/my bot.py")
    Path("study/club.toml").write_text("target = 50")
    text = (
        'kind = "sweep"\nstrategies = ["greedy", "bots/my bot.py"]\nrules = "club.toml"\ngames = 20'
    )
    read(f'{text}\n[vary]\nknock_at = "2,6"\nrules = ["eaai", "Classic"]', "study/study.toml")
    first = ginsim.run("study/study.toml", set={"big_gin": True}).path.resolve()
    command = shlex.split(ginsim.load(first)._run.manifest.experiment.command())
    cli(*command[1:], "--no-report", "--out", "second")
    assert_same_run(first, "second")
    monkeypatch.chdir("study")
    assert_same_run(first, ginsim.run(first / "experiment.toml").path)


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parents[2].glob("examples/*.toml")), ids=lambda p: p.stem
)
def test_the_examples_run(file):
    size = {"hands" if Experiment.read(file).hands else "games": 4}
    summary = ginsim.run(file, **size).summary
    assert summary["finished"]
    assert not any(matchup["fault"] for matchup in summary["matchups"])
