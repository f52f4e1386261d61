"""When ginsim or Numba is broken, no strategy is blamed, and play goes on where it can."""

import json
import subprocess
from pathlib import Path

import numba
import pytest
from numba import TypingError
from support.runs import GINSIM, bot, command, other_ginsim

import ginsim
from ginsim.errors import InternalError
from ginsim.jit import disk_cache, linking
from ginsim.jit.kernels import Kernel
from ginsim.kit import World

MATCH = ["match", "mine.py", "simple", "--games", 20, "--seed", 1, "--jobs", 1, "--no-report"]


def broken(*edit):
    return other_ginsim(*edit) | {"GINSIM_CACHE": str(Path("cache").absolute())}


def test_the_linking_passes_its_test_and_gives_a_whole_private_copies():
    assert linking.linking_works(), "ginsim still plays on this Numba, but more slowly"
    whole = numba.njit(pipeline_class=linking.AsWhole)(linking._test_whole)
    assert whole(5) == 8
    (result,) = whole.overloads.values()
    functions = result.library._final_module.functions
    assert not [f.name for f in functions if "test_part" in f.name and f.linkage.name != "private"]


def test_a_kernel_that_fails_for_its_own_types_is_ginsims_failure():
    def misspelt(card: int) -> int:
        return card.rnak

    with pytest.raises(InternalError, match=r"ginsim's own misspelt\(\)"):
        Kernel(misspelt, stored=False)(3)
    with pytest.raises(TypeError, match="needs an int"):
        Kernel(misspelt, stored=False)(3.5)

    def also_misspelt(world: World, again: bool) -> int:
        return world.sede

    with pytest.raises(InternalError):
        Kernel(also_misspelt, stored=False)(World(1, 2), True)
    with pytest.raises(TypingError):
        Kernel(also_misspelt, stored=False)(World("cards", 2), True)


def test_a_users_own_njit_function_is_the_users_to_mend(cli):
    top = "from numba import njit\n@njit\ndef late(x):\n    import math\n    return x"
    bot("mine.py", top, draw="return view.turn > 5000 and late(1) > 0")
    assert "mine.py, line 5: import math" in cli(*MATCH).stderr


def test_a_legacy_generator_over_new_bits_is_seeded():
    top = "import numpy as np\nR = np.random.RandomState(np.random.PCG64())"
    bot("mine.py", top, draw="return bool(R.normal() > 1)")
    one, other = (ginsim.match("mine.py", "simple", games=6, seed=1, jobs=1) for _ in range(2))
    assert len(one.games) == 6
    assert one.hands.equals(other.hands)


def test_the_folders_that_the_cache_ignores_have_no_kernels():
    for name in disk_cache._NEVER_COMPILED - {"strategies"}:
        files = list((Path(ginsim.__file__).parent / name).rglob("*.py"))
        assert files
        assert not [path for path in files if "jit.kernels" in path.read_text(encoding="utf-8")]


@pytest.mark.slow
def test_the_linking_steps_aside_if_numba_has_changed_under_it():
    bot("mine.py")
    env = broken("jit/linking.py", "._get_module_for_linking()", ".renamed_by_numba()")
    sound, without = (json.loads(command(*MATCH, "--json", env=e).stdout) for e in (None, env))
    assert without["matchups"] == sound["matchups"]
    assert all(player["compiled"] for player in without["matchups"][0]["players"])


@pytest.mark.slow
def test_a_failure_of_the_translation_is_not_put_on_the_strategy():
    bot("mine.py")
    env = broken("bots/compiling/translation/program.py", "program.routine(", "program.ruotine(")
    said = command(*MATCH, env=env).stderr
    assert "through no fault of the strategy (AttributeError" in said


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        ("kit/basics.py", "nearby = own << 1", "nearby = own.misspelt << 1"),
        ("bots/seating/copies.py", "start_game()", "strat_game()"),
    ],
    ids=["the kit", "isolation"],
)
def test_ginsims_own_error_within_a_decision_is_no_fault_and_cannot_be_caught(edit):
    knock = "try:\n    return kit.neighbours(view.upcard) > 0\nexcept Exception:\n    return False"
    bot("mine.py", knock=knock)
    done = subprocess.run(
        [*GINSIM, *map(str, MATCH), "--out", "run"],
        env=broken(*edit),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "A worker failed within ginsim itself" in done.stderr
    assert not ginsim.load("run").summary["matchups"][0]["fault"]
