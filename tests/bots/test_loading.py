"""The ways in which real projects keep helpers and data, and which files a run then keeps."""

import pickle
import shutil
import sqlite3
from pathlib import Path

import pytest
from support.runs import bot

import ginsim
from ginsim.bots.loading import loader

HERE = "from pathlib import Path\nHERE = Path(__file__).parent\n"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


WAYS = {
    "beside": ("pkg/bots/util.py", "from util import LIMIT"),
    "dotted": ("pkg/bots/lib/util.py", "import lib.util\nLIMIT = lib.util.LIMIT"),
    "importlib": (
        "pkg/bots/util.py",
        "import importlib\nLIMIT = importlib.import_module('util').LIMIT",
    ),
    "relative": ("pkg/util.py", "from ..util import LIMIT"),
    "from the root": ("pkg/util.py", "from pkg.util import LIMIT"),
    "sys.path": (
        "lib/util.py",
        "import sys\nsys.path.insert(0, str(HERE.parents[1] / 'lib'))\nfrom util import LIMIT",
    ),
}


@pytest.mark.parametrize(("helper", "code"), WAYS.values(), ids=WAYS)
def test_a_helper_is_private_tracked_and_restored(helper, code):
    loaded = []
    for limit in (1, 2):
        write(f"v{limit}/{helper}", f"LIMIT = {limit}")
        loaded.append(loader.read(Path(bot(f"v{limit}/pkg/bots/mine.py", HERE + code)).resolve()))
    assert [module.LIMIT for module, *_ in loaded] == [1, 2]
    source = loaded[0][1]
    assert sorted(Path(name).name for name in source.files) == ["mine.py", "util.py"]
    shutil.rmtree("v1")
    assert loader.restore(source).LIMIT == 1


def test_a_helper_that_is_imported_only_in_play_is_tracked():
    write("late.py", "")
    assert "late.py" in loader.read(Path(bot("mine.py", knock="import late")).resolve())[1].files


def test_a_bundled_bot_that_is_imported_is_tracked():
    source = loader.read(Path(bot("mine.py", "from ginsim.strategies import patient")).resolve())[1]
    assert {Path(name).name for name in source.files} == {"mine.py", "patient.py", "eager.py"}


def test_an_object_of_a_helpers_class_can_be_unpickled():
    write("model.py", "class Model:\n    limit = 4")
    Path("model.pickle").write_bytes(b"cmodel\nModel\n)R" + pickle.STOP)
    top = HERE + "import pickle\nMODEL = pickle.loads((HERE / 'model.pickle').read_bytes())"
    module, source, _ = loader.read(Path(bot("mine.py", top)).resolve())
    assert module.MODEL.limit == 4
    assert set(source.files) == {"mine.py", "model.py", "model.pickle"}


def test_links_and_databases_are_data_too():
    write("bots/v1.txt", "7")
    Path("bots/latest.txt").symlink_to("v1.txt")
    sqlite3.connect("bots/book.db").execute("create table moves (card)").connection.close()
    top = HERE + "import sqlite3\nsqlite3.connect(HERE / 'book.db').close()\n"
    top += "LIMIT = (HERE / 'latest.txt').read_text()"
    source = loader.read(Path(bot("bots/mine.py", top)).resolve())[1]
    assert set(source.files) == {"mine.py", "latest.txt", "book.db"}
    shutil.rmtree("bots")
    assert loader.restore(source).LIMIT == "7"


def test_a_table_that_the_first_run_builds_is_no_change():
    top = (
        HERE + "T = HERE / 'table.txt'\nLIMIT = T.read_text() if T.exists() else T.write_text('1')"
    )
    assert loader.restore(loader.read(Path(bot("mine.py", top)).resolve())[1]).LIMIT == "1"


def test_data_that_changed_and_is_not_read_from_the_copy_is_refused(cli):
    write("limit.txt", "1")
    file = bot("mine.py", "LIMIT = open('limit.txt').read()")
    folder = ginsim.match(file, "simple", games=2, jobs=1, save_data=True).path
    write("limit.txt", "2")
    refusal = cli("resume", folder, "--use-saved-sources", "--games", 4, status=1).stderr
    assert "limit.txt, which has changed" in refusal
    assert ginsim.load(folder).summary["games"] == 2


def test_private_files_stay_out_of_the_results_but_a_change_is_noticed(cli):
    private = ["home/.service/credentials", "bots/.env", "elsewhere/.keys/key.txt"]
    for name in [*private, "bots/weights.txt"]:
        write(name, "secret" if name in private else "1")
    source = f"""{HERE}from ginsim.strategies import eager
KEYS = [key.read_text() for key in map(HERE.parent.joinpath, {private}) if key.exists()]
class Strategy:
    def __init__(self):
        self.weights = (HERE / "weights.txt").read_text()
    draw, discard, knock = map(staticmethod, (eager.draw, eager.discard, eager.knock))
"""
    write("bots/mine.py", source)
    folder = ginsim.match("bots/mine.py", "simple", games=2, jobs=1, save_data=True).path
    saved = {path.name for path in folder.glob("sources/mine/**/*.*") if path.is_file()}
    assert saved == {"mine.py", "eager.py", "weights.txt"}
    assert not any(b"secret" in path.read_bytes() for path in folder.rglob("*") if path.is_file())
    write("bots/weights.txt", "2")
    assert "weights.txt has been edited" in cli("resume", folder, status=2).stderr
    cli("resume", folder, "--use-saved-sources", "--games", 4, "--no-report")
    write("elsewhere/.keys/key.txt", "other")
    assert "key.txt" in cli("resume", folder, "--use-saved-sources", status=2).stderr
