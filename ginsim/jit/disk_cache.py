"""The folder of compiled code, whose entries are either whole and current or absent."""

import contextlib
import functools
import hashlib
import os
import platform
import shutil
import sys
import time
import uuid
from pathlib import Path

import llvmlite
import numba
import numpy as np
import platformdirs

from ginsim.jit import settings

_PACKAGE = Path(__file__).parent.parent
_NEVER_COMPILED = {"cli", "reporting", "running", "stats", "strategies"}
_DAY = 24 * 3600
_UNUSED_SECONDS = 30 * _DAY
_SWEPT = "swept"
"""The file whose time says when unused entries were last removed."""


def digest(*parts: object) -> str:
    """A short name that differs whenever the `repr` of a part does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@functools.cache
def folder() -> Path:
    """This installation's folder: an edit to ginsim or an upgrade of a compiler gives a new one."""
    sources = [
        path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*.py"))
        if path.relative_to(_PACKAGE).parts[0] not in _NEVER_COMPILED
    ]
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    root = os.environ.get("GINSIM_CACHE") or platformdirs.user_cache_dir("ginsim")
    path = Path(root, "compiled", digest(sources, versions, platform.machine()))
    with contextlib.suppress(OSError):
        path.mkdir(parents=True, exist_ok=True)
        touch(path)
        if _age(path / _SWEPT) > _DAY:
            (path / _SWEPT).touch()
            _remove_unused([*path.parent.iterdir(), *path.iterdir()])
    return path


def touch(path: Path) -> None:
    """Notes that an entry is in use."""
    with contextlib.suppress(OSError):
        os.utime(path)


def read(name: str) -> bytes | None:
    """The entry, or None if it is missing or damaged."""
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    touch(folder() / name)
    checksum, data = stored[:32], stored[32:]
    return data if hashlib.sha256(data).digest() == checksum else None


def write(name: str, data: bytes) -> None:
    """Saves an entry in one step, if it can. Racing processes need no lock."""
    if not settings.are_default():
        return
    draft = folder() / f".{uuid.uuid4().hex}"
    with contextlib.suppress(OSError):
        try:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(folder() / name)
        finally:
            draft.unlink(missing_ok=True)


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except OSError:
        return float("inf")


def _remove_unused(paths: list[Path]) -> None:
    for path in paths:
        if _age(path) > _UNUSED_SECONDS:
            shutil.rmtree(path, ignore_errors=True)
            with contextlib.suppress(OSError):
                path.unlink()
