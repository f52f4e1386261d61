"""Bots in everyday Python play whole runs compiled, with the rows that plain Python gives."""

import textwrap
from pathlib import Path

import pytest
from support.runs import bot, case, player

import ginsim

_WRITTEN_BY_MODELS = sorted((Path(__file__).parents[2] / "benchmarks/bots").rglob("*.py"))
REST = """
    def draw(self, view): return kit.improves(view.hand, view.upcard)
    def discard(self, view): return kit.best_discard(view)
"""


@pytest.fixture
def both_ways(monkeypatch):
    def play(file, other="simple", **options):
        runs = []
        for wish in ("always", "never"):
            monkeypatch.setenv("GINSIM_COMPILE", wish)
            runs.append(ginsim.match(file, other, **{"games": 60, "seed": 1, "jobs": 1} | options))
        assert [player(run)["compiled"] for run in runs] == [True, False]
        assert runs[0].hands.equals(runs[1].hands) and runs[0].games.equals(runs[1].games)
        return runs[0]

    return play


def written(top, methods):
    methods = textwrap.indent(textwrap.dedent(methods), "    ")
    text = f"from ginsim import kit\n{textwrap.dedent(top)}\nclass Strategy:{REST}{methods}"
    Path("mine.py").write_text(text)
    return "mine.py"


@pytest.mark.parametrize("file", _WRITTEN_BY_MODELS, ids=lambda file: file.stem)
@pytest.mark.slow
def test_each_sample_compiles_with_no_trips(file, both_ways, capfd):
    rummy = {"other": "greedy", "rules": "rummy" if "basic" in file.name else "rum500", "games": 10}
    both_ways(file, **rummy if file.parent.name == "rummy" else {})
    assert "plain Python" not in capfd.readouterr().err


def test_a_class_that_trips_now_and_then_keeps_its_state_and_its_random_numbers(both_ways, capfd):
    methods = """
        def __init__(self): self.seen = {}
        def knock(self, view):
            self.seen[view.upcard] = [view.turn] * random.randint(1, 40)
            return sum(map(len, self.seen.values())) % 3 > 2 ** -(view.turn == 15)
    """
    both_ways(written("import random", methods))
    said = capfd.readouterr().err
    assert "decisions as plain Python" in said and "mine.py, line 10: return sum(" in said


def test_an_error_in_a_compiled_class_names_its_own_line(both_ways):
    methods = """
        def knock(self, view):
            return min(kit.cards(view.hand), key=lambda card: card / (view.turn - 15)) > 0
    """
    fault = both_ways(written("", methods)).summary["matchups"][0]["fault"]
    assert "ZeroDivisionError" in fault["cause"]
    assert fault["where"].startswith("mine.py, line 8: return min(")


@pytest.mark.slow
def test_two_seats_of_one_file_share_neither_globals_nor_generators(both_ways, capfd):
    top = "import random\nSEEN, OWN = [], random.Random()"
    knock = "SEEN.append(OWN.random())\nreturn sum(SEEN) % 1 < random.random() + 0.5"
    both_ways(file := bot("mine.py", top, knock=knock), file, games=600)
    said = capfd.readouterr().err
    assert said.count("SEEN") == 2 and "differently" not in said


@pytest.mark.parametrize("mode", ["", ":mode=bold", ":mode=unheard-of"])
@pytest.mark.parametrize("frozen", [True, False])
@pytest.mark.slow
def test_a_dataclass_and_a_string_as_parameters(mode, frozen, both_ways, capfd):
    top = f"""
        import dataclasses
        @dataclasses.dataclass(frozen={frozen})
        class Params:
            mode: str = "safe"
            limit: int = 3
    """
    knock = (
        "return params.mode == 'bold' or kit.deadwood(view.hand) <= params.limit + len(params.mode)"
    )
    results = both_ways(bot("mine.py", top, knock=knock) + mode)
    assert results.hands.query("knocker == 0").knocker_deadwood.max() == (10 if mode else 7)
    assert "plain Python" not in capfd.readouterr().err


@pytest.mark.slow
def test_a_class_can_hold_lists_across_its_playouts(both_ways):
    key = "lambda card: [card % 16 * 2 ** -(view.turn == 20)]"  # It trips now and then.
    bot("policy.py", discard=f"return max(kit.cards(view.legal_discards), key={key})")
    methods = """
        def __init__(self): self.gains = []
        def knock(self, view):
            self.gains.append([view.turn])
            table = kit.playout_table(view, policy, policy)
            for _ in range(3):
                self.gains[-1][0] += kit.play_out(table, kit.sample(view), False).points
            return sum(map(sum, self.gains)) % 2 == 0
    """
    both_ways(written("import policy", methods), games=20)


@pytest.mark.slow
def test_melds_and_the_optional_calls_of_a_class(both_ways):
    methods = """
        def hand_started(self, view): self.moves = []
        def opponent_moved(self, view): self.moves.append(view.last_move)
        def knock(self, view): return len(self.moves) % 3 > 0
        def melds(self, view): return [kit.cards(meld) for meld in kit.melds(view.hand)]
    """
    assert both_ways(written("", methods)).hands.knocker.eq(0).any()


@pytest.mark.slow
def test_a_bot_that_wraps_a_bundled_one_compiles(both_ways):
    both_ways(case("wraps_greedy.py"))


@pytest.mark.slow
def test_changes_to_parameters_and_to_methods_mean_what_they_do_in_plain_python(both_ways):
    top = "import dataclasses\n@dataclasses.dataclass\nclass Params:\n    limit: int = 10"
    knock = "return kit.deadwood(view.hand) <= params.limit"
    both_ways(bot("lower.py", top, knock=knock, hand_ended="params.limit -= 1"))
    methods = """
        def knock(self, view): return True
        def hand_ended(self, view): self.knock = lambda view: False
    """
    both_ways(written("", methods))
