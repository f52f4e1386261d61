"""Loads a strategy from its file, or from the Source that was made of it when a run began."""

import atexit
import contextlib
import pickle
import random
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import numpy as np

from ginsim.errors import InputError
from ginsim.native import store
from ginsim.plugins import blame, tracking
from ginsim.plugins.importing import Importer, family
from ginsim.plugins.sources import MAX_CODE_BYTES, PICKLED, Source, changed_files, root_of


def read(path: Path, try_out: Callable[[ModuleType], object] = id) -> tuple[ModuleType, Source]:
    """Imports the file as it is now. The files that `try_out` makes it open count as its data."""
    if path.stat().st_size > MAX_CODE_BYTES:
        raise InputError(f"{path} is over the limit of 4 MB for a strategy file.")
    # What a file draws at random while it loads must be the same in every worker.
    random.seed(0)
    np.random.seed(0)
    importer, before = Importer(path), set(sys.modules)
    with tracking.opened_files() as opened:
        try:
            module = importer.load()
        except BaseException as error:
            blame.pass_on_interrupt(error)
            raise InputError(f"{path.name} can't be loaded: {blame.describe(error)}") from None
        try_out(module)
    # ginsim's own bots are found in any installation, so they need not travel.
    shared = [sys.modules[n] for n in sys.modules.keys() - before if not n.startswith("ginsim.")]
    modules = filter(blame.is_users_module, [*family(module), *shared])
    code = [Path(file) for each in modules if (file := vars(each).get("__file__"))]
    code = [file for file in code if file.suffix == ".py"]
    data = (file for file in opened if not tracking.is_hidden(file, path))
    return module, Source.read(path, [*data, *tracking.imported_files(code, importer)])


def restore(source: Source) -> ModuleType:
    """Imports a strategy as it was when it was read, from copies if the files have changed."""
    if source.entry == PICKLED:
        module = ModuleType("strategy")
        vars(module).update(pickle.loads(source.files[PICKLED]))
        return module
    changed = source.path and changed_files(root_of(source.path, source.entry), source.hashes)
    if source.path and not changed:
        return read(source.path)[0]
    module, found = read(_unpacked(source) / source.entry)
    assert found.path
    for file in set(changed or ()) & {root_of(found.path, found.entry) / n for n in found.files}:
        raise InputError(
            f"{file} has changed since the run began, and the strategy reads it from there and "
            "not from the run's copy. Open it by a path from Path(__file__).parent."
        )
    return module


def _unpacked(source: Source) -> Path:
    """A folder of copies. It has the same name in every process, so compiled code is shared."""
    folder = store.folder() / source.digest
    if changed_files(folder, source.hashes):
        try:
            draft = Path(tempfile.mkdtemp(dir=store.folder()))
        except OSError:
            draft = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, draft, ignore_errors=True)
        source.save(draft)
        with contextlib.suppress(OSError):
            draft.rename(folder)
        if draft.exists():
            return draft
    return folder
