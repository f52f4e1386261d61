"""Loads a strategy from its file, or from the Source that was made of it when a run began."""

import atexit
import contextlib
import logging
import random
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

import numpy as np

from ginsim.bots import tracebacks
from ginsim.bots.loading import objects, tracking
from ginsim.bots.loading.importing import Importer
from ginsim.bots.loading.sources import MAX_CODE_BYTES, PICKLED, Source, hash_of
from ginsim.bots.loading.uses import Uses
from ginsim.bots.naming import paths
from ginsim.errors import InputError
from ginsim.jit import disk_cache

_unpacked_at: dict[str, Path] = {}


def read(
    path: Path, try_out: Callable[[ModuleType], object] = id
) -> tuple[ModuleType, Source, Uses]:
    """Imports the file as it is now. The files that `try_out` makes it open count as its data."""
    if path.stat().st_size > MAX_CODE_BYTES:
        raise InputError(f"{path} is over the limit of 4 MB for a strategy file.")
    importer, uses = Importer(path), Uses()
    with tracking.noting(lambda: uses):
        module = _imported(importer)
        try_out(module)
    code = tracking.imported_files(map(Path, uses.code | importer.shared), importer)
    data = [
        file
        for file in map(Path, uses.data)
        if file.is_file() and file.stat().st_size and not paths.is_hidden(file, path.parent)
    ]
    return module, Source.read(path, code, data, sorted(importer.searched)), uses


def restore(source: Source, copy: str = "") -> ModuleType:
    """Imports a strategy as it was when it was read, from copies if the files have changed.

    Modules of one name for `copy` take each other's place.
    """
    if source.entry == PICKLED:
        with _same_random_numbers():
            return objects.unpickled(source)
    files = source.hashes.items()
    if source.path and all(hash_of(source.original(name)) == known for name, known in files):
        root, path, search = None, source.path, map(source.original, source.search)
    else:
        root = _unpacked_at[source.digest] = _unpacked(source)
        path, search = root / source.entry, map(root.joinpath, source.search)
    bundled = root / paths.OURS if root and (root / paths.OURS).exists() else paths.BUNDLED
    return _imported(Importer(path, copy, list(search), bundled))


def as_originals(source: Source, uses: Uses) -> Uses:
    """What a strategy used, with each copy named by its path from the strategy's own folder."""
    if root := _unpacked_at.get(source.digest):
        return uses.relative_to(root, (root / source.entry).parent)
    return uses


def _imported(importer: Importer) -> ModuleType:
    try:
        with _same_random_numbers():
            return importer.load()
    except (*tracebacks.STRATEGY_ERRORS, GeneratorExit) as error:
        tracebacks.pass_on_interrupt(error)
        raise InputError(
            f"{importer.path.name} can't be loaded: {tracebacks.describe(error)}"
        ) from None


@contextlib.contextmanager
def same_log_handlers(wanted: bool) -> Iterator[None]:
    """Loggers belong to the process, so each further copy of a strategy would repeat its lines."""

    def loggers() -> list[logging.Logger]:
        known = logging.root.manager.loggerDict.values() if wanted else ()
        return [logging.root, *(each for each in known if isinstance(each, logging.Logger))]

    before = {logger: list(logger.handlers) for logger in loggers()}
    yield
    for logger in loggers() if wanted else ():
        logger.handlers[:] = before.get(logger, logger.handlers)


@contextlib.contextmanager
def _same_random_numbers() -> Iterator[None]:
    """What a file draws while it loads must be the same in every copy, and affect no game."""
    python, numpy = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def _unpacked(source: Source) -> Path:
    """A folder of copies. It has the same name in every process, so compiled code is shared."""
    folder = disk_cache.folder() / source.digest
    if any(hash_of(folder / name) != known for name, known in source.hashes.items()):
        try:
            draft = Path(tempfile.mkdtemp(dir=disk_cache.folder()))
        except OSError:
            draft = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, draft, ignore_errors=True)
        source.save(draft, source.files)
        with contextlib.suppress(OSError):
            draft.rename(folder)
        if draft.exists():
            return draft
    disk_cache.touch(folder)
    return folder
